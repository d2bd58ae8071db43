"""Pooling by language family, on simulated studies whose truth is known."""

from statistics import fmean

import numpy as np
import pytest

from calibration import FAMILY_SIZES, family_false_alarms
from learnability.harness.report.build import report_on
from simulated import simulated_run

ALPHA = {"alpha": "graph"}
SLAVIC = [f"{language}-A" for language in ("Czech", "Polish", "Russian", "Slovak", "Serbian", "Croatian")]


def report(folder, treebanks, gap, **options):
    return report_on(
        simulated_run(folder, treebanks, ALPHA, seeds=5, gap=lambda name, _: gap(name), **options)
    )


def test_one_family_with_many_treebanks_earns_no_claim(tmp_path):
    gaps = dict.fromkeys(SLAVIC, -12) | {"Finnish-A": 1, "Basque-A": -1, "Quenya-A": 0}
    found = report(tmp_path, list(gaps), gaps.get)
    [pooled] = (row for row in found.findings.pooled if (row.by, row.metric) == ("parser", "las"))
    [row] = (row for row in found.to_json()["pooled_by_family"] if row["metric"] == "las")
    [claim] = found.findings.claims
    assert pooled.significant and claim.kind == "undetected"
    assert (row["families"], row["treebanks"], row["level"]) == (4, 9, "family")
    assert (claim.delta, claim.ci, claim.families) == (row["delta"], row["ci"], 4)
    deltas = {row.treebank: row.delta for row in found.findings.comparisons if row.metric == "las"}
    means = [fmean(deltas.pop(name) for name in SLAVIC), *deltas.values()]
    assert row["delta"] == pytest.approx(fmean(means), abs=0.3)
    assert found.verdict.answer.startswith("On average over 4 language families, from 9 treebanks, no diff")
    assert "Quenya" in {row.name for row in found.findings.wins if row.by == "group"}


def test_a_lead_in_every_genus_is_claimed_and_tested_both_ways_by_genus(tmp_path):
    names = [*SLAVIC[:3], "English-A", "German-A", "French-A", "Welsh-A"]
    found = report(tmp_path, names, lambda _: -12, yardsticks={"ud": -12, "sud": -12})
    [claim] = found.findings.claims
    assert (claim.kind, claim.leader, claim.families) == ("learned_better", "sud", 4)
    assert found.verdict.answer.startswith("On average over 4 language genera, from 7 treebanks")
    plain = {g.yardstick: g.p for g in found.findings.yardsticks if (g.treebank, g.metric) == (None, "las")}
    assert [gap.p > plain[gap.yardstick] for gap in claim.scored_as] == [True, True]


def test_with_under_three_families_there_is_no_such_row_and_the_verdict_says_how_narrow_it_is(tmp_path):
    found = report(tmp_path, SLAVIC[:4], lambda _: -12)
    assert "The treebanks are all Slavic" in " ".join([found.verdict.answer, *found.verdict.reservations])
    assert not found.findings.pooled_by_family and found.findings.claims[0].families is None


@pytest.mark.parametrize("design", FAMILY_SIZES)
def test_false_alarms_stay_near_five_percent_where_plain_pooling_has_many(design):
    plain, by_family = family_false_alarms(FAMILY_SIZES[design], 0.8, 400, np.random.default_rng(1))
    assert by_family <= 8 < plain
