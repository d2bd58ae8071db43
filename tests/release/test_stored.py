"""What users stored with format version 1 opens in every later release. Never regenerate the archive."""

from hashlib import sha256

import pytest

from learnability.data.sample import generate_sample
from learnability.eval import evaluate
from learnability.harness import RunFolder, load_study, parse, run_study, study_status, write_report
from learnability.harness.gate.baseline import Baseline
from learnability.harness.gate.check import check_cells
from learnability.harness.gate.scores import cell_scores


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
    baseline, run = Baseline.read(stored / "baseline.json"), RunFolder.open(stored / "run")
    cells = check_cells(baseline.cells, cell_scores(run.record(), run), baseline.tolerance)
    assert [(cell.status, cell.changed) for cell in cells] == [("same", [])] * 12


def test_it_resumes_and_trains_nothing(stored):
    def results():
        return {path: path.read_bytes() for path in stored.glob("run/*/*/result.json")}

    before, done = RunFolder.open(stored / "run").record(), results()
    after = run_study(load_study(stored / "study.toml"))
    assert len(done) == 24
    assert results() == done
    assert all(trial.cached for cell in after.cells for trial in cell.trials)
    assert [(c.test, c.seeds) for c in after.cells] == [(c.test, c.seeds) for c in before.cells]


@pytest.mark.parametrize(
    ("parser", "digest"), [("fast-transition", "c8e772288d537995"), ("fast-graph", "a08e11eca37d5d63")]
)
def test_its_built_in_models_parse_new_text_as_they_did(stored, parser, digest):
    [cell] = (
        c for c in RunFolder.open(stored / "run").record().cells if (c.parser, c.scheme) == (parser, "sud")
    )
    parsed = parse(stored / "run" / cell.model, generate_sample()["sud"]["test"]).sentences
    # That release hung punctuation on the root word, and the digest is of its output.
    arcs = []
    for sentence in parsed:
        root = sentence.heads.index(0) + 1
        words = zip(sentence.heads, sentence.upos, strict=True)
        arcs.append((tuple(root if tag == "PUNCT" else head for head, tag in words), sentence.deprels))
    assert sha256(repr(arcs).encode()).hexdigest()[:16] == digest
