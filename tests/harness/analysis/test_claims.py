"""Claims and rankings, from hand-made pooled rows whose p-values are chosen."""

from dataclasses import replace

import pytest

from learnability.harness import Findings
from learnability.harness.analysis.claims import CLAIMS
from learnability.harness.analysis.comparisons import Pooled
from learnability.harness.analysis.ranking import RANKING
from learnability.harness.analysis.scheme_pairs import SchemePairTest
from learnability.harness.analysis.yardsticks import YardstickDifference
from simulated import effect_fields, simulated_run, with_settings

PAIR, CASE, AUX = ("ud", "sud"), ("ud", "ud+case"), ("ud", "ud+aux")
CONTROL = ("ud+unlabelled", "sud+unlabelled")


@pytest.fixture(scope="module")
def two_schemes(tmp_path_factory):
    return simulated_run(tmp_path_factory.mktemp("two"), parsers={"alpha": "graph"}).record()


@pytest.fixture(scope="module")
def four_schemes(tmp_path_factory):
    contrasts = [PAIR, CASE, AUX, CONTROL]
    return simulated_run(
        tmp_path_factory.mktemp("four"), parsers={"alpha": "graph"}, contrasts=contrasts
    ).record()


def native(gain, p=0.001, schemes=PAIR, **fields):
    about = {"schemes": schemes, "by": "parser", "name": "alpha", "metric": "las"}
    return Pooled(**effect_fields(gain, p) | about | fields, detectable=1, heterogeneity=None)


def scored_as(yardstick, gain, p=0.001, schemes=PAIR, **fields):
    about = {"schemes": schemes, "parser": "alpha", "metric": "las", "reliable": True}
    return YardstickDifference(
        **effect_fields(gain, p) | about | fields, yardstick=yardstick, loss=(0, 0), coverage=95
    )


def pair_test(schemes, gain, p, parser="alpha"):
    return SchemePairTest(**effect_fields(gain, p), schemes=schemes, parser=parser)


def conclude(record, pooled, yardsticks=(), pair_tests=()):
    rows = {"pooled": pooled, "yardsticks": list(yardsticks), "scheme_pairs": list(pair_tests)}
    for analysis in (CLAIMS, RANKING):
        rows[analysis.name] = analysis.compute(Findings(record, rows), [])
    return Findings(record, rows)


BOTH_WAYS = [scored_as("ud", 2), scored_as("sud", 3)]


@pytest.mark.parametrize(
    ("pooled", "yardsticks", "kind", "leader", "unmet"),
    [
        (native(2), BOTH_WAYS, "learned_better", "sud", []),
        (native(-2, p=0.5), BOTH_WAYS, "learned_better", "sud", []),
        (native(2), [scored_as("ud", -2), scored_as("sud", -1)], "learned_better", "ud", []),
        (native(2), [], "higher", "sud", ["no_conversion"]),
        (native(-2), [scored_as("ud", 2)], "higher", "ud", ["one_way"]),
        (native(2, p=0.05), [], "undetected", None, ["no_conversion"]),
        (native(2), [scored_as("ud", -2), scored_as("sud", 2)], "higher", "sud", ["no_lead"]),
        (native(2), [scored_as("ud", 2, p=0.06), scored_as("sud", 2)], "higher", "sud", ["no_lead"]),
        (native(2), [scored_as(name, 2, p=0.06) for name in PAIR], "higher", "sud", ["no_lead"]),
        (native(2), [scored_as("ud", 2, reliable=False), BOTH_WAYS[1]], "higher", "sud", ["too_far_apart"]),
        (native(2, seed_noise_counted=False), BOTH_WAYS, "higher", "sud", ["one_seed"]),
        (native(2, caveat="A trial failed."), BOTH_WAYS, "higher", "sud", ["short_budget"]),
    ],
)
def test_a_scheme_is_learned_better_only_if_it_leads_both_ways(
    two_schemes, pooled, yardsticks, kind, leader, unmet
):
    [claim] = conclude(two_schemes, [pooled], yardsticks).claims
    assert (claim.kind, claim.leader, claim.unmet, claim.gain) == (kind, leader, unmet, pooled.gain)


def test_only_pooled_las_in_the_two_schemes_counts(two_schemes):
    others = [
        scored_as("ud", -9, metric="uas"),
        scored_as("ud", -9, treebank="One"),
        scored_as("ud+case", -9),
    ]
    pooled = [native(1), native(-9, metric="uas"), native(-9, by="family")]
    [claim] = conclude(two_schemes, pooled, BOTH_WAYS + others).claims
    assert (claim.gain, claim.column("ud").gain, claim.column("sud").gain) == (1, 2, 3)
    assert claim.column("ud+case") is None


