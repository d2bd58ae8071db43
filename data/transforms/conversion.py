"""Taking built-in steps from UD, undoing them, and so converting a text from one scheme to another."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import tee
from operator import add

from ..cautions import UD_RELATIONS
from ..errors import InputError, unknown
from ..scheme import Scheme
from ..sentence import Sentence
from ..sources import Source, stream
from ..steps import STEPS, SUD_STEPS
from ..trees import require_trees
from .draft import Draft, by_label
from .step import Rewrite, Step

REVISION = 1
"""Raise it when a step or its way back can give another tree, since stored results are keyed by it."""

_ONLY_IN_UD = by_label({"nsubj* obj* obl* advmod* amod* nmod*": True})
_ONLY_IN_SUD = {"subj", "comp", "udep", "mod", "unk"}


def take_steps(sentence: Sentence, steps: Collection[str]) -> Sentence:
    """A UD sentence after these steps, which always apply in one order. Only HEAD and DEPREL change."""
    if not (names := frozenset(steps)):
        return sentence
    draft = _draft_after(_in_order(names), names, sentence)
    return sentence.with_arcs(draft.final_heads(), list(map(add, draft.labels, draft.suffixes))[1:])


class WayBack:
    """Call it on a tree in the scheme that these steps make, gold or predicted, to get it in UD.

    A step that loses information guesses it, with the help of the UD sentences `train`.
    """

    def __init__(self, steps: Collection[str], train: Iterable[Sentence] = ()) -> None:
        self._names = frozenset(steps)
        self._back: Rewrite = lambda draft: None
        ordered = _in_order(self._names)
        copies = iter(tee(train, sum(step.guess is not None for step in ordered)))
        for place, step in enumerate(ordered):
            self._back = partial(_in_turn, step.back, self._back)
            if step.guess:
                drafts = map(partial(_draft_after, ordered[:place], self._names), next(copies))
                self._back = step.guess(drafts, self._back)

    def __call__(self, sentence: Sentence) -> Sentence:
        if not self._names:
            return sentence
        self._back(draft := Draft(sentence, self._names))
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


def _draft_after(steps: Iterable[Step], names: frozenset[str], sentence: Sentence) -> Draft:
    draft = Draft(sentence, names)
    for step in steps:
        step.forward(draft)
    return draft


def _in_turn(first: Rewrite, second: Rewrite, draft: Draft) -> None:
    first(draft)
    second(draft)


def convert(
    source: Source,
    to: str,
    *,
    from_: str = "ud",
    train: "Source | None" = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Iterator[Sentence]:
    """The sentences in the scheme `to`, one at a time. Only HEAD and DEPREL change.

    A scheme is `ud`, `sud`, or UD after some steps, such as `ud+case+aux`. `train` has UD trees of the same
    language, whose counts help to get UD's labels back from SUD's.

    Args:
        source: Labelled trees.
        to: The scheme wanted.
        from_: The scheme that they are in.
        train: Not the trees that you will score.
        warn: Called with each warning, such as of a label that `from_` lacks.
    """
    undone, taken = _steps_to(from_), _steps_to(to)
    trees = _checked(source, from_, "--from", warn)
    if train is not None and "labels" not in undone:
        warn(f"--train is not used, since {from_} has UD's labels already.")
    if undone == taken:
        return trees
    back = WayBack(undone, () if train is None else _checked(train, "ud", "--train", warn))
    return (take_steps(back(sentence), taken) for sentence in trees)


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
    """The trees, with a warning at the first label that shows them not to be in this scheme."""
    fault = cache(partial(_label_fault, scheme, flag))
    trees = require_trees(stream(source))
    for sentence in trees:
        label = next(filter(fault, sentence.deprels), None)
        if label:
            warn(f"{sentence.place(sentence.deprels.index(label))}: {fault(label)}")
        yield sentence
        if label:
            yield from trees


def _label_fault(scheme: str, flag: str, label: str) -> str | None:
    name = re.split("[:@$/]", label)[0]
    if name not in UD_RELATIONS | _ONLY_IN_SUD:
        return f"UD 2 has no label {label!r}, and the steps know only UD 2 and SUD."
    foreign = _ONLY_IN_UD(label) if "labels" in _steps_to(scheme) else name in _ONLY_IN_SUD
    return f"{scheme} has no label {label!r}. Is {flag} right?" if foreign else None
