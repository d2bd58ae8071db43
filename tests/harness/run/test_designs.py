"""`--design`, `parse --to`, and steps that need no program."""

import shutil
from dataclasses import replace

import pytest

from learnability.data import InputError, convert, read_conllu, write_conllu
from learnability.data.caveats import UD_RELATIONS
from learnability.data.transforms.conversion import BackConversion
from learnability.data.trees import is_tree
from learnability.eval import evaluate
from learnability.harness import RunFolder, Study, analyse, parse, run_study, words, write_paper, write_report
from learnability.harness.report.build import report_on
from toy_study import Toy, command, write_treebank

FAST = {"parsers": ["fast-transition"], "trials": 1, "set": {"epochs": 2}}
FEW = ["ud+heads", "ud+case", "ud+conj"]
SAME = """
[step.one]
relabel = { det = "zdet" }
[step.two]
relabel = { amod = "second" }
"""


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("design"))
    shutil.rmtree(toy.split("sud", "dev").parent)
    return toy, toy.run(design=FEW, seeds=2, seed=3, **FAST)  # With this seed, the choice gains on test.


def parsed_as_ud(toy, model, split):
    return evaluate(
        toy.split("ud", split),
        parse(toy.out / model, toy.split("ud", split), to="ud").sentences,
        punct="drop",
    )


def test_the_best_on_dev_is_chosen_and_only_it_is_tested(designed):
    toy, record = designed
    [cell], [ud] = record.designs, [cell for cell in record.cells if cell.scheme == "ud"]
    [choice] = cell.choices
    assert list(choice.dev) == ["ud", *FEW] and choice.dev[choice.scheme] == max(choice.dev.values())
    assert choice.scheme != "ud" and choice.dev["ud"] == ud.winner.dev.las
    assert parsed_as_ud(toy, choice.model, "dev").las == choice.dev[choice.scheme]
    assert parsed_as_ud(toy, choice.model, "test").las == cell.test.scores.las
    assert len(list(toy.out.glob("trials/*/predictions.conllu"))) == 2 * 2


def test_the_rows_the_verdict_the_page_and_the_paper_give_the_gain(designed):
    toy, record = designed
    report, means = write_report(toy.out), 100 * words(toy.out).groupby("scheme").label_right.mean()
    own, pooled = (row for row in report.to_json()["designs"] if row["metric"] == "las")
    scheme = record.designs[0].choices[0].scheme
    assert (own["scheme"], pooled["scheme"], pooled["treebank"]) == (scheme, None, None)
    assert (own["a"], own["b"]) == pytest.approx((means["ud"], means["designed"]))
    assert f"harness train --scheme {scheme} --parser fast-transition" in str(report.verdict)
    assert f"gain of {round(own['b'], 2) - round(own['a'], 2):.2f} " in str(
        report.verdict
    ) and "learned" not in str(report.verdict)
    assert "Which transformations give the best UD trees?" in report.path.read_text(encoding="utf-8")
    assert "tested only that choice" in write_paper(toy.out).path.with_name("methods.tex").read_text()


def test_parse_to_ud_gives_ordinary_ud_wherever_the_model_lies(designed, tmp_path):
    toy, record = designed
    model = shutil.copytree(toy.out / record.designs[0].choices[0].model, tmp_path / "model")
    (made := tmp_path / "made.conllu").write_text(
        command("parse", model, toy.split("ud", "test"), "--to", "ud").stdout
    )
    gold, trees = read_conllu(toy.split("ud", "test")), read_conllu(made)
    assert all(is_tree(s.heads) and {x.split(":")[0] for x in s.deprels} <= UD_RELATIONS for s in trees)
    assert [s.deprels.count("punct") for s in trees] == [s.upos.count("PUNCT") for s in gold]
    (model / "scheme.json").unlink()
    with pytest.raises(InputError, match="--from"):
        parse(model, gold, to="ud")
    assert parse(model, gold, to="ud", from_=record.designs[0].choices[0].scheme).sentences == trees


@pytest.mark.parametrize("folds", [None, 2])
def test_the_choice_never_reads_test(toy, folds):
    def first_choice():
        record = toy.run(design=FEW, folds=folds, trials=1, set={"noise": "0.2"})
        return record, record.designs[0].choices[0]

    shutil.rmtree(toy.split("sud", "dev").parent)
    record, before = first_choice()
    tested = {
        s.sent_id for s in RunFolder.open(toy.out).sentences(record.treebanks[0].schemes["ud"].folds[0].test)
    }
    for file in toy.folder.glob("treebanks/*/*.conllu"):
        spoiled = (
            s.with_arcs(s.heads, s.deprels[::-1]) if s.sent_id in tested else s for s in read_conllu(file)
        )
        write_conllu(file, list(spoiled))
    changed, after = first_choice()
    assert after == before and changed.designs[0].test.marks != record.designs[0].test.marks


