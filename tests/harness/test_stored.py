"""What users stored with format version 1 opens in every later release. Never regenerate the archive.

It holds a study file, its baseline and its run folder: three parsers and two seeds, on six sentences of
each split of the synthetic sample.
"""

import shutil
from pathlib import Path

import pytest

from learnability.eval import evaluate
from learnability.harness import RunFolder, load_study, parse, study_status, write_report
from learnability.harness.baseline import Baseline
from learnability.harness.gate import check_scores


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored") / "format-1.tar.xz", tmp_path, filter="data")
    return tmp_path


def test_the_run_opens_and_gives_the_scores_that_it_reported(stored):
    status = study_status(stored / "run")
    assert (status.done, status.left, status.failed) == (24, 0, [])
    rows = write_report(stored / "run").tables["comparisons"].to_frame().query("metric == 'LAS'")
    assert dict(zip(rows.parser, rows.delta.round(4), strict=True)) == {
        "udpipe": 3.6232,
        "fast-transition": 14.4928,
        "fast-graph": 5.0725,
    }


def test_its_models_parse_as_they_did(stored):
    run = RunFolder.open(stored / "run")
    record = run.record()
    for cell in record.cells[::2]:
        gold = run.sentences(record.treebanks[0].schemes[cell.scheme].test)
        assert evaluate(gold, parse(run.root / cell.model, gold).sentences).marks == cell.test.marks


def test_the_study_file_and_the_baseline_open(stored):
    assert load_study(stored / "study.toml").run_folder == stored / "run"
    check = check_scores(Baseline.read(stored / "baseline.json"), RunFolder.open(stored / "run").record())
    assert [(cell.status, cell.changed) for cell in check.cells] == [("same", [])] * 12
