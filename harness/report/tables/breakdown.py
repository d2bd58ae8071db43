"""Tables that divide the score difference between two annotation schemes by kind of error and class of word.

A part is one such kind or class, such as labelling errors or nouns, with its contribution to the difference.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ....data.errors import counted
from ....eval.breakdown import FIXED_PARTS, SPLITS
from ....eval.scores import METRICS
from ...analysis.base import grouped
from ...analysis.breakdown import BREAKDOWN, PARTS, MeanPart
from ...analysis.comparisons import COMPARISONS
from ...analysis.findings import SchemePair
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import CellRow, study_table
from .columns import METRIC
from .registry import register


@dataclass(frozen=True)
class Division:
    """One way to divide the score difference into parts, such as by POS tag, with the names to display."""

    key: str
    title: str
    parts: dict[str, str]
    """The displayed name of each part, by its key, in display order."""

    @property
    def heading(self) -> str:
        """The title to display: `title`, except that “Kind of error” becomes “Heads or labels”.

        The numbers are points gained, which a heading about errors would make look like points lost.
        """
        return "Heads or labels" if self.key == "error" else self.title


def divisions(pair: SchemePair) -> Iterator[Division]:
    titles = {
        "error": "Kind of error",
        "head": "Gold head",
        "length": "Arc length",
        "crossing": "Crossing arc",
        "upos": "Part of speech",
        "relation": f"{pair.a} relation",
    }
    crossing = {"neither": "in neither", "first": f"in {pair.a} only", "second": f"in {pair.b} only"}
    names = {
        "head": {"differs": "schemes differ", "same": "schemes agree"},
        "crossing": crossing | {"both": "in both"},
    }
    for key in SPLITS:
        rows = grouped((row for row in pair[BREAKDOWN] if row.split == key), lambda row: row.part)
        order = FIXED_PARTS.get(key) or sorted(rows, key=lambda part: (-rows[part][0].share, part))
        yield Division(
            key, titles[key], {part: names.get(key, {}).get(part, part) for part in order if part in rows}
        )


def averaged_over(pair: SchemePair) -> str:
    first, *others = dict.fromkeys(row.treebank for row in pair[COMPARISONS])
    return f"on average over {counted(1 + len(others), 'treebank')}" if others else f"on {first}"


def _mean_tables(pair: SchemePair) -> Iterator[Table]:
    by_part = grouped(pair[BREAKDOWN], lambda row: (row.split, row.part))
    columns = [Column("split", "By"), Column("part", "Part"), Column("share", "Words", "{:.1f}%".format)]
    columns += [
        Column(f"{parser}_{metric}", metric.upper(), "+.2f", parser, sign_flipped=True)
        for parser in pair.parsers
        for metric in METRICS
    ]
    answered = {row.parser for row in pair[BREAKDOWN]}

    def cells(parts: list[MeanPart]) -> dict[str, float | StyledCell]:
        # A part that a parser's treebanks lack adds nothing, and neither does labelling to UAS.
        values: dict[str, float | StyledCell] = {
            f"{parser}_{metric}": 0.0 for parser in answered for metric in METRICS
        }
        for part in parts:
            values[f"{part.parser}_{part.metric}"] = StyledCell(part.contribution, note=part.caveat)
            if (part.split, part.part) == ("error", "attachment"):
                values[f"{part.parser}_uas"] = values[f"{part.parser}_las"]
        return values | {"share": parts[0].share}

    rows = []
    for split in divisions(pair):
        for part, name in split.parts.items():
            labels = {
                "split": StyledCell(split.title, words=split.heading),
                "part": name,
            }
            rows.append(CellRow(labels | cells(by_part[split.key, part])))
    notes = [
        f"Points that {pair.b} gains over {pair.a}, {averaged_over(pair)}: above zero, {pair.b} does "
        "better there. "
        "The parts of each split add up to the whole difference. They are not tested for significance."
    ]
    yield study_table(pair, "breakdown", "Where the difference arises", columns, rows, notes, keys=2)


def _part_tables(pair: SchemePair) -> Iterator[Table]:
    """Yield one table, for CSV and JSON only, of each part's contribution on each treebank."""
    columns = [
        Column("treebank"),
        Column("parser"),
        METRIC.hidden(),
        *map(Column, ("split", "part", "share", "a", "b")),
    ]
    columns += [Column("contribution", read=lambda row: StyledCell(row.contribution, note=row.caveat))]
    yield study_table(
        pair, "breakdown-by-treebank", "Where the difference arises, by treebank", columns, pair[PARTS]
    )


register(PARTS, pair_tables=_part_tables, in_json=False)
register(BREAKDOWN, "breakdown", pair_tables=_mean_tables)
