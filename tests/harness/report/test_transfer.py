"""The report on transfer, for simulated studies whose truth is known."""

import pytest

from learnability.harness import analyse, write_paper, write_report
from learnability.harness.render.figure import PHONE, SCREEN
from learnability.harness.report.build import report_on
from learnability.harness.report.sections import transfer
from learnability.harness.store.record import Scores
from learnability.harness.study.treebank_pairs import list_pairs
from simulated import change_cells, publish, simulated_run, simulated_transfer, with_settings

LANGUAGES = ["Welsh-A", "Finnish-A", "Basque-A", "Tamil-A", "English-A"]


def gains(within, across):
    def las(pair, scheme):
        base, gain = (70, within) if pair.is_self else (40, across)
        return base + gain * (scheme == "sud")

    return las


@pytest.mark.parametrize(
    ("within", "across", "opening", "shift"),
    [
        (
            4,
            4,
            "the gain of SUD over UD holds across languages.",
            "does not differ significantly from the gain",
        ),
        (4, 0, "the gain of SUD over UD is not shown to hold across languages.", "towards UD from the gain"),
        (4, -4, "the gain of SUD over UD is reversed across languages.", "towards UD from the gain"),
        (0, 4, "SUD scores higher across languages.", "towards SUD from the gain"),
        (
            0,
            0,
            "UD and SUD do not differ significantly across languages.",
            "does not differ significantly from",
        ),
    ],
)
def test_the_verdict_says_whether_the_gain_holds(tmp_path, within, across, opening, shift):
    report = report_on(simulated_transfer(tmp_path, LANGUAGES, gains(within, across)))
    assert report.verdict.lead == f"Under transfer with alpha, {opening}"
    assert shift in report.verdict.answer
    assert ("is learned better" in report.verdict.answer) == bool(across)
    rows = report.to_json()
    pooled = {
        row["setting"]: row
        for row in rows["transfer_pooled"]
        if (row["metric"], row["scored_as"]) == ("las", None)
    }
    assert [(row["pairs"], round(row["gain"])) for row in pooled.values()] == [(5, within), (20, across)]
    assert all(row["gain"] == pytest.approx(row["b"] - row["a"]) for row in rows["transfer_pooled"])
    assert {row["settings"] for row in rows["transfer_interactions"]} == {("same_treebank", "other_language")}
    assert {(row["train_on"], row["treebank"]) for row in rows["transfer"]} == {
        (a, b) for a in LANGUAGES for b in LANGUAGES
    }
    assert len(rows["scores"]) == 50 and rows["scores"][2]["train_on"] == "Finnish-A"


def test_a_gain_that_conversion_alone_would_give_is_not_better_learning(tmp_path):
    def converted(pair, scheme, yardstick):
        return 40 + 4 * (scheme == yardstick == "sud")

    findings = analyse(simulated_transfer(tmp_path, LANGUAGES, gains(4, 4), converted=converted))
    assert {(claim.kind, *claim.unmet) for claim in findings.transfer_claims} == {("higher", "no_lead")}


def test_a_gain_of_one_source_alone_is_no_gain_across_languages(tmp_path):
    def las(pair, scheme):
        return 40 + 20 * (scheme == "sud" and pair.train_on == "Welsh-A")

    report = report_on(simulated_transfer(tmp_path, LANGUAGES, las))
    assert "do not differ significantly across languages" in report.verdict.lead
    assert "Of those pairs, SUD is significantly ahead on 4, and UD on none." in report.verdict.answer


def test_settings_follow_the_languages_and_one_source_limits_the_claim(tmp_path):
    sources = ["English-A", "self+English-A"]
    report = report_on(
        simulated_transfer(tmp_path, ["English-A", "English-B", "Welsh-A"], gains(4, 4), sources)
    )
    assert {(row.train_on, row.treebank): row.setting for row in report.findings.transfer} == {
        ("English-A", "English-A"): "same_treebank",
        ("English-A", "English-B"): "same_language",
        ("English-A", "Welsh-A"): "other_language",
        ("self+English-A", "English-B"): "joint",
        ("self+English-A", "Welsh-A"): "joint",
    }
    caveats = " ".join([report.verdict.answer, *report.verdict.reservations])
    assert "about training on English-A" in caveats and "about testing on Welsh-A" in caveats


