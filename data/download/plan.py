"""The work behind `harness fetch`: downloading, verifying and unpacking treebanks and word vectors.

A scheme is an annotation scheme, such as UD or SUD. Among the names of things to fetch, `paper` selects the
treebanks or languages of Tuora et al. (2021), `sample` this package's synthetic treebank, and `all` every
treebank of the release.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..catalogue import PAPER_RELEASE, PAPER_TREEBANKS
from ..conllu import write_conllu
from ..errors import InputError, unknown
from ..sample import SAMPLE_NAME, generate_sample
from ..treebanks import SCHEMES
from .archives import Unpacked, choose, list_archive, unpack
from .files import CheckedFile, Progress, cache_path, check_local, download
from .sources import CHECKSUMS, PAPER, file_name, names_one_file, release_url, vectors_urls

ALL, SAMPLE = "all", "sample"


@dataclass(frozen=True)
class Fetched:
    """The release archives, treebank folders and vector files that `fetch` provided."""

    archives: list[CheckedFile]
    treebanks: list[Unpacked]
    vectors: list[CheckedFile]


def fetch(
    treebanks: Sequence[str] = (),
    vectors: Sequence[str] = (),
    *,
    release: str = PAPER_RELEASE,
    schemes: Sequence[str] = SCHEMES,
    out: Path | None = None,
    url: str | None = None,
    archives: Sequence[Path] = (),
    sha256: str | None = None,
    progress: Progress | None = None,
    if_there: Sequence[str] = (),
) -> Fetched:
    """Download and unpack treebanks, and download fastText vectors.

    Args:
        treebanks: Treebank names or codes, or `paper`, `sample` or `all`.
        vectors: Language codes, or `paper`.
        release: The release of UD and SUD, such as `2.6`.
        schemes: `ud`, `sud` or both.
        out: The folder for everything. By default, ./treebanks and ./vectors.
        url: A mirror's folder, or the address of a single file.
        archives: Local archives to use instead of downloading. By default they are unpacked whole.
        sha256: The expected checksum, if there is only one file to get.
        progress: Called as each download advances.
        if_there: More treebanks to unpack, which are skipped if the release lacks them.
    """
    if not (treebanks or if_there or vectors or archives):
        raise InputError(
            "nothing was named to fetch", f"Name treebanks, `{PAPER}` or `{ALL}`, or use --vectors."
        )
    schemes = list(dict.fromkeys(scheme.lower() for scheme in schemes))
    for scheme in schemes:
        if scheme not in SCHEMES:
            raise unknown("scheme", scheme, SCHEMES)
    with_sample = SAMPLE in map(str.lower, treebanks)
    treebank_folder = out or Path("treebanks")
    treebanks = [name for name in treebanks if name.lower() != SAMPLE]
    to_download = schemes if (treebanks or if_there) and not archives else []
    releases = list(dict.fromkeys(release_url(scheme, release, url) for scheme in to_download))
    languages = vectors_urls(vectors, url)
    if url and names_one_file(url) and len(releases) + len(languages) > 1:
        raise InputError("--url names one file, and several are needed", "Name the folder that holds them.")
    sha256 = _checksum(sha256, files=len(archives) + len(releases) + len(languages))

    files = [check_local(path, sha256 or CHECKSUMS.get(path.name)) for path in archives]
    for address in releases:
        name = file_name(address)
        files.append(download(address, cache_path(address, name), sha256 or CHECKSUMS.get(name), progress))
    unpacked = _unpack(files, treebanks, if_there, schemes, treebank_folder) if files else []
    unpacked += [_write_sample(scheme, treebank_folder) for scheme in schemes if with_sample]
    vector_folder = out or Path("vectors")
    # Vectors are used as they come, and at a gigabyte a language a second copy in the cache would hurt.
    saved = [download(address, vector_folder / name, sha256, progress) for name, address in languages.items()]
    # A vector file that already existed may have come from anywhere, so do not report the URL as its source.
    saved = [file if file.downloaded else replace(file, source=str(file.path)) for file in saved]
    return Fetched(files, unpacked, saved)


def _checksum(text: str | None, files: int) -> str | None:
    """Return the `--sha256` option's value `text` in lower case, or None if the option was not given.

    An error is raised if it is not a SHA-256 checksum, or if `files`, the number of files to fetch, is over
    1.
    """
    if text is None:
        return None
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise InputError(f"{text!r} is not a SHA-256 checksum", "Give its 64 hexadecimal digits.")
    if files > 1:
        raise InputError(
            f"--sha256 is for one file, not {files}", "Fetch one --scheme or language at a time."
        )
    return text.lower()


def _unpack(
    files: Sequence[CheckedFile],
    names: Sequence[str],
    if_there: Sequence[str],
    schemes: Sequence[str],
    out: Path,
) -> list[Unpacked]:
    packed = [
        treebank for file in files for treebank in list_archive(file.path) if treebank.scheme in schemes
    ]
    if not packed:
        cause = f"it holds no treebank in {' or '.join(schemes)}"
        raise InputError(cause, "Leave out --scheme.", path=files[0].source)
    if (names or if_there) and ALL not in map(str.lower, names):
        wanted: list[str] = []
        for name in names:
            wanted += PAPER_TREEBANKS if name.lower() == PAPER else [name]
        chosen = choose(packed, wanted)
        packed = [treebank for treebank in packed if treebank in chosen or treebank.name in if_there]
        if not packed:
            raise InputError("it holds none of those treebanks", "Try another release.", path=files[0].source)
    return unpack(packed, out)


def _write_sample(scheme: str, out: Path) -> Unpacked:
    """Write the bundled synthetic treebank in one scheme under `out`, unless its folder exists."""
    folder = out / f"{scheme.upper()}_{SAMPLE_NAME}"
    if written := not folder.exists():
        folder.mkdir(parents=True)
        for split, sentences in generate_sample()[scheme].items():
            write_conllu(folder / f"{SAMPLE}-{scheme}-{split}.conllu", sentences)
    return Unpacked(SAMPLE_NAME, scheme, folder, written)
