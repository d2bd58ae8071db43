"""The verdict on simulated studies, whose truth is known."""

import re

import pytest
from statsmodels.stats.multitest import multipletests

from learnability.harness.render.wording import signed
from learnability.harness.report.build import report_on
from learnability.harness.report.details import summary_tables
from learnability.harness.report.tables.columns import displayed_gain
from simulated import change_cells, publish, sample_trees, simulated_run, with_settings

ALPHA = {"alpha": "graph"}
BOTH_WAYS = {"ud": -12, "sud": -12}
PRIVATE_WORDS = r"yardstick|word class|chance|luck|way back|own terms|detect|taken alone|Δ"


def study(folder, *arguments, **options):
    return checked(report_on(simulated_run(folder, *arguments, **options)))


def checked(report):
    """What holds of every verdict."""
    text = str(report.verdict)
    assert not re.search(PRIVATE_WORDS, everything(report)), everything(report)
    assert "LAS (" not in text and "percentage of words" not in text  # The page defines LAS, once.
    learned = any(claim.kind == "learned_better" for claim in report.findings.claims)
    assert learned or "learned better" not in everything(report)
    return report


def everything(report):
    return " ".join([report.verdict.answer, *report.verdict.reservations, *report.verdict.details])


def numbers(text):
    return [float(number.replace("−", "-")) for number in re.findall(r"−?\d+\.\d+", text)]


@pytest.mark.parametrize(("gap", "higher", "lower"), [(12, "UD", "SUD"), (-12, "SUD", "UD")])
def test_it_gives_both_scores_and_a_gain_above_zero(tmp_path, gap, higher, lower):
    report = study(tmp_path, parsers=ALPHA, seeds=5, gap=lambda *_: gap)
    [row] = (row for row in report.findings.comparisons if row.metric == "las")
    assert report.verdict.answer.startswith(f"On One, {higher} scores higher than {lower} with alpha")
    expected = [*sorted([row.a, row.b], reverse=True), abs(row.delta), *sorted(map(abs, row.ci))]
    assert numbers(report.verdict.answer) == pytest.approx(expected, abs=0.0101)
    [claim] = report.to_json()["claims"]
    assert (claim["kind"], claim["leader"], claim["delta"]) == ("higher", higher.lower(), row.delta)


def test_a_lead_is_named_only_for_the_parsers_that_show_it(tmp_path):
    report = study(tmp_path, "ABCD", seeds=5, gap=lambda _, parser: -12 * (parser == "beta"))
    assert report.verdict.answer.startswith(
        "On average over 4 treebanks, SUD scores higher than UD with beta"
    )
    assert "; there is no significant difference with alpha." in report.verdict.answer
    assert [claim.kind for claim in report.findings.claims] == ["undetected", "higher"]


@pytest.mark.parametrize(
    ("options", "unmet", "phrase"),
    [
        ({"seeds": 5}, [], "SUD is learned better than UD"),
        ({"folds": 5}, [], "SUD is learned better than UD"),
        ({"folds": 3, "yardsticks": {"ud": -25, "sud": -25}}, [], "use --folds 5"),
        ({}, ["one_seed"], "--seeds 5"),
        ({"folds": 2, "seeds": 5, "yardsticks": {"ud": -40, "sud": -40}}, ["two_folds"], "--folds 5"),
        (
            {"seeds": 5, "yardsticks": {"ud": 0, "sud": -12}},
            ["no_lead"],
            "That is not shown to reflect better learning",
        ),
        (
            {"seeds": 5, "yardsticks": {"ud": -12, "sud": 0}},
            ["no_lead"],
            "That is not shown to reflect better learning",
        ),
        ({"seeds": 5, "yardsticks": {"ud": 12, "sud": -12}}, ["no_lead"], "SUD gains −1"),
        ({"seeds": 5, "yardsticks": {"sud": -6}}, ["one_way"], "merely converting UD's output gives"),
        ({"seeds": 5, "yardsticks": None}, ["no_conversion"], "no conversion"),
        ({"seeds": 5, "yardsticks": {"ud": 12, "sud": 12}}, [], "Yet UD is learned better than SUD"),
    ],
)
def test_learning_needs_a_lead_both_ways_on_enough_evidence(tmp_path, options, unmet, phrase):
    report = study(tmp_path, parsers=ALPHA, gap=lambda *_: -12, **{"yardsticks": BOTH_WAYS} | options)
    [claim] = report.findings.claims
    assert (claim.unmet, claim.kind == "learned_better") == (unmet, not unmet)
    assert phrase in report.verdict.answer


