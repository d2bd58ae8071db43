"""The URLs of UD and SUD releases and of fastText vectors. docs/downloads.md says which have been tested."""

import re
from collections.abc import Iterable

from ..catalogue import PAPER_TREEBANKS
from ..errors import InputError

PAPER = "paper"
"""The name that selects all treebanks of Tuora et al. (2021), or all their languages."""

_LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234"
_GREW = "https://grew.fr/download"
_FASTTEXT = "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl"
_UD_HANDLES = {
    "2.6": "1-3226",
    "2.9": "1-4611",
    "2.16": "1-5901",
    "2.17": "1-6036",
    "2.18": "1-6149",
    "2.19": "1-6316",
}

# As recorded by the pyconll project. None are published for SUD or fastText.
CHECKSUMS = {
    "ud-treebanks-v2.6.tgz": "a462a91606c6b2534a767bbe8e3f154b678ef3cc81b64eedfc9efe9d60ceeb9e",
    "ud-treebanks-v2.9.tgz": "ca0162be47151a55a5c6c5de24db821c76d67f322fcdfa3fe1436891e9bf2232",
    "ud-treebanks-v2.16.tgz": "87710204b6441736a8a9fed779585aa88b6eeafe231fa2ed9282c0cd9e30960b",
    "ud-treebanks-v2.17.tgz": "bf30726e238f9c4379ffb0d6f8c3eaf4ecad9f72ab42104b0130b61603915872",
    "ud-treebanks-v2.18.tgz": "a93fe8520bc4c5ff34670d9a93a5a7689c018c1e59643fa27e03036717841b8a",
}


def release_url(scheme: str, release: str, mirror: str | None = None) -> str:
    """Return the URL of a UD or SUD release archive, at its publisher or at `mirror`."""
    if not re.fullmatch(r"[0-9]+\.[0-9]+", release):
        raise InputError(f"{release!r} is not a release number", "Write it like 2.6.")
    name = f"{scheme}-treebanks-v{release}.tgz"
    if mirror:
        return _mirrored(mirror, name)
    if scheme == "sud":
        return f"{_GREW}/{name}"
    if release not in _UD_HANDLES:
        remedy = f"Choose from {', '.join(_UD_HANDLES)}, or give its archive with --url or --archive."
        raise InputError(f"the address of UD {release} is not known", remedy)
    return f"{_LINDAT}/{_UD_HANDLES[release]}/{name}"


def vectors_urls(languages: Iterable[str], mirror: str | None = None) -> dict[str, str]:
    """Return the URL of each language's fastText file, keyed by file name.

    `languages` holds codes such as `en`, or `paper` for all languages of Tuora et al. (2021). A `mirror` is a
    URL to use instead of fastText's own.
    """
    of_paper = sorted(entry.language_code for entry in PAPER_TREEBANKS.values())
    urls = {}
    for language in map(str.lower, languages):
        if language != PAPER and not re.fullmatch("[a-z]{2,3}", language):
            raise InputError(f"{language!r} is not a language code", f"Write it like en, or give `{PAPER}`.")
        for code in of_paper if language == PAPER else [language]:
            name = f"cc.{code}.300.vec.gz"
            urls[name] = _mirrored(mirror or _FASTTEXT, name)
    return urls


def file_name(url: str) -> str:
    return re.split("[?#]", url)[0].rpartition("/")[2]


def names_one_file(url: str) -> bool:
    """Return whether the URL points at a gzipped file, and not at a folder."""
    return file_name(url).endswith((".tgz", ".gz"))


def _mirrored(mirror: str, name: str) -> str:
    if not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"{mirror!r} is not an http or https address", "Give a local file with --archive.")
    return mirror if names_one_file(mirror) else f"{mirror.rstrip('/')}/{name}"
