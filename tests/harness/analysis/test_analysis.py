from statistics import fmean, stdev

import pytest
from scipy.stats import spearmanr
from statsmodels.stats.multitest import multipletests

from learnability.harness import analyse
from learnability.harness.report.build import report_on
from learnability.harness.store.files import DamagedFile
from simulated import change_cells, publish, sample_trees, simulated_run

TREEBANKS = list("ABCDEF")
PARSERS = {"alpha": "transition", "beta": "graph", "gamma": "graph"}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    gaps = {"alpha": 0, "beta": -10, "gamma": -16}
    run = simulated_run(tmp_path_factory.mktemp("run"), TREEBANKS, PARSERS, seeds=5, gap=lambda _, p: gaps[p])
    return analyse(run.root)


def cell_of(found, row, side):
    key = row.treebank, row.parser, row.schemes[side]
    return next(cell for cell in found.record.cells if (cell.treebank, cell.parser, cell.scheme) == key)


def test_means_are_over_the_seeds_and_mcnemar_is_on_the_winners(found):
    assert len(found.comparisons) == 6 * 3 * 2
    for row in found.comparisons:
        first, second = cell_of(found, row, 0), cell_of(found, row, 1)
        a, b = (fmean(getattr(seed.scores, row.metric) for seed in cell.seeds) for cell in (first, second))
        assert (row.a, row.b, row.delta) == pytest.approx((a, b, a - b))
        gain = getattr(first.test.scores, row.metric) - getattr(second.test.scores, row.metric)
        assert row.winners.only_a - row.winners.only_b == pytest.approx(gain * first.test.scores.words / 100)
        assert row.seed_noise_counted and not row.caveat


def test_adjustment_is_within_each_metric(found):
    for metric in ("uas", "las"):
        rows = [row for row in found.comparisons if row.metric == metric]
        expected = multipletests([row.p for row in rows], method="holm")[1]
        assert [row.p_adjusted for row in rows] == pytest.approx(expected)


def test_pooling_finds_the_planted_differences(found):
    pooled = {row.name: row for row in found.pooled if row.metric == "las"}
    for name, truth in {"alpha": 0, "beta": -10, "gamma": -16, "transition": 0, "graph": -13}.items():
        assert pooled[name].ci[0] < truth < pooled[name].ci[1]
        assert (pooled[name].p_adjusted < 0.05) == bool(truth)
        assert pooled[name].treebanks == 6  # A family's parsers are not further treebanks.


def test_wins_by_parser_family_and_group(found):
    wins = {row.name: row for row in found.wins}
    assert list(wins) == [*PARSERS, "transition", "graph", "Slavic", "Romance", "C", "F", "all"]
    assert (wins["graph"].comparisons, wins["graph"].higher, wins["graph"].mcnemar) == (24, (0, 24), (0, 24))
    assert (wins["Slavic"].comparisons, wins["Slavic"].adjusted, wins["alpha"].adjusted) == (
        12,
        (0, 8),
        (0, 0),
    )


@pytest.mark.parametrize("published", [False, True])
def test_correlations_use_the_properties_that_were_asked_for(tmp_path, published):
    run = simulated_run(tmp_path, TREEBANKS, {"alpha": "graph"})
    found = analyse(run, run.record().model_copy(update={"as_published": published}))
    kind = "as_published" if published else "properties"
    changes = [
        getattr(t.schemes["ud"], kind).le - getattr(t.schemes["sud"], kind).le for t in found.record.treebanks
    ]
    deltas = [round(row.delta, 9) for row in found.comparisons if row.metric == "uas"]
    [row] = [row for row in found.correlations if (row.metric, row.property) == ("uas", "le")]
    assert row.r == pytest.approx(spearmanr(changes, deltas).statistic)


def test_the_mean_breakdown_adds_up_to_the_mean_difference(found):
    whole = fmean(row.delta for row in found.comparisons if (row.parser, row.metric) == ("beta", "las"))
    for split in ("error", "head", "length", "crossing", "upos", "relation"):
        parts = [p for p in found.breakdown if (p.parser, p.metric, p.split) == ("beta", "las", split)]
        assert sum(part.contribution for part in parts) == pytest.approx(whole)


