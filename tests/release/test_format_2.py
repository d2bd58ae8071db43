"""What users stored in format 2 opens in every later release. Never regenerate the archive.

The archive holds a synthetic treebank with two test sentences in train, a study of UD against derived SUD
with a design, and that study's run folder and baseline.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from learnability.harness import RunFolder, load_study, run_study
from support import in_process


@pytest.fixture(autouse=True)
def in_the_archive(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-2.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def test_the_run_reports_its_scores_and_its_overlap():
    report = json.loads(in_process("report", "run", "--json").stdout)
    scores = {name: [[row["a"], row["b"]] for row in report[name]] for name in ("comparisons", "designs")}
    assert np.allclose(scores["comparisons"], [[80.939, 86.188], [75.414, 83.702]], atol=1e-3)
    assert np.allclose(scores["designs"][::2], [[80.939, 79.834], [75.414, 75.691]], atol=1e-3)
    assert report["overlap"] == [
        {"treebank": "Synthetic-Small", "test_sentences": 2, "test_words": 15, "removed_from_train": 2}
    ]
    assert "also in train" in Path("run/report.html").read_text("utf-8")


def test_the_run_resumes_and_trains_nothing():
    before = RunFolder.open("run").record()
    after = run_study(load_study("study.toml"))
    assert all(trial.cached for cell in after.cells for trial in cell.trials)
    assert [(c.test, c.seeds) for c in after.cells] == [(c.test, c.seeds) for c in before.cells]


def test_the_baseline_repeats_exactly():
    check = json.loads(in_process("check", "baseline.json", "--out", "run", "--json").stdout)
    assert {(cell["status"], cell["delta"]) for cell in check["cells"]} == {("same", 0)}
