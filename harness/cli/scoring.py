"""`harness stats` and `harness compare`: measuring trees, and testing two outputs, with no training."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from .options import AsPublished, Json, Keep, Labels, Lenient, Punct, ScoredPunct, label_policy
from .output import print_json, print_values, warn

SINGLE_SEED_NOTE = (
    "Variance across seeds is not counted: this compares two models, not two schemes. "
    "`harness run --seeds 5` counts it."
)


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
    if as_json:
        provenance = {"as_published": as_published, "signature": signature, "synthetic": synthetic}
        return print_json(asdict(properties) | provenance)
    print_values(asdict(properties), headings, 4, signature, synthetic)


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
    from ..evaluation.score_tables import sampling_note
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
        sampling_note(result.documents),
        mcnemar_note,
        f"Smallest detectable difference: {result.uas.detectable:.2f} UAS, {result.las.detectable:.2f} LAS.",
        SINGLE_SEED_NOTE,
    ]
    size = f"{result.words:,} words in {result.sentences:,} sentences"
    title = f"Two outputs on {size} (digest {result.words_digest})"
    print_tables([Table("compare", title, columns, rows, notes, signature=result.signature)])