def test_a_part_counts_as_zero_on_a_treebank_that_lacks_it(tmp_path):
    run = simulated_run(
        tmp_path,
        "AB",
        {"alpha": "graph"},
        trees=lambda name: [t[: 2 if name == "A" else 50] for t in sample_trees()],
    )
    found = analyse(run)
    parts = [part for part in found.breakdown if (part.metric, part.split) == ("las", "relation")]
    whole = fmean(row.delta for row in found.comparisons if row.metric == "las")
    assert (sum(p.contribution for p in parts), sum(p.share for p in parts)) == pytest.approx((whole, 100))


def test_the_tables_of_winners_seeds_and_properties(tmp_path):
    report = report_on(simulated_run(tmp_path, parsers={"alpha": "graph"}, seeds=3))
    cells, [treebank] = report.findings.record.cells, report.findings.record.treebanks
    _, winners = report.tables["table1-winners"].records()
    a, b = (cell.test.scores.las for cell in cells)
    assert [winners[f"alpha_{key}"] for key in ("a", "b", "delta")] == pytest.approx([a, b, a - b])
    spreads = [stdev(output.scores.las for output in cell.seeds) for cell in cells]
    assert [row["las_sd"] for row in report.tables["scores"].records()] == pytest.approx(spreads)
    [row], (a, b) = report.tables["table2"].records(), (s.properties.adl for s in treebank.schemes.values())
    assert [row[f"adl_{key}"] for key in ("a", "b", "delta")] == pytest.approx([a, b, a - b])


def test_a_treebank_without_one_of_a_familys_parsers_is_left_out_of_the_family(tmp_path):
    run = simulated_run(tmp_path, "ABC", {"beta": "graph", "gamma": "graph"})
    found = analyse(change_cells(run, lambda _: {"test": None}, treebank="B", parser="beta", scheme="sud"))
    assert [(row.treebank, row.parser) for row in found.missing] == [("B", "beta")]
    assert {row.name: row.treebanks for row in found.pooled} == {"beta": 2, "gamma": 3, "graph": 2}


@pytest.mark.parametrize(("left", "counted"), [(2, True), (1, False), (0, False)])
def test_lost_seeds_are_declared(tmp_path, left, counted):
    run = change_cells(
        simulated_run(tmp_path, seeds=3), lambda cell: {"seeds": cell.seeds[:left]}, scheme="ud"
    )
    row = analyse(run).comparisons[0]
    assert row.seed_noise_counted == counted
    assert row.caveat == f"Unequal budgets of seeds: {left} of 3 for ud, 3 of 3 for sud."


def test_one_treebank_with_one_seed_is_enough_to_leave_the_pooled_luck_uncounted(tmp_path):
    run = simulated_run(tmp_path, "AB", {"alpha": "graph"}, seeds=3)
    found = analyse(change_cells(run, lambda cell: {"seeds": cell.seeds[:1]}, treebank="B"))
    assert {row.treebank: row.seed_noise_counted for row in found.comparisons} == {"A": True, "B": False}
    assert {row.seed_noise_counted for row in found.pooled} == {False}
    assert "one_seed" in found.claims[0].unmet


@pytest.mark.parametrize("folds", [0, 3])
def test_any_schemes_are_compared_and_the_curves_end_at_the_comparison(tmp_path, folds):
    contrasts = [("mine", "yours"), ("mine", "theirs")]
    found = analyse(simulated_run(tmp_path, contrasts=contrasts, seeds=2, fractions=[0.5], folds=folds))
    ends = [(gap.schemes, gap.delta, gap.ci) for gap in found.curve_gaps if gap.fraction == 1]
    assert ends == [(row.schemes, row.delta, row.ci) for row in found.comparisons]
    assert {row.schemes for row in found.comparisons} == set(contrasts)
    # With one treebank, a verdict must not be surer than the table's cell.
    assert [row.p_adjusted for row in found.pooled if row.by == "parser"] == [
        c.p_adjusted for c in found.comparisons
    ]


def test_a_changed_gold_file_is_refused(tmp_path):
    run = simulated_run(tmp_path)
    path = run.root / run.record().treebanks[0].schemes["ud"].test.path
    path.write_text(path.read_text().replace("NOUN", "VERB", 1))
    with pytest.raises(DamagedFile):
        analyse(run)


