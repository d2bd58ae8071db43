"""The study and the tolerance that a check chooses, and the input that it refuses. Nothing is trained."""

import json
from pathlib import Path

import pytest

from learnability.data.errors import InputError, LearnabilityError
from learnability.harness.gate.plan import plan_check
from learnability.harness.gate.source import StudySource
from support import in_process

BASELINE, STUDY_FILE = Path("baseline.json"), Path("my study.toml")
CELL = {"treebank": "T", "scheme": "ud", "parser": "udpipe", "uas": 80, "las": 70}
CELL |= {"data": "", "parser_version": "x", "options": ""}
SPREAD = {"uas": [80], "las": [70], "words": 100, "errors": {}}
STUDY = {"parsers": ["udpipe"], "seeds": 1}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def baseline_text(**fields):
    """Return a baseline as release 0.1 wrote it, with these fields replaced."""
    stored = {"format": 1, "tolerance": 0.5, "signature": "", "synthetic": True}
    return json.dumps(stored | {"study": STUDY, "cells": [CELL]} | fields)


def store(study_file_text=None, **fields):
    if study_file_text:
        STUDY_FILE.write_text(study_file_text)
        fields["source"] = StudySource.of(STUDY_FILE, BASELINE).model_dump()
    BASELINE.write_text(baseline_text(**fields))


def plan(update=False, study_name=None, tolerance=None, **flags):
    return plan_check(
        BASELINE,
        update=update,
        study_name=study_name and str(study_name),
        tolerance=tolerance,
        apply_flags=lambda study: study.overridden(**flags),
        warn=print,
        tell=print,
    )


def settings(check_plan):
    study = check_plan.study
    return check_plan.tolerance, study.defaults, study.keep_overlap, study.seeds


def test_a_new_baseline_gets_auto_and_the_defaults_of_run(capsys):
    new = plan(update=True)
    assert settings(new) == ("auto", "0.2", False, 5)
    assert new.study.parsers == ["fast-transition", "fast-graph"]
    assert "defaults" in new.study.model_fields_set
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "seeds"),
    [
        ({"seeds": 1}, 5),
        ({"folds": 3}, 5),
        ({"seeds": 3}, 3),
        ({"seeds": 1, "tolerance": "0"}, 1),
        ({"parsers": ["x"], "parser": {"x": {"predictions": "x.conllu"}}}, 1),
        ({"parsers": ["x", "udpipe"], "parser": {"x": {"predictions": "x.conllu"}}, "seeds": 1}, 5),
    ],
)
def test_auto_trains_the_seeds_that_it_needs(flags, seeds):
    assert plan(update=True, **flags).study.seeds == seeds


def test_a_stored_baseline_keeps_its_tolerance_and_defaults():
    store("trials = 1")
    assert settings(plan()) == settings(plan(study_name=STUDY_FILE)) == (0.5, "0.1", True, 1)
    assert plan(study_name=STUDY_FILE).study.parsers == ["udpipe"]


@pytest.mark.parametrize(
    ("stored", "tolerance", "expected"),
    [
        ({}, None, ("auto", "0.2", False, 5)),
        ({}, "0.5", (0.5, "0.2", False, 1)),
        ({"tolerance": 3}, None, (3, "0.2", False, 1)),
        ({"study": STUDY | {"keep_overlap": True}}, None, ("auto", "0.2", True, 5)),
        ({"study": STUDY | {"defaults": "0.2"}}, None, (0.5, "0.2", False, 1)),
        ({"study_file_text": 'defaults = "0.1"'}, None, (0.5, "0.1", True, 1)),
    ],
)
def test_an_update_takes_todays_defaults_and_keeps_the_users_choices(stored, tolerance, expected, capsys):
    store(**stored)
    assert settings(plan(update=True, tolerance=tolerance)) == expected
    assert ("The tolerance becomes auto" in capsys.readouterr().out) == (expected[0] == "auto")