def test_how_the_study_was_run_can_rule_a_claim_out(two_schemes):
    def unmet(yardsticks=BOTH_WAYS, record=two_schemes, **changes):
        return conclude(record.model_copy(update=changes), [native(2)], yardsticks).claims[0].unmet

    def parsers(**changes):
        return [two_schemes.parsers[0].model_copy(update=changes)]

    def folds(count):
        return [two_schemes.treebanks[0].model_copy(update={"folds": [10] * count})]

    assert unmet(parsers=parsers(doubts=["It looks like UD."])) == ["doubted_output"]
    assert unmet(parsers=parsers(inputs=["form"])) == ["unseen_tags"]
    assert unmet(parsers=parsers(inputs=["form"], imported=True)) == []
    assert (unmet(treebanks=folds(2)), unmet(treebanks=folds(3))) == (["two_folds"], [])
    assert (unmet(measures=1), unmet(BOTH_WAYS[:1], measures=1)) == ([], ["not_rescored", "one_way"])
    unused_step = with_settings(two_schemes, step={"mine": {"relabel": {"obj": "obl"}}})
    assert unmet(record=unused_step, measures=1) == []


def test_each_further_scheme_raises_the_bar_but_a_control_does_not(four_schemes):
    pairs = [PAIR, CASE, CONTROL]
    yardsticks = [scored_as(name, 2, 0.03, pair) for pair in pairs for name in pair]
    pooled = [native(2, 0.03, pair) for pair in pairs]
    claims = conclude(
        four_schemes, pooled, yardsticks, [pair_test(PAIR, 2, 0.2), pair_test(CASE, 2, 0.01)]
    ).claims
    assert [claim.p_adjusted for claim in claims] == [0.2, 0.03, 0.03]
    assert [[gap.p_adjusted for gap in claim.scored_as] for claim in claims] == [
        [0.06] * 2,
        [0.06] * 2,
        [0.03] * 2,
    ]
    assert [claim.kind for claim in claims] == ["undetected", "higher", "learned_better"]


def test_an_adjustment_never_lowers_a_p_value(two_schemes):
    yardsticks = [replace(gap, p_adjusted=0.3) for gap in BOTH_WAYS]
    [claim] = conclude(two_schemes, [native(2)], yardsticks).claims
    assert [gap.p_adjusted for gap in claim.scored_as] == [0.3, 0.3]


def test_the_ranking_orders_by_gain_and_marks_only_what_is_shown_to_be_lower(four_schemes):
    pooled = [
        native(-1),
        native(3, schemes=CASE, treebanks=2, a=71),
        native(2, schemes=AUX),
        native(9, schemes=CONTROL),
    ]
    tests = [
        pair_test(("sud", "ud+case"), 4, 0.001),
        pair_test(("ud+case", "ud+aux"), -1, 0.3),
        pair_test(("ud+case", "ud+aux"), -1, 0.001, parser="beta"),
    ]
    ranking = conclude(four_schemes, pooled, [scored_as("ud", 0.5, schemes=CASE)], tests).ranking
    assert [
        (row.scheme, row.rank, row.score, row.gain, row.gain_converted, row.below_best) for row in ranking
    ] == [
        ("ud+case", 1, 73, 3, 0.5, False),
        ("ud+aux", 2, 72, 2, None, False),
        ("ud", 3, 71, 0, 0, True),
        ("sud", 4, 69, -1, None, True),
    ]


def test_ties_share_a_rank_and_the_ranking_never_contradicts_a_claim(four_schemes):
    pooled = [native(2, p=0.2), native(2, p=0.2, schemes=CASE)]
    ranking = conclude(four_schemes, pooled, pair_tests=[pair_test(PAIR, 2, 0.001)]).ranking
    assert [(row.rank, row.below_best) for row in ranking] == [(1, False), (1, False), (3, False)]


def test_two_schemes_get_no_ranking_and_three_do(two_schemes, tmp_path):
    assert conclude(two_schemes, [native(2)]).ranking == []
    record = simulated_run(tmp_path, parsers={"alpha": "graph"}, contrasts=[PAIR, CASE]).record()
    assert len(conclude(record, [native(2), native(1, schemes=CASE)]).ranking) == 3
