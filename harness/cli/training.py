"""`harness train`: training one parser on one annotation scheme of one treebank.

Study flags are the options that it shares with `harness run`, which compares schemes and parsers.
"""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from ...data.errors import InputError
from .options import Json
from .output import print_json
from .study_flags import STUDY_FLAGS, StudyFlags, takes_study_flags

if TYPE_CHECKING:
    from ..store.record import Record

_DEFAULTS = {"parsers": ["udpipe"], "seeds": 1}
_TAKEN_ONCE = {"data", "treebanks", "train_on", "parsers", "schemes"}
"""The study flags that `train` redefines to take a single value."""
_FOR_COMPARING = {"controls", "attribute", "design", "curve", "as_published", "correlation", "focus"}
"""The study flags that `train` lacks, since they only matter in a comparison."""


@takes_study_flags(*(name for name in STUDY_FLAGS if name not in _TAKEN_ONCE | _FOR_COMPARING))
def train(
    scheme: Annotated[str, Option(metavar="NAME", help="Such as ud, sud or ud-unlabelled.")],
    parser: Annotated[
        str | None, Option(metavar="NAME", help="See `harness parsers`. [default: the study's, or udpipe]")
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="A folder with UD_* and SUD_* folders below it. [default: the synthetic sample]",
        ),
    ] = None,
    treebank: Annotated[
        str | None, Option(metavar="NAME", help="Such as English-GUM or en_gum. [default: the only one]")
    ] = None,
    train_on: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="Train on another treebank, others or self+NAME, and test on --treebank. [default: self]",
        ),
    ] = None,
    study: Annotated[
        str | None,
        Option(metavar="FILE", help="Take your own files or parser from a study file. [default: none]"),
    ] = None,
    *,
    flags: StudyFlags,
    as_json: Json = False,
) -> None:
    """Search, select and test one parser on one scheme.

    With no data named, it uses the bundled synthetic sample. `harness run` reuses its trials.

    Example: harness train --scheme sud --parser udpipe
    """
    from ..store.files import is_checksummed
    from ..store.folder import RECORD, RunFolder
    from ..study.file import load_study
    from ..study.settings import Study
    from ..study.treebanks import select_treebanks
    from .progress import run_with_progress

    requested = flags.applied_to(load_study(study) if study else Study())
    # Unlike a comparison, one training needs neither a second parser nor several seeds.
    unset = {key: value for key, value in _DEFAULTS.items() if key not in requested.model_fields_set}
    configured = requested.overridden(**unset).overridden(
        data=data,
        treebanks=treebank,
        train_on=train_on,
        parsers=parser,
        schemes=scheme,
        controls=[],
        attribute=[],
        design=[],
        curve=[],
        focus="",
    )
    if len(configured.parsers) > 1:
        raise InputError(
            f"the study has {len(configured.parsers)} parsers",
            f"Choose one with --parser: {', '.join(configured.parsers)}.",
        )
    if configured.imports(configured.parsers[0]):
        raise InputError(
            f"{configured.parsers[0]} is imported output, which trains nothing", "Use `harness run`."
        )
    pairs = select_treebanks(configured, lambda message: None).pairs
    names = list(dict.fromkeys(pair.treebank for pair in pairs))
    if len(names) > 1:
        raise InputError(
            f"there are {len(names)} treebanks", f"Choose one with --treebank: {', '.join(names)}."
        )
    if len(pairs) > 1:
        sources = ", ".join(pair.train_on for pair in pairs)
        hint = f"Choose one with --train-on: {sources}. `harness run` compares them."
        raise InputError(f"there are {len(pairs)} sources to train on", hint)
    # Do not replace the record of a comparison in this folder: its report is rebuilt from that record.
    root = configured.run_folder
    holds_comparison = is_checksummed(root / RECORD) and _is_comparison(RunFolder.open(root).record())
    record = run_with_progress(configured, publish=not holds_comparison)
    show = print_json if as_json else _show
    show(_summary(record, root))
    if record.failed:
        raise Exit(1)


