"""On which words a difference arises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...data.errors import counted
from ...eval.breakdown import FIXED_PARTS, SPLITS, breakdown
from ...eval.scores import METRICS
from ..render.grid import Column, Marked
from ..render.table import Table
from .base import METRIC, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, Pairing
from .contrasts import shortfall, summed_caveat
from .results import Results, Schemes

TASKS = {"attachment": "finding heads", "labelling": "choosing labels"}


@dataclass(frozen=True)
class GapPart(Pairing):
    """A part of one comparison's difference: see `eval.breakdown.Part`."""

    metric: str
    split: str
    part: str
    share: float
    a: float
    b: float
    contribution: float
    caveat: str


@dataclass(frozen=True)
class MeanPart:
    """A part's macro-average over a parser's treebanks, counting zero where a treebank lacks it."""

    schemes: Schemes
    parser: str
    metric: str
    split: str
    part: str
    share: float
    contribution: float
    caveat: str


@dataclass(frozen=True)
class Division:
    """One way to divide the difference, in words for people."""

    key: str
    title: str
    parts: dict[str, str]
    """What each part is called, in the order of showing."""

    @property
    def heading(self) -> str:
        """Parts are points gained, so under the name of an error they would read as their opposite."""
        return "Heads or labels" if self.key == "error" else self.title

    def label(self, part: str) -> str:
        return TASKS[part] if self.key == "error" else self.parts[part]


def _parts(found: Scope, results: Sequence[Results]) -> Iterator[GapPart]:
    for each in results:
        for (contrast, cells), metric in product(each.compared(), METRICS):
            a, b = (each.scored.evaluations(cell.outputs) for cell in cells)
            caveat = shortfall(found.record.seeds, cells)
            for part in breakdown(each.classes(contrast.schemes), a, b, metric):
                yield GapPart(
                    contrast.schemes, each.name, contrast.parser, metric, **vars(part), caveat=caveat
                )


def _mean_parts(found: Scope, results: Sequence[Results]) -> Iterator[MeanPart]:
    for key, rows in grouped(found[PARTS], lambda part: (part.schemes, part.parser, part.metric)).items():
        weights = found.pooling(row.treebank for row in rows).weights
        caveat = summed_caveat(row.caveat for row in rows)
        for names, same in grouped(rows, lambda part: (part.split, part.part)).items():
            share = sum(weights[part.treebank] * part.share for part in same)
            contribution = sum(weights[part.treebank] * part.contribution for part in same)
            yield MeanPart(*key, *names, share, contribution, caveat)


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
    found = grouped(pair[BREAKDOWN], lambda row: (row.split, row.part))
    columns = [Column("split", "By"), Column("part", "Part"), Column("share", "Words", "{:.1f}%".format)]
    columns += [Column(f"{p}_{m}", m.upper(), "+.2f", p, turned=True) for p in pair.parsers for m in METRICS]
    answered = {row.parser for row in pair[BREAKDOWN]}

    def cells(parts: list[MeanPart]) -> dict[str, float | Marked]:
        # A part that a parser's treebanks lack adds nothing, and neither does labelling to UAS.
        values: dict[str, float | Marked] = {f"{p}_{m}": 0.0 for p in answered for m in METRICS}
        for part in parts:
            values[f"{part.parser}_{part.metric}"] = Marked(part.contribution, note=part.caveat)
            if (part.split, part.part) == ("error", "attachment"):
                values[f"{part.parser}_uas"] = values[f"{part.parser}_las"]
        return values | {"share": parts[0].share}

    rows = [
        {"split": Marked(split.title, words=split.heading), "part": Marked(name, words=split.label(part))}
        | cells(found[split.key, part])
        for split in divisions(pair)
        for part, name in split.parts.items()
    ]
    notes = [
        f"Points that {pair.b} gains over {pair.a}, {averaged_over(pair)}: above zero, {pair.b} does "
        "better there. "
        "The parts of each split add up to the whole difference. They are descriptions, not tests."
    ]
    yield pair.table("breakdown", "Where the difference arises", columns, rows, notes, keys=2)


def _part_tables(pair: SchemePair) -> Iterator[Table]:
    """Too long for people to read."""
    columns = [
        Column("treebank"),
        Column("parser"),
        METRIC.hidden(),
        *map(Column, ("split", "part", "share", "a", "b")),
    ]
    columns += [Column("contribution", read=lambda row: Marked(row.contribution, note=row.caveat))]
    yield pair.table(
        "breakdown-by-treebank", "Where the difference arises, by treebank", columns, pair[PARTS]
    )


PARTS = Analysis("breakdown_by_treebank", _parts, pair_tables=_part_tables, in_json=False)
BREAKDOWN = Analysis("breakdown", _mean_parts, "breakdown", pair_tables=_mean_tables)
ANALYSES = [PARTS, BREAKDOWN]
