"""`harness eval`: scoring parser outputs against a gold file, comparing them, and analysing their errors."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ...data.errors import unknown
from .options import By, Json, Keep, Labels, Lenient, ScoredPunct, SliceFile, label_policy
from .output import WarningLog, print_json, print_values, tell

if TYPE_CHECKING:
    from ...eval.scores import Evaluation
    from ..evaluation.errors import ErrorAnalysis
    from ..evaluation.outputs import ScoredOutputs

FORMATS = {"markdown": "md", "md": "md", "latex": "tex", "tex": "tex", "json": "json"}


def eval(
    gold: Annotated[Path, Argument(help="CoNLL-U with the gold trees.")],
    pred: Annotated[list[Path], Argument(help="A parser's output on the same text, or several to compare.")],
    labels: Labels = None,
    keep: Keep = None,
    punct: ScoredPunct = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Print all 13 metrics of CoNLL 2018, in udeval's layout.")
    ] = False,
    counts: Annotated[bool, Option("--counts", "-c", help="Print the counts behind those metrics.")] = False,
    lenient: Lenient = False,
    by: By = None,
    slice_file: SliceFile = None,
    train: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="The parsers' training data, for --by frequency. Repeats."),
    ] = None,
    focus: Annotated[
        str | None,
        Option(
            metavar="FILE", help="The output that the verdict and the page are about, whether or not it wins."
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a page on where the outputs err, with its tables.")
    ] = None,
    as_json: Json = False,
    format_: Annotated[
        str | None, Option("--format", metavar="markdown|latex", help="Print the tables in this form.")
    ] = None,
) -> None:
    """Score a file as given: every word counts, punctuation too, unless you give --punct drop.

    Output with its own tokens and sentences is aligned as in the CoNLL 2018 shared task, and scored by F1.
    With several outputs it prints a significance table.

    Example: harness eval gold.conllu predicted.conllu --labels conll18 -v
    """
    from ...data.sources import stream
    from ...eval.gold import GoldSet
    from ...eval.scores import score_output
    from ..evaluation.outputs import ScoredOutputs, find_output

    if format_ and format_ not in FORMATS:
        raise unknown("format", format_, FORMATS)
    form = "json" if as_json else format_ and FORMATS[format_]
    analyses_errors = bool(by or out or slice_file)
    focus_index = None if focus is None else find_output(focus, pred)
    policy = label_policy(labels, keep, [gold] if lenient else [gold, *pred])
    # Error analysis needs the sentences, and a pipe can't be read twice.
    sentences = list(stream(gold)) if analyses_errors else []
    gold_set = GoldSet.read(sentences or gold, punct, all_metrics=verbose or counts)  # pyright: ignore[reportArgumentType]
    evaluations = [score_output(gold_set, file, policy, lenient, with_parse=analyses_errors) for file in pred]
    outputs = ScoredOutputs(pred, evaluations, gold_set.table.synthetic, focus_index)
    warnings = WarningLog()
    for message in dict.fromkeys(message for evaluation in evaluations for message in evaluation.warnings):
        warnings.add(message)

    analysis, further_json = None, {}
    if analyses_errors:
        from ..evaluation.error_tables import errors_json
        from ..evaluation.errors import ErrorAnalysis, FileText
        from ..study.file import load_slices

        rules = load_slices(slice_file) if slice_file else {}
        text = FileText.of(sentences, gold_set, policy, rules, train or [])
        analysis = ErrorAnalysis.of(outputs, text, by or ([] if out else list(rules)))
        further_json |= errors_json(analysis)
        if out:
            further_json["report"] = _write_page(analysis, gold, warnings, out)
    if focus is not None or out:
        from ..evaluation.verdict import verdict

        further_json["verdict"] = " ".join(verdict(outputs))

    as_tables = len(pred) > 1 or bool(format_)
    if form == "json":
        provenance = {"warnings": warnings, "signature": outputs.signature, "synthetic": outputs.synthetic}
        return print_json(_scores_json(outputs, as_tables) | further_json | provenance)
    if "verdict" in further_json and len(pred) > 1:
        _show_verdict(further_json["verdict"], beside_tables=bool(form))
    if as_tables:
        from .significance import show_significance

        show_significance(outputs, form, counts)
    elif gold_set.all_metrics:
        _show_metrics(evaluations[0], counts, outputs.synthetic)
    else:
        _show_scores(evaluations[0], lenient, outputs.synthetic)
    if analysis and (by or not out):
        _show_errors(analysis, form)
    if out:
        tell(f"Report: {further_json['report']}")


def _write_page(analysis: "ErrorAnalysis", gold: Path, warnings: WarningLog, out: Path) -> Path:
    """Write the page into the folder `out`, add any warnings that this gives, and return the page's path."""
    from ..evaluation.page import write_page
    from ..render.document import PAGE

    written = write_page(analysis, gold, warnings, out)
    for message in written.warnings:
        warnings.add(message)
    return written.paths[PAGE]


def _show_errors(analysis: "ErrorAnalysis", form: str | None) -> None:
    """Print the LAS on each slice, and the scores by relation if those were asked for."""
    from ..evaluation.error_tables import error_tables
    from .significance import show_tables

    print()
    show_tables(list(error_tables(analysis, ["las"])), form)


def _scores_json(outputs: "ScoredOutputs", as_tables: bool) -> dict[str, Any]:
    """Return the scores as JSON data: those of all outputs with their tests, or else those of the one output.

    With all metrics, one output's JSON has those and the scores' intervals too.
    """
    if as_tables:
        from .significance import significance_json

        return significance_json(outputs)
    [evaluation] = outputs.evaluations
    keys = ("words", "predicted_words", "unusable_words", "uas", "las", "non_trees", "words_digest")
    scores = {key: getattr(evaluation, key) for key in keys}
    if evaluation.metrics:
        from .metrics import metrics_json

        scores |= asdict(outputs.scores[0]) | {"metrics": metrics_json(evaluation.metrics)}
    return scores


def _show_verdict(verdict: str, beside_tables: bool) -> None:
    """Print the verdict. Beside tables in Markdown or LaTeX, it goes to standard error."""
    from shutil import get_terminal_size
    from textwrap import fill

    from ..render.grid import plain

    (tell if beside_tables else print)(
        fill(plain(verdict), get_terminal_size().columns, break_on_hyphens=False) + "\n"
    )


def _show_scores(evaluation: "Evaluation", lenient: bool, synthetic: bool) -> None:
    """Print one output's UAS and LAS."""
    headings = {"words": "Words"}
    if evaluation.predicted_counts is not None:
        headings["predicted_words"] = "Predicted"
    if lenient:
        headings["unusable_words"] = "Unusable"
    headings |= {"uas": "UAS", "las": "LAS", "words_digest": "Digest"}
    print_values(
        {key: getattr(evaluation, key) for key in headings}, headings, 2, evaluation.signature, synthetic
    )


def _show_metrics(evaluation: "Evaluation", counts: bool, synthetic: bool) -> None:
    """Print one output's metrics. Only their table goes to standard output, so that scripts can read it."""
    from ...eval.comparison import ScoredOutput
    from ..render.grid import SYNTHETIC
    from .metrics import in_udeval_layout

    print(in_udeval_layout(evaluation.metrics, counts), flush=True)
    scores = ScoredOutput.of(evaluation)
    uas, las = (f"[{low:.2f}, {high:.2f}]" for low, high in (scores.uas_ci, scores.las_ci))
    tell(f"95% intervals of F1: UAS {uas}, LAS {las}")
    tell(f"Signature: {evaluation.signature}" + (f"\n{SYNTHETIC}" if synthetic else ""))
