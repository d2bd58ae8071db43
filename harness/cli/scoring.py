"""`harness eval`, `harness stats` and `harness compare`: scoring and measuring files, with no training."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ...data.errors import unknown
from .options import AsPublished, Json, Keep, Labels, Punct, ScoredPunct, label_policy
from .output import WarningLog, print_json, tell, warn

if TYPE_CHECKING:
    from ...eval.scores import Evaluation

FORMATS = {"markdown": "md", "md": "md", "latex": "tex", "tex": "tex", "json": "json"}
SINGLE_SEED_NOTE = (
    "Variance across seeds is not counted: this compares two models, not two schemes. "
    "`harness run --seeds 5` counts it."
)


Lenient = Annotated[
    bool,
    Option("--lenient", help="Score faulty output too: missing, altered and unparsed words count as wrong."),
]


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
    from ...eval.gold import GoldSet
    from ...eval.scores import score_output

    if format_ and format_ not in FORMATS:
        raise unknown("format", format_, FORMATS)
    policy = label_policy(labels, keep, [gold] if lenient else [gold, *pred])
    gold_set = GoldSet.read(gold, punct, all_metrics=verbose or counts)  # pyright: ignore[reportArgumentType]
    evaluations = [score_output(gold_set, file, policy, lenient, with_parse=False) for file in pred]
    warnings = WarningLog()
    for message in dict.fromkeys(message for evaluation in evaluations for message in evaluation.warnings):
        warnings.add(message)
    if len(pred) > 1 or format_:
        from .significance import show_significance

        form = "json" if as_json else format_ and FORMATS[format_]
        show_significance(pred, evaluations, warnings, gold_set.table.synthetic, form, counts)
    elif gold_set.all_metrics and not as_json:
        _show_metrics(evaluations[0], counts, gold_set.table.synthetic)
    else:
        _show_scores(evaluations[0], lenient, warnings, gold_set.table.synthetic, as_json)


def _show_scores(
    evaluation: "Evaluation", lenient: bool, warnings: list[str], synthetic: bool, as_json: bool
) -> None:
    """Print one output's UAS and LAS. With all metrics, the JSON has those and the scores' intervals too."""
    keys = ("words", "predicted_words", "unusable_words", "uas", "las", "non_trees", "words_digest")
    result = {key: getattr(evaluation, key) for key in keys} | {"warnings": warnings}
    if evaluation.metrics:
        from ...eval.comparison import ScoredOutput
        from .metrics import metrics_json

        result |= asdict(ScoredOutput.of(evaluation)) | {"metrics": metrics_json(evaluation.metrics)}
    headings = {"words": "Words"}
    if evaluation.predicted_counts is not None:
        headings["predicted_words"] = "Predicted"
    if lenient:
        headings["unusable_words"] = "Unusable"
    headings |= {"uas": "UAS", "las": "LAS", "words_digest": "Digest"}
    _show(result, headings, 2, evaluation.signature, synthetic, as_json)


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


def stats(
    files: Annotated[list[Path], Argument(help="CoNLL-U files, taken together.")],
    labels: Labels = None,
    keep: Keep = None,
    punct: Punct = None,
    as_published: AsPublished = False,
    as_json: Json = False,
) -> None:
    """Measure arc length, depth, entropies and crossing arcs.

    Example: harness stats UD_English-GUM/*.conllu --as-published
    """
    from ...data.conllu import stream_conllu
    from ...eval.properties import treebank_properties

    if len({file.resolve() for file in files}) < len(files):
        warn("a file is named more than once, and counts each time")
    policy = label_policy(labels, keep, files)
    punct_rule = punct or "drop"
    properties = treebank_properties(
        *files,
        policy=policy,
        punct=punct_rule,  # pyright: ignore[reportArgumentType]
        as_published=as_published,
        warn=warn,
    )
    headings = {
        key: key.upper() if isinstance(value, float) else key.title()
        for key, value in asdict(properties).items()
    }
    signature = policy.signature(punct_rule) + ("|as-published" if as_published else "")
    # A pipe can't be read twice.
    synthetic = any(next(stream_conllu(file)).synthetic for file in files if file.is_file())
    _show(asdict(properties) | {"as_published": as_published}, headings, 4, signature, synthetic, as_json)


def _show(
    result: dict[str, Any],
    headings: dict[str, str],
    digits: int,
    signature: str,
    synthetic: bool,
    as_json: bool,
) -> None:
    """Print a result as JSON, or as one line for each heading, followed by its signature.

    Args:
        result: The values, by JSON key.
        headings: The heading of each key that the text output shows.
        digits: The decimal places of floats in the text output.
        signature: The scoring settings.
        synthetic: Whether the input is the synthetic sample.
        as_json: Whether to print JSON.
    """
    from ..render.grid import SYNTHETIC

    if as_json:
        print_json(result | {"signature": signature, "synthetic": synthetic})
        return
    for key, heading in headings.items():
        style = {float: f".{digits}f", int: ","}.get(type(result[key]), "")
        print(f"{heading:10} {result[key]:{style}}")
    print(f"{'Signature':10} {signature}" + (f"\n{SYNTHETIC}" if synthetic else ""))


def compare(
    gold_a: Annotated[Path, Argument(help="The first scheme's gold trees.")],
    pred_a: Annotated[Path, Argument(help="A parser's output in the first scheme.")],
    gold_b: Annotated[Path, Argument(help="The second scheme's gold trees, on the same words.")],
    pred_b: Annotated[Path, Argument(help="A parser's output in the second scheme.")],
    labels: Labels = None,
    keep: Keep = None,
    punct: ScoredPunct = None,
    lenient: Lenient = False,
    as_json: Json = False,
) -> None:
    """Test two outputs on the same text, by word (McNemar) and by sentence.

    To compare two parsers on one scheme, give the same gold file twice.

    Example: harness compare ud-gold.conllu ud-parsed.conllu sud-gold.conllu sud-parsed.conllu
    """
    from ...eval import comparison
    from ...eval.stats.inference import is_significant
    from ...eval.stats.mcnemar import STRICT
    from ..render.grid import Column, StyledCell, gain_cell, p_value
    from ..render.table import Table, print_tables
    from .significance import describe_lead

    policy = label_policy(labels, keep)
    result = comparison.compare(gold_a, pred_a, gold_b, pred_b, policy, punct=punct, lenient=lenient)  # pyright: ignore[reportArgumentType]
    for message in result.warnings:
        warn(message)
    if as_json:
        return print_json(asdict(result) | {"seed_noise_counted": False})
    columns = [
        Column("metric", ""),
        Column("a", "A", ".2f"),
        Column("b", "B", ".2f"),
        Column("gain", "B − A", "+.2f"),
        Column("only_a", "Only A", ",", "McNemar, by word"),
        Column("only_b", "Only B", ",", "McNemar, by word"),
        Column("mcnemar_p", "p", p_value, "McNemar, by word"),
        Column("ci", "95% interval", "+.2f", "Paired test", interval=True, sign_flipped=True),
        Column("p", "p", p_value, "Paired test"),
    ]
    rows = [
        asdict(test)
        | {
            "metric": metric,
            "gain": gain_cell(test.a, test.b),
            "mcnemar_p": StyledCell(test.mcnemar_p, is_significant(test.mcnemar_p, STRICT)),
        }
        for metric, test in (("UAS", result.uas), ("LAS", result.las))
    ]
    lead = describe_lead("A", "B", result.las.a, result.las.b, result.las.p)
    if result.las.mcnemar_p is None:
        mcnemar_note = "The scores are F1. McNemar's test is left out, as it would compare only recall."
    else:
        mcnemar_note = f"Bold: significant at McNemar's strict level, p < {STRICT}."
    notes = [
        f"A is {pred_a}, and B is {pred_b}. {lead}",
        "The paired test is over sentences, or over documents where there are enough.",
        mcnemar_note,
        f"Smallest detectable difference: {result.uas.detectable:.2f} UAS, {result.las.detectable:.2f} LAS.",
        SINGLE_SEED_NOTE,
    ]
    size = f"{result.words:,} words in {result.sentences:,} sentences"
    title = f"Two outputs on {size} (digest {result.words_digest})"
    print_tables([Table("compare", title, columns, rows, notes, signature=result.signature)])
