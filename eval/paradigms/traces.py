"""Whether the sentences with crossing arcs are those whose phrase structure has empty elements."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from ...data.constituency.tree import PhraseTree
from ...data.prepare import clean_jointly
from ...data.sentence import Sentence
from ...data.trees import crossing_arcs

KINDS = ("empty", "indexed")
"""Any empty element, such as a dropped subject; and one that an index ties to a phrase, as `*T*-1`."""
STRATA = 10
_INDEX = re.compile(r"-\d")


class Discontinuity(NamedTuple):
    """What one pair of trees has. The last two are `KINDS`."""

    crossing: bool
    empty: bool
    indexed: bool


@dataclass(frozen=True)
class Association:
    """Counts are of sentences. None stands for a value that is undefined."""

    sentences: int
    crossing: int
    traced: int
    both: int
    excess: float
    """How many more have both than their lengths alone would give."""
    odds_ratio: float | None = None
    """Mantel and Haenszel's, among sentences of like length, since long ones have more of both."""
    ci: tuple[float, float] | None = None
    p: float | None = None
    """Exact, given the totals at each length."""


def discontinuity(sentence: Sentence, tree: PhraseTree) -> Discontinuity:
    """A crossing that punctuation alone makes does not count, as in a study."""
    crossing = any(crossing_arcs(sentence.heads)) and any(
        any(crossing_arcs(bare.heads)) for (bare,) in clean_jointly([[sentence]], "drop")
    )
    indexed = any(_INDEX.search(tree.forms[leaf]) for leaf in tree.traces)
    return Discontinuity(crossing, bool(tree.traces), indexed)


def associate(
    crossing: NDArray[np.bool_], traced: NDArray[np.bool_], lengths: NDArray[np.intp]
) -> Association:
    from statsmodels.stats.contingency_tables import StratifiedTable  # It takes seconds to import.

    strata = np.quantile(lengths, np.arange(1, STRATA) / STRATA).searchsorted(lengths)
    tables = np.zeros((STRATA, 2, 2), int)
    np.add.at(tables, (strata, 1 - crossing, 1 - traced), 1)
    # Sentences that are all alike in either respect say nothing of the two together.
    informative = [table for table in tables if table.sum(axis=0).all() and table.sum(axis=1).all()]
    excess = float(sum(t[0, 0] - t[0].sum() * t[:, 0].sum() / t.sum() for t in informative))
    counts = len(lengths), int(crossing.sum()), int(traced.sum()), int((crossing & traced).sum()), excess
    if not informative:
        return Association(*counts)
    stratified, p = StratifiedTable(informative), _exact_p(informative)
    if not all(sum(table[0, side] * table[1, 1 - side] for table in informative) for side in (0, 1)):
        return Association(*counts, p=p)  # The ratio is zero or infinite.
    low, high = stratified.oddsratio_pooled_confint()
    return Association(*counts, float(stratified.oddsratio_pooled), (float(low), float(high)), p)  # pyright: ignore[reportArgumentType]


def _exact_p(tables: Sequence[NDArray[np.intp]]) -> float:
    """Twice the smaller tail of the count of sentences with both. Crossings are too rare for a χ² test."""
    margins = [(table.sum(), table[0].sum(), table[:, 0].sum()) for table in tables]
    chances = reduce(np.convolve, (np.exp(hypergeom.logpmf(range(min(m) + 1), *m)) for m in margins))
    both = sum(table[0, 0] for table in tables)
    return min(1.0, 2 * float(min(chances[: both + 1].sum(), chances[both:].sum())))