def source_quality(pair, scheme):
    """Welsh-A is the best source, and helps Finnish-A and hurts Basque-A when it is added."""
    if pair.treebank not in pair.sources:
        return 50 if pair.train_on == "Welsh-A" else 40
    return 70 + {"Finnish-A": 5, "Basque-A": -5}.get(pair.treebank, 0) * (pair.foreign == ("Welsh-A",))


def test_one_scheme_names_the_best_source_and_whether_adding_it_helps(tmp_path):
    run = simulated_transfer(tmp_path, LANGUAGES[:3], source_quality, ["each", "self+each"], ["ud"])
    report = report_on(run)
    best = {row.treebank: (row.train_on, row.tied) for row in report.findings.best_sources}
    assert best["Finnish-A"] == best["Basque-A"] == ("Welsh-A", []) and len(best["Welsh-A"][1]) == 1
    answer = report.verdict.answer
    assert "for Finnish-A is Welsh-A, with" in answer and "it is not shown to be better than" in answer
    assert "Adding Welsh-A beats Finnish-A's own data alone" in answer
    assert "Adding Welsh-A is worse than Basque-A's own data alone" in answer
    assert "in 1 of 6 cases, and is significantly worse in 1." in answer and "was not tested" not in answer


def test_one_seed_shows_no_source_to_be_better(tmp_path):
    run = simulated_transfer(tmp_path, LANGUAGES, source_quality, ["each", "self+Welsh-A"], ["ud"], seeds=1)
    report = report_on(run)
    assert all(len(row.tied) == 3 for row in report.findings.best_sources)
    assert not any(row.significant for row in report.findings.added_sources)
    assert "is Welsh-A for Finnish-A, Basque-A, Tamil-A and English-A" in report.verdict.answer
    assert "significantly better" not in report.verdict.answer and "single seed" in report.verdict.answer


def test_the_page_and_the_paper_have_both_heat_maps_ordered_by_family(tmp_path, blank_figures):
    run = simulated_transfer(tmp_path, [*LANGUAGES[:3], "English-<b>"], gains(4, -4))
    report = write_report(run)
    page = report.path.read_text()
    assert "English-<b>" not in page and "English-&lt;b&gt;" in page
    paper = write_paper(run, report.findings).path.read_text()
    for name in ("figures/transfer-scores", "figures/transfer-gains", "tables/transfer-gains"):
        assert f"\\input{{{name}}}" in paper and list(tmp_path.glob(f"{name}.*"))
    assert "jackknife" in (tmp_path / "paper/methods.tex").read_text()

    [draw] = transfer.schemes(report.findings).figures.values()
    for size in (SCREEN, PHONE):
        axes = draw(size)[0].axes[0]
        for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
            assert [label.get_text() for label in labels] == [
                "Basque-A",
                "Welsh-A",
                "English-<b>",
                "Finnish-A",
            ]
        cells = {tuple(map(int, text.get_position())): text.get_text() for text in axes.texts}
        assert len(cells) == 16 and all(text[0] == "−+"[x == y] for (x, y), text in cells.items())


def test_treebanks_with_one_test_file_earn_no_claim_of_learning(tmp_path):
    names = ["Own", "Foreign", "Joint", "Other", "All"]
    run = simulated_run(tmp_path, names, gap=lambda *_: -8, seeds=3, yardsticks={"ud": -8, "sud": -8})
    assert {claim.kind for claim in analyse(run).claims} == {"learned_better"}
    tables = {name: {"files": {"ud": {"test": "swedish-test.conllu"}}} for name in names}
    report = report_on(publish(run, with_settings(run.record(), treebank=tables)))
    assert {(claim.kind, *claim.unmet) for claim in report.findings.claims} == {
        ("higher", "shared_test_file")
    }
    assert "--train-on" in report.verdict.answer


