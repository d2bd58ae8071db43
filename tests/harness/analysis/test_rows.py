"""Each analysis on made-up outputs, against answers that are worked out by hand."""

import copy
from collections import Counter
from dataclasses import replace
from statistics import fmean, stdev
from types import SimpleNamespace

import numpy as np
import pytest

from learnability.data import Sentence
from learnability.data.errors import InputError
from learnability.eval.displacement import Displacements
from learnability.harness import Findings, analyse, words
from learnability.harness.analysis import slice_keys
from learnability.harness.analysis.contrasts import Measured, shortfall
from learnability.harness.analysis.designs import usual_choice
from learnability.harness.analysis.effects import Effect, pooled_effect
from learnability.harness.analysis.parsers import ParserComparison, against_reference, distinct_interactions
from learnability.harness.analysis.pooling import Pooling
from learnability.harness.analysis.results import Results
from learnability.harness.analysis.scores import mean_scores
from learnability.harness.analysis.wins import AGREEMENT, WINS, WINS_BY_METRIC
from learnability.harness.store.record import Choice
from learnability.harness.study.contrasts import designed_system, list_contrasts
from learnability.harness.study.system import Contrast
from simulated import change_cells, effect_fields, publish, simulated_run

PAIR, ALPHA = ("ud", "sud"), {"alpha": "graph"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    parsers = {"alpha": "graph", "beta": "graph", "gamma": "transition"}
    return simulated_run(
        tmp_path_factory.mktemp("rows"),
        "AB",
        parsers,
        seeds=2,
        fractions=[0.5],
        yardsticks={"ud": 1},
        steps={"case": 5},
    )


@pytest.fixture(scope="module")
def findings(run):
    return analyse(run)


def with_rows(findings, **rows):
    return Findings(findings.record, findings.others | rows)


def choices(*folds):
    return [
        Choice(scheme=scheme, model=f"fold-{number}", dev=dev) for number, (scheme, dev) in enumerate(folds)
    ]


def test_the_usual_choice_is_that_of_most_folds_and_then_the_best_on_dev():
    close, far = {"ud": 70, "ud+case": 69}, {"ud": 60, "ud+case": 90}
    majority = choices(("ud+case", far), ("ud", close), ("ud", close))
    assert usual_choice(SimpleNamespace(choices=majority)) == majority[1]
    tie = choices(("ud", close), ("ud+case", far))
    assert usual_choice(SimpleNamespace(choices=tie)) == tie[1]


def test_a_design_is_compared_with_plain_ud(tmp_path):
    run = simulated_run(tmp_path, "AB", ALPHA, gap=lambda *_: -10)
    folds = choices(("ud", {}), ("ud+case", {}), ("ud+case", {}))
    system = designed_system("alpha", ["ud", "ud+case"])
    record = change_cells(run, lambda _: {"system": system, "choices": folds}, scheme="sud").record()
    contrasts = list_contrasts(["ud"], [], ["alpha"], candidates=system.trained_as)
    rows = analyse(run, record.model_copy(update={"system_contrasts": contrasts})).designs
    first, second, pooled = (row for row in rows if row.metric == "las")
    assert (first.scheme, first.model, first.by_fold) == ("ud+case", "fold-1", ["ud", "ud+case", "ud+case"])
    assert (pooled.scheme, pooled.model, pooled.by_fold) == (None, None, [])
    assert 5 < pooled.gain == pytest.approx((first.gain + second.gain) / 2)
    assert pooled.p_adjusted == pooled.p and min(first.p_adjusted, second.p_adjusted) == 2 * min(
        first.p, second.p
    )


def chains(lengths):
    return [[Sentence.of(["w"] * n, range(n), ["root"] + ["dep"] * (n - 1)) for n in lengths]] * 2


def sliced(run, *keys):
    rows = analyse(run, run.record().model_copy(update={"slice_by": keys})).slices
    return [row for row in rows if row.metric == "las"]


def test_lengths_are_sliced_in_tens_and_slices_add_up(tmp_path):
    lengths = {"A": [60, 41, 40, 21, 20, 11, 10, 2], "B": [10, 10]}
    run = simulated_run(tmp_path, "AB", ALPHA, trees=lambda name: chains(lengths[name]))
    rows = sliced(run, "length")
    assert [(row.value, row.words) for row in rows if row.treebank == "A"] == [
        ("1–10", 12), ("11–20", 31), ("21–30", 21), ("31–40", 40), ("41 or more", 101)
    ]  # fmt: skip
    pooled = [row for row in rows if row.treebank is None]
    assert (pooled[0].words, pooled[0].share) == (32, pytest.approx(50 * 12 / 205 + 50))
    assert sum(row.gain * row.share / 100 for row in pooled) == pytest.approx(analyse(run).claims[0].gain)


def test_other_slices_come_largest_first_and_are_limited_in_number(tmp_path, monkeypatch):
    run = simulated_run(tmp_path, parsers=ALPHA, trees=lambda _: chains([5, 4]))
    monkeypatch.setattr(slice_keys, "MOST_VALUES", 2)
    assert [(row.value, row.words) for row in sliced(run, "relation") if row.treebank] == [
        ("dep", 7),
        ("root", 2),
    ]
    monkeypatch.setattr(slice_keys, "MOST_VALUES", 1)
    for key in ("relation", "genre"):
        with pytest.raises(InputError):
            sliced(run, key)


def test_an_effect_is_read_from_either_side():
    effect = Effect(**effect_fields(2) | {"prediction_interval": (-6, 1)})
    flipped = effect.sign_flipped()
    assert (flipped.a, flipped.b, flipped.delta, flipped.gain) == (72, 70, 2, -2)
    assert (flipped.ci, effect.gain_ci, flipped.prediction_interval) == ((1.5, 3), (1.5, 3), (-1, 6))
    assert (effect.ahead(PAIR), flipped.ahead(PAIR), replace(effect, p_adjusted=0.05).ahead(PAIR)) == (
        "sud",
        "ud",
        None,
    )


def test_a_caveat_on_one_part_holds_for_the_whole(run):
    record = run.record()
    sound = Results(run, record, record.treebanks[0]).measure(Contrast.of_schemes(PAIR, "alpha"), "las")
    doubtful = Measured(sound.difference, False, "A trial failed.", True, True)
    for parts, flagged in (([sound, sound], False), ([sound, doubtful], True)):
        pooled = pooled_effect(Pooling.of({"A": "A", "B": "B"}), dict(zip("AB", parts, strict=True)))
        for whole in (pooled, Measured.of_parts(sound.difference, parts)):
            assert [not whole.seed_noise_counted, bool(whole.caveat), whole.derived, whole.imported] == [
                flagged
            ] * 4


def test_families_share_their_weight_from_three_families_up():
    families = {"cs": "Slavic", "pl": "Slavic", "tr": "Turkic"}
    assert Pooling.of(families).weights == pytest.approx(dict.fromkeys(families, 1 / 3))
    pooling = Pooling.of(families | {"fi": "Uralic"})
    assert pooling.weights == pytest.approx({"cs": 1 / 6, "pl": 1 / 6, "tr": 1 / 3, "fi": 1 / 3})
    assert pooling.mean({"cs": 6, "pl": 0, "tr": 3, "fi": 9}) == pytest.approx(5)


def test_a_shortfall_names_the_counts(run):
    ud, sud = run.record().cells[:2]
    short = ud.model_copy(update={"trials": ud.trials[:2]})
    assert shortfall(2, [ud, sud]) == shortfall(2, [short.model_copy(update={"imported": True}), sud]) == ""
    assert shortfall(2, [short, sud]) == "Unequal budgets of trials: 2 of 3 for ud, 3 of 3 for sud."
    assert shortfall(3, [ud]) == "Incomplete budget of seeds: 2 of 3 for ud."
    other_parser = next(cell for cell in run.record().cells if cell.parser == "beta")
    assert "3 of 3 for beta" in shortfall(2, [short, other_parser])
    assert "1 of 2" in shortfall(2, [ud], [SimpleNamespace(outputs=ud.outputs[:1])])


def test_wins_count_each_test_on_its_own_numbers(findings):
    row = findings.comparisons[0]

    def comparison(parser, delta, p, winners_delta, mcnemar_p):
        winners = replace(row.winners, a=70 + winners_delta, b=70)
        return replace(row, parser=parser, delta=delta, p_adjusted=p, winners=winners, mcnemar_p=mcnemar_p)

    rows = [
        comparison("alpha", 1, 0.01, -1, 0.0001),
        comparison("beta", 2, 0.2, 1, 0.001),
        comparison("gamma", 0, 1, 0, 1),
    ]
    planted = with_rows(findings, comparisons=rows)
    wins = {(row.by, row.name): row for row in WINS.compute(planted, [])}
    for total in (wins["all", "all"], wins["group", "Slavic"], *WINS_BY_METRIC.compute(planted, [])):
        assert (total.comparisons, total.higher, total.mcnemar, total.adjusted) == (3, (2, 0), (0, 1), (1, 0))
    assert (wins["family", "graph"].comparisons, wins["family", "graph"].parser) == (2, None)
    assert wins["parser", "beta"].parser == "beta"
    for count, unanimous in ((3, [False]), (2, [True]), (1, [])):
        agreement = AGREEMENT.compute(with_rows(findings, comparisons=rows[:count]), [])
        assert [row.unanimous for row in agreement] == unanimous


def test_scores_are_means_and_deviations_over_seeds(findings):
    cell, row = findings.record.cells[0], findings.scores[0]
    las = [output.scores.las for output in cell.seeds]
    assert (row.las, row.las_sd, row.dev_las) == (fmean(las), stdev(las), cell.winner.dev.las)
    assert (row.trials, row.budget, row.seeds, row.caveat) == (3, 3, 2, "")


def scores(findings, **by_parser):
    return [
        replace(findings.scores[0], parser=parser, treebank=treebank, las=las)
        for parser, values in by_parser.items()
        for treebank, las in zip("AB", values, strict=True)
    ]


def test_parsers_are_averaged_over_the_same_treebanks(findings):
    def means(**by_parser):
        return mean_scores(with_rows(findings, scores=scores(findings, **by_parser)), "ud")

    assert means(alpha=(60, 80), beta=(65, 85)) == {"alpha": 70, "beta": 75}
    assert means(alpha=(60, 80), beta=(65, None)) == {"alpha": 60, "beta": 65}
    assert means(alpha=(None, 80), beta=(65, None)) == {"alpha": 80, "beta": 65}


def test_each_parser_is_set_against_the_best(findings):
    rows = [
        ParserComparison(**effect_fields(gain), scheme="ud", parsers=parsers, metric="las")
        for parsers, gain in ((("alpha", "beta"), 9), (("beta", "gamma"), -4), (("alpha", "gamma"), 5))
    ]
    means = scores(findings, alpha=(61, 61), beta=(70, 70), gamma=(66, 66))
    gaps = against_reference(with_rows(findings, scores=means, parser_comparisons=rows))
    assert [(row.parsers, row.gain) for row in gaps.values()] == [
        (("beta", "gamma"), -4),
        (("beta", "alpha"), -9),
    ]
    assert rows[0].significant and not replace(rows[0], seed_noise_counted=False).significant


def test_families_of_parsers_interact_only_where_they_differ_from_the_parsers(findings, tmp_path):
    [row] = (
        row
        for row in distinct_interactions(findings.pairs[0])
        if (row.by, row.treebank, row.metric) == ("family", None, "las")
    )
    deltas = {claim.parser: claim.delta for claim in findings.claims}
    assert row.delta == pytest.approx(deltas["gamma"] - (deltas["alpha"] + deltas["beta"]) / 2)
    assert row.names == ["the transition-based family", "the graph-based family"]
    assert {row.by for row in distinct_interactions(analyse(simulated_run(tmp_path)).pairs[0])} == {"parser"}


def test_curve_gaps_are_the_differences_of_the_curves(findings):
    las = {(row.treebank, row.parser, row.fraction, row.scheme): row.las for row in findings.curves}
    gaps = [gap for gap in findings.curve_gaps if gap.metric == "las"]
    assert len(gaps) == 2 * 3 * 2
    for gap in gaps:
        a, b = (las[gap.treebank, gap.parser, gap.fraction, scheme] for scheme in PAIR)
        assert (gap.a, gap.b, gap.delta, gap.gain) == pytest.approx((a, b, a - b, b - a))


def test_the_baseline_and_the_step_have_their_planted_values(findings):
    rows = [(row.treebank, row.delta, row.gain) for row in findings.baselines if row.metric == "las"]
    assert rows == [("A", -4, 4), ("B", -4, 4), (None, -4, 4)]
    pooled = [row for row in findings.attribution if row.treebank is None]
    assert len(pooled) == 6 and all(2 < row.alone.gain < 8 and 2 < row.last.gain < 8 for row in pooled)


def test_crossing_ratios_are_second_over_first(findings):
    ratios = [
        data.schemes["sud"].properties.nproj / data.schemes["ud"].properties.nproj
        for data in findings.record.treebanks
    ]
    assert [row.ratio for row in findings.crossing_ratios] == pytest.approx([*ratios, fmean(ratios)])


def test_displacements_are_distances_from_gold_in_words(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, trees=lambda _: chains([2, 2]))
    record = change_cells(run, lambda _: {"displacements": Displacements((1,), (4,))}).record()
    [treebank] = record.treebanks
    schemes = {
        name: data.model_copy(update={"displacements": Displacements((value,), (9,))})
        for (name, data), value in zip(treebank.schemes.items(), (3, -4), strict=True)
    }
    treebanks = [treebank.model_copy(update={"schemes": schemes})]
    assert analyse(run).displacements == []
    [row] = analyse(publish(run, record.model_copy(update={"treebanks": treebanks}))).displacements
    # On two words, random transitions give 1 and -1 equally often.
    assert (row.from_output, row.from_inherent) == ((2, 5), pytest.approx((3, 4), abs=0.03))


def test_a_sentence_outside_any_document_is_a_document_of_its_own(run):
    results = Results(run, run.record(), run.record().treebanks[0])
    results.origins = [
        SimpleNamespace(comments={"document": name}) for name in ("a", "a", None, None, "b", "a")
    ]
    assert np.array_equal(results.documents, [0, 0, 2, 3, 4, 0])


def test_findings_serve_their_rows_by_name(findings):
    assert findings.scope.comparisons is findings.others["comparisons"] and "claims" in dir(findings)
    assert copy.copy(findings).missing == [] and findings.derived == []
    assert findings.several_treebanks and findings.pairs[0].is_main and not hasattr(findings, "claim")


def test_a_baseline_row_is_derived_if_either_scheme_is(run):
    record = run.record()
    treebanks = [record.treebanks[0].model_copy(update={"derived": ["sud"]}), record.treebanks[1]]
    rows = analyse(run, record.model_copy(update={"treebanks": treebanks})).baselines
    assert {row.treebank: row.derived for row in rows} == {"A": True, "B": False, None: True}


@pytest.mark.filterwarnings("ignore:An earlier release")
def test_words_has_each_treebanks_own_outputs_once(run):
    expected = Counter()
    for cell in run.record().cells:
        expected[cell.treebank] += sum(output.scores.words for output in cell.outputs)
    assert words(run).treebank.value_counts().to_dict() == expected
