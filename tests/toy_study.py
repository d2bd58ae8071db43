"""A folder with a little synthetic treebank and a study file for the toy parser."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import psutil
from typer.testing import CliRunner

from learnability.data import write_conllu
from learnability.data.sample import generate_sample
from learnability.harness import Observer, load_study, run_study, write_report
from learnability.harness.cli.commands import app
from support import HARNESS

# Trial 2 has the least noise of the first three, and trial 4 less still.
STUDY = """
data = "treebanks"
out = "run"
trials = 2
seeds = 1

[parser.toy]
family = "graph"
train = ["{python}", "-IS", "toy_parser.py", "train", "{train}", "{model}", "{seed}",
         "{noise=0.5|0.2|0.8|0.0}"]
parse = ["{python}", "-IS", "toy_parser.py", "parse", "{input}", "{model}"]
"""


def write_treebank(folder, name="Toy-One", start=0, size=30):
    for scheme, splits in generate_sample().items():
        place = folder / f"{scheme.upper()}_{name}"
        place.mkdir(parents=True)
        for split, sentences in splits.items():
            code = name.lower().replace("-", "_")
            write_conllu(place / f"{code}-{scheme}-{split}.conllu", sentences[start : start + size])


def command(*arguments, expect=0):
    """Run a command in this process, which spares the imports. What a user would be told is raised."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == expect, done.output
    return done


def command_json(*arguments, **options):
    return json.loads(command(*arguments, "--json", **options).stdout)


class Warnings(Observer, list):
    def warning(self, message):
        self.append(message)


class Running(subprocess.Popen):
    def __exit__(self, *error):
        """A failed test must not wait for a study that hangs on purpose."""
        self.kill()
        super().__exit__(*error)


class Toy:
    def __init__(self, folder):
        self.folder, self.file, self.out = folder, folder / "study.toml", folder / "run"
        write_treebank(folder / "treebanks")
        shutil.copy(Path(__file__).with_name("toy_parser.py"), folder)
        self.file.write_text(STUDY)

    def run(self, observer=None, **flags):
        return run_study(load_study(self.file).overridden(**flags), observer)

    def start(self, *flags):
        arguments = [*HARNESS, "run", self.file, *map(str, flags)]
        return Running(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def split(self, scheme, split):
        return next(self.folder.glob(f"treebanks/{scheme.upper()}_Toy-One/*-{split}.conllu"))

    def steer(self, name, text):
        (self.folder / name).write_text(text)

    def notes(self, name):
        return (self.folder / name).read_text().splitlines() if (self.folder / name).exists() else []

    def trained(self):
        """The trainings begun since the last call."""
        lines = self.notes("trained")
        (self.folder / "trained").unlink(missing_ok=True)
        return sorted(lines)

    def hanging(self, count):
        """The processes of so many hung trials, once they are there."""
        wait_until(lambda: len(self.notes("hanging")) >= count)
        return [psutil.Process(int(pid)) for line in self.notes("hanging") for pid in line.split()]


def results(record):
    """What must not depend on how, where or in how many goes a study ran."""
    return [
        (cell.scheme, cell.winner.number, [t.dev for t in cell.trials], cell.test, cell.seeds, cell.curve)
        for cell in record.cells
    ]


def tables(run):
    """As a report of the folder's record has them."""
    write_report(run)
    found = {path.name: path.read_bytes() for path in (run / "tables").iterdir()}
    assert found
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
