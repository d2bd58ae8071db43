"""What release 0.1.0 (fca8d54) stored opens whole, and keeps its settings. Never regenerate the archive.

The archive holds a synthetic treebank with two test sentences in train, and what 0.1.0 made of it:

- `run/`, from `study.toml`: derived SUD, predicted tags, attribution and a curve, under 0.1.0's defaults.
- `design/`, from `design.toml`: a design over three folds, with its models removed to save space.
- `baseline.json` and `baseline-auto.json`, from `gate.toml`.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from learnability.data.sample import generate_sample
from learnability.harness import RunFolder, analyse, load_study, parse, run_study
from learnability.harness.run.revisions import with_stored_revisions
from support import in_process

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "fca8d54.json").read_bytes())


@pytest.fixture(autouse=True)
def in_the_archive(tmp_path, monkeypatch):
    shutil.unpack_archive(HERE / "fca8d54.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def test_the_run_gives_the_scores_that_it_reported():
    findings = analyse("run")
    assert np.allclose([[row.a, row.b] for row in findings.comparisons], PINNED["comparisons"])
    assert np.allclose(
        [[row.alone.delta, row.last.delta] for row in findings.attribution], PINNED["attribution"]
    )


def test_the_run_resumes_under_its_own_settings_and_trains_nothing():
    def results():
        return {path: path.read_bytes() for path in Path().glob("run/*/*/result.json")}

    before, stored_results = RunFolder.open("run").record(), results()
    for _ in range(2):
        after = run_study(load_study("study.toml"))
        assert results() == stored_results
        assert [(c.test, c.curve) for c in after.cells] == [(c.test, c.curve) for c in before.cells]


@pytest.mark.parametrize("run_again", [False, True])
def test_the_design_gives_the_choice_and_the_scores_that_it_reported(run_again):
    if run_again:
        run_study(load_study("design.toml"))
    rows = analyse("design").designs
    assert [row.scheme for row in rows] == [scheme for scheme, *_ in PINNED["designs"]]
    assert np.allclose([[row.a, row.b] for row in rows], [scores for _, *scores in PINNED["designs"]])


def test_the_model_tags_and_parses_words_as_it_did():
    untagged = [replace(s, upos=("_",) * len(s)) for s in generate_sample()["ud"]["test"][20:30]]
    parsed = parse(Path("run", PINNED["model"]), untagged).sentences
    arcs = (
        arc
        for sentence in parsed
        for arc in zip(sentence.heads, sentence.deprels, sentence.upos, strict=True)
    )
    assert " ".join(f"{head}:{label}" for head, label, tag in arcs if tag != "PUNCT") == PINNED["parse"]


@pytest.mark.parametrize("baseline", ["baseline.json", "baseline-auto.json"])
def test_a_baseline_repeats_exactly(baseline):
    check = json.loads(in_process("check", baseline, "--json").stdout)
    assert [(cell["status"], cell["delta"], cell["changed"]) for cell in check["cells"]] == [
        ("same", 0, [])
    ] * 4


def test_another_treebank_in_the_folder_gets_todays_defaults():
    assert with_stored_revisions(load_study("study.toml"), print).seeds == 1
    Path("treebanks/UD_Synthetic-Small").rename("treebanks/UD_Synthetic-Other")
    assert with_stored_revisions(load_study("study.toml"), print).seeds == 5