@pytest.fixture
def learned(tmp_path):
    return simulated_run(tmp_path, parsers=ALPHA, seeds=5, gap=lambda *_: -12, yardsticks=BOTH_WAYS)


@pytest.mark.parametrize(("share", "kind"), [(0.81, "learned_better"), (0.79, "higher")])
def test_schemes_that_are_too_far_apart_are_not_judged(learned, share, kind):
    record = learned.record()
    words = record.treebanks[0].sizes["test"].words
    exact = round(share * words)
    record.treebanks[0].schemes["sud"].converted_marks["ud"] = "2" * exact + "1" * (words - exact)
    report = checked(report_on(learned, record))
    [claim] = report.findings.claims
    assert (claim.kind, *(gap.coverage for gap in claim.scored_as)) == (
        kind,
        *[pytest.approx(100 * exact / words)] * 2,
    )
    assert ("too far apart, as only 79% of words" in report.verdict.answer) == (kind == "higher")


@pytest.mark.parametrize(
    ("change", "unmet", "phrase"),
    [
        ({"doubts": ["out.conllu looks like a copy of gold."]}, "doubted_output", "out.conllu looks like"),
        ({"inputs": ["form"]}, "unseen_tags", "never saw"),
    ],
)
def test_a_parser_that_was_not_tested_fairly_earns_no_claim(learned, change, unmet, phrase):
    record = learned.record()
    report = checked(
        report_on(
            learned, record.model_copy(update={"parsers": [record.parsers[0].model_copy(update=change)]})
        )
    )
    assert report.findings.claims[0].unmet == [unmet] and phrase in report.verdict.answer


def test_failed_trainings_earn_no_claim(learned):
    report = checked(report_on(change_cells(learned, lambda cell: {"trials": cell.trials[:1]}, scheme="ud")))
    assert report.findings.claims[0].unmet == ["short_budget"]


def test_it_says_when_heads_alone_go_the_other_way(learned):
    def all_heads_right(cell):
        return {
            "seeds": [out.model_copy(update={"marks": out.marks.replace("0", "1")}) for out in cell.seeds]
        }

    assert "UAS" not in everything(report_on(learned))
    answer = checked(report_on(change_cells(learned, all_heads_right, scheme="ud"))).verdict.answer
    assert "In UAS, UD is significantly ahead, by 1" in answer


def test_what_is_said_of_the_data(learned):
    record = learned.record()
    changes = {"columns_differ": {"upos": 40, "feats": 7}, "lacks_train": True}
    publish(
        learned, record.model_copy(update={"treebanks": [record.treebanks[0].model_copy(update=changes)]})
    )
    report = checked(report_on(learned))
    assert "give 40 words different POS tags, and parsers get UD's" in report.verdict.answer
    assert [line.split()[:3] for line in report.verdict.reservations] == [
        ["One", "had", "no"],
        ["Parsers", "were", "given"],
    ]


def test_with_few_treebanks_it_names_the_result_on_each(tmp_path):
    gaps = {"A": 14, "B": 12, "C": 0, "D": -12}
    report = study(tmp_path, gaps, ALPHA, seeds=5, gap=lambda treebank, _: gaps[treebank])
    gain = {row.treebank: displayed_gain(row) for row in report.findings.comparisons if row.metric == "las"}
    assert "there is no significant difference with alpha" in report.verdict.answer
    assert (
        f"UD is significantly ahead on A (by {-gain['A']:.2f}) and B (by {-gain['B']:.2f}); "
        f"SUD is significantly ahead on D (by {gain['D']:.2f}); "
        f"there is no significant difference on C ({signed(gain['C'])} for SUD)."
    ) in report.verdict.answer


def test_with_many_treebanks_it_names_those_that_go_the_other_way_with_any_parser(tmp_path):
    def gap(treebank, parser):
        return 8 if (treebank, parser) in (("G", "alpha"), ("H", "beta")) else -14

    answer = study(tmp_path, "ABCDEFGHIJ", seeds=5, gap=gap).verdict.answer
    assert "SUD scores higher than UD" in answer and "SUD is significantly ahead" not in answer
    assert "with alpha, UD is significantly ahead on G (by " in answer
    assert "with beta, UD is significantly ahead on H (by " in answer


