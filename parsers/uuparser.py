"""UUParser (de Lhoneux et al. 2017), transition-based and graph-based, through its command line.

A trial is one training run of a parser, with one setting of its hyperparameters. A `LabelPolicy` says which
subtypes of a label count in LAS.
"""

import gzip
import json
import lzma
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from ..data.conllu import stream_conllu, write_conllu
from .backend import arcs_for, check_exit, embedding_size, installed_versions, vector_rows
from .base import Arcs, Family, Options, Parsing, Training

# UUParser requires a package named `dynet`, which has no current wheels; dynet38 is a build that has.
INSTALL = "pip install dynet38==2.2 loguru tqdm && pip install --no-deps uuparser==2.4"
PACKAGES = {"uuparser": "2.4", "dynet38": None, "loguru": None, "tqdm": None}

# Raise this when the adapter or its driver changes what a trial gives.
REVISION = 2

WEIGHTS = "barchybrid.model"
PARAMETERS = "params.pickle"
VECTORS = "vectors.xz"


class UUParserOptions(Options):
    """The options of both UUParser modes, each passed as the flag of the same name.

    The defaults are UUParser's, except that the size of UPOS embeddings follows Tuora et al. (2021).
    """

    epochs: PositiveInt = 30
    learning_rate: PositiveFloat = 0.001
    word_emb_size: PositiveInt | None = None
    pos_emb_size: NonNegativeInt = 20
    char_emb_size: NonNegativeInt = 500
    char_lstm_output_size: PositiveInt = 100
    lstm_output_size: PositiveInt = 125
    no_bilstms: PositiveInt = 2
    mlp_hidden_dims: PositiveInt = 100
    activation: Literal["tanh", "sigmoid", "relu", "tanh3"] = "tanh"


class UUTransitionOptions(UUParserOptions):
    k: PositiveInt = 3


class UUGraphOptions(UUParserOptions):
    projective: bool = False


class UUParser:
    inputs = ("form", "upos", "vectors")
    note = ""
    mode: ClassVar[tuple[str, ...]]
    """The flags that select the transition-based or the graph-based parser."""

    def version(self) -> str:
        versions = installed_versions(PACKAGES, INSTALL)
        return f"{versions['uuparser']} (DyNet {versions['dynet38']}, adapter {REVISION})"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Return no overrides: as in Tuora et al. (2021), trials differ only in their seed."""
        return {}

    def cost(self, words: int, options: UUParserOptions) -> float:
        return 3 + words * options.epochs / 300

    def train(self, job: Training[Any]) -> None:
        write_conllu(job.scratch / "train.conllu", job.train)
        write_conllu(job.scratch / "dev.conllu", job.dev)
        if job.vectors:
            _write_vectors(job.model / VECTORS, job.vectors)
        size = embedding_size("word_emb_size", job.options.word_emb_size, job.vectors)
        options = job.options.model_dump() | {"word_emb_size": size, "dynet_seed": job.seed}
        files = ["--trainfile=train.conllu", "--devfile=dev.conllu"]
        self._run([*files, *_flags(options)], job, policy=asdict(job.policy))
        shutil.move(job.scratch / PARAMETERS, job.model / PARAMETERS)
        # DyNet writes weights as decimal text.
        (job.model / f"{WEIGHTS}.gz").write_bytes(gzip.compress((job.scratch / WEIGHTS).read_bytes(), 1))

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        write_conllu(job.scratch / "input.conllu", job.sentences)
        shutil.copyfile(job.model / PARAMETERS, job.scratch / PARAMETERS)
        (job.scratch / WEIGHTS).write_bytes(gzip.decompress((job.model / f"{WEIGHTS}.gz").read_bytes()))
        self._run(["--predict", "--testfile=input.conllu", "--disable-pred-eval"], job, policy={})
        return arcs_for(job.sentences, stream_conllu(job.scratch / "out.conllu"))

    def _run(self, flags: list[str], job: Training[Any] | Parsing[Any], policy: dict[str, Any]) -> None:
        """Run UUParser in `job.scratch`. `policy` holds the fields of the `LabelPolicy` for scoring dev."""
        # DyNet takes its seed once in a process, so each run has a process of its own.
        command = [sys.executable, "-P", "-m", f"{__package__}.uuparser_driver", json.dumps(policy)]
        command += ["--outdir=.", "--quiet", *self.mode, *flags]
        if (vectors := job.model / VECTORS).exists():
            command.append(f"--ext-word-emb-file={vectors.absolute()}")
        check_exit("UUParser", subprocess.run(command, cwd=job.scratch, stdin=subprocess.DEVNULL).returncode)


class UUParserTransition(UUParser):
    family: Family = "transition"
    schema = UUTransitionOptions
    mode = ()


class UUParserGraph(UUParser):
    family: Family = "graph"
    schema = UUGraphOptions
    mode = ("--graph-based",)


def _flags(options: Mapping[str, Any]) -> list[str]:
    """Convert options to command-line flags. True gives a bare flag, and False gives none."""
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items() if value is not False}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def _write_vectors(path: Path, vectors: Path) -> None:
    with lzma.open(path, "wt", encoding="utf-8", preset=0) as file:
        file.write("a header, which UUParser skips\n")
        # UUParser strips each line, so it would misread a word that starts with any kind of space.
        file.writelines(f"{word} {row}\n" for word, row in vector_rows(vectors) if not word[:1].isspace())
