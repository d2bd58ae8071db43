"""`harness treebanks` and `harness parsers`: what there is to train, and how to get what is missing."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ...data.errors import InputError, LearnabilityError, counted
from .options import Data, Json
from .output import print_json, warn

if TYPE_CHECKING:
    from ...data.treebanks import Treebank

PAPER_QUALITY = 0.7
"""The quality score above which Tuora et al. (2021) selected treebanks."""


def treebanks(
    folders: Annotated[list[Path] | None, Argument(help="The same as --data.")] = None,
    data: Data = None,
    min_words: Annotated[int, Option(help="The fewest words, over all splits and with punctuation.")] = 0,
    max_words: Annotated[int | None, Option(help="The most words, counted in the same way.")] = None,
    quality: Annotated[
        Path | None, Option(metavar="CSV", help="Treebanks' names and quality scores, 0 to 1.")
    ] = None,
    min_quality: Annotated[
        float | None,
        Option(min=0, max=1, help="Keep treebanks that score above this. [default with --quality: 0.7]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """List treebanks with their sizes, filtered by size and quality.

    With no data named, it lists the bundled synthetic sample. The example is the paper's selection.

    Example: harness treebanks --data treebanks --min-words 70000 --max-words 1000000 --quality scores.csv
    """
    from ...data.quality import read_quality
    from ...data.treebanks import treebank_key
    from ..render.grid import Column
    from ..render.table import Table, print_tables
    from ..study.settings import Study
    from ..study.treebanks import available_treebanks

    if min_quality is not None and not quality:
        raise InputError("--min-quality has no scores to go by", "Name their file with --quality.")
    scores = read_quality(quality) if quality else {}
    threshold = PAPER_QUALITY if min_quality is None else min_quality
    study = Study(data=[*(folders or ()), *(data or ())])
    rows = []
    for treebank in available_treebanks(study, warn):
        score = scores.get(treebank_key(treebank.name), scores.get(treebank_key(treebank.code or "")))
        if quality and score is None:
            warn(f"{treebank.name} is left out: {quality} has no score for it")
        elif score is None or score > threshold:
            row = _describe_treebank(treebank)
            if min_words <= row["words"] and (max_words is None or row["words"] <= max_words):
                rows.append(row | {"quality": score})
    if as_json:
        print_json({"treebanks": rows, "synthetic": study.uses_sample})
        return
    columns = [
        Column("name", "Treebank"),
        *(Column(split, split.title(), ",d", "Words") for split in ("train", "dev", "test")),
        Column("words", "All", ",d", "Words"),
    ]
    if quality:
        columns.append(Column("quality", "Quality", ".2f"))
    if any(row["missing"] for row in rows):
        columns.append(Column("missing", "Lacks"))
    shown = [row | {"missing": ", ".join(row["missing"])} for row in rows]
    print_tables([Table("treebanks", "Treebanks", columns, shown, _hints(rows), synthetic=study.uses_sample)])


def _hints(rows: list[dict[str, Any]]) -> list[str]:
    """Return notes on the flags that let a study use the incomplete treebanks among `rows`."""
    notes = []
    if count := sum("sud" in row["missing"] for row in rows):
        notes.append(f"For {counted(count, 'treebank')} without SUD files, --derive makes SUD from UD.")
    # A missing split is named with its scheme, as in "ud dev".
    lacks_split = [any(" " in part for part in row["missing"]) for row in rows]
    if count := sum(lacks_split):
        notes.append(
            f"For {counted(count, 'treebank')} without all three splits, --folds 5 cross-validates over "
            "whatever files there are."
        )
    return notes


def _describe_treebank(treebank: "Treebank") -> dict[str, Any]:
    """Return a treebank's row for the listing. Sizes are those of its first annotation scheme's files."""
    from ...data.languages import language_group
    from ...data.sample import generate_sample
    from ...data.treebanks import SCHEMES, SPLITS

    if treebank.ambiguity:
        warn(treebank.ambiguity)
    schemes = list(treebank.files or SCHEMES)
    missing = treebank.missing() if treebank.files else []
    sample = {} if treebank.files else generate_sample()[schemes[0]]
    lengths = {
        split: list(map(len, sample.get(split) or treebank.stream(schemes[0], split))) for split in SPLITS
    }
    return {
        "name": treebank.name,
        "code": treebank.code,
        "group": language_group(treebank.name),
        "schemes": schemes,
        "complete": not missing,
        "missing": missing,
        "sentences": sum(map(len, lengths.values())),
        "words": sum(map(sum, lengths.values())),
    } | {split: sum(counts) for split, counts in lengths.items()}


def parsers(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Show only these, with their options.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the parsers: family, inputs, and the version or the command that installs it.

    Example: harness parsers supar
    """
    from ...parsers.registry import parser_names

    described = [_describe_parser(name) for name in names or parser_names()]
    if as_json:
        print_json({"parsers": described})
        return
    rows = [("Parser", "Family", "Inputs", "Version")]
    rows += [
        (parser["name"], parser["family"] or "", ",".join(parser["inputs"]), parser["version"] or "missing")
        for parser in described
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    for parser in described:
        # The command has a line to itself, unwrapped, so that it can be pasted.
        if parser["problem"]:
            print(f"\n{parser['name']}: {parser['problem']}.\n  {parser['install']}")
        if names:
            _print_details(parser)


def _describe_parser(name: str) -> dict[str, Any]:
    """Return a parser's row for the listing. If it is unavailable, the row says why and how to install it."""
    from ...parsers.registry import load_parser, parser_names

    row = {"name": name, "family": None, "inputs": [], "note": "", "options": {}, "aliases": {}}
    row |= dict.fromkeys(("version", "problem", "install"))
    try:
        parser = load_parser(name)
        row |= {"family": parser.family, "inputs": list(parser.inputs), "note": parser.note}
        row["options"] = parser.schema.resolve({}).model_dump(mode="json")
        row["aliases"] = dict(parser.schema.aliases)
        row["version"] = parser.version()
    except LearnabilityError as error:
        if name not in parser_names():
            raise
        problem = f"{error.path}: {error.cause}" if error.path else error.cause
        row |= {"problem": problem, "install": error.remedy}
    return row


def _print_details(parser: dict[str, Any]) -> None:
    """Print a parser's options with their aliases and defaults, and its note."""
    print(f"\nOptions of {parser['name']}, for --set:")
    for option, default in parser["options"].items():
        aliases = "".join(f" (or {alias})" for alias, target in parser["aliases"].items() if target == option)
        print(f"  {option}{aliases} = {'automatic' if default is None else default}")
    if parser["note"]:
        print(parser["note"])
