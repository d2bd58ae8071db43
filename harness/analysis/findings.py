"""`Analysis`, which computes one kind of result row, and `Findings`, which holds the rows of all.

A row is one result, such as one parser's score difference between two annotation schemes on one treebank. A
study is one experiment over parsers, schemes and treebanks, and its record holds its stored results. The main
pair is the first pair of schemes that the study compares.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, Self

from ..store.record import Record
from .base import Row, adjusted
from .pooling import Pooling
from .results import Results, Schemes


@dataclass(frozen=True)
class Pairing:
    """One parser on two schemes of one treebank."""

    schemes: Schemes
    treebank: str
    parser: str


@dataclass(frozen=True)
class Analysis(Generic[Row]):
    """One kind of statistic: how its rows are computed, and how their p-values are adjusted."""

    name: str
    """The name of its list of rows in `--json` and in `Findings`."""
    rows: Callable[["Findings", Sequence[Results]], Iterable[Row]]
    """The function that yields the rows, given earlier analyses' rows and each treebank's results."""
    family: Callable[[Record, Row], Hashable] | None = None
    """Key function: rows with the same key form one family for Holm's correction."""
    tests: Sequence[str] = ("p",)
    """The fields of a row that hold p-values. Each field is adjusted separately."""
    covers_transfer: bool = False
    """Whether `rows` gets every test treebank, and not only those with models trained on themselves."""

    def compute(self, findings: "Findings", results: Sequence[Results]) -> list[Row]:
        """Return the rows, with adjusted p-values if the analysis has a `family`."""
        rows = list(self.rows(findings, results))
        if self.family:
            for test in self.tests:
                rows = adjusted(rows, partial(self.family, findings.record), test)
        return rows


@dataclass(frozen=True, repr=False)
class Findings:
    """A study's statistics, as a list of rows for each analysis.

    Read a list as `findings[analysis]`, or by its name, as in `findings.comparisons`. docs/json.md
    describes the lists.
    """

    record: Record
    others: dict[str, list[Any]]
    """Every list of rows, by its name."""

    def __getitem__(self, analysis: Analysis[Row]) -> list[Row]:
        return self.others[analysis.name]

    def __getattr__(self, name: str) -> list[Any]:
        if name not in vars(self).get("others", ()):
            raise AttributeError(f"findings have no {name!r}")
        return self.others[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.others]

    def __repr__(self) -> str:
        counts = (f"{name}={len(rows)}" for name, rows in self.others.items() if rows)
        return f"<Findings of {self.record.name!r}: {', '.join(counts)}>"

    @property
    def missing(self) -> list[Pairing]:
        """The comparisons between two schemes that could not be made, because one scheme has no score."""
        return self.others["missing"]

    @property
    def scope(self) -> Self:
        """The findings themselves."""
        return self

    @property
    def derived(self) -> list[str]:
        """The treebanks on which a parser was trained on SUD converted from UD, and not on a SUD release."""
        return self.record.derived

    @cached_property
    def pairs(self) -> list["SchemePair"]:
        """The findings on each pair of schemes, with the study's main pair first.

        They are about models that were trained on the test treebank, so a study without any has no pairs.
        """
        return [self._for_pair(schemes) for schemes in self.record.contrasts if self.record.self_trained]

    def _for_pair(self, schemes: Schemes) -> "SchemePair":
        kept_rows = {}
        for name, rows in self.others.items():
            kept_rows[name] = [row for row in rows if getattr(row, "schemes", schemes) == schemes]
        return SchemePair(self.record, kept_rows, schemes)

    @cached_property
    def families(self) -> Mapping[str, str]:
        """Each treebank's language family, or its genus where nearly all are of one family."""
        return self.record.clusters.names

    def pooling(self, treebanks: Iterable[str]) -> Pooling:
        """Return the weights with which results on these treebanks are averaged."""
        return Pooling.of({name: self.families[name] for name in treebanks})

    def average(self, by_treebank: Mapping[str, float]) -> float:
        """Return the macro-average of a value over treebanks.

        With three language families or more, each family has equal weight. Otherwise each treebank has.
        """
        return self.pooling(by_treebank).mean(by_treebank)

    @property
    def parsers(self) -> list[str]:
        """The parsers' names."""
        return [parser.name for parser in self.record.parsers]

    @property
    def focus_scheme(self) -> str | None:
        """The scheme that the report is about whether or not it wins, if the study names one."""
        focus = self.record.study.focus
        return focus if focus in self.record.compared else None

    @property
    def focus_parser(self) -> str | None:
        """The parser that the report is about whether or not it wins, if the study names one."""
        focus = self.record.study.focus
        return focus if focus in self.parsers and not self.focus_scheme else None

    @property
    def several_treebanks(self) -> bool:
        """Whether the study trains and tests within more than one treebank."""
        return len(self.record.self_trained) > 1


@dataclass(frozen=True, repr=False)
class SchemePair(Findings):
    """The rows on one pair of schemes, plus the rows that belong to no pair."""

    schemes: Schemes

    @property
    def is_main(self) -> bool:
        """Whether this is the study's first pair of schemes, whose report files get no suffix."""
        return self.schemes == self.record.contrasts[0]

    @property
    def a(self) -> str:
        """The first scheme's title."""
        return self.record.title_of(self.schemes[0])

    @property
    def b(self) -> str:
        """The second scheme's title."""
        return self.record.title_of(self.schemes[1])

    @property
    def title(self) -> str:
        return f"{self.a} against {self.b}"
