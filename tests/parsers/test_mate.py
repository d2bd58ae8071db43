"""Mate's ways of failing, with a stand-in for Java. The tests that ask for `mate` need the real jar."""

import os
import zipfile
from pathlib import Path

import pytest

from backend_support import require_backend
from learnability.data import Sentence
from learnability.data.errors import LearnabilityError
from learnability.eval.labels import LabelPolicy
from learnability.harness import Study, run_study
from learnability.parsers import Arcs, BackendError, MissingBackend, Parsing, Training, load_parser

TREE = Sentence.of(["New York", "sleeps"], [2, 0], ["subj", "root"], upos=["PROPN", "VERB"])
TRACE = r"printf 'java.lang.NullPointerException\n\tat is2.parser.Pipe.fillVector(Pipe.java)\n'"
OUTPUT = (
    r"1\tNew York\t_\t_\t_\t_\t_\t_\t-1\t2\t_\tsubj\t_\t_\n"
    r"2\tsleeps\t_\t_\t_\t_\t_\t_\t-1\t0\t_\troot\t_\t_\n\n"
)


@pytest.fixture
def jar(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "stand-in.jar", "w") as archive:
        archive.writestr("is2/parser/Parser.class", "")
    return path


@pytest.fixture
def java(tmp_path, monkeypatch):
    """Call it with the shell script that is to stand in for Java."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        (folder / "java").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "java").chmod(0o755)

    return install


@pytest.fixture
def mate():
    require_backend("mate")
    return load_parser("mate")


def parse(parser, folder, **options):
    (model := folder / "model").mkdir()
    (model / "mate.model").touch()
    return parser.parse(Parsing([TREE.blinded()], model, folder, parser.schema.resolve(options)))


def train(parser, folder, sentences):
    (folder / "model").mkdir()
    options = parser.schema.resolve({"hsize": 100_001, "epochs": 1})
    parser.train(Training(sentences, [TREE], folder / "model", folder, options, 1, LabelPolicy()))


@pytest.mark.parametrize(
    ("script", "timeout", "reason", "tail"),
    [
        ("echo 'Reading'", None, "status 1", "Reading\nMate ended without writing mate.model"),
        (
            "echo '!!! Error in input file'; echo >mate.model",
            None,
            "status 1",
            "file\nMate raised an exception",
        ),
        (f"{TRACE}; exec sleep 999", None, "status 1", "(Pipe.java)\nMate raised an exception"),
        ("echo 'Iteration 0:'; exec sleep 999", 2, "timeout", "Iteration 0:"),
    ],
    ids=["exits 0 with no model", "exits 0 on bad input", "hangs after an exception", "just hangs"],
)
@pytest.mark.processes
def test_a_failure_is_a_failed_trial_with_the_end_of_its_log(
    java, jar, tmp_path, script, timeout, reason, tail
):
    java(script)
    settings = {"schemes": ["sud"], "trials": 1, "timeout": timeout, "out": tmp_path / "run"}
    (failure,) = run_study(Study(parser={"mate": {"jar": jar}}, **settings)).failed
    assert reason in failure.reason
    assert failure.log_tail.endswith(tail)


def test_parsing_repeats_the_threshold_and_reads_the_predicted_columns(java, jar, tmp_path):
    java(f"echo \"$@\" >arguments; printf '{OUTPUT}' >output.conll")
    assert parse(load_parser("mate", {"jar": jar}), tmp_path, decodeTH=0.15) == [
        Arcs((2, 0), ("subj", "root"))
    ]
    assert "-decodeTH 0.15" in (tmp_path / "arguments").read_text()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (": >output.conll", "without writing"),
        (f"printf '{OUTPUT}' | head -1 >output.conll", "the words differ"),
        (f"printf '{OUTPUT}' >output.conll; {TRACE}", "raised an exception"),
        ("exit 3", "status 3"),
    ],
)
def test_a_parse_that_went_wrong_is_never_returned(java, jar, tmp_path, script, message):
    java(script)
    with pytest.raises(LearnabilityError, match=message):
        parse(load_parser("mate", {"jar": jar}), tmp_path)


def test_the_study_file_wins_over_a_relative_variable(java, jar, monkeypatch):
    java("")
    monkeypatch.chdir(jar.parent)
    monkeypatch.setenv("MATE_JAR", jar.name)
    before = load_parser("mate").version()
    monkeypatch.chdir("bin")
    assert load_parser("mate").version() == before
    with zipfile.ZipFile("other.jar", "w") as archive:
        archive.writestr("is2/parser/Parser.class", "patched")
    assert load_parser("mate", {"jar": "other.jar"}).version() != before


def test_what_is_missing_is_named(jar, tmp_path, monkeypatch):
    (page := tmp_path / "page.jar").write_text("<html>Not found</html>")
    monkeypatch.setenv("PATH", str(tmp_path))
    for path, message in [(Path("absent.jar"), "not there"), (page, "not a jar"), (jar, "java is not")]:
        with pytest.raises(MissingBackend, match=message):
            load_parser("mate", {"jar": path}).version()


def test_the_real_mate_is_stopped_after_an_exception(mate, tmp_path):
    with pytest.raises(BackendError, match="raised an exception"):
        train(mate, tmp_path, [TREE, TREE.with_arcs([9, 0], TREE.deprels)])


def test_the_real_mate_fails_on_a_malformed_file(mate, tmp_path):
    with pytest.raises(BackendError, match="raised an exception"):
        train(mate, tmp_path, [TREE.with_arcs(["x", 0], TREE.deprels)])
