"""`harness eval` with several outputs: their scores, and a paired test of every pair.

An output is a CoNLL-U file of one parser's predictions for the gold file's text.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ...eval.stats.inference import is_significant
from ..evaluation.outputs import ScoredOutputs
from ..evaluation.score_tables import score_tables
from ..render.table import Table, print_tables
from ..render.wording import rounded_gain
from .metrics import in_udeval_layout, metrics_json, metrics_table


def significance_json(outputs: ScoredOutputs) -> dict[str, Any]:
    """Return the outputs' scores and the tests of all pairs, as JSON data."""
    names = list(map(str, outputs.files))
    systems = []
    for name, score, evaluation in zip(names, outputs.scores, outputs.evaluations, strict=True):
        metrics = {"metrics": metrics_json(evaluation.metrics)} if evaluation.metrics else {}
        systems.append({"file": name} | asdict(score) | metrics)
    return {
        "systems": systems,
        "pairs": [
            {"files": [names[pair.first], names[pair.second]]} | asdict(pair) for pair in outputs.pairs
        ],
        "words": outputs.evaluations[0].words,
        "seed_noise_counted": False,
    }


def show_significance(outputs: ScoredOutputs, form: str | None, counts: bool) -> None:
    """Print the outputs' scores and the tests of all pairs, after each output's metrics if it has any.

    Args:
        outputs: The scored outputs.
        form: `md` or `tex`, or None for the terminal.
        counts: Whether to show the metrics as counts.
    """
    names = list(map(str, outputs.files))
    provenance = {"synthetic": outputs.synthetic, "signature": outputs.signature}
    metric_tables = []
    for name, evaluation in zip(names, outputs.evaluations, strict=True):
        if evaluation.metrics and form:
            metric_tables.append(metrics_table(name, evaluation.metrics, counts, **provenance))
        elif evaluation.metrics:
            print(f"{name}\n{in_udeval_layout(evaluation.metrics, counts)}\n")
    show_tables([*metric_tables, *score_tables(outputs, names if form else outputs.names)], form)


def show_tables(tables: Sequence[Table], form: str | None) -> None:
    """Print tables as `md` or `tex` or, if `form` is None, for the terminal."""
    if not form:
        print_tables(tables)
    elif tables:
        print("\n".join(table.render(form) for table in tables))


def describe_lead(first: str, second: str, first_las: float, second_las: float, p: float) -> str:
    """Return a sentence that says which of two outputs is ahead in LAS, and whether significantly."""
    gain = rounded_gain(first_las, second_las)
    if not gain:
        return "They have the same LAS."
    strength = "which is significant" if is_significant(p) else "which is not significant"
    return f"{second if gain > 0 else first} is ahead by {abs(gain):.2f} LAS, {strength}."
