"""Applying built-in transformations to UD trees, inverting them, and converting between schemes.

A step is one such transformation: `case`, for example, makes adpositions heads. A scheme is an annotation
scheme: UD, SUD, or UD after some steps. Back-conversion inverts the steps to give UD again. Where a step
loses information, as renaming labels to SUD's does, it guesses from statistics of UD training trees.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, tee
from operator import add
from typing import NamedTuple

from ..caveats import UD_RELATIONS
from ..errors import InputError, unknown
from ..scheme import Scheme
from ..sentence import Sentence
from ..sources import Source, stream
from ..steps import STEPS, SUD_STEPS
from ..trees import require_trees
from .mutable_tree import DEFAULT_RULES, MutableTree, Rules, by_label
from .releases import SAMPLE, release_named, rules_of
from .spellings import with_explicit_labels
from .step import Observation, Rewrite, Step
from .ud_repair import UdRepair, report_violations

REVISION = 3
"""The version of the steps' behaviour, which is part of the cache key of stored results.

Increase it when a step or its inverse can give a different tree, so that old results are not reused.
"""

MOST_WARNINGS = 5
Observed = dict[Sentence, list[Observation]]
"""A cache of the label statistics that each training sentence contributes to back-conversion."""

_ONLY_IN_UD = by_label({"nsubj* obj* obl* advmod* amod* nmod*": True})
_ONLY_IN_SUD = {"subj", "comp", "udep", "mod", "unk"}
_KINDS_OF_COMP = {"aux", "pred", "obj", "obl", "cleft"}


def take_steps(sentence: Sentence, steps: Collection[str], rules: Rules = DEFAULT_RULES) -> Sentence:
    """Apply the named steps to a UD sentence, in their fixed order. Only HEAD and DEPREL change."""
    if not (names := frozenset(steps)):
        return sentence
    tree = _tree_after(_in_order(names), names, rules, sentence)
    return sentence.with_arcs(tree.final_heads(), list(map(add, tree.labels, tree.suffixes))[1:])


class BackConversion:
    """A callable that converts a gold or predicted tree back to UD, by inverting built-in steps.

    Args:
        steps: The names of the steps that were applied to UD.
        train: UD sentences, whose label statistics help to restore what a lossy step discarded.
        rules: The version of SUD's rules that the steps followed.
        observed: A cache to share between back-conversions of the same steps, so that a sentence in the
            training sets of several folds is analysed only once.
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
        self._back: Rewrite = lambda tree: None
        ordered = _in_order(self._names)
        copies = iter(tee(train, sum(step.guessing is not None for step in ordered)))
        for position, step in enumerate(ordered):
            self._back = partial(_in_turn, step.back, self._back)
            if step.guessing:
                seen: Counter[Observation] = Counter()
                for sentence in next(copies):
                    observations = observed.get(sentence) if observed else None
                    if not observations:
                        tree = _tree_after(ordered[:position], self._names, rules, sentence)
                        observations = step.guessing.observe(tree, self._back)
                        if observed is not None:
                            observed[sentence] = observations
                    seen.update(observations)
                self._back = step.guessing.guess(seen, self._back, rules.release)
                # A later step's observations depend on these guesses, and so on all of `train`: no caching.
                observed = None

    def __call__(self, sentence: Sentence) -> Sentence:
        if not self._names:
            return sentence
        tree = MutableTree(sentence, self._names, self._rules)
        self._back(tree)
        heads = tree.final_heads()
        # Only a word with head 0 may be labelled `root`, and it must be.
        labels = tree.labels[1:]
        for word, head in enumerate(heads):
            if not head:
                labels[word] = "root"
            elif labels[word] == "root":
                labels[word] = "dep"
        return sentence.with_arcs(heads, labels)


@cache
def _in_order(names: frozenset[str]) -> list[Step]:
    """Return the named steps in their fixed order. Steps that share a `forward` function appear once."""
    if unknown_names := names - STEPS.keys():
        raise unknown("step", min(unknown_names), STEPS)
    return list({step.forward: step for name, step in STEPS.items() if name in names}.values())


def _tree_after(
    steps: Iterable[Step], names: frozenset[str], rules: Rules, sentence: Sentence
) -> MutableTree:
    tree = MutableTree(sentence, names, rules)
    for step in steps:
        step.forward(tree)
    return tree


def _in_turn(first: Rewrite, second: Rewrite, tree: MutableTree) -> None:
    first(tree)
    second(tree)


