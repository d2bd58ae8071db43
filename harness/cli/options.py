"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .help import COMMON, DATA, RUNNING, SCHEMES, SCORING

if TYPE_CHECKING:
    from ...eval.labels import LabelPolicy


def option(*names: str, group: str, help: str, default: str = "", **settings: Any) -> Any:
    """Return a Typer option in a group of `--help`. `default` describes what applies if it is not given."""
    shown = f"{help} [default: {default}]" if default else help
    return Option(*names, help=shown, rich_help_panel=group, **settings)


Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Tables = Annotated[
    bool, option("--tables", group=SCORING, help="Print the main tables, and not only the summary.")
]
Labels = Annotated[
    str | None,
    option(
        metavar="sud|conll18|full",
        group=SCORING,
        help="How much of a dependency label is scored.",
        default="sud",
    ),
]
Keep = Annotated[
    list[str] | None,
    option(
        metavar="LABEL", group=SCORING, help="Score this label with its subtype. Repeats.", default="none"
    ),
]
Punct = Annotated[
    str | None,
    option(
        metavar="drop|keep",
        group=DATA,
        help="What to do with punctuation that has no dependents.",
        default="drop",
    ),
]
ScoredPunct = Annotated[
    str | None,
    option(
        metavar="drop|keep",
        group=SCORING,
        help="Score the words that a study would.",
        default="all, as given",
    ),
]
Lenient = Annotated[
    bool,
    Option("--lenient", help="Score faulty output too: missing, altered and unparsed words count as wrong."),
]
By = Annotated[
    list[str] | None,
    option(
        metavar="KEY",
        group=SCORING,
        help="Score slices of the test set: by construction, distance, frequency, length, relation, upos, "
        "document, another comment, or a slice that --slices or the study file defines. Repeats.",
    ),
]
SliceFile = Annotated[
    Path | None,
    option(
        "--slices",
        metavar="FILE",
        group=SCORING,
        help="A TOML file that defines your own groups of test words, for --by.",
    ),
]
AsPublished = Annotated[
    bool,
    option(
        "--as-published",
        group=SCORING,
        help="Compute ADL, ATD and NPROJ as the code of Tuora et al. (2021) does.",
    ),
]
Data = Annotated[
    list[Path] | None,
    option(
        metavar="DIR",
        group=COMMON,
        help="A folder with UD_* and SUD_* folders below it. Repeats.",
        default="the synthetic sample",
    ),
]
Sud = Annotated[
    str | None,
    option(
        metavar="2.6|2.17",
        group=SCHEMES,
        help="The SUD release whose conversion rules apply.",
        default="2.17, or what the SUD files follow",
    ),
]
Jobs = Annotated[
    int | None,
    option(min=1, metavar="N", group=RUNNING, help="How many jobs to run at once.", default="all cores"),
]
Scheduler = Annotated[
    str | None,
    option(
        metavar="ADDRESS|FILE",
        group=RUNNING,
        help="Run jobs on this Dask scheduler's workers.",
        default="this machine",
    ),
]
Device = Annotated[
    str | None,
    option(metavar="NAME", group=RUNNING, help="The device for torch, such as cuda:0.", default="cpu"),
]


def label_policy(labels: str | None, keep: list[str] | None, files: Sequence[Path] = ()) -> "LabelPolicy":
    """Return the rule for how much of a dependency label is scored, from `--labels` and `--keep`.

    Raise an error if `files` are given and a label in `keep` occurs in none of them. That check is skipped if
    any of them is not a regular file, such as a pipe.
    """
    from ...data.conllu import stream_conllu
    from ...eval.labels import LabelPolicy

    policy = LabelPolicy(labels or "sud", tuple(keep or ()))  # pyright: ignore[reportArgumentType]
    # A pipe can't be read twice.
    if keep and files and all(file.is_file() for file in files):
        policy.check_kept(
            label for file in files for sentence in stream_conllu(file) for label in sentence.deprels
        )
    return policy
