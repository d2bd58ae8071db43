"""The built-in parsers beside UDPipe: accuracy, training cost, parsing speed, memory and scaling.

Run: python benchmarks/built_in_parsers.py DATA... --out runs/built-in
DATA holds English-GUM, Wolof-WTB and French-Sequoia in UD and SUD. UDPipe's trials take about an hour of
CPU, and are kept in --out. The built-in parsers are trained afresh each time.
With --release PATH/TO/OLD/harness, the first release's own built-in parsers take UDPipe's place.
"""

import json
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from learnability.data import Sentence, write_conllu
from learnability.data.conllu import MAX_WORDS
from learnability.harness import Record, RunFolder, Study, run_study
from learnability.harness.store.record import Cell
from measuring import HARNESS, Cost, conclude, measure

TREEBANKS = ["English-GUM", "Wolof-WTB", "French-Sequoia"]
GUM_LAS = {"ud": 82.5, "sud": 84.7}


class Lead(NamedTuple):
    """How far ahead of a rival a parser must be: in times less CPU, mean LAS, and the LAS of any cell."""

    saving: float
    mean: float
    least: float


OVER_UDPIPE = {"fast-transition": Lead(220, 5, 0), "fast-graph": Lead(160, 5, -1)}
OVER_RELEASE = {"fast-transition": Lead(220 / 123, 0.7, -1), "fast-graph": Lead(160 / 88, 0.7, -1)}
"""The same targets, given what the first release measured against UDPipe."""


def train(**settings: object) -> Record:
    record = run_study(Study.of({"trials": 1} | settings), publish=False)
    if record.failed:
        sys.exit(f"A training failed: see {record.failed[0].log}")
    return record


def scores(cell: Cell) -> tuple[float, float, float]:
    assert cell.test and cell.winner
    return cell.test.scores.uas, cell.test.scores.las, cell.winner.cpu_seconds


def train_release(command: Sequence[str], name: str, data: Sequence[Path], out: Path) -> Record:
    run = *command, "run", "--parser", name, "--trials", 1
    measure(*command, "train", "--parser", name, "--trials", 1, "--scheme", "ud", "--out", out / "warm-up")
    measure(
        *run,
        *(f"--data={path}" for path in data),
        *(f"--treebank={t}" for t in TREEBANKS),
        "--out",
        out / "run",
    )
    return RunFolder.open(out / "run").record()


def against(name: str, ours: Record, rival: Record, lead: Lead) -> dict[str, bool]:
    print(f"\n{'UAS, LAS and CPU seconds':<24} {name:>22} {'its rival':>22}")
    for pair in (pairs := list(zip(ours.cells, rival.cells, strict=True))):
        columns = ("{:7.2f}{:7.2f}{:8.1f}".format(*scores(cell)) for cell in pair)
        print(f"{pair[0].treebank:<20}{pair[0].scheme:<4}", *columns, flush=True)
    gains = [scores(a)[1] - scores(b)[1] for a, b in pairs]
    saving = sum(scores(b)[2] for _, b in pairs) / sum(scores(a)[2] for a, _ in pairs)
    return {
        f"{name}: {saving:.2f} times less CPU, at least {lead.saving:.2f}": saving >= lead.saving,
        f"{name}: mean LAS {fmean(gains):+.2f}, at least {lead.mean:+}": fmean(gains) >= lead.mean,
        f"{name}: worst cell {min(gains):+.2f}, at least {lead.least:+}": min(gains) >= lead.least,
    }


def best_on_gum(cells: Sequence[Cell]) -> dict[str, bool]:
    targets = {}
    for scheme, least in GUM_LAS.items():
        best = max(
            scores(cell)[1] for cell in cells if (cell.treebank, cell.scheme) == ("English-GUM", scheme)
        )
        targets[f"English-GUM, {scheme}: the better parser's LAS is {best:.2f}, at least {least}"] = (
            best >= least
        )
    return targets


