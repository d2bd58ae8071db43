"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from ...eval.labels import LabelPolicy

Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Tables = Annotated[bool, Option("--tables", help="Print the main tables, and not only the summary.")]
Labels = Annotated[
    str | None,
    Option(metavar="sud|conll18|full", help="How much of a label counts. [default: sud]"),
]
Keep = Annotated[list[str] | None, Option(metavar="LABEL", help="Leave this label uncut too. Repeats.")]
Punct = Annotated[
    str | None,
    Option(metavar="drop|keep", help="What to do with marks that have no dependents. [default: drop]"),
]
ScoredPunct = Annotated[
    str | None,
    Option(metavar="drop|keep", help="Score the words that a study would. [default: all, as given]"),
]
AsPublished = Annotated[
    bool, Option("--as-published", help="Compute ADL, ATD and NPROJ as the code of Tuora et al. (2021) does.")
]
Data = Annotated[
    list[Path] | None, Option(metavar="DIR", help="UD_* and SUD_* folders lie below it. Repeats.")
]
Sud = Annotated[
    str | None,
    Option(metavar="2.6|2.17", help="Whose rules the steps follow. [default: 2.17, or what SUD files fit]"),
]
Jobs = Annotated[int | None, Option(min=1, help="How many to run at once. [default: all cores]")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS|FILE", help="Run trials on this Dask scheduler's workers.")
]
Device = Annotated[str | None, Option(help="For torch back ends, such as cuda:0. [default: cpu]")]


def label_policy(labels: str | None, keep: list[str] | None, files: Sequence[Path] = ()) -> "LabelPolicy":
    """The policy that the flags ask for. A kept label must occur in one of `files`, if any are given."""
    from ...data.conllu import stream_conllu
    from ...eval.labels import LabelPolicy

    policy = LabelPolicy(labels or "sud", tuple(keep or ()))  # pyright: ignore[reportArgumentType]
    # A pipe can't be read twice.
    if keep and files and all(file.is_file() for file in files):
        policy.check_kept(
            label for file in files for sentence in stream_conllu(file) for label in sentence.deprels
        )
    return policy
