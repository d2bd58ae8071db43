"""How much of a difference by nucleus needs no learning: UD's parses, merely rewritten, can score higher."""

from collections.abc import Iterator, Sequence
from itertools import product

from ..store.record import NUCLEUS, Record, rewritten
from ..study.attribution import alone
from ..study.system import Contrast
from .effects import effects, measured
from .findings import Rewriting, Schemes
from .results import Results
from .rows import adjusted_within
from .yardsticks import reliable_on


def rewriting(record: Record, results: Sequence[Results]) -> list[Rewriting]:
    pairs = dict.fromkeys([*record.contrasts, *map(alone, record.attributed)])
    rows = [
        row
        for schemes, parser in product(pairs, record.parsers)
        if "ud" in schemes
        for row in _rows(results, schemes, parser.name)
    ]

    def family(row: Rewriting) -> tuple[object, ...]:
        """As on the yardsticks, and with attribution's pairs apart."""
        compared, pooled = row.schemes in record.contrasts, row.treebank is None
        return compared, pooled, compared and pooled and len(results) > 1 and row.schemes

    return adjusted_within(rows, family, "lean", "beyond")


def _rows(results: Sequence[Results], schemes: Schemes, parser: str) -> Iterator[Rewriting]:
    a, b = schemes
    first, second = (rewritten(b), NUCLEUS) if a == "ud" else (NUCLEUS, rewritten(a))
    pair, ud_twice = (Contrast.of_schemes(names, parser) for names in (schemes, ("ud", "ud")))
    beyond = measured(results, lambda each: each.measure(pair, "uas", (first, second)))
    whole = [each for each in results if each.treebank.name in beyond]
    lean = measured(whole, lambda each: each.measure(ud_twice, "uas", (second, first)))
    pooled = reliable_on(whole, schemes, NUCLEUS)
    for parts in zip(effects(lean, pooled), effects(beyond, pooled), strict=True):
        yield Rewriting(schemes, parts[0].treebank, parser, "uas", *parts)