def train_on(name: str, sentences: Sequence[Sentence], source: Path, dev: Path) -> Cost:
    """Measure a whole command, start-up included. The sentences are written to `source`."""
    write_conllu(source, sentences)
    splits = {"train": source, "dev": dev, "test": dev}
    listed = "".join(f"{split} = {json.dumps(str(path))}\n" for split, path in splits.items())
    (study := source.with_suffix(".toml")).write_text(f"[treebank.own.files.ud]\n{listed}")
    flags = "--scheme", "ud", "--parser", name, "--trials", 1, "--out", study.with_suffix("")
    return measure(*HARNESS, "train", "--study", study, *flags, "--json")


def trial_seconds(training: Cost) -> float:
    return json.loads(training.output)["trials"][0]["cpu_seconds"]


def on_gum(name: str, record: Record, run: RunFolder) -> dict[str, bool]:
    files = record.treebanks[0].schemes["ud"]
    sentences, dev, tenfold = run.sentences(files.train), run.path(files.dev), run.root / "tenfold.conllu"
    once = train_on(name, sentences, run.root / "once.conllu", dev)
    growth = trial_seconds(train_on(name, [*sentences] * 10, tenfold, dev)) / trial_seconds(once)
    parsing = measure(*HARNESS, "parse", json.loads(once.output)["model"], tenfold)
    speed = 10 * sum(map(len, sentences)) / parsing.cpu_seconds
    return {
        f"{name}: parses {speed:,.0f} words a second, at least 20,000": speed >= 20_000,
        f"{name}: trains in {once.megabytes:.0f} MB, under 1,000": once.megabytes < 1000,
        f"{name}: ten times the data in {growth:.1f} times the time": growth <= 12,
    }


def run_together(sentences: Iterable[Sentence]) -> Sentence:
    """As many as fit in the longest sentence allowed, each under the first one's root, then filled up."""
    words = []
    for s in sentences:
        if (start := len(words)) + len(s) > MAX_WORDS:
            break
        root = next((at for at, word in enumerate(words, 1) if word[1] == 0), 0)
        for form, head, label, tag in zip(s.forms, s.heads, s.deprels, s.upos, strict=True):
            words.append(
                (form, start + head if head else root, "parataxis" if root and not head else label, tag)
            )
    words += [("x", at, "dep", "X") for at in range(len(words), MAX_WORDS)]
    forms, heads, labels, tags = zip(*words, strict=True)
    return Sentence.of(forms, heads, labels, upos=tags)


def on_wolof(name: str, record: Record, run: RunFolder) -> dict[str, bool]:
    files = record.treebanks[1].schemes["ud"]
    sentences, dev = run.sentences(files.train), run.path(files.dev)
    usual = train_on(name, sentences, run.root / "usual.conllu", dev)
    long = train_on(name, [*sentences, run_together(sentences)], run.root / "long.conllu", dev)
    growth = trial_seconds(long) / trial_seconds(usual)
    return {
        f"{name}: one more sentence, of {MAX_WORDS:,} words, takes {growth:.2f} times the time": growth <= 2
    }


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path, nargs="+")
    options.add_argument("--out", type=Path, default=Path("runs/built-in"))
    options.add_argument("--release", type=shlex.split, help="the first release's `harness` command")
    given = options.parse_args()
    shared = {"data": given.data, "treebanks": TREEBANKS}
    targets, cells = {}, []
    for name, lead in (OVER_RELEASE if given.release else OVER_UDPIPE).items():
        with TemporaryDirectory() as folder:
            if given.release:
                rival = train_release(given.release, name, given.data, Path(folder, "release"))
            else:
                rival = train(**shared, parsers="udpipe", set={"transition_system": "swap"}, out=given.out)
            ours = train(**shared, parsers=name, out=Path(folder, "run"))
            run = RunFolder.open(Path(folder, "run"))
            targets |= against(name, ours, rival, lead) | on_gum(name, ours, run) | on_wolof(name, ours, run)
            cells += ours.cells
    conclude(targets | best_on_gum(cells))


if __name__ == "__main__":
    main()
