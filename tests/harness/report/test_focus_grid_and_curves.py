"""`--focus`, the grid of changes by treebank, and data efficiency, on simulated studies."""

import re

import numpy as np
import pytest

from learnability.data import InputError
from learnability.harness import Study, analyse, run_study
from learnability.harness.analysis.data_efficiency import crossing
from learnability.harness.report.build import report_on
from learnability.harness.report.page import title
from learnability.harness.report.sections import grid, parser_slices
from learnability.harness.report.tables.columns import displayed_gain
from simulated import change_cells, simulated_run, with_settings
from toy_study import command, command_json

ALPHA = {"alpha": "graph"}
THREE_SCHEMES = [("ud", "sud"), ("ud", "ud+case")]

pytestmark = pytest.mark.usefixtures("blank_figures")


def focused(run, name):
    return report_on(run, with_settings(run.record(), focus=name))


@pytest.mark.parametrize(
    ("gain", "outcome"),
    [(-6, "scores lower than"), (0, "does not differ significantly from"), (4, "scores higher than")],
)
def test_the_verdict_is_about_the_scheme_in_focus_whether_or_not_it_wins(tmp_path, gain, outcome):
    gains = {"sud": 12, "ud+case": gain}
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=5, contrasts=THREE_SCHEMES, gains=gains)
    report, plain = focused(run, "ud+case"), report_on(run)
    assert f"On One, UD+case {outcome} UD with alpha" in str(report.verdict)
    assert re.search(
        r"UD\+case is number [23] of 3 schemes, significantly below the best, SUD", str(report.verdict)
    )
    assert "SUD scores highest" not in str(report.verdict)
    assert title(report.findings) == "UD+case against UD"
    assert {row.schemes for row in report.findings.scheme_slices} == {("ud", "ud+case")}
    assert (
        report.findings.claims == plain.findings.claims and "UD+case scores" not in plain.verdict.answer[:30]
    )


def test_the_verdict_is_about_the_parser_in_focus(tmp_path):
    levels = {"alpha": 0, "mine": -10, "gamma": -20}
    parsers = dict.fromkeys(levels, "graph")
    run = simulated_run(
        tmp_path, parsers=parsers, contrasts=(), seeds=5, gap=lambda _, parser: 2 * levels[parser]
    )
    report = focused(run, "mine")
    assert report.verdict.answer.startswith(
        "On One, mine scores lower than alpha, the best of the others, in UD"
    )
    assert "It is significantly better than gamma." in report.verdict.answer
    assert title(report.findings) == "mine against 2 other parsers"
    answer = parser_slices.section(report.findings).answer
    assert "mine is significantly behind alpha" in answer and "gamma is significantly behind mine" in answer
    assert "gamma is significantly behind alpha" not in answer


def test_report_takes_a_focus_and_an_unknown_one_stops_a_study_before_it_trains(tmp_path):
    run = simulated_run(tmp_path / "run", parsers=ALPHA, seeds=3, gap=lambda *_: 9)
    assert "SUD scores lower than UD" in command_json("report", run.root, "--focus", "sud")["verdict"]
    assert "UD scores higher than SUD" in command_json("report", run.root)["verdict"]
    with pytest.raises(InputError, match="Did you mean 'alpha'"):
        command("report", run.root, "--focus", "alfa")
    with pytest.raises(InputError, match="to focus on 'mine'"):
        run_study(Study(focus="mine", out=tmp_path / "other"))
    assert not list(tmp_path.glob("other/*/*"))


def test_the_grid_names_the_one_cell_where_a_step_hurts(tmp_path):
    run = simulated_run(tmp_path, "ABC", ALPHA, contrasts=(), seeds=5, steps={"case": 0, "aux": 0})
    assert "no change significantly lowers" in grid.section(analyse(run)).answer

    def worse(cell):
        return {
            "seeds": [
                out.model_copy(
                    update={"marks": "".join("0" if n % 8 == 0 else mark for n, mark in enumerate(out.marks))}
                )
                for out in cell.seeds
            ]
        }

    section = grid.section(analyse(change_cells(run, worse, treebank="B", scheme="ud+aux")))
    assert section.answer == "With alpha, LAS falls significantly with “aux” on B."
    assert "no change significantly raises" in section.text[0]