def test_leads_on_single_treebanks_go_against_no_difference(tmp_path):
    report = study(tmp_path, "ABCDEFG", ALPHA, seeds=5, gap=lambda name, _: 30 if name in "AB" else -12)
    assert "there is no significant difference with alpha" in report.verdict.answer
    assert "SUD is significantly ahead on 5 of the 7 treebanks" in report.verdict.answer


def test_a_control_that_goes_the_other_way_is_in_the_verdict(tmp_path):
    contrasts = [("ud", "sud"), ("ud-unlabelled", "sud-unlabelled")]
    gains = {"sud": 12, "ud-unlabelled": 12}
    answer = study(tmp_path, parsers=ALPHA, seeds=5, contrasts=contrasts, gains=gains).verdict.answer
    assert answer.startswith("On One, SUD scores higher") and "Under a control, UD" in answer


def test_a_treebank_on_which_the_best_parser_loses_is_in_the_verdict(tmp_path):
    def gap(treebank, parser):
        return 24 * ((parser == "beta") == (treebank == "F"))

    answer = study(tmp_path, "ABCDEF", seeds=5, contrasts=(), gap=gap).verdict.answer
    assert "alpha scores highest" in answer and "beta is significantly ahead on F (by " in answer


def test_a_ranking_that_another_parser_reverses_says_so(tmp_path):
    contrasts = [("ud", "x"), ("ud", "y")]
    report = study(tmp_path, seeds=5, contrasts=contrasts, gap=lambda _, p: 12 if p == "beta" else -20)
    assert re.search("However, UD is significantly ahead of . with beta", report.verdict.answer)


def test_with_a_limit_it_gives_the_real_training_size(learned):
    record = learned.record()
    limited = with_settings(record, limit=8000)
    words = record.treebanks[0].sizes["train"].words
    assert f"(trained on {words:,} words)" in report_on(learned, limited).verdict.answer
    assert "8,000" not in everything(report_on(learned, limited))


def test_without_results_nothing_is_claimed(tmp_path):
    report = report_on(change_cells(simulated_run(tmp_path), lambda _: {"test": None}, scheme="sud"))
    assert report.verdict.answer.startswith(
        "No parser has results on both UD and SUD, so nothing is compared."
    )
    assert report.findings.claims == []


def test_nine_schemes_are_ranked_and_none_is_left_out(tmp_path):
    gains = {"same": 0, "bad": -12, "good": 6, "best": 13, "near": 12.5, "worst": -20, "nil": 0, "zero": 0}
    report = study(tmp_path, parsers=ALPHA, seeds=5, contrasts=[("ud", name) for name in gains], gains=gains)
    ranking = report.to_json()["ranking"]
    assert [row["rank"] for row in ranking] == list(range(1, 10))
    assert (
        {row["scheme"] for row in ranking[:2]}
        == {row["scheme"] for row in ranking if not row["below_best"]}
        == {"best", "near"}
    )
    first = next(row["score"] for row in ranking if row["scheme"] == "ud")
    for row in ranking:
        assert (
            row["gain"]
            == pytest.approx(row["score"] - first)
            == pytest.approx(gains.get(row["scheme"], 0), abs=2)
        )
        assert row["gain_converted"] == (0 if row["scheme"] == "ud" else None)
    top, second = (row["scheme"] for row in ranking[:2])
    assert report.verdict.answer.startswith(f"On One, {top} scores highest of 9 schemes")
    assert f"but {second} is not significantly worse" in report.verdict.answer
    assert re.search(r"worst \(−\d\d\.\d\d\) and bad \(−1\d\.\d\d\) lower the score", report.verdict.answer)
    [table] = summary_tables(report.findings)
    assert [row["scheme"] for row in table.records()] == [row["scheme"] for row in ranking]
    assert len(report.tables["contrasts"].rows) == 8
    assert {row["name"] for row in report.tables["index"].records()} == report.tables.keys() - {"index"}


def test_being_shown_worse_than_the_best_allows_for_the_number_of_schemes(tmp_path):
    """One scheme is worse than the best if only the six tests against that are adjusted, and not all 21."""
    errors = {"best": 0, "near": 9, "far": 60} | {f"twin{number}": 1 for number in range(3)}
    run = simulated_run(tmp_path, parsers=ALPHA, contrasts=[("ud", name) for name in errors])
    lengths = [len(sentence) for sentence in sample_trees()[0]]

    def with_errors(cell):
        marks = "".join(
            ("0" if n < errors[cell.scheme] else "2").ljust(w, "2") for n, w in enumerate(lengths)
        )
        return {"test": cell.test.model_copy(update={"marks": marks})}

    for name in errors:
        change_cells(run, with_errors, scheme=name)
    [alone] = (test for test in report_on(run).findings.scheme_pairs if test.schemes == ("best", "near"))
    assert 0.05 / 10 < alone.p < 0.05 / 4
    assert {row.scheme for row in report_on(run).findings.ranking if row.below_best} == {"far", "ud"}


