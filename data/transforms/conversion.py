"""Taking built-in steps from UD, undoing them, and so converting a text from one scheme to another."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, tee
from operator import add
from typing import NamedTuple

from ..cautions import UD_RELATIONS
from ..errors import InputError, unknown
from ..scheme import Scheme
from ..sentence import Sentence
from ..sources import Source, stream
from ..steps import STEPS, SUD_STEPS
from ..trees import require_trees
from .draft import DEFAULT_RULES, MutableTree, Rules, by_label
from .releases import SAMPLE, release_named, rules_of
from .spellings import with_marks
from .step import Observation, Rewrite, Step
from .ud_repair import UdRepair, report_violations

REVISION = 3
"""Raise it when a step or its way back can give another tree, since stored results are keyed by it."""

MOST_WARNINGS = 5
Observed = dict[Sentence, list[Observation]]

_ONLY_IN_UD = by_label({"nsubj* obj* obl* advmod* amod* nmod*": True})
_ONLY_IN_SUD = {"subj", "comp", "udep", "mod", "unk"}
_KINDS_OF_COMP = {"aux", "pred", "obj", "obl", "cleft"}


def take_steps(sentence: Sentence, steps: Collection[str], rules: Rules = DEFAULT_RULES) -> Sentence:
    """A UD sentence after these steps, which always apply in one order. Only HEAD and DEPREL change."""
    if not (names := frozenset(steps)):
        return sentence
    draft = _draft_after(_in_order(names), names, rules, sentence)
    return sentence.with_arcs(draft.final_heads(), list(map(add, draft.labels, draft.suffixes))[1:])


class BackConversion:
    """Call it on a tree in the scheme that these steps make, gold or predicted, to get it in UD.

    A step that loses information guesses it, with the help of the UD sentences `train`. Ways back through the
    same steps may share `observed`, so that a sentence which several folds train on is looked at once.
    """

    def __init__(
        self,
        steps: Collection[str],
        train: Iterable[Sentence] = (),
        rules: Rules = DEFAULT_RULES,
        observed: Observed | None = None,
    ) -> None:
        self._names = frozenset(steps)
        self._rules = rules
        self._back: Rewrite = lambda draft: None
        ordered = _in_order(self._names)
        copies = iter(tee(train, sum(step.guessing is not None for step in ordered)))
        for place, step in enumerate(ordered):
            self._back = partial(_in_turn, step.back, self._back)
            if step.guessing:
                seen: Counter[Observation] = Counter()
                for sentence in next(copies):
                    if not (shown := observed.get(sentence) if observed else None):
                        draft = _draft_after(ordered[:place], self._names, rules, sentence)
                        shown = step.guessing.observe(draft, self._back)
                        if observed is not None:
                            observed[sentence] = shown
                    seen.update(shown)
                # What a later step sees depends on these guesses, and so on all of `train`.
                self._back, observed = step.guessing.guess(seen, self._back, rules.release), None

    def __call__(self, sentence: Sentence) -> Sentence:
        if not self._names:
            return sentence
        self._back(draft := MutableTree(sentence, self._names, self._rules))
        heads = draft.final_heads()
        labels = [
            "root" if not head else "dep" if label == "root" else label
            for head, label in zip(heads, draft.labels[1:], strict=True)
        ]
        return sentence.with_arcs(heads, labels)


@cache
def _in_order(names: frozenset[str]) -> list[Step]:
    """Of the steps that share a function, one stands for all."""
    if strays := names - STEPS.keys():
        raise unknown("step", min(strays), STEPS)
    return list({step.forward: step for name, step in STEPS.items() if name in names}.values())


def _draft_after(
    steps: Iterable[Step], names: frozenset[str], rules: Rules, sentence: Sentence
) -> MutableTree:
    draft = MutableTree(sentence, names, rules)
    for step in steps:
        step.forward(draft)
    return draft


def _in_turn(first: Rewrite, second: Rewrite, draft: MutableTree) -> None:
    first(draft)
    second(draft)


def convert(
    source: Source,
    to: str,
    *,
    from_: str = "ud",
    train: "Source | None" = None,
    warn: Callable[[str], None] = lambda _: None,
    sud: str | None = None,
) -> Iterator[Sentence]:
    """The sentences in the scheme `to`, one at a time. Only HEAD and DEPREL change.

    A scheme is `ud`, `sud`, or UD after some steps, such as `ud+case+aux`. `train` has UD trees of the same
    language, whose counts help to get UD's labels back from SUD's.

    Args:
        source: Labelled trees.
        to: The scheme wanted.
        from_: The scheme that they are in.
        train: Not the trees that you will score.
        warn: Called with each warning, such as of a label that `from_` lacks. Warnings about labels that
            UD does not allow in the output come after the last sentence.
        sud: The release whose rules the steps follow: `2.17`, the default, or `2.6`. The way back tells the
            release from the trees, unless it is named.
    """
    rules = Rules(release_named(sud)) if sud else DEFAULT_RULES
    undone, taken = _steps_to(from_), _steps_to(to)
    trees = _checked(source, from_, "--from", warn)
    if train is not None and not any(STEPS[step].guessing for step in undone):
        warn(f"--train is not used, since {from_} has UD's labels already.")
    if undone == taken and not (sud and taken):
        return trees
    read = rules
    if "labels" in undone:
        read = rules_of(sample := list(islice(trees, SAMPLE)))
        read = read._replace(release=rules.release) if sud and not taken else read
        trees = map(with_marks, chain(sample, trees))
    elif not sud:
        # Head steps add a suffix wherever 2.17 differs, so inverting them as 2.6 is exact for both releases.
        read = Rules("2.6")
    repair = UdRepair()
    ud_train = () if train is None else repair.learn_from(_checked(train, "ud", "--train", warn))
    trees = map(BackConversion(undone, ud_train, read), trees)
    if "labels" in undone:
        trees = map(repair.relabel, trees)
    if undone and "labels" not in taken:
        trees = report_violations(trees, warn)
    return (take_steps(sentence, taken, rules) for sentence in trees)


def _steps_to(name: str) -> tuple[str, ...]:
    """The steps that make this scheme from UD."""
    scheme = Scheme.parse(name)
    if scheme == Scheme("sud"):
        return SUD_STEPS
    if scheme.base == "ud" and not scheme.control:
        return scheme.steps
    remedy = f"Name ud, sud, or ud with steps, such as ud+case+aux. The steps are {', '.join(STEPS)}."
    raise InputError(f"no conversion is known for the scheme {name!r}", remedy)


def _checked(source: Source, scheme: str, flag: str, warn: Callable[[str], None]) -> Iterator[Sentence]:
    """The trees, with a warning at the first label of each kind that this scheme should not have."""
    seen: set[str] = set()
    told: set[str] = set()
    for sentence in require_trees(stream(source)):
        for word, label in enumerate(() if seen.issuperset(sentence.deprels) else sentence.deprels):
            fault = None if label in seen else _label_fault(scheme, flag, label)
            if fault and len(told) < MOST_WARNINGS and fault.kind not in told:
                told.add(fault.kind)
                warn(f"{sentence.place(word)}: {fault.message}")
            seen.add(label)
        yield sentence


class _Fault(NamedTuple):
    kind: str
    message: str


def _label_fault(scheme: str, flag: str, label: str) -> _Fault | None:
    name, _, subtype = re.split("[@$/]", label)[0].partition(":")
    in_sud = "labels" in _steps_to(scheme)
    if name not in UD_RELATIONS | _ONLY_IN_SUD:
        return _Fault(name, f"UD 2 has no label {label!r}, and the steps know only UD 2 and SUD.")
    if _ONLY_IN_UD(label) if in_sud else name in _ONLY_IN_SUD:
        return _Fault("scheme", f"{scheme} has no label {label!r}. Is {flag} right?")
    if name == "comp" and subtype and subtype.partition(":")[0] not in _KINDS_OF_COMP:
        return _Fault(label, f"no SUD that the steps know has the label {label!r}, so it becomes dep.")
    return None
