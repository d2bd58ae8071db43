"""Every command and Python example of the README, the tutorial and the guides runs as written."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from backend_support import write_documented_files
from learnability.data.conllu import format_conllu
from learnability.data.download import plan, sources
from learnability.data.sample import generate_sample
from learnability.harness import analyse
from mirror import serving, tgz
from support import examples, in_process

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def commands_of(page):
    return examples(page, "sh")


def workflow_command(page):
    """Return the line of a page's GitHub workflow that calls the harness."""
    [command] = re.findall(r"- run: (harness .*\n)", *examples(page, "yaml"))
    return command


def run_python(page, folder):
    """Run a page's Python example, and return what it prints."""
    [code] = examples(page, "python")
    with chdir(folder), redirect_stdout(StringIO()) as output:
        exec(code, {})
    return output.getvalue()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Make `harness fetch` use loopback, where the synthetic sample stands in for treebanks."""

    def add_release(release, names, size):
        for scheme, splits in generate_sample().items():
            files = {
                f"release/{scheme.upper()}_{name}/x{number}_x-{scheme}-{split}.conllu": (
                    format_conllu(sentences[20 * number :][:size]).encode()
                )
                for number, name in enumerate(names)
                for split, sentences in splits.items()
            }
            server.files[sources.file_name(sources.release_url(scheme, release))] = tgz(files)

    with serving({}) as server:
        monkeypatch.setattr(
            plan, "release_url", lambda scheme, release, _: sources.release_url(scheme, release, server.url)
        )
        monkeypatch.setattr(plan, "CHECKSUMS", {})
        monkeypatch.setenv("LEARNABILITY_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield add_release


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

    A line that only calls `harness` or `cd` runs in this process. The lines between such lines go to a shell.
    """
    parts = re.split(r"^((?:harness|cd) [\w ./+=~-]+)$", "".join(blocks), flags=re.MULTILINE)
    done = []
    with chdir(folder):
        for number, part in enumerate(parts):
            if number % 2 == 0:
                done.append(shell(part))
            elif part.startswith("cd "):
                os.chdir(part.removeprefix("cd "))
            else:
                done.append(in_process(*shlex.split(part)[1:]))
    return "".join(step.stdout for step in done), "".join(step.stderr for step in done)


def test_every_guide_is_followed_here():
    guides = re.search(r"- Tutorial:(.*)- Reference:", (ROOT / "mkdocs.yml").read_text(), re.DOTALL)[1]
    pages = re.findall(r"[\w-]+\.md", guides)
    assert (
        len(pages) > 10
        and [page for page in pages if f'"docs/{page}"' not in Path(__file__).read_text()] == []
    )


def test_the_readme(tmp_path, publish):
    """CI runs the first two commands, which install the package."""
    publish("2.6", ["Wolof-WTB"], size=4)
    output, _ = follow(commands_of("README.md")[2:], tmp_path)
    assert "udpipe" in output and "Gain of SUD over UD" in output and "same" in output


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
    assert "\tnp@noun\t" in (folder / "mine.conllu").read_text()


@pytest.mark.figures
def test_the_tutorials_paper_compiles(tutorial, program):
    program("pdflatex")
    folder = tutorial[0]
    follow(commands_of("docs/tutorial.md")[-1:], folder)
    paper = folder / "runs/study/paper"
    assert "transformation np" in (paper / "methods.tex").read_text()
    assert "undefined" not in (paper / "main.log").read_text(errors="replace")


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    """The folder and output of the guide to long studies, which runs the built-in study `quick`."""
    folder = tmp_path_factory.mktemp("quick")
    return folder, follow(commands_of("docs/long-studies.md"), folder)[0]


def test_quick_shows_a_difference_a_step_that_helps_and_one_that_hurts(quick):
    folder, output = quick
    findings = analyse(folder / "runs/quick")
    assert [claim.leader for claim in findings.claims] == ["sud"]
    assert f"{findings.claims[0].b:.2f} LAS" in " ".join(output.split())
    pooled = [row for row in findings.attribution if (row.treebank, row.metric) == (None, "las")]
    helps = {row.step: row.alone.gain > 0 for row in pooled if row.alone.significant}
    assert helps == {"case": True, "aux": False}


@pytest.mark.figures
def test_writing_up(quick, program):
    program("pdflatex")
    follow(commands_of("docs/writing-up.md"), quick[0])
    assert (quick[0] / "runs/quick/paper/main.pdf").read_bytes().startswith(b"%PDF")


def test_auditing(tmp_path):
    output, _ = follow(commands_of("docs/audit.md"), tmp_path)
    first, accepted, against = output.split("Report: ")[:3]
    suspect = re.search(r"\S+\.conllu:\d+:", first)[0]
    assert suspect not in accepted and "258 shared" in " ".join(against.split())
    assert run_python("docs/audit.md", tmp_path).startswith(suspect)


def test_checking_a_pull_request(tmp_path):
    page = "docs/pull-requests.md"
    commit = "git -c user.name=Test -c user.email=test@example.org commit --quiet -am Edit\n"
    output, _ = follow([*commands_of(page), commit, workflow_command(page)], tmp_path)
    assert re.findall(r"^(Passed|Failed)\.", output, re.MULTILINE) == ["Passed", "Failed", "Passed", "Passed"]
    assert re.search(r"sample-ud-dev\.conllu:\d+: “\w+” is obj of .*; perhaps det of", output)


def test_testing_a_parser(tmp_path):
    output, _ = follow(commands_of("docs/test-a-parser.md"), tmp_path)
    assert "transition.conllu" in output and "MLAS" in output
    assert "The second output gains" in run_python("docs/test-a-parser.md", tmp_path)


def test_gating_a_parser(tmp_path):
    page = "docs/score-gate.md"
    output, _ = follow([*commands_of(page), workflow_command(page)], tmp_path)
    assert "same" in output and "The check failed." in output
    assert "<testsuite" in (tmp_path / "check.xml").read_text()
    assert "Synthetic-Sample fast-graph las same 0" in run_python(page, tmp_path)


def test_adding_a_parser(tmp_path):
    write_documented_files(tmp_path)
    assert "with counts" in " ".join(follow(commands_of("docs/own-parser.md"), tmp_path)[0].split())


def test_using_python(tmp_path):
    assert float(run_python("docs/python.md", tmp_path).splitlines()[-1].split()[0]) > 80


def test_training_on_another_treebank(tmp_path, publish):
    commands = commands_of("docs/transfer.md")
    publish("2.17", re.findall(r"\w+-[A-Z]+", commands[0]), size=6)
    output = " ".join(follow(commands, tmp_path)[0].split())
    assert "Under transfer with" in output and "Other language 20" in output
    assert "best of 4 other sources for Javanese-CSUI" in output and "trained on Indonesian-CSUI" in output
    assert run_python("docs/transfer.md", tmp_path).startswith("Javanese-CSUI: train on ")


def test_finding_where_a_parser_loses(tmp_path):
    output, _ = follow(commands_of("docs/error-analysis.md"), tmp_path)
    for text in ("by construction", "As SUD", "pronoun-subjects", "LAS by preposition"):
        assert text in output
    assert "<h1>transition.conllu against graph.conllu" in (tmp_path / "errors/report.html").read_text(
        "utf-8"
    )
