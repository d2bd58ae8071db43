"""The statistics that only docs/findings.md has, on planted effects."""

import pytest
from scipy.stats import ttest_rel

from findings_statistics import Arm, change, heads_less_labels, less_baseline
from simulated import simulated_run


def arm(folder, **options):
    return Arm.all_in(simulated_run(folder, "ABCD", {"alpha": "graph"}, seeds=3, **options).root)["alpha"]


@pytest.mark.parametrize("planted", [0, 6])
def test_a_change_between_two_studies_is_found_only_where_it_was_planted(tmp_path, planted):
    before = arm(tmp_path / "before", gap=lambda *_: -4)
    # The further scores throw other dice.
    after = arm(tmp_path / "after", gap=lambda *_: planted - 4, yardsticks={"ud": 0})
    found = change(after, before, "las", None)
    assert found.ci[0] < planted < found.ci[1]
    assert (found.treebanks, found.p < 0.05) == (4, planted > 0)


def test_heads_are_set_against_labels(tmp_path):
    steps = {"case": 7, "labels": 2, "heads": 0}
    found = heads_less_labels(arm(tmp_path, steps=steps), "las", None)
    assert 0 < found.ci[0] < 7 - 2 < found.ci[1]


def test_the_baseline_is_taken_off_treebank_by_treebank(tmp_path):
    """The simulated baseline's gap is -4."""
    study = arm(tmp_path, gap=lambda *_: -1, yardsticks={"ud": 0})
    value, (low, high), p = less_baseline(study, "las")
    assert 0 < low < 3 < high and value == pytest.approx((low + high) / 2)
    own = [row.delta for row in study.found.comparisons if row.metric == "las"]
    assert p == pytest.approx(ttest_rel(own, [-4] * 4).pvalue)