def test_candidates_that_are_ud_under_other_names_gain_nothing(toy):
    toy.file.write_text(toy.file.read_text() + SAME)
    for number in (1, 2):
        write_treebank(toy.folder / "treebanks", f"Toy-More{number}", start=30 * number)
    # Its errors now depend on the labels' names, so that some candidate wins on dev by luck.
    script = toy.folder / "toy_parser.py"
    script.write_text(script.read_text().replace("Random(seed)", 'Random(f"{seed}{arcs}")'))
    record = toy.run(design=["ud+one", "ud+two", "ud+one+two"], folds=3, trials=1)
    assert {choice.scheme for cell in record.designs for choice in cell.choices} != {"ud"}
    report = report_on(RunFolder.open(toy.out))
    [pooled] = (row for row in report.findings.designs if (row.treebank, row.metric) == (None, "las"))
    assert pooled.ci[0] < 0 < pooled.ci[1] and "makes no significant difference" in str(report.verdict)


def test_the_candidates_are_ours_and_the_users_that_come_back():
    steps = {"renamed": {"relabel": {"obl": "x"}}, "merged2": {"relabel": {"obl": "nmod"}}}
    study = Study(design=True, step=steps)
    assert (study.schemes, study.candidates[0], study.candidates[-1]) == (["ud"], "ud", "ud+renamed")
    assert Study().overridden(design=True).schemes == ["ud"] and not Study().candidates
    with pytest.raises(InputError, match="cannot be a candidate"):
        Study(design=["ud+merged2"], step=steps)


@pytest.mark.parametrize("table", [{}, {"relabel": {"a": "b c"}}, {"relabel": {"a": "b"}, "command": ["x"]}])
def test_a_step_has_either_labels_or_a_command(table):
    with pytest.raises(InputError, match=r"step\.mine"):
        Study(step={"mine": table})


def test_attribution_takes_any_step_and_scores_each_as_ud(toy):
    toy.file.write_text(
        toy.file.read_text() + '[step.dp]\nrelabel = { det = "d" }\n[step.obl]\nrelabel = { obl = "nmod" }\n'
    )
    record = toy.run(schemes=["ud"], attribute=["obl", "dp", "prague", "case"], trials=1, set={"noise": "0"})
    found, run = analyse(toy.out), RunFolder.open(toy.out)
    moved = {row.step: row.heads_moved > 0 for row in found.attribution}
    assert moved == {"case": True, "obl": False, "dp": False, "prague": True}
    rows = {row.step: row for row in found.attribution_as_ud if row.metric == "las" and row.treebank}
    assert rows.keys() == {"case", "dp", "prague"} and rows["dp"].delta == 0
    [cell] = (cell for cell in record.cells if cell.scheme == "ud+case")
    gold = run.sentences(record.treebanks[0].schemes["ud"].test)
    back = map(BackConversion(["case"]), run.sentences(cell.test.predictions))
    assert rows["case"].b == evaluate(gold, back).las
    assert "The label obl becomes nmod" in write_report(toy.out).path.read_text(encoding="utf-8")


def test_convert_knows_a_studys_steps(toy, tmp_path):
    toy.file.write_text(toy.file.read_text() + SAME)
    source, made = toy.split("ud", "dev"), tmp_path / "made.conllu"
    made.write_text(command("convert", source, "--study", toy.file, "--to", "ud+case+one").stdout)
    renamed = [
        replace(s, deprels=tuple(x.replace("det", "zdet") for x in s.deprels))
        for s in convert(source, "ud+case")
    ]
    assert read_conllu(made) == renamed
    back = command("convert", made, "--study", toy.file, "--from", "ud+case+one", "--to", "ud")
    assert back.stdout == source.read_text()


def test_a_model_of_sud_gives_what_the_study_scored_as_ud(tmp_path):
    record = run_study(Study(out=tmp_path, seeds=1, **FAST))
    run, cell = RunFolder.open(tmp_path), record.cells[1]
    gold = run.sentences(record.treebanks[0].schemes["ud"].test)
    assert (
        evaluate(gold, parse(tmp_path / cell.model, gold, to="ud").sentences).marks
        == cell.yardsticks["ud"][0]
    )
