"""What an analysis is, and the scope in which its rows are looked up and made into tables."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Generic, TypeVar

from ...eval.stats.inference import holm
from ..render.grid import Column, Marked, plain_value
from ..render.table import Table
from ..render.wording import file_stem, listed
from ..store.record import Record
from .pooling import Pooling
from .results import Results, Schemes

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row")

MOST_NAMED = 3
NO_RESULT = "No result: a job failed or was not run."
TREEBANK, PARSER, SCHEME = (Column(key, key.title()) for key in ("treebank", "parser", "scheme"))
METRIC = Column("metric", "", read=lambda row: row.metric.upper())


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


@dataclass(frozen=True)
class Analysis(Generic[Row]):
    """One kind of finding. `--json`, the table files, the page and `Findings` all follow from it."""

    name: str
    """Of its list in `--json` and in `Findings`."""
    rows: Callable[["Scope", Sequence[Results]], Iterable[Row]]
    """It may look up the analyses that are listed before it."""
    section: str = ""
    """Where on the page its tables go."""
    tables: Callable[["Scope"], Iterable[Table]] | None = None
    pair_tables: Callable[["SchemePair"], Iterable[Table]] | None = None
    """Made for each pair of schemes."""
    family: Callable[[Record, Row], Hashable] | None = None
    """The rows for which it is equal are adjusted together."""
    tests: Sequence[str] = ("p",)
    """Where a row has its p-values. Each has families of its own."""
    always: bool = False
    """Whether it has tables even without rows."""
    in_json: bool = True

    def find(self, found: "Scope", results: Sequence[Results]) -> list[Row]:
        rows = list(self.rows(found, results))
        if self.family:
            for test in self.tests:
                rows = adjusted(rows, partial(self.family, found.record), test)
        return rows


def adjusted(rows: Sequence[Row], family: Callable[[Row], Hashable], test: str = "p") -> list[Row]:
    """The rows in their order, with Holm's p-values beside those at `test`, such as `p` or `alone.p`."""
    holms = {
        key: iter(holm(list(map(attrgetter(test), same)))) for key, same in grouped(rows, family).items()
    }
    return [_with(row, f"{test}_adjusted", next(holms[family(row)])) for row in rows]


def _with(row: Any, path: str, value: float) -> Any:
    name, _, rest = path.partition(".")
    return replace(row, **{name: _with(getattr(row, name), rest, value) if rest else value})


