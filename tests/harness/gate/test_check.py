"""The gate's decisions and their display, on made-up scores."""

from statistics import fmean
from xml.etree import ElementTree

import pytest
from scipy import stats

from learnability.data.errors import LearnabilityError
from learnability.harness.gate.baseline import CellName, CellScores, SeedScores
from learnability.harness.gate.check import check_cells
from learnability.harness.gate.files import ResultFiles
from learnability.harness.gate.noise import detectable, estimate_change
from learnability.harness.gate.result import Check
from learnability.harness.store.record import Failure

SEEDS = [62.0, 62.5, 63.0, 63.5, 64.0]
CRASH = Failure(treebank="T", scheme="ud", parser="p", job="seed 2", reason="a crash", log="", log_tail="")


def shifted(points):
    return [score + points for score in SEEDS]


def cell(errors=None, uas=SEEDS, las=SEEDS, las_full=SEEDS, **fields):
    spread = SeedScores(uas=uas, las=las, las_full=las_full, words=10_000, errors=errors or {})
    means = {"uas": fmean(uas), "las": fmean(las), "las_full": las_full and fmean(las_full)}
    names = {"treebank": "T", "scheme": "ud", "parser": "p"}
    fingerprints = {"data": "d", "parser_version": "1", "options": "o"}
    return CellScores(**names | means | fingerprints | fields, spread=spread)


def statuses(old, new, tolerance="auto"):
    return [result.status for result in check_cells([old], [new], tolerance)]


def result_of(old, new, tolerance="auto", **fields):
    return Check(check_cells([old], [new], tolerance), tolerance, "signature", False, **fields)


@pytest.mark.parametrize(
    ("change", "status"),
    [(-0.31, "dropped"), (-0.3, "same"), (0, "same"), (0.3, "same"), (0.31, "improved")],
)
def test_a_fixed_tolerance_includes_its_limit(change, status):
    assert statuses(cell(las=[63.1]), cell(las=[63.1 + change]), 0.3) == ["same", status, "same"]


@pytest.mark.parametrize(
    ("change", "status"), [(-2.0, "dropped"), (-1.95, "same"), (1.95, "same"), (2.0, "improved")]
)
def test_auto_needs_a_significant_change(change, status):
    # The standard error is 0.5, and the critical t for three tests on four degrees of freedom is 3.96.
    assert statuses(cell(), cell(las=shifted(change))) == ["same", status, "same"]


def test_a_collapse_cannot_hide_in_its_own_variance():
    wild = [2.0, 2.0, 3.0, 55.0, 63.0]
    assert stats.ttest_ind(wild, SEEDS, equal_var=False).pvalue > 0.05
    assert statuses(cell(), cell(uas=wild, las=wild, las_full=wild)) == ["dropped"] * 3


def test_holms_adjustment_covers_every_score_of_every_cell():
    new_cells = [cell(las=shifted(-2.2)), cell(scheme="sud", uas=shifted(-4))]
    results = check_cells([cell(), cell(scheme="sud")], new_cells, "auto")
    small, large = (2 * stats.t.sf(drop / 0.5, 4) for drop in (2.2, 4))
    assert [result.p_adjusted for result in results] == pytest.approx([1, 5 * small, 1, 6 * large, 1, 1])
    assert [result.status for result in results] == ["same"] * 3 + ["dropped"] + ["same"] * 2
    assert {result.detectable for result in results} == {detectable(estimate_change(SEEDS, SEEDS, 10_000), 6)}


@pytest.mark.parametrize("tolerance", ["auto", 0.5])
def test_lost_subtypes_fail_unless_the_baseline_lacks_full_las(tolerance):
    new = cell(las_full=shifted(-5))
    assert statuses(cell(), new, tolerance) == ["same", "same", "dropped"]
    assert statuses(cell(las_full=None), new, tolerance) == ["same", "same"]


@pytest.mark.parametrize(("score", "status"), [(79.0, "same"), (78.5, "dropped")])
def test_a_single_imported_file_is_judged_by_the_binomial_variance(score, status):
    # The standard error is sqrt(2 * 80 * 20 / 10,000) = 0.57, and the critical value is 2.39.
    assert statuses(cell(las=[80.0]), cell(las=[score]))[1] == status


