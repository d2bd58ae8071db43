"""`harness fetch`: downloading treebanks and word vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...data.catalogue import PAPER_RELEASE
from .options import Json
from .output import print_json, tell, warn

if TYPE_CHECKING:
    from ...data.download.files import Progress

WORLD = "world"
"""The built-in study whose name also stands for its list of treebanks."""


def fetch(
    names: Annotated[
        list[str] | None,
        Argument(metavar="TREEBANK", help="Names or codes, `paper`, `world`, `sample` or `all`."),
    ] = None,
    release: Annotated[
        str | None,
        Option(
            metavar="X.Y", help=f"The release of UD and SUD. [default: {PAPER_RELEASE}, or 2.17 for `world`]"
        ),
    ] = None,
    scheme: Annotated[
        list[str] | None,
        Option(metavar="ud|sud", help="Fetch only this scheme. [default: both, or ud for `world`]"),
    ] = None,
    vectors: Annotated[
        list[str] | None,
        Option(metavar="LANG", help="fastText vectors by language code, or `paper` for its 18. Repeats."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where to put the files. [default: ./treebanks and ./vectors]"),
    ] = None,
    url: Annotated[str | None, Option(help="A mirror's folder, or the address of one file.")] = None,
    archive: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Unpack this local .tgz instead. Repeats.")
    ] = None,
    sha256: Annotated[
        str | None, Option(metavar="HEX", help="The checksum to expect of a single file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Download treebanks in UD and SUD, and word vectors.

    Release archives are kept in your cache folder, or in LEARNABILITY_CACHE if that is set.

    Example: harness fetch English-GUM --release 2.6 --vectors en
    """
    from ...data.download import plan as download_plan
    from ...data.treebanks import SCHEMES
    from ..study.file import load_study

    requested = names or []
    world_treebanks = []
    if WORLD in map(str.lower, requested):
        study = load_study(WORLD)
        requested = [name for name in requested if name.lower() != WORLD]
        world_treebanks = study.treebanks
        release = release or study.sud
        scheme = scheme or ["ud"]
    with _progress_bars() as progress:
        fetched = download_plan.fetch(
            requested,
            vectors or [],
            release=release or PAPER_RELEASE,
            schemes=scheme or SCHEMES,
            out=out,
            url=url,
            archives=archive or [],
            sha256=sha256,
            progress=progress,
            if_there=world_treebanks,
        )
    absent = sorted(set(world_treebanks) - {folder.name for folder in fetched.treebanks})
    if absent:
        warn(f"This release lacks {', '.join(absent)}, so `harness run {WORLD}` will go without.")
    if as_json:
        print_json(asdict(fetched))
        return
    for file in (*fetched.archives, *fetched.vectors):
        origin = f"downloaded from {file.source}" if file.downloaded else "on disk, not downloaded"
        print(f"{file.path}: {origin}; SHA-256 {file.sha256} ({file.checksum})")
    for folder in fetched.treebanks:
        print(f"{folder.path}: {'unpacked' if folder.written else 'already there, left as it is'}")


@contextmanager
def _progress_bars() -> "Iterator[Progress]":
    """Yield a callback that announces each download, and shows its progress bar on a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bars:

        def report(url: str, done: int, total: int | None) -> None:
            if url not in tasks:
                tell(f"Downloading {url}")
                for finished in tasks.values():
                    bars.update(finished, visible=False)
                tasks[url] = bars.add_task(url, total=total)
            bars.update(tasks[url], completed=done)

        yield report
