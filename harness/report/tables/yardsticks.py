"""Tables of two annotation schemes' score difference when both outputs are converted to one scheme.

That scheme is called the yardstick. A further table gives the scores of a baseline parser that only counts
UPOS pairs and distances.
"""

from collections.abc import Iterator

from ...analysis.comparisons import COMPARISONS
from ...analysis.findings import SchemePair
from ...analysis.yardsticks import BASELINES, YARDSTICKS, YardstickDifference, reads_unseen_tags
from ...render.grid import Column, StyledCell, gain_cell
from ...render.table import Table
from ...render.wording import listed
from .base import effect_tables, study_table
from .columns import EFFECT, METRIC, PARSER, PREDICTION, scheme_columns
from .notes import BOLD, gain_note, seed_notes
from .registry import register

UNRELIABLE = "Unreliable: the gold trees themselves differ too much when converted to this scheme."
DERIVED_GOLD = "Scored against SUD that is derived by conversion."


def _common_scheme_tables(pair: SchemePair) -> Iterator[Table]:
    def label(row: YardstickDifference) -> StyledCell:
        name = f"scored in {pair.record.title_of(row.yardstick)}"
        note = DERIVED_GOLD if row.derived and not pair.record.derived else ""
        return StyledCell(name, note=note if row.reliable else UNRELIABLE)

    columns = [
        *(PARSER, Column("yardstick"), Column("label", "Evaluation", read=label), METRIC),
        *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f"), *EFFECT),
        *(column.hidden() for column in scheme_columns(pair, "loss", ".2f")),
        *map(Column, ("reliable", "treebanks", "seed_noise_counted")),
        PREDICTION.hidden(),
        Column("coverage", "Words scored", "{:.1f}%".format),
    ]
    notes = [
        gain_note(pair),
        "Only the words that convert exactly are scored.",
        BOLD,
        *seed_notes(pair[COMPARISONS]),
    ]
    record = pair.record
    blind = [parser.name for parser in record.parsers if reads_unseen_tags(record, pair.schemes, parser)]
    if blind:
        notes.append(
            f"The conversion reads gold UPOS, which {listed(blind)} never saw: that favours converted parses."
        )
    if len({row.treebanks for row in pair[YARDSTICKS] if row.treebank is None}) > 1:
        notes.append(
            "A treebank on which scoring in a scheme is unreliable is left out of that scheme's mean."
        )
    title = "The difference in a common evaluation scheme"
    return effect_tables(pair, "yardsticks", title, columns, pair[YARDSTICKS], notes, keys=3)


def _baseline_tables(pair: SchemePair) -> Iterator[Table]:
    columns = [
        *(Column("treebank"), Column("label", "Treebank", read=lambda row: row.treebank or "Mean"), METRIC),
        *(
            Column("a", pair.a, ".2f"),
            Column("b", pair.b, ".2f"),
            Column("delta"),
            Column("gain", "Gain", "+.2f", read=lambda row: gain_cell(row.a, row.b)),
        ),
        Column("heads_differ", "Heads that differ", "{:.1f}%".format),
    ]
    rows = [row for row in pair[BASELINES] if row.treebank or pair.several_treebanks]
    title = "Scores of a baseline that only counts UPOS pairs and distances"
    yield study_table(
        pair, "baselines", title, columns, rows, [gain_note(pair), "It is not tested for significance."], 2
    )


register(YARDSTICKS, "learning", pair_tables=_common_scheme_tables)
register(BASELINES, "learning", pair_tables=_baseline_tables)