@dataclass(frozen=True)
class Scope:
    """The rows of every analysis, for a whole study."""

    record: Record
    rows: Mapping[str, list[Any]]

    def __getitem__(self, analysis: Analysis[Row]) -> list[Row]:
        return self.rows[analysis.name]

    @cached_property
    def pairs(self) -> list["SchemePair"]:
        """The main question first."""

        def rows_of(pair: Schemes) -> dict[str, list[Any]]:
            return {
                n: [r for r in rows if getattr(r, "schemes", pair) == pair] for n, rows in self.rows.items()
            }

        return [SchemePair(self.record, rows_of(pair), pair) for pair in self.record.contrasts]

    @cached_property
    def families(self) -> Mapping[str, str]:
        """Each treebank's language family, or its genus where nearly all are of one family."""
        return self.record.clusters.names

    def pooling(self, treebanks: Iterable[str]) -> Pooling:
        """Return how results on these treebanks are averaged."""
        return Pooling.of({name: self.families[name] for name in treebanks})

    def average(self, by_treebank: Mapping[str, float]) -> float:
        """Return the macro-average of a value over treebanks."""
        return self.pooling(by_treebank).mean(by_treebank)

    @property
    def parsers(self) -> list[str]:
        return [parser.name for parser in self.record.parsers]

    @property
    def several(self) -> bool:
        """Whether it has several treebanks."""
        return len(self.record.treebanks) > 1

    def table(
        self,
        name: str,
        title: str,
        columns: Sequence[Column],
        rows: Iterable[Any],
        notes: Iterable[str] = (),
        keys: int = 1,
    ) -> Table:
        """Rows are typed, or else cells by key. The table says what is derived, imported or predicted."""
        record = self.record
        flags = [Column(flag) for flag in ("derived", "imported") if getattr(record, flag)]
        cells = []
        for row in rows:
            own = row if isinstance(row, dict) else {column.key: column.of(row) for column in columns}
            own = own | self._shared_cells()
            known = {flag.key: getattr(row, flag.key) for flag in flags if hasattr(row, flag.key)}
            cells.append(self._flagged(own) | known if flags else own)
        columns, notes = [*columns, *map(Column, self._shared_cells()), *flags], [*notes, *self.notices()]
        return Table(name, title, columns, cells, notes, keys, record.synthetic, record.signature)

    def _shared_cells(self) -> dict[str, str]:
        return {}

    def _flagged(self, cells: dict[str, Any]) -> dict[str, Any]:
        """With whether derived SUD and imported output bear on the treebank, schemes and parsers it names."""
        record, treebank = self.record, cells.get("treebank")
        schemes = [plain_value(cells[key]) for key in ("scheme", "scheme_a", "scheme_b") if key in cells]
        names = {str(cells.get(key)) for key in ("parser", "name", "parser_a", "parser_b")}
        derived, named = self._derived_on(schemes), names.intersection(self.parsers)
        cells = cells | {
            "derived": treebank in derived if treebank else bool(derived),
            "imported": not named or not named.isdisjoint(record.imported),
        }
        if treebank in derived and len(record.derived) < len(record.treebanks):
            cells["treebank"] = Marked(treebank, note="Its SUD is derived.")
        return cells

    def _derived_on(self, schemes: Collection[str]) -> list[str]:
        """The treebanks on which one of these schemes is derived; or, given none, one of the study's."""
        trained = (treebank for treebank in self.record.treebanks if treebank.trains_on_derived)
        return [t.name for t in trained if not schemes or not set(schemes).isdisjoint(t.derived)]

    def notices(self, schemes: Collection[str] = ()) -> list[str]:
        """What is not as released, or was not trained here."""
        record, derived, lines = self.record, self._derived_on(schemes), []
        if derived:
            total = len(record.treebanks)
            some = (
                listed(derived) if len(derived) <= MOST_NAMED else f"{len(derived)} of the {total} treebanks"
            )
            where = "" if len(derived) == total else f" for {some}"
            lines.append(f"SUD is derived from UD by conversion{where}, and is not the release.")
        if record.imported:
            lines.append(
                f"The output of {listed(record.imported)} is imported, and its training was not checked."
            )
        if record.predicts_tags:
            who = "The parsers that were trained here" if record.imported else "Parsers"
            lines.append(f"{who} got predicted UPOS.")
        return lines


@dataclass(frozen=True)
class SchemePair(Scope):
    """Only the rows on one pair of schemes, and those that are on none."""

    schemes: Schemes

    @property
    def is_main(self) -> bool:
        return self.schemes == self.record.contrasts[0]

    @property
    def a(self) -> str:
        return self.record.title_of(self.schemes[0])

    @property
    def b(self) -> str:
        return self.record.title_of(self.schemes[1])

    @property
    def title(self) -> str:
        return f"{self.a} against {self.b}"

    @property
    def gain_note(self) -> str:
        return f"Gain: {self.b} less {self.a}, so above zero {self.b} does better."

    def stem(self, name: str) -> str:
        """The main question's files have plain names; the others say which schemes they are about."""
        return name if self.is_main else f"{name}-{file_stem('-vs-'.join(self.schemes))}"

    def named_apart(self, tables: Mapping[str, Table]) -> dict[str, Table]:
        """With names and titles that tell them from the main pair's."""
        suffix = "" if self.is_main else f": {self.title}"
        return {
            n: replace(table, name=self.stem(n), title=table.title + suffix) for n, table in tables.items()
        }

    def sides(self, key: str, form: str, group: str = "") -> list[Column]:
        """Two columns for a field that holds a value for each scheme."""
        return [
            Column(f"{key}_a", self.a, form, group, read=lambda row: getattr(row, key)[0]),
            Column(f"{key}_b", self.b, form, group, read=lambda row: getattr(row, key)[1]),
        ]

    def _shared_cells(self) -> dict[str, str]:
        return {"scheme_a": self.schemes[0], "scheme_b": self.schemes[1]}
