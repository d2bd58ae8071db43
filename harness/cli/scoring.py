"""`harness eval`, `harness stats` and `harness compare`: scoring and measuring files, with no training."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .options import AsPublished, Json, Keep, Labels, Punct, ScoredPunct, label_policy
from .output import print_json, warn

SINGLE_SEED_NOTE = (
    "Variance across seeds is not counted: this compares two models, not two schemes. "
    "`harness run --seeds 5` counts it."
)


def eval(
    gold: Annotated[Path, Argument(help="CoNLL-U with the gold trees.")],
    pred: Annotated[list[Path], Argument(help="A parser's output on the same words, or several to compare.")],
    labels: Labels = None,
    keep: Keep = None,
    punct: ScoredPunct = None,
    as_json: Json = False,
    format_: Annotated[
        str | None, Option("--format", metavar="markdown|latex", help="Print the tables in this form.")
    ] = None,
) -> None:
    """Score a file as given: every word counts, punctuation too, unless you give --punct drop.

    With several outputs it prints a significance table.

    Example: harness eval gold.conllu predicted.conllu --labels conll18
    """
    from ...eval.scores import evaluate

    policy = label_policy(labels, keep, [gold, *pred])
    if len(pred) > 1 or format_:
        from .significance import show_significance

        return show_significance(gold, pred, policy, punct, "json" if as_json else format_)
    evaluation = evaluate(gold, pred[0], policy, punct=punct)  # pyright: ignore[reportArgumentType]
    for message in evaluation.warnings:
        warn(f"{gold}: {message}")
    if evaluation.non_trees:
        warn(f"predictions that are not trees, scored word by word: {evaluation.non_trees:,}")
    result = {key: getattr(evaluation, key) for key in ("words", "uas", "las", "non_trees", "words_digest")}
    headings = {"words": "Words", "uas": "UAS", "las": "LAS", "words_digest": "Digest"}
    _show(result, headings, 2, evaluation.signature, [gold], as_json)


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
    _show(asdict(properties) | {"as_published": as_published}, headings, 4, signature, files, as_json)


def _show(
    result: dict[str, Any],
    headings: dict[str, str],
    digits: int,
    signature: str,
    files: Iterable[Path],
    as_json: bool,
) -> None:
    """Print a result as JSON, or as one line for each heading, followed by its signature.

    Args:
        result: The values, by JSON key.
        headings: The heading of each key that the text output shows.
        digits: The decimal places of floats in the text output.
        signature: The scoring settings.
        files: The input files, which are checked for being the synthetic sample.
        as_json: Whether to print JSON.
    """
    from ...data.conllu import stream_conllu
    from ..render.grid import SYNTHETIC

    # A pipe can't be read twice.
    synthetic = any(next(stream_conllu(file)).synthetic for file in files if file.is_file())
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
    as_json: Json = False,
) -> None:
    """Test two outputs on the same words, by word (McNemar) and by sentence.

    To compare two parsers on one scheme, give the same gold file twice.

    Example: harness compare ud-gold.conllu ud-parsed.conllu sud-gold.conllu sud-parsed.conllu
    """
    from ...eval import comparison
    from ...eval.stats.inference import is_significant
    from ...eval.stats.mcnemar import STRICT
    from ..render.grid import Column, StyledCell, gain_cell, p_value
    from ..render.table import Table, print_tables
    from .significance import describe_lead

    result = comparison.compare(gold_a, pred_a, gold_b, pred_b, label_policy(labels, keep), punct=punct)  # pyright: ignore[reportArgumentType]
    for message in result.warnings:
        warn(message)
    for path, count in zip((pred_a, pred_b), result.non_trees, strict=True):
        if count:
            warn(f"{path}: predictions that are not trees, scored word by word: {count:,}.")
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
    notes = [
        f"A is {pred_a}, and B is {pred_b}. {lead}",
        "The paired test is over sentences, or over documents where there are enough.",
        f"Bold: significant at McNemar's strict level, p < {STRICT}.",
        f"Smallest detectable difference: {result.uas.detectable:.2f} UAS, {result.las.detectable:.2f} LAS.",
        SINGLE_SEED_NOTE,
    ]
    size = f"{result.words:,} words in {result.sentences:,} sentences"
    title = f"Two outputs on {size} (digest {result.words_digest})"
    print_tables([Table("compare", title, columns, rows, notes, signature=result.signature)])
