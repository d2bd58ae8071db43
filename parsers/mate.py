"""The adapter for Mate's second-order graph-based parser (Bohnet 2010). The user supplies the jar."""

import hashlib
import os
import re
import shutil
import subprocess
import threading
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from pydantic import Field, PositiveInt

from ..data.conllu import MAX_WORDS
from ..data.errors import InputError
from ..data.sentence import BLANK, NO_HEAD, Sentence
from ..data.text import read_lines
from .backend import arcs_for, check_exit
from .base import Arcs, BackendError, Family, MissingBackend, Options, Parsing, Training

ADDRESS = "https://storage.googleapis.com/google-code-archive-downloads/v2/code.google.com/mate-tools"
INSTALL = f'curl -fLO {ADDRESS}/anna-3.61.jar && export MATE_JAR="$PWD/anna-3.61.jar"'
INSTALL_JAVA = "sudo apt-get install default-jre-headless"
MAIN = "is2.parser.Parser"
MODEL = "mate.model"

# The seven non-projectivity thresholds that Tuora et al. (2021) search, with Mate's default first.
THRESHOLDS = (0.3, 0.75, 0.5, 0.4, 0.2, 0.15, 0.1)

# After an exception Mate hangs, exits with status 0, or carries on with the last sentence's tree.
_EXCEPTION = re.compile(r"Exception in thread |!!! Error in input|^\tat ")
_SECONDS_FOR_TRACE = 1.0


class MateOptions(Options):
    """Mate's options, named as its flags: epochs (`i`), non-projectivity threshold, and hash table size."""

    aliases: ClassVar[Mapping[str, str]] = {"epochs": "i"}

    i: PositiveInt = 10
    decodeTH: float = Field(default=THRESHOLDS[0], ge=0)
    hsize: int = Field(default=0x07FFFFFF, gt=0, lt=2**31)