def _is_comparison(record: "Record") -> bool:
    """Return whether a study compared schemes, or sources of training data."""
    return bool(record.contrasts) or len(record.transfer_pairs) > 1


def _summary(record: "Record", root: Path) -> dict[str, Any]:
    """Return what `harness train --json` prints, from the results (`record`) in the run folder `root`."""
    from ..store.folder import RunFolder

    [cell] = record.cells
    gold = RunFolder(root).join(record.gold_test(cell))
    return {
        "treebank": cell.treebank,
        "train_on": cell.system.train_on,
        "scheme": cell.scheme,
        "parser": cell.parser,
        "dev": dict(cell.winner.dev) if cell.winner else None,
        "test": dict(cell.test.scores) if cell.test else None,
        "winner": cell.winner.number if cell.winner else None,
        "trials": [trial.model_dump() for trial in cell.trials],
        "seeds": [{"seed": output.seed, **dict(output.scores)} for output in cell.seeds],
        "non_trees": cell.test.non_trees if cell.test else None,
        "model": root / cell.model if cell.model else None,
        "predictions": root / cell.test.predictions.path if cell.test else None,
        "gold": root / gold.path,
        "failed": [dict(failure) for failure in record.failed],
        "warnings": record.warnings + [parser.note for parser in record.parsers if parser.note],
        "signature": record.signature,
        "derived": bool(record.derived),
        "sud_rules": record.sud_rules,
        "synthetic": record.synthetic,
        "overlap": record.overlap_rows(),
    }


def _show(summary: dict[str, Any]) -> None:
    """Print a `_summary` as a table of dev and test scores, then the model's and predictions' paths."""
    from ..render.grid import Column, StyledCell
    from ..render.table import Table, print_tables

    has_folds = any(trial["fold"] > 1 for trial in summary["trials"])
    rows = []
    for trial in summary["trials"]:
        is_best = not has_folds and trial["number"] == summary["winner"]
        rows.append(
            {"model": StyledCell(_trial_name(trial, has_folds), bold=is_best), "split": "dev"} | trial["dev"]
        )
    if summary["test"]:
        selected = "each fold's best trial" if has_folds else f"trial {summary['winner']}, best on dev"
        rows.append({"model": StyledCell(selected, bold=True), "split": "test"} | summary["test"])
    if seeds := summary["seeds"]:
        means = {metric: fmean(scores[metric] for scores in seeds) for metric in ("uas", "las")}
        rows.append(seeds[0] | means | {"model": f"mean of {len(seeds)} fresh seeds", "split": "test"})
    scores = [Column("uas", "UAS", ".2f"), Column("las", "LAS", ".2f"), Column("words", "Words", ",d")]
    title = f"{summary['parser']} on {summary['treebank']} in {summary['scheme']}"
    if summary["train_on"] != "self":
        title += f", trained on {summary['train_on']}"
    rules = f"the rules of SUD {summary['sud_rules'][summary['treebank']]}"
    if summary["derived"]:
        title += f", derived by conversion with {rules}"
    elif "+" in summary["scheme"]:
        title += f", by {rules}"
    columns = [Column("model", "Model"), Column("split", "Split"), *scores]
    notes = ["Bold: the model with the best LAS on dev."] if summary["test"] else []
    if summary["test"] and has_folds:
        notes.append("The test score is over all folds. The model that is named below is the first fold's.")
    table = Table(
        "train", title, columns, rows, notes, synthetic=summary["synthetic"], signature=summary["signature"]
    )
    print_tables([table])
    if summary["test"]:
        print(f"Model: {summary['model']}\nPredictions: {summary['predictions']}")


def _trial_name(trial: dict[str, Any], has_folds: bool) -> str:
    return f"fold {trial['fold']} trial {trial['number']}" if has_folds else f"trial {trial['number']}"