@pytest.mark.parametrize("tolerance", ["auto", 0.5])
def test_new_and_missing_scores(tolerance):
    results = check_cells(
        [cell(), cell(treebank="Gone")],
        [cell(treebank="Added")],
        tolerance,
        {CellName("T", "ud", "p"): CRASH},
    )
    assert len(results) == 9
    assert [(r.treebank, r.status, r.passed, r.baseline, r.score, r.detail) for r in results[::3]] == [
        ("T", "missing", False, 63, None, "its seed 2 failed: a crash"),
        ("Gone", "missing", False, 63, None, "the study no longer produces it"),
        ("Added", "new", True, None, 63, "the baseline lacks it"),
    ]


@pytest.mark.parametrize(
    ("field", "name"), [("data", "data"), ("parser_version", "parser"), ("options", "options")]
)
def test_what_changed_is_named(field, name):
    assert check_cells([cell()], [cell(**{field: "2"})], 0.5)[0].changed == [name]


def test_a_drop_is_negative_wherever_it_is_shown():
    old = cell({"obj": 1, "det": 3, "obl": 1, "cc": 1})
    new = cell({"obj": 4, "det": 1, "obl": 1.5, "cc": 1.25, "nmod": 2}, las=shifted(-3.75))
    check = result_of(old, new)
    line = (
        "T ud p LAS: dropped from 63.00 to 59.25 (-3.75); data, parser version and options are as they were; "
        "the most points were lost on obj (-3.00), nmod (-2.00), obl (-0.50)"
    )
    assert check.describe_failing_scores() == [line]
    suite = ElementTree.fromstring(check.junit()).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert [failure.get("message") for failure in suite.iter("failure")] == [line]
    markdown = check.table().render("md")
    assert all(text in markdown for text in ("FAILED", "−3.75", "Would catch", "significant", "subtypes"))
    assert "Bold: this score fails the check." in markdown
    assert f"−{check.cells[0].detectable:.2f}" in markdown
    printed = check.to_json()
    assert not printed["passed"]
    assert [(row["delta"], row["fell_most"]) for row in printed["cells"]] == [
        (0, {}),
        (-3.75, {"obj": 3, "nmod": 2, "obl": 0.5}),
        (0, {}),
    ]


def test_only_a_failing_or_changed_score_gets_a_footnote():
    results = result_of(cell(), cell({"obj": 1}, uas=shifted(-5)))
    assert [bool(row["status"].note) for row in results.table().rows] == [True, False, False]
    assert "lost on" not in results.cells[1].detail
    assert all(row["status"].note for row in result_of(cell(), cell(data="2")).table().rows)


def test_the_displayed_change_is_the_difference_of_the_displayed_scores():
    [line] = result_of(cell(las=[63.006]), cell(las=[61.004]), 0.5).describe_failing_scores()
    assert "from 63.01 to 61.00 (-2.01)" in line


def test_a_missing_score_is_shown_without_a_change():
    check = Check(check_cells([cell()], [], 0.5, {CellName("T", "ud", "p"): CRASH}), 0.5, "signature", False)
    assert check.describe_failing_scores()[2] == "T ud p Full LAS: missing; its seed 2 failed: a crash"


def test_a_passed_check_names_its_tolerance_and_its_sources():
    check = result_of(cell(las_full=None), cell(), 0.5, derived=["T"], imported=["p"])
    assert check.passed
    assert check.table().title == "Score check passed"
    assert check.table().notes[1:] == [
        "A score may fall by 0.5 points.",
        "SUD is derived, and is not the release, for: T.",
        "Imported output: p.",
    ]


def test_an_update_with_failed_jobs_does_not_pass():
    printed = Check([], "auto", "signature", False, failed=[CRASH]).to_json()
    assert (printed["passed"], printed["cells"], printed["failed"]) == (False, [], [dict(CRASH)])


@pytest.mark.parametrize("name", ["check.md", "check.xml"])
def test_a_check_replaces_only_its_own_unedited_files(tmp_path, name):
    files, check = ResultFiles.at(tmp_path, None, None), result_of(cell(), cell())
    files.write(check)
    files.write(check)
    written = (tmp_path / name).read_text()
    for text in ("mine", written + "My remark.", written.replace("ud", "my")):
        (tmp_path / name).write_text(text)
        with pytest.raises(LearnabilityError, match=f"{name}: the harness did not write this"):
            files.write(check)
        assert (tmp_path / name).read_text() == text
