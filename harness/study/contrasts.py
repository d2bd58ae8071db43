"""The contrasts of a study (the pairs of systems to compare), and the schemes that `--design` tries.

A system is a parser trained in an annotation scheme. A step is a tree transformation, and `ud+case` is UD
after the step `case`. `--design` trains in several candidate schemes, and selects the one whose output,
converted back to UD, is best on dev.
"""

from collections.abc import Sequence
from itertools import combinations, product

from .attribution import alone, last
from .system import Contrast, System

DESIGN_CANDIDATES = (
    "ud",
    "ud+heads",
    "ud+case",
    "ud+mark",
    "ud+cop",
    "ud+conj",
    "ud+case+mark",
    "ud+cop+conj",
    "ud+mark+cop+conj",
    "ud+case+cop+conj",
    "ud+case+mark+cop+conj",
    "ud+case+mark+aux+cop",
)
"""The training schemes among which `--design` selects on dev by default.

All convert back to UD exactly. Of two with the same dev score, the earlier is selected.
"""


def list_contrasts(
    schemes: Sequence[str],
    scheme_pairs: Sequence[tuple[str, str]],
    parsers: Sequence[str],
    steps: Sequence[str] = (),
    candidates: Sequence[str] = (),
) -> list[Contrast]:
    """Return every pair of systems that a study compares, each tagged with the question that it answers.

    Args:
        schemes: The schemes on which the parsers are compared with each other.
        scheme_pairs: The schemes to compare: the study's first against each later one, and then the same
            pairs with simplified labels (the controls).
        parsers: The parsers' names.
        steps: The steps to ablate.
        candidates: The training schemes among which `--design` selects. Empty without `--design`.
    """
    first_scheme = scheme_pairs[0][0] if scheme_pairs else ""
    ranked = [first_scheme, *(second for first, second in scheme_pairs if first == first_scheme)]
    contrasts = [Contrast.of_schemes(pair, parser) for pair, parser in product(scheme_pairs, parsers)]
    for pair, parser in product(combinations(ranked, 2), parsers):
        contrasts.append(Contrast.of_schemes(pair, parser, "ranking"))
    for scheme, (first, second) in product(schemes, combinations(parsers, 2)):
        contrasts.append(Contrast(System(scheme, first), System(scheme, second), "parser"))
    for parser, step in product(parsers, steps):
        contrasts.append(Contrast.of_schemes(alone(step), parser, "step alone", step))
        contrasts.append(Contrast.of_schemes(last(step), parser, "step last", step))
    if candidates:
        for parser in parsers:
            contrasts.append(Contrast(System("ud", parser), designed_system(parser, candidates), "design"))
    return contrasts


def designed_system(parser: str, candidates: Sequence[str]) -> System:
    """Return the system that trains in the candidate scheme that is best on dev, and converts back to UD."""
    return System("ud", parser, trained_as=tuple(candidates))