def test_the_first_scheme_can_be_the_best(tmp_path):
    gains = {"worst": -20, "bad": -12}
    options = {"contrasts": [("ud", name) for name in gains], "gains": gains, "yardsticks": {"ud": 0}}
    report = study(tmp_path, parsers=ALPHA, seeds=5, **options)
    assert [(row.scheme, row.below_best) for row in report.findings.ranking] == [
        ("ud", False),
        ("bad", True),
        ("worst", True),
    ]
    assert (
        "UD scores highest of 3 schemes" in report.verdict.answer
        and "for the next, bad," in report.verdict.answer
    )
    assert "but not significantly once the output is converted back to UD" in report.verdict.answer
    converted = {gap.schemes[1]: -gap.delta for gap in report.findings.yardsticks if gap.metric == "las"}
    assert {row.scheme: row.gain_converted for row in report.findings.ranking} == converted | {"ud": 0}


def test_each_further_scheme_is_one_more_chance_of_a_false_claim(tmp_path):
    contrasts = [("ud", name) for name in "wxyz"]
    found = study(
        tmp_path, "ABC", ALPHA, seeds=2, contrasts=contrasts, gains={"w": 9}, yardsticks={"ud": -9}
    ).findings
    in_common = min((claim.column("ud") for claim in found.claims), key=lambda row: row.p)
    assert in_common.p_adjusted == pytest.approx(4 * in_common.p)
    # In their own terms, any two of the five schemes might have been reported.
    expected = multipletests([test.p for test in found.scheme_pairs], method="holm")[1]
    assert len(expected) == 10 and [claim.p_adjusted for claim in found.claims] == pytest.approx(expected[:4])


def test_one_scheme_ranks_its_parsers(tmp_path):
    parsers, gains = dict.fromkeys(("slow", "sharp", "keen"), "graph"), {"slow": -24, "sharp": 2, "keen": 0}
    options = {"contrasts": (), "gap": lambda _, parser: gains[parser]}
    report = study(tmp_path / "five", parsers=parsers, seeds=5, **options)
    scores = {row.parser: row.las for row in report.findings.scores}
    best, second, _ = order = sorted(scores, key=scores.get, reverse=True)
    assert report.verdict.answer.startswith(f"On One, {best} scores highest of 3 parsers in UD")
    assert numbers(report.verdict.answer)[:3] == pytest.approx(
        [scores[best], scores[second], scores[best] - scores[second]], abs=0.0101
    )
    assert (
        f"significantly better than slow, but not significantly better than {second}" in report.verdict.answer
    )
    [table] = summary_tables(report.findings)
    assert [(row["parser"], row["gain"]) for row in table.records()] == [
        (name, pytest.approx(scores[name] - scores[best])) for name in order
    ]

    once = study(tmp_path / "one", parsers=parsers, **options)
    assert "better than" not in everything(once) and "--seeds 5" in once.verdict.answer


def test_one_seed_supports_no_claim_about_parsers(tmp_path):
    report = study(tmp_path, gap=lambda _, parser: -30 * (parser == "beta"))
    assert min(row.p_adjusted for row in report.findings.interactions) < 0.001
    for name in ("interactions", "parsers"):
        assert not any(entry.bold for row in report.tables[name].formatted_rows() for entry in row)
    assert "cannot tell whether the gain depends on the parser: --seeds 5" in everything(report)
    assert "--seeds 5" in report.verdict.answer


def test_one_scheme_and_one_parser_get_their_scores(tmp_path):
    report = study(tmp_path, parsers=ALPHA, contrasts=())
    scores = report.findings.record.cells[0].test.scores
    assert numbers(report.verdict.answer) == pytest.approx([scores.las, scores.uas], abs=0.0101)


def test_steps_alone_are_told_by_what_they_do(tmp_path):
    answer = study(
        tmp_path, parsers=ALPHA, seeds=5, contrasts=(), steps={"case": 12, "aux": -12, "cop": 0}
    ).verdict.answer
    assert re.search(r"raised by “case” \(\+1\d\.\d\d\) and lowered by “aux” \(−1\d\.\d\d\)", answer)