def test_a_planted_interaction_is_found_and_moves_no_other_p_value(tmp_path):
    parsers = {"alpha": "transition", "beta": "graph", "gamma": "graph"}
    run = simulated_run(tmp_path, "ABCDE", parsers, seeds=3, gap=lambda _, parser: -8 * (parser != "alpha"))
    found = analyse(run)
    rows = {row.parsers: row for row in found.interactions if (row.treebank, row.metric) == (None, "las")}
    assert {pair for pair, row in rows.items() if row.p_adjusted < 0.05} == {
        ("alpha", "beta"),
        ("alpha", "gamma"),
        ("transition", "graph"),
    }
    family = rows["transition", "graph"]
    assert family.prediction_interval[0] < family.ci[0] < 8 < family.ci[1] < family.prediction_interval[1]
    las = [row for row in found.comparisons if row.metric == "las"]
    assert min(row.p_adjusted for row in las) == pytest.approx(15 * min(row.p for row in las))


def test_folds_that_disagree_widen_the_interval(tmp_path):
    run = simulated_run(tmp_path, parsers={"alpha": "graph"})
    [treebank] = (record := run.record()).treebanks
    lengths = [len(sentence) for sentence in run.sentences(treebank.schemes["ud"].test)]
    half, words = len(lengths) // 2, sum(lengths)
    first = sum(lengths[:half])
    publish(
        run,
        record.model_copy(
            update={"treebanks": [treebank.model_copy(update={"folds": [half, len(lengths) - half]})]}
        ),
    )
    # UD is right on the first fold alone, and SUD on the second alone.
    marks = {"ud": "2" * first + "0" * (words - first), "sud": "0" * first + "2" * (words - first)}
    change_cells(run, lambda cell: {"test": cell.test.model_copy(update={"marks": marks[cell.scheme]})})
    row = analyse(run).comparisons[1]
    share = first / words
    assert (row.folds, row.se) == (2, pytest.approx(400 * share * (1 - share)))


def test_a_treebank_is_left_out_of_a_yardstick_that_is_unreliable_there(tmp_path):
    yardstick, kept = "ud", (100, 80.1, 79.9)
    run = simulated_run(tmp_path, "ABC", {"alpha": "graph"}, yardsticks={yardstick: 0})
    record = run.record()
    for treebank, share in zip(record.treebanks, kept, strict=True):
        data, words = treebank.schemes["sud"], treebank.sizes["test"].words
        data.converted[yardstick] = data.converted[yardstick].model_copy(update={"uas": share})
        data.converted_marks["ud"] = ("2" * round(share * words / 100)).ljust(words, "0")
    rows = [row for row in analyse(run, record).yardsticks if row.metric == "uas"]
    assert [(row.treebank, row.reliable) for row in rows] == [
        ("A", True),
        ("B", True),
        ("C", False),
        (None, True),
    ]
    assert (rows[-1].treebanks, rows[-1].loss) == (2, (0, pytest.approx((100 - kept[1]) / 2)))


def test_budgets_that_differ_by_design_need_no_caveat(tmp_path):
    run = change_cells(
        simulated_run(tmp_path), lambda c: {"budget": 1, "trials": c.trials[:1]}, parser="beta"
    )
    assert {row.caveat for row in analyse(run).parser_comparisons} == {""}
    change_cells(run, lambda cell: {"trials": cell.trials[:2]}, parser="alpha")
    row = analyse(run).parser_comparisons[0]
    assert row.caveat == "Unequal budgets of trials: 2 of 3 for alpha, 1 of 1 for beta."


def test_the_same_trainings_are_paired_by_seed(toy):
    """The variant shares the toy's jobs."""
    toy.file.write_text(toy.file.read_text() + "[parser.same]\nuse = 'toy'\n")
    toy.run(trials=1, seeds=3)
    found = analyse(toy.out)
    word = 100 / found.record.treebanks[0].sizes["test"].words
    for row in [*found.parser_comparisons, *found.interactions]:
        assert row.delta == 0 and row.ci[1] < 3 * word
