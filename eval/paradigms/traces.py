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
"""The kinds of empty element: any (such as a dropped subject), and coindexed (such as `*T*-1`)."""
STRATA = 10
"""The number of quantile bins into which sentences are stratified by length."""
_INDEX = re.compile(r"-\d")


class Discontinuity(NamedTuple):
    """Whether a sentence has crossing arcs, any empty element, and a coindexed empty element."""

    crossing: bool
    empty: bool
    indexed: bool


@dataclass(frozen=True)
class Association:
    """The association between crossing arcs and empty elements.

    `crossing`, `traced` and `both` count the sentences with crossing arcs, with empty elements, and with
    both. Undefined values are None.
    """

    sentences: int
    crossing: int
    traced: int
    both: int
    excess: float
    """The number of sentences with both, minus the number expected from sentence length alone."""
    odds_ratio: float | None = None
    """The Mantel-Haenszel odds ratio, stratified by length, since long sentences have more of both."""
    ci: tuple[float, float] | None = None
    p: float | None = None
    """The exact two-sided p-value, conditional on the margins of each length stratum."""


def discontinuity(sentence: Sentence, tree: PhraseTree) -> Discontinuity:
    """Return whether a sentence's dependency tree has crossing arcs, and its phrase tree empty elements.

    A crossing that is due to punctuation alone does not count.
    """
    crossing = any(crossing_arcs(sentence.heads)) and any(
        any(crossing_arcs(bare.heads)) for (bare,) in clean_jointly([[sentence]], "drop")
    )
    indexed = any(_INDEX.search(tree.forms[leaf]) for leaf in tree.traces)
    return Discontinuity(crossing, bool(tree.traces), indexed)


def associate(
    crossing: NDArray[np.bool_], traced: NDArray[np.bool_], lengths: NDArray[np.intp]
) -> Association:
    """Test whether crossing arcs and empty elements occur in the same sentences, controlling for length.

    Args:
        crossing: For each sentence, whether it has crossing arcs.
        traced: For each sentence, whether it has an empty element.
        lengths: The number of words in each sentence.
    """
    from statsmodels.stats.contingency_tables import StratifiedTable  # It takes seconds to import.

    strata = np.quantile(lengths, np.arange(1, STRATA) / STRATA).searchsorted(lengths)
    tables = np.zeros((STRATA, 2, 2), int)
    np.add.at(tables, (strata, 1 - crossing, 1 - traced), 1)
    # A stratum in which either variable is constant says nothing about their association.
    informative = [table for table in tables if table.sum(axis=0).all() and table.sum(axis=1).all()]
    excess = float(sum(table[0, 0] - _expected_both(table) for table in informative))
    counts = len(lengths), int(crossing.sum()), int(traced.sum()), int((crossing & traced).sum()), excess
    if not informative:
        return Association(*counts)
    stratified = StratifiedTable(informative)
    p = _exact_p(informative)
    if not all(sum(table[0, side] * table[1, 1 - side] for table in informative) for side in (0, 1)):
        return Association(*counts, p=p)  # The ratio is zero or infinite.
    low, high = stratified.oddsratio_pooled_confint()
    return Association(*counts, float(stratified.oddsratio_pooled), (float(low), float(high)), p)  # pyright: ignore[reportArgumentType]


def _expected_both(table: NDArray[np.intp]) -> float:
    """Return the expected top left count of a 2×2 table, if its two variables are independent."""
    return table[0].sum() * table[:, 0].sum() / table.sum()


def _exact_p(tables: Sequence[NDArray[np.intp]]) -> float:
    """Return the exact two-sided p-value for stratified 2×2 tables. Crossings are too rare for a χ² test.

    The p-value is twice the smaller tail of the distribution of the sum of the top left cells.
    """
    margins = [(table.sum(), table[0].sum(), table[:, 0].sum()) for table in tables]
    by_stratum = (np.exp(hypergeom.logpmf(range(min(totals) + 1), *totals)) for totals in margins)
    probabilities = reduce(np.convolve, by_stratum)
    both = sum(table[0, 0] for table in tables)
    return min(1.0, 2 * float(min(probabilities[: both + 1].sum(), probabilities[both:].sum())))
