"""Tables of each parser's scores in each annotation scheme, the data sizes and the POS tagger's accuracy."""

from collections.abc import Iterator
from itertools import product

from ....data.treebanks import SPLITS
from ....eval.scores import METRICS
from ...analysis.findings import Findings
from ...analysis.scores import SCORES, TAGGING
from ...analysis.transfer import TRANSFER_SCORES
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import CellRow, study_table
from .columns import PARSER, SCHEME, TRAIN_ON, TREEBANK, hiding_if_long
from .registry import register


def _score_tables(findings: Findings) -> Iterator[Table]:
    seeds = findings.record.seeds
    trials = Column("trials", "Trials", "d", read=lambda row: StyledCell(row.trials, note=row.caveat))
    columns = [TREEBANK, SCHEME, PARSER, trials, Column("budget"), Column("seeds")]
    columns += [Column(f"dev_{metric}", metric.upper(), ".2f", "Dev") for metric in METRICS]
    columns += [Column(metric, metric.upper(), ".2f", "Test") for metric in METRICS]
    columns += [
        Column(f"{metric}_sd", metric.upper() if seeds > 1 else None, ".2f", "SD of seeds")
        for metric in METRICS
    ]
    has_unusable = any(row.unusable_words for row in findings[SCORES])
    columns.append(Column("unusable_words", "Unusable words" if has_unusable else None, ","))
    dev = "best trial" if findings.record.searched else "one trial"
    test = f"the mean of {seeds} retrainings of it under fresh seeds" if seeds > 1 else "the same model"
    title, notes = "Scores of each parser on each scheme", [f"Dev: the {dev}. Test: {test}."]
    if rows := findings[TRANSFER_SCORES]:
        columns = hiding_if_long([TRAIN_ON, *columns], rows)
        yield study_table(findings, "scores", title, columns, rows, [*notes, "Dev is the source's."], keys=4)
    else:
        yield study_table(findings, "scores", title, columns, findings[SCORES], notes, keys=3)


def _data_tables(findings: Findings) -> Iterator[Table]:
    record, sizes = findings.record, list(product(SPLITS, ("sentences", "words")))
    columns = [
        TREEBANK,
        Column("group", "Group" if any(treebank.group for treebank in record.treebanks) else None),
    ]
    columns += [Column(f"{split}_{unit}", unit.title(), ",", split.title()) for split, unit in sizes]
    rows = []
    for treebank in record.treebanks:
        counts = {f"{split}_{unit}": getattr(treebank.sizes[split], unit) for split, unit in sizes}
        rows.append(CellRow({"group": treebank.group or "", **counts}, treebank.name))
    note = f"Train and dev are means over {record.folds} folds, which together test every sentence."
    title = "Sizes of the treebanks, as prepared"
    yield study_table(findings, "treebanks", title, columns, rows, [note] if record.cross_validated else [])
    if findings[TAGGING]:
        columns = [TREEBANK, Column("split", "Split"), Column("accuracy", "Accuracy", ".2f")]
        note = (
            "Over the words that parsers get. Each training sentence is tagged by a tagger that never saw it."
        )
        if record.transfers:
            columns = hiding_if_long([TRAIN_ON, *columns], findings[TAGGING])
        title = "Accuracy of the predicted UPOS"
        yield study_table(
            findings, "tagging", title, columns, findings[TAGGING], [note], keys=len(columns) - 1
        )


register(SCORES, "scores", study_tables=_score_tables, always=True, in_json=False)
register(TAGGING, "method", study_tables=_data_tables, always=True)
