import shutil

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.harness import estimate_study, load_study, write_report


def relabel(toy, label):
    for split in ("train", "dev", "test"):
        trees = read_conllu(file := toy.split("sud", split))
        write_conllu(
            file, (s.with_arcs(s.heads, [label if x == "det" else x for x in s.deprels]) for s in trees)
        )


def test_blank_columns_idle_controls_and_merged_relations_are_named(toy):
    relabel(toy, "comp:cleft")
    record = toy.run(schemes="sud", trials=1, controls="merged", inputs="form,upos,xpos")
    said = "\n".join(record.warnings)
    assert "Toy-One: parsers are to read XPOS, which is blank in train, dev, test" in said
    assert "UPOS" not in said
    assert "the control merged is not run" in said
    assert "--keep comp:cleft" in said


def test_schemes_with_the_same_trees_are_called_the_same_annotation(toy):
    for split in ("train", "dev", "test"):
        shutil.copy(toy.split("ud", split), toy.split("sud", split))
    toy.run(trials=1)
    report = write_report(toy.out)
    assert "UD and SUD are the same annotation" in report.verdict.answer
    assert "same annotation" in report.path.read_text()
    assert max(map(len, map(repr, (report, report.findings, report.findings.record)))) < 500


def test_scores_of_labels_that_the_first_release_cut_wrongly_are_not_reused(toy):
    def recipes():
        return {'"odd_labels": true' in path.read_text() for path in toy.out.glob("trials/*/result.json")}

    toy.run(schemes="sud", trials=1)
    assert recipes() == {False}
    relabel(toy, "@DN")
    toy.run(schemes="sud", trials=1)
    assert recipes() == {False, True}


def test_a_dry_run_names_a_listed_file_that_is_missing(toy):
    listed = f"[treebank.Toy-One.files.sud]\ntrain = '{toy.split('sud', 'train')}'\ndev = 'd'\ntest = 'd'"
    toy.file.write_text(f"{toy.file.read_text()}\n{listed}")
    with pytest.raises(InputError, match="/d: there is no such file"):
        estimate_study(load_study(toy.file))
