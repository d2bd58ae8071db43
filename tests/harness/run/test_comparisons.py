"""Folds, variants, imported output and predicted tags, with the toy parser."""

import shutil
from dataclasses import replace

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.eval import evaluate
from learnability.eval.counting import CountingBaseline
from learnability.harness import RunFolder, analyse, estimate_study, load_study, parse, write_report


def extend(toy, text):
    toy.file.write_text(f"{toy.file.read_text()}\n{text}\n")


def test_a_treebank_with_only_a_test_file_is_cross_validated(toy):
    shutil.rmtree(toy.split("sud", "test").parent)
    for split in ("train", "dev"):
        toy.split("ud", split).unlink()
    with pytest.raises(InputError, match=r"--folds 5.*--derive"):
        toy.run()
    flags = {"folds": 3, "derive": True, "trials": 1, "curve": [0.5]}
    record, run = toy.run(**flags), RunFolder.open(toy.out)
    trained = toy.trained()
    assert len(trained) == estimate_study(load_study(toy.file).overridden(**flags)).trained == 2 * 3 * 2
    assert len({line.split()[1] for line in trained}) == 3

    ud, sud = record.treebanks[0].schemes.values()
    for ours, theirs in zip(ud.folds, sud.folds, strict=True):
        splits = [[s.sent_id for s in run.sentences(file)] for _, file in ours]
        assert splits == [[s.sent_id for s in run.sentences(file)] for _, file in theirs]
        assert len({name for split in splits for name in split}) == sum(map(len, splits)) == 30
    whole = evaluate(run.path(sud.test), run.path(record.cells[1].test.predictions))
    found = analyse(run)
    row = found.comparisons[1]
    assert (row.b, row.words, row.folds, row.derived, row.seed_noise_counted) == (
        whole.las,
        whole.words,
        3,
        True,
        True,
    )
    assert len(whole.lengths) == 30
    half, full = (gap for gap in found.curve_gaps if gap.metric == "las")
    assert (full.a, full.b, full.ci) == (row.a, row.b, row.ci)
    assert (
        half.b == evaluate(run.path(sud.test), run.path(record.cells[1].curve[0].outputs[0].predictions)).las
    )
    as_sud = next(gap for gap in found.yardsticks if (gap.yardstick, gap.metric) == ("sud", "las"))
    assert as_sud.loss == (0, 0) and as_sud.derived
    guessed = [
        s for f in sud.folds for s in CountingBaseline(run.sentences(f.train)).parse(run.sentences(f.test))
    ]
    assert found.baselines[1].b == evaluate(run.path(sud.test), guessed).las
    assert not any("also in train" in warning for warning in record.warnings)
    toy.run(**flags)
    assert toy.trained() == []


def test_a_seed_that_fails_in_one_fold_is_left_out_of_all(toy):
    toy.steer("fault", "crash ud 10002")
    [cell] = toy.run(schemes="ud", folds=2, trials=1, seeds=2).cells
    assert [len(output.marks) for output in cell.seeds] == [len(cell.test.marks)]
    assert cell.seeds[0].seed == 10001


def test_a_variant_has_its_own_inputs_and_shares_the_jobs_that_are_the_same(toy):
    extend(
        toy, "set = {noise = 0}\n[parser.same]\nuse = 'toy'\n[parser.untagged]\nuse = 'toy'\ninputs = 'form'"
    )
    record = toy.run(trials=1)
    assert len(toy.trained()) == 4
    assert [parser.inputs for parser in record.parsers] == [["form", "upos"], ["form", "upos"], ["form"]]
    las = {(cell.scheme, cell.parser): cell.test.scores.las for cell in record.cells}
    found = analyse(toy.out)
    gaps = {parser: las["ud", parser] - las["sud", parser] for parser in ("toy", "untagged")}
    rows = {row.parsers: row for row in found.interactions if row.treebank and row.metric == "las"}
    assert rows["toy", "same"].delta == 0
    assert rows["toy", "untagged"].delta == pytest.approx(gaps["toy"] - gaps["untagged"])
    [row] = (
        r
        for r in found.parser_comparisons
        if (r.scheme, r.parsers, r.metric, r.treebank) == ("sud", ("toy", "untagged"), "las", None)
    )
    assert row.delta == pytest.approx(las["sud", "toy"] - las["sud", "untagged"])


def test_imported_output_scores_as_the_parser_that_made_it(toy):
    for cell in toy.run(trials=1, set={"noise": "0"}).cells:
        parsed = parse(toy.out / cell.model, toy.split(cell.scheme, "test"), trust_model=True).sentences
        for seed in (7, 8):
            write_conllu(toy.folder / f"Toy-One.{cell.scheme}.{seed}.conllu", parsed)
    extend(toy, "[parser.other]\npredictions = '{treebank}.{scheme}.{seed}.conllu'")

    def scores():
        record = toy.run(trials=1, set={"noise": "0"})
        return {
            (cell.scheme, cell.parser): [output.scores.las for output in cell.outputs]
            for cell in record.cells
        }

    las = scores()
    assert las["sud", "other"] == las["sud", "toy"] * 2
    report = write_report(toy.out)
    assert {(row["parser"], row["imported"]) for row in report.tables["comparisons"].records()} == {
        ("toy", False),
        ("other", True),
    }
    assert "output of other is imported" in " ".join(report.verdict.reservations)
    assert {row.parser for row in report.findings.yardsticks} == {"toy", "other"}

    shutil.copy(toy.split("sud", "test"), file := toy.folder / "Toy-One.sud.8.conllu")
    assert scores()["sud", "other"] == [*las["sud", "toy"], 100]
    write_conllu(file, read_conllu(file)[1:])
    with pytest.raises(InputError, match=r"sud\.8\.conllu:\d+.*words differ"):
        scores()
    file.unlink()
    with pytest.raises(InputError, match=r"sud\.8\.conllu: this output of other is missing"):
        scores()
    with pytest.raises(InputError, match="fit no folds"):
        toy.run(folds=2)


def test_predicted_tags_are_the_same_in_every_scheme_and_a_model_tags_new_text(toy):
    record, run = toy.run(trials=1, tags="predicted"), RunFolder.open(toy.out)
    ud, sud = record.treebanks[0].schemes.values()

    def tags(file):
        return [tag for sentence in run.sentences(file) for tag in sentence.upos]

    accuracy = {row.split: row.accuracy for row in analyse(run).tagging}
    for split, file in ud.folds[0]:
        assert tags(file) == tags(getattr(sud.folds[0], split))
        right = [a == b for a, b in zip(tags(file), tags(getattr(ud, split)), strict=True)]
        assert 50 < accuracy[split] == pytest.approx(100 * sum(right) / len(right))
    assert accuracy["train"] < 100
    assert [tag for s in read_conllu(toy.folder / "seen-train.conllu") for tag in s.upos] == tags(
        ud.folds[0].train
    )

    untagged = [replace(s, upos=("_",) * len(s)) for s in read_conllu(toy.split("ud", "test"))]
    parsed = parse(run.root / record.cells[0].model, untagged, trust_model=True).sentences
    assert [tag for s in parsed for tag in s.upos if tag != "PUNCT"] == tags(ud.folds[0].test)