def with_source_changed(run, source, **gold_results):
    """Change what conversion gives with one source's label statistics, for all its other targets."""
    record, transfers = run.record(), []
    for data in record.transfers:
        changes = gold_results if data.pair.train_on == source else {}
        schemes = {name: gold.model_copy(update=changes) for name, gold in data.schemes.items()}
        transfers.append(data.model_copy(update={"schemes": schemes}))
    return publish(run, record.model_copy(update={"transfers": transfers}))


def test_pairs_that_convert_badly_are_left_out_of_a_common_scheme_and_their_loss_is_their_settings(tmp_path):
    run = with_source_changed(
        simulated_transfer(tmp_path, ["Welsh-A", "Finnish-A", "Basque-A"], gains(4, 4)),
        "Welsh-A",
        converted_marks={"ud": "0" * 400 + "2" * 1109},
        converted=dict.fromkeys(("ud", "sud"), Scores(uas=70, las=70, words=1509)),
    )
    findings = analyse(run)
    rows = [row for row in findings.transfer_pooled if (row.setting, row.metric) == ("other_language", "las")]
    assert {row.scored_as: (row.pairs, row.reliable) for row in rows} == {
        None: (6, True),
        "ud": (4, True),
        "sud": (4, True),
    }
    losses = {claim.setting: claim.column("ud").loss[0] for claim in findings.transfer_claims}
    assert losses == pytest.approx({"same_treebank": 0, "other_language": 10})


def test_the_baselines_rows_have_their_differences_and_one_derived_treebank_marks_its_pooled_row(tmp_path):
    record = (run := simulated_transfer(tmp_path, LANGUAGES[:3], gains(4, 4))).record()
    treebanks = [record.treebanks[0].model_copy(update={"derived": ["sud"]}), *record.treebanks[1:]]
    findings = analyse(run, record.model_copy(update={"treebanks": treebanks}))
    baselines = [row for row in findings.transfer_baselines if row.metric == "las"]
    assert [(row.a, row.delta, row.gain) for row in baselines] == [pytest.approx((50, -4, 4))] * (9 + 2)
    assert all(row.derived for row in findings.transfer_pooled)


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        ([["A"]], ["A"]),
        ([["A"], ["self"]], ["self"]),
        ([["self", "A"]], ["self"]),
        ([["self", "B"]], ["self+B"]),
    ],
)
def test_a_targets_own_data_is_called_self_where_the_study_does(sources, names):
    assert [pair.train_on for pair in list_pairs(sources, ["A"], ["A", "B"])] == names


def test_an_interaction_compares_two_differences_and_one_pair_with_one_seed_is_a_pooled_rows_caveat(tmp_path):
    run = simulated_transfer(tmp_path, LANGUAGES[:3], gains(8, -4))
    row = analyse(run).transfer_interactions[0]
    assert (row.a, row.b) == pytest.approx((-8, 4), abs=1.5) and row.delta == pytest.approx(row.a - row.b)
    change_cells(run, lambda cell: {"seeds": [] if cell.system.train_on == "Welsh-A" else cell.seeds})
    counted = {row.setting: row.seed_noise_counted for row in analyse(run).transfer_pooled}
    assert counted == {"same_treebank": True, "other_language": False}


def test_many_other_treebanks_are_named_by_the_one_that_they_leave_out():
    def name(source, candidates):
        return list_pairs([source], ["A"], candidates)[0].source_name

    assert [name(["others"], "ABC"), name(["others"], "ABCDEFG"), name(list("BCDEFG"), "ABCDEFG")] == [
        "B+C", "all but A", "B+C+D+E+F+G"
    ]  # fmt: skip
