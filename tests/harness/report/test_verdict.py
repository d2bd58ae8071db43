import pytest

from learnability.harness import analyse
from learnability.harness.report.verdict import verdict
from simulated import change_cells, simulated_run


def said(folder, *arguments, **options):
    return str(verdict(analyse(simulated_run(folder, *arguments, **options)).scope))


@pytest.mark.parametrize(
    ("gap", "claim"),
    [(12, "UD is parsed more accurately than SUD"), (-12, "SUD is parsed more accurately than UD")],
)
def test_the_better_scheme_is_named_only_for_the_parsers_that_show_it(tmp_path, gap, claim):
    text = said(tmp_path, "ABCD", seeds=5, gap=lambda _, parser: gap * (parser == "beta"))
    assert text.startswith(f"On average over 4 treebanks, {claim} by beta (1")
    assert "; no difference is detected with alpha." in text
    assert "learned better" not in text


def test_one_seed_never_shows_that_a_scheme_is_learned_better(tmp_path):
    text = said(tmp_path, gap=lambda *_: 12, contrasts=[("mine", "yours")], synthetic=True)
    assert text.startswith("On One, mine is parsed more accurately than yours by alpha")
    assert "learned better" not in text
    assert text.endswith("With one seed, seed noise is not counted. The data is synthetic.")


def test_treebanks_that_disagree_give_no_general_claim(tmp_path):
    text = said(tmp_path, "ABCD", seeds=5, gap=lambda treebank, _: 12 if treebank in "ABC" else -12)
    assert "no difference in LAS between UD and SUD is detected with alpha or beta" in text
    assert "The direction depends on the treebank." in text
    assert "Treebank by treebank" not in text


def test_leads_on_single_treebanks_are_told_when_their_mean_is_too_unsure(tmp_path):
    text = said(tmp_path, "AB", seeds=5, gap=lambda treebank, _: -25 if treebank == "A" else -8)
    assert "no difference in LAS between UD and SUD is detected with alpha or beta" in text
    assert "SUD is significantly ahead on 2 of the 2 with alpha and 2 of the 2 with beta." in text


def test_without_results_nothing_is_claimed(tmp_path):
    run = change_cells(simulated_run(tmp_path), lambda _: {"test": None}, scheme="sud")
    assert (
        verdict(analyse(run).scope).answer
        == "No parser has results on both UD and SUD, so nothing is compared."
    )


@pytest.mark.parametrize(
    ("seeds", "by_nucleus", "sentence", "disagree"),
    [
        (5, 12, "UD is learned better, as its lead also holds by nucleus attachment, with alpha.", False),
        (1, 12, "UD's lead also holds by nucleus attachment, with alpha.", False),
        (5, 0, "No lead is detected by nucleus attachment with alpha.", True),
        (5, -12, "By nucleus attachment SUD is ahead instead with alpha.", True),
    ],
)
def test_learning_is_claimed_only_where_the_lead_holds_by_nucleus(
    tmp_path, seeds, by_nucleus, sentence, disagree
):
    options = {"parsers": {"alpha": "graph"}, "seeds": seeds, "gap": lambda *_: 12}
    text = said(tmp_path, **options, yardsticks={"nucleus": by_nucleus})
    assert sentence in text
    assert ("learned better" in text) == ("learned better" in sentence)
    assert ("The yardsticks disagree" in text) == disagree
    assert "of heads, and a baseline that only counts UPOS pairs has SUD ahead by 4.00 LAS" in text


@pytest.mark.parametrize("schemes", [("ud", "sud"), ("sud", "ud")])
@pytest.mark.parametrize(("lean", "learned"), [(0, True), (12, False)])
def test_a_lead_that_rewriting_alone_gives_is_not_learning(tmp_path, schemes, lean, learned):
    to_sud = 1 if schemes[0] == "sud" else -1
    options = {"parsers": {"alpha": "graph"}, "seeds": 5, "gap": lambda *_: 12 * to_sud}
    run = simulated_run(
        tmp_path, **options, contrasts=[schemes], yardsticks={"nucleus": 12 * to_sud}, lean=lean * to_sud
    )
    found = analyse(run)
    for row in found.rewriting:
        assert (row.lean.delta, row.beyond.delta) == pytest.approx(
            (lean * to_sud, (12 - lean) * to_sud), abs=1
        )
    text = str(verdict(found.scope))
    assert ("SUD is learned better" in text) == learned
    assert ("SUD is not shown to gain more than merely rewriting UD's parses gives" in text) != learned
