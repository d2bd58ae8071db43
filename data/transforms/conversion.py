"""Converting a text from one scheme to another, through UD."""

import re
from collections.abc import Callable, Iterator

from ..cautions import UD_RELATIONS
from ..errors import InputError
from ..scheme import FLIPS, Scheme
from ..sentence import Sentence
from ..sources import Source, stream
from ..trees import require_trees
from .draft import by_label
from .flips import flip
from .way_back import WayBack

_ONLY_IN_UD = by_label({"nsubj* obj* obl* advmod* amod* nmod*": True})
_ONLY_IN_SUD = {"subj", "comp", "udep", "mod", "unk"}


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
    undone, taken = flips_of(from_), flips_of(to)
    trees = _checked(source, from_, warn)
    if train is not None and "labels" not in undone:
        warn(f"--train is not used, since {from_} has UD's labels already.")
    if undone == taken:
        return trees
    back = WayBack(undone, () if train is None else _checked(train, "ud", warn, "--train"))
    return (flip(back(sentence), taken) for sentence in trees)


def flips_of(name: str) -> tuple[str, ...]:
    """The steps that make this scheme from UD."""
    scheme = Scheme.parse(name)
    if scheme == Scheme("sud"):
        return FLIPS
    if scheme.base == "ud" and set(scheme.steps) <= set(FLIPS):
        return scheme.steps
    remedy = f"Name ud, sud, or ud with steps, such as ud+case+aux. The steps are {', '.join(FLIPS)}."
    raise InputError(f"no conversion is known for the scheme {name!r}", remedy)


def _checked(
    source: Source, scheme: str, warn: Callable[[str], None], flag: str = "--from"
) -> Iterator[Sentence]:
    """The trees, with a warning at the first label that shows them not to be in this scheme."""
    renamed, warned = "labels" in flips_of(scheme), False
    seen: set[str] = set()
    for sentence in require_trees(stream(source)):
        if not warned and not seen.issuperset(sentence.deprels):
            seen.update(sentence.deprels)
            for word, label in enumerate(sentence.deprels):
                name = re.split("[:@$/]", label)[0]
                if name not in UD_RELATIONS | _ONLY_IN_SUD:
                    sign = f"UD 2 has no label {label!r}, and the steps know only UD 2 and SUD."
                elif _ONLY_IN_UD(label) if renamed else name in _ONLY_IN_SUD:
                    sign = f"{scheme} has no label {label!r}. Is {flag} right?"
                else:
                    continue
                warn(f"{sentence.place(word)}: {sign}")
                warned = True
                break
        yield sentence
