"""`harness eval -v` and `-c`: the metrics of the CoNLL 2018 shared task, as text, JSON or a table."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ...eval.metrics import Metric
from ..render.grid import Column
from ..render.table import Table

_SCORE_HEADINGS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "aligned_accuracy": "Aligned accuracy",
}
_COUNT_HEADINGS = {"correct": "Correct", "gold": "Gold", "predicted": "Predicted", "aligned": "Aligned"}


def metrics_json(metrics: Mapping[str, Metric]) -> dict[str, dict[str, Any]]:
    """Return each metric's percentages and counts."""
    return {
        name: {key: getattr(metric, key) for key in _SCORE_HEADINGS} | asdict(metric)
        for name, metric in metrics.items()
    }


def metrics_table(file: str, metrics: Mapping[str, Metric], counts: bool, **provenance: Any) -> Table:
    """Return one output's metrics as a table for Markdown or LaTeX: counts, or else percentages."""
    headings, style = (_COUNT_HEADINGS, ",") if counts else (_SCORE_HEADINGS, ".2f")
    columns = [
        Column("metric", "Metric"),
        *(Column(key, heading, style) for key, heading in headings.items()),
    ]
    rows = [{"metric": name} | values for name, values in metrics_json(metrics).items()]
    return Table("metrics", f"CoNLL 2018 metrics of {file}", columns, rows, **provenance)


def in_udeval_layout(metrics: Mapping[str, Metric], counts: bool) -> str:
    """Return the metrics as `udeval -c` prints them if `counts` is true, and else as `udeval -v` does."""
    if counts:
        heading = "Metric     | Correct   |      Gold | Predicted | Aligned"
        rows = {name: _count_cells(name, metric) for name, metric in metrics.items()}
    else:
        heading = "Metric     | Precision |    Recall |  F1 Score | AligndAcc"
        rows = {name: _score_cells(metric) for name, metric in metrics.items()}
    rule = "+".join(["-" * 11] * 5)
    return "\n".join([heading, rule, *(" |".join([name.ljust(10), *cells]) for name, cells in rows.items())])


def _count_cells(name: str, metric: Metric) -> list[str]:
    aligned = metric.correct if name == "Words" else metric.aligned or ""
    return [f"{count:>10}" for count in (metric.correct, metric.gold, metric.predicted, aligned)]


def _score_cells(metric: Metric) -> list[str]:
    def cell(part: int, whole: int) -> str:
        # Dividing first rounds a score that lies halfway between two printed values as udeval does.
        return f"{100 * (part / (whole or 1)):10.2f}"

    return [
        cell(metric.correct, metric.predicted),
        cell(metric.correct, metric.gold),
        cell(2 * metric.correct, metric.gold + metric.predicted),
        "" if metric.aligned is None else cell(metric.correct, metric.aligned),
    ]