@pytest.mark.parametrize(("text", "defaults"), [("trials = 1", "0.2"), ('defaults = "0.1"', "0.1")])
def test_an_update_from_a_study_file_takes_todays_defaults_unless_the_file_names_others(text, defaults):
    store(text)
    assert plan(update=True, study_name=STUDY_FILE).study.defaults == defaults


@pytest.mark.parametrize("flags", [[], ["--update"], ["--study", STUDY_FILE]])
def test_an_edited_study_file_exits_2_and_names_the_command(flags):
    store("trials = 1\nseeds = 1")
    STUDY_FILE.write_text('punct = "keep"\ntrials = 2')
    message = in_process("check", BASELINE, *flags, expect=2).stderr
    assert "my study.toml: the study file has changed (trials, seeds, punct)" in message
    assert message.strip().endswith("harness check baseline.json --update --study 'my study.toml'")
    assert not Path("runs").exists()


def test_an_update_takes_in_an_edit_and_another_study_file_ignores_it():
    store("trials = 1")
    STUDY_FILE.write_text("trials = 2")
    updated = plan(update=True, study_name=STUDY_FILE)
    assert (updated.study.trials, updated.source) == (2, StudySource.of(STUDY_FILE, BASELINE))
    Path("other.toml").write_text("trials = 4")
    assert plan(study_name="other.toml").study.trials == 4


def test_comments_placement_and_a_deleted_study_file_are_no_edit():
    store("trials = 1", study={"trials": 1})
    STUDY_FILE.write_text("# A comment.\njobs = 1\ntrials = 1")
    assert plan().study.trials == 1
    STUDY_FILE.unlink()
    assert plan().study.trials == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("a." * 2000 + "a = 1", "nested too deeply"),
        ("a = ", "not valid TOML"),
    ],
    ids=["lists", "tables", "syntax"],
)
@pytest.mark.parametrize("flags", [{}, {"update": True, "study_name": STUDY_FILE}])
def test_a_malformed_study_file_is_refused(text, message, flags):
    store("trials = 1")
    STUDY_FILE.write_text(text)
    with pytest.raises(InputError, match=f"my study.toml: .*{message}"):
        plan(**flags)


MALFORMED_BASELINES = {
    "Upgrade": '{"format": 99}',
    "2: this is not JSON": '{\n"format": 1,,}',
    "required": '{"format": 1}',
    "format version is unreadable": "[]",
    "JSON is nested too deeply": "[" * 100_000 + "]" * 100_000,
    "study: it is nested too deeply": baseline_text(study={"set": {"a": json.loads("[" * 300 + "]" * 300)}}),
    "too many digits": "1" * 5000,
    "cells.0.las": baseline_text(cells=[CELL | {"las": 1e300}]),
    "two cells have the same": baseline_text(cells=[CELL, CELL]),
    "spread lacks las_full": baseline_text(cells=[CELL | {"las_full": 60, "spread": SPREAD}]),
    "unknown key 'sedes'": baseline_text(study={"sedes": 1}),
    "keeps no scores by seed": baseline_text(
        tolerance="auto", cells=[CELL, CELL | {"scheme": "sud", "spread": SPREAD}]
    ),
}


@pytest.mark.parametrize("message", MALFORMED_BASELINES)
def test_a_malformed_baseline_is_refused(message):
    BASELINE.write_text(MALFORMED_BASELINES[message])
    with pytest.raises(LearnabilityError, match=f"^baseline.json:.*{message}"):
        plan()


def test_a_check_needs_a_baseline():
    with pytest.raises(InputError, match="there is no such baseline"):
        plan()


@pytest.mark.parametrize("tolerance", ["much", "-1", "101", "nan", ""])
def test_a_bad_tolerance_is_refused(tolerance):
    with pytest.raises(InputError, match=f"cannot be '{tolerance}'"):
        plan(update=True, tolerance=tolerance)