def convert(
    source: Source,
    to: str,
    *,
    from_: str = "ud",
    train: "Source | None" = None,
    warn: Callable[[str], None] = lambda _: None,
    sud: str | None = None,
) -> Iterator[Sentence]:
    """Convert sentences to the scheme `to`, yielding them one at a time. Only HEAD and DEPREL change.

    A scheme is `ud`, `sud`, or UD with some transformations applied, such as `ud+case+aux`.

    >>> ud = Sentence.of(["at", "night"], [2, 0], ["case", "root"], upos=["ADP", "NOUN"])
    >>> (sud,) = convert(ud, "sud")
    >>> sud.heads, sud.deprels
    ((0, 1), ('root', 'comp:obj'))

    Args:
        source: Labelled trees, as a path or as sentences in memory.
        to: The scheme to convert to.
        from_: The scheme that `source` is in.
        train: UD trees of the same language, whose label statistics help to recover UD's labels from SUD's.
            Do not pass the trees that you will score.
        warn: Called with each warning, such as of a label that `from_` lacks. Warnings about labels that
            UD does not allow in the output come after the last sentence.
        sud: The release of SUD whose rules to follow: `2.17`, the default, or `2.6`. If it is not given,
            back-conversion infers the release from the trees.
    """
    rules = Rules(release_named(sud)) if sud else DEFAULT_RULES
    source_steps, target_steps = _steps_to(from_), _steps_to(to)
    trees = _checked(source, from_, "--from", warn)
    if train is not None and not any(STEPS[step].guessing for step in source_steps):
        warn(f"--train is not used, since {from_} has UD's labels already.")
    if source_steps == target_steps and not (sud and target_steps):
        return trees
    source_rules = rules
    if "labels" in source_steps:
        first_trees = list(islice(trees, SAMPLE))
        source_rules = rules_of(first_trees)
        if sud and not target_steps:
            source_rules = source_rules._replace(release=rules.release)
        trees = map(with_explicit_labels, chain(first_trees, trees))
    elif not sud:
        # Head steps add a suffix wherever 2.17 differs, so inverting them as 2.6 is exact for both releases.
        source_rules = Rules("2.6")
    repair = UdRepair()
    ud_train = () if train is None else repair.learn_from(_checked(train, "ud", "--train", warn))
    trees = map(BackConversion(source_steps, ud_train, source_rules), trees)
    if "labels" in source_steps:
        trees = map(repair.relabel, trees)
    if source_steps and "labels" not in target_steps:
        trees = report_violations(trees, warn)
    return (take_steps(sentence, target_steps, rules) for sentence in trees)


def _steps_to(name: str) -> tuple[str, ...]:
    """Return the names of the steps that convert UD to the named scheme.

    An error is raised unless the scheme is `ud`, `sud`, or UD with built-in steps.
    """
    scheme = Scheme.parse(name)
    if scheme == Scheme("sud"):
        return SUD_STEPS
    if scheme.base == "ud" and not scheme.control:
        return scheme.steps
    remedy = f"Name ud, sud, or ud with steps, such as ud+case+aux. The steps are {', '.join(STEPS)}."
    raise InputError(f"no conversion is known for the scheme {name!r}", remedy)


def _checked(source: Source, scheme: str, flag: str, warn: Callable[[str], None]) -> Iterator[Sentence]:
    """Yield the source's trees, warning once about each kind of label that `scheme` should not have.

    `flag` is the command-line option that the warning suggests checking.

    At most five kinds (`MOST_WARNINGS`) are reported. A sentence that is not a valid tree raises an error.
    """
    seen: set[str] = set()
    warned_kinds: set[str] = set()
    for sentence in require_trees(stream(source)):
        for word, label in enumerate(() if seen.issuperset(sentence.deprels) else sentence.deprels):
            warning = None if label in seen else _label_warning(scheme, flag, label)
            if warning and len(warned_kinds) < MOST_WARNINGS and warning.kind not in warned_kinds:
                warned_kinds.add(warning.kind)
                warn(f"{sentence.place(word)}: {warning.message}")
            seen.add(label)
        yield sentence


class _LabelWarning(NamedTuple):
    """A warning about an unexpected label. Only the first warning of each `kind` is shown."""

    kind: str
    message: str


def _label_warning(scheme: str, flag: str, label: str) -> _LabelWarning | None:
    name, _, subtype = re.split("[@$/]", label)[0].partition(":")
    in_sud = "labels" in _steps_to(scheme)
    if name not in UD_RELATIONS | _ONLY_IN_SUD:
        return _LabelWarning(name, f"UD 2 has no label {label!r}, and the steps know only UD 2 and SUD.")
    is_from_other_scheme = _ONLY_IN_UD(label) if in_sud else name in _ONLY_IN_SUD
    if is_from_other_scheme:
        return _LabelWarning("scheme", f"{scheme} has no label {label!r}. Is {flag} right?")
    if name == "comp" and subtype and subtype.partition(":")[0] not in _KINDS_OF_COMP:
        return _LabelWarning(label, f"no SUD that the steps know has the label {label!r}, so it becomes dep.")
    return None