def test_the_grid_of_schemes_needs_several_schemes_and_treebanks(tmp_path):
    def section(name, treebanks, contrasts):
        run = simulated_run(tmp_path / name, treebanks, ALPHA, contrasts=contrasts, seeds=5, gains={"sud": 8})
        return grid.section(analyse(run))

    assert "rises significantly with “SUD” on every treebank." in section("grid", "AB", THREE_SCHEMES).text[0]
    assert section("one treebank", "A", THREE_SCHEMES) is section("one pair", "AB", THREE_SCHEMES[:1]) is None


@pytest.mark.parametrize(
    ("gains", "first", "last"),
    [
        ([-3, -1, 1], 50 * 2**0.5, 50 * 2**0.5),
        ([-1, 1, -1], 25 * 2**0.5, None),
        ([1, -1, 3], None, 50 * 2**0.25),
        ([1, 2, 3], None, None),
        ([-3, -2, -1], None, None),
    ],
)
def test_a_curve_is_interpolated_in_the_logarithm_of_the_size_and_never_extrapolated(gains, first, last):
    assert [crossing([25, 50, 100], gains, last=flag) for flag in (False, True)] == pytest.approx(
        [first, last]
    )


def efficiency(tmp_path, gap):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=10, fractions=(0.2, 0.4, 0.7), gap=lambda *_: gap)
    report = report_on(run)
    rows = [
        row
        for row in report.to_json()["data_efficiency"]
        if (row["treebank"], row["metric"]) == (None, "las")
    ]
    return rows, str(report.verdict)


@pytest.mark.parametrize("gap", [-6, 6])
def test_the_interval_of_the_share_covers_the_true_share(tmp_path, gap):
    """A simulated score is proportional to the tenth root of the training size."""
    rows, verdict = efficiency(tmp_path, gap)
    better, worse = ("sud", "ud") if gap < 0 else ("ud", "sud")
    true_share, row = 100 * np.power(75 / 81, 10), rows[-1]
    assert row["schemes"] == (worse, better) and len(rows) == 1 + (gap > 0)
    assert true_share / 1.5 < row["ci"][0] < true_share < row["ci"][1] < true_share * 1.5
    assert row["ci"][0] < row["share"] < row["ci"][1]
    assert f"{better.upper()} needs {row['share']:.0f}% of the training data" in verdict


def test_a_share_below_the_smallest_size_is_only_bounded(tmp_path):
    [row], verdict = efficiency(tmp_path, -30)
    assert (row["share"], row["ci"], row["outside"]) == (None, (None, None), "below")
    assert "SUD needs 20% or less of the training data" in verdict


def test_with_no_true_difference_the_interval_reaches_the_whole_training_set(tmp_path):
    rows, _ = efficiency(tmp_path, 0)
    assert all(row["ci"][1] is None for row in rows)


def test_a_scheme_that_falls_behind_with_all_the_data_needs_more_than_all_of_it(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=2, fractions=(0.2, 0.4), gap=lambda *_: 4)

    def best_in_the_middle(cell):
        perfect = [cell.test.model_copy(update={"marks": "2" * len(cell.test.marks)})]
        return {
            "curve": [cell.curve[0], cell.curve[1].model_copy(update={"outputs": perfect}), cell.curve[2]]
        }

    row = analyse(change_cells(run, best_in_the_middle, scheme="sud")).data_efficiency[0]
    assert (row.share, row.outside, row.seed_noise_counted) == (None, "above", False)


def test_the_verdict_on_a_parser_in_focus_names_each_of_a_few_treebanks(tmp_path):
    def gap(treebank, parser):
        return 20 * (parser == "alpha" and treebank == "A")

    run = simulated_run(tmp_path, "AB", contrasts=(), seeds=5, gap=gap)
    answer = focused(run, "beta").verdict.answer
    rows = [row for row in analyse(run).parser_comparisons if (row.treebank, row.metric) == ("A", "las")]
    assert f"alpha is significantly ahead on A (by {-displayed_gain(rows[0]):.2f})" in answer


def test_a_curve_that_lacks_the_whole_training_set_gives_no_share(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=2, fractions=(0.2, 0.4))

    def without_the_whole(cell):
        return {"curve": [*cell.curve[:2], cell.curve[2].model_copy(update={"outputs": []})]}

    assert not analyse(change_cells(run, without_the_whole)).data_efficiency
