import pytest

from learnability.harness import Study, analyse
from learnability.harness.report.details import step_meanings
from learnability.harness.report.sections.method import describe_schemes, section
from simulated import change_cells, simulated_run


@pytest.mark.parametrize(("folds", "budget", "searches"), [(0, 1, False), (0, 3, True), (3, 3, False)])
def test_a_search_is_spoken_of_only_where_there_was_one(tmp_path, folds, budget, searches):
    run = simulated_run(tmp_path, parsers={"alpha": "graph"}, folds=folds)
    method = section(analyse(change_cells(run, lambda _: {"budget": budget}))).terms
    assert ("scored best" in method["Trials"]) == searches
    assert ("Folds" in method) == ("do not include" not in method["Seeds"]) == bool(folds)


def test_only_the_schemes_of_the_study_are_explained(tmp_path):
    record = simulated_run(tmp_path).record()
    text = " ".join(
        [describe_schemes(record, names := ["ud", "ud+case-unlabelled"]), *step_meanings(record, names)]
    )
    assert text.count("Universal Dependencies") == 1
    assert "an adposition heads its noun" in text and "keeps only the heads" in text
    assert "SUD" not in text and "merged" not in text
    assert "UD" not in describe_schemes(record, ["mine", "yours"])


def test_a_users_step_is_explained_in_their_words(tmp_path):
    record = simulated_run(tmp_path).record()
    record = record.model_copy(
        update={"study": Study(step={"dp": {"command": ["cat"], "description": "A determiner is the head."}})}
    )
    assert step_meanings(record, ["ud+case+dp"])[1] == "dp: a determiner is the head."
