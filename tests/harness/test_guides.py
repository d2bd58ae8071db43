"""The commands of the guides and of the README run as written."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from learnability.harness import analyse
from support import in_process
from toy_study import write_treebank

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def commands_of(page):
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def readme_command(start):
    [command] = (block for block in commands_of("README.md") if block.startswith(start))
    return command.strip()


def shell(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", script],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def follow(blocks, folder):
    """Run the commands, and return their output and errors.

    A line that only calls `harness` runs in this process. The lines between such calls go to a shell.
    """
    parts = re.split(r"^harness ([\w ./+=-]+)$", "".join(blocks), flags=re.MULTILINE)
    with chdir(folder):
        done = [in_process(*shlex.split(part)) if n % 2 else shell(part) for n, part in enumerate(parts)]
    return "".join(step.stdout for step in done), "".join(step.stderr for step in done)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """The folder, output and errors of all but the last block, which writes the paper."""
    folder = tmp_path_factory.mktemp("tutorial")
    return folder, *follow(commands_of("docs/tutorial.md")[:-1], folder)


def test_comparing_schemes(tutorial):
    folder, output, errors = tutorial
    assert "warning" not in errors.lower()
    for row in ("\ncase ", "\nUD+dp", "\nUD+case+dp+np"):
        assert row in output
    gaps = analyse(folder / "runs/study").yardsticks
    losses = {gap.loss for gap in gaps if (gap.yardstick, gap.schemes[1]) == ("ud", "ud+case+dp+np")}
    assert losses == {(0, 0)}
    assert analyse(folder / "runs/design").designs


@pytest.mark.figures
def test_the_tutorials_paper_compiles(tutorial, program):
    program("pdflatex")
    folder = tutorial[0]
    follow(commands_of("docs/tutorial.md")[-1:], folder)
    paper = folder / "runs/study/paper"
    assert "transformation np" in (paper / "methods.tex").read_text()
    assert "undefined" not in (paper / "main.log").read_text(errors="replace")


def test_quick_shows_a_difference_a_step_that_helps_and_one_that_hurts(tmp_path):
    output, _ = follow([readme_command("harness run")], tmp_path)
    findings = analyse(tmp_path / "runs/quick")
    assert [claim.leader for claim in findings.claims] == ["sud"]
    assert f"{findings.claims[0].b:.2f} LAS" in " ".join(output.split())
    pooled = [row for row in findings.attribution if (row.treebank, row.metric) == (None, "las")]
    helps = {row.step: row.alone.gain > 0 for row in pooled if row.alone.significant}
    assert helps == {"case": True, "aux": False}


def test_auditing(tmp_path):
    output, _ = follow(commands_of("docs/audit.md"), tmp_path)
    first, accepted, against = output.split("Report: ")[:3]
    suspect = re.search(r"\S+\.conllu:\d+:", first)[0]
    assert suspect not in accepted and "258 shared" in against
    # In the guide's run folder, the README's command has nothing left to train.
    assert suspect in follow([readme_command("harness audit"), " --out runs/audit"], tmp_path)[0]


def test_testing_a_parser(tmp_path):
    assert readme_command("harness eval") + "\n" in commands_of("docs/test-a-parser.md")
    output, _ = follow(commands_of("docs/test-a-parser.md"), tmp_path)
    assert "transition.conllu" in output and "same" in output


def test_training_on_another_treebank(tmp_path):
    """Parts of the synthetic sample stand in for the treebanks that the guide downloads."""
    fetch, *commands = commands_of("docs/transfer.md")
    names = re.findall(r"\w+-[A-Z]+", fetch)
    for number, name in enumerate(names[1:4]):
        write_treebank(tmp_path / "treebanks", name, start=20 * number, size=8)
    output = " ".join(follow(commands, tmp_path)[0].split())
    assert "Under transfer with" in output and "Other language 6" in output
    assert "best of 2 other sources for Javanese-CSUI" in output and "trained on Indonesian-CSUI" in output


def test_finding_where_a_parser_loses(tmp_path):
    output, _ = follow(commands_of("docs/error-analysis.md"), tmp_path)
    for text in ("by construction", "As SUD", "pronoun-subjects", "LAS by preposition"):
        assert text in output
    assert "<h1>transition.conllu against graph.conllu" in (tmp_path / "errors/report.html").read_text(
        "utf-8"
    )