class Mate:
    family: Family = "graph"
    inputs = ("form", "lemma", "upos", "feats")
    note = (
        "Mate keeps its last epoch, not the best on dev. The public 3.61 may give a sentence several roots; "
        "the paper's 3.62 forces one."
    )
    schema = MateOptions

    def __init__(self, jar: str | Path | None = None) -> None:
        if not isinstance(jar, str | Path | None):
            raise InputError(f"jar cannot be {jar!r}", "Give the path of Mate's jar.")
        if not jar and os.environ.get("MATE_JAR"):
            jar = os.environ["MATE_JAR"]
            # Trials inherit the variable, and they run in other folders.
            os.environ["MATE_JAR"] = str(Path(jar).expanduser().absolute())
        self.jar = Path(jar).expanduser().absolute() if jar else None

    def version(self) -> str:
        """Return a checksum of the jar, since the jar states no version.

        Raise `MissingBackend` if the jar or Java is missing.
        """
        checksum = hashlib.sha256(self._checked_jar().read_bytes()).hexdigest()
        if not shutil.which("java"):
            raise MissingBackend("java is not installed", INSTALL_JAVA)
        return f"jar {checksum[:12]}"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {"decodeTH": THRESHOLDS[(trial - 1) % len(THRESHOLDS)]}

    def cost(self, words: int, options: MateOptions) -> float:
        return 15 + words * options.i / 300

    def train(self, job: Training[MateOptions]) -> None:
        # Mate has no seed, but what it learns depends on the order of the sentences.
        sentences = _spelled(job.train)
        if job.seed > 1:
            Random(job.seed).shuffle(sentences)
        _write_conll09(job.scratch / "train.conll", sentences)
        # Mate silently skips sentences over -len, which counts the root.
        flags = ["-train", "train.conll", "-i", job.options.i, "-hsize", job.options.hsize]
        self._run([*flags, "-len", MAX_WORDS + 1], job, MODEL)
        shutil.move(job.scratch / MODEL, job.model / MODEL)

    def parse(self, job: Parsing[MateOptions]) -> Sequence[Arcs]:
        sentences = _spelled(job.sentences)
        _write_conll09(job.scratch / "input.conll", sentences)
        shutil.copyfile(job.model / MODEL, job.scratch / MODEL)
        self._run(["-test", "input.conll", "-out", "output.conll"], job, "output.conll")
        return arcs_for(sentences, _read_predictions(job.scratch / "output.conll"))

    def _checked_jar(self) -> Path:
        if self.jar is None:
            raise MissingBackend("neither MATE_JAR nor the study file names Mate's jar", INSTALL)
        if not self.jar.is_file():
            raise MissingBackend("Mate's jar is not there", INSTALL, path=self.jar)
        if not (
            zipfile.is_zipfile(self.jar)
            and zipfile.Path(self.jar, f"{MAIN.replace('.', '/')}.class").exists()
        ):
            raise MissingBackend(f"this is not a jar that holds {MAIN}", INSTALL, path=self.jar)
        return self.jar

    def _run(self, flags: list[Any], job: Training[MateOptions] | Parsing[MateOptions], result: str) -> None:
        """Run Mate with `flags` in `job.scratch`, and check that it wrote the file named `result`."""
        # Java splits a class path at separators and decodes paths by the locale: it gets plain local names.
        shutil.copyfile(self._checked_jar(), job.scratch / "mate.jar")
        command = ["java", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-cp", "mate.jar", MAIN]
        # The threshold is not stored in the model, so parsing needs it again.
        command += map(str, ["-model", MODEL, "-cores", 1, "-decodeTH", job.options.decodeTH, *flags])
        _watch(command, job.scratch)
        path = job.scratch / result
        if not path.is_file() or not path.stat().st_size:
            raise BackendError(f"Mate ended without writing {result}")


def _watch(command: list[str], folder: Path) -> None:
    """Run Mate, copying its output to the log, and stop it at the first sign of an exception."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as java:
        stop = None
        for line in java.stdout or ():
            print(line.replace("\b", ""), end="", flush=True)
            if stop is None and _EXCEPTION.search(line):
                stop = threading.Timer(_SECONDS_FOR_TRACE, java.kill)
                stop.start()
    if stop:
        stop.cancel()
        raise BackendError("Mate raised an exception")
    check_exit("Mate", java.returncode)


def _spelled(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Escape `<root` in forms and lemmas: Mate takes such a first word for its root node, and drops it."""

    def spell(words: Sequence[str]) -> tuple[str, ...]:
        return tuple(word.replace("<root", "‹root") for word in words)

    return [
        replace(sentence, forms=spell(sentence.forms), lemmas=spell(sentence.lemmas))
        for sentence in sentences
    ]


def _write_conll09(path: Path, sentences: Iterable[Sentence]) -> None:
    """Write the sentences in CoNLL-2009 format, which has a gold and a predicted column per annotation.

    Mate reads the predicted lemma, tag and features, so both columns get the same value.
    """
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for sentence in sentences:
            tags = sentence.upos, sentence.feats
            words = zip(sentence.forms, sentence.lemmas, *tags, sentence.heads, sentence.deprels, strict=True)
            for number, (form, lemma, upos, feats, head, deprel) in enumerate(words, 1):
                arc = (BLANK if head == NO_HEAD else head, BLANK, deprel, BLANK)
                row = (number, form, lemma, lemma, upos, upos, feats, feats, *arc, BLANK, BLANK)
                file.write("\t".join(map(str, row)) + "\n")
            file.write("\n")


def _read_predictions(path: Path) -> list[Sentence]:
    """Read Mate's parses from PHEAD and PDEPREL, columns 10 and 12. HEAD and DEPREL only echo the input."""
    sentences = []
    for blank, lines in groupby(read_lines(path), str.isspace):
        if not blank:
            columns = list(zip(*(line.split("\t") for line in lines), strict=True))
            sentences.append(Sentence.of(columns[1], list(map(int, columns[9])), columns[11]))
    return sentences
