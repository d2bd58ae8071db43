"""Tables of the score difference between two annotation schemes on subsets of the test set, as by length."""

from collections.abc import Iterator

from ...analysis.base import grouped
from ...analysis.findings import SchemePair
from ...analysis.slices import LENGTH, RELATION, SLICES
from ...render.grid import Column
from ...render.table import Table
from ...render.wording import file_stem
from .base import effect_tables
from .columns import EFFECT, METRIC, PARSER
from .notes import BOLD, gain_note, seed_notes
from .registry import register

MEANINGS = {LENGTH: "sentence length, in scored words", RELATION: "the first scheme's gold relation"}


def _tables(pair: SchemePair) -> Iterator[Table]:
    for key, rows in grouped(pair[SLICES], lambda row: row.key).items():
        columns = [
            *(Column("key"), Column("value", key), PARSER, METRIC, Column("words", "Words", ",d")),
            Column("share", "Share", "{:.1f}%".format),
            *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f")),
            *(column.hidden() if column.key == "p" else column for column in EFFECT),
            Column("seed_noise_counted"),
        ]
        notes = [
            gain_note(pair),
            "The gains, weighted by their shares, add up to the whole gain.",
            BOLD,
            *seed_notes(rows),
        ]
        if key == RELATION:
            notes.append(
                "Where the schemes choose different heads, one hard decision falls on different words."
            )
        title = f"The difference by {MEANINGS.get(key, key)}"
        yield from effect_tables(pair, f"slices-{file_stem(key)}", title, columns, rows, notes, keys=3)


register(SLICES, "breakdown", pair_tables=_tables)
