"""The probe's statistics and sentences, from predictions with planted errors in place of an encoder."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from learnability.eval.paradigms.probing import deal_groups, make_splits, replicate_scores
from learnability.harness import ProbeOptions, align_treebanks, measure_folders
from learnability.harness.paradigms.probe import ProbeCondition, Probed
from learnability.harness.paradigms.probe_report import probe_json, probe_means, probe_report
from learnability.harness.render.figure import SCREEN
from parallel_support import assert_fits_a_phone, without_figures, write_chains


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Return probing results for three made-up languages.

    The second annotation is nearly all length, and only its length is predicted. The first has more signal.
    """
    folder = tmp_path_factory.mktemp("planted")
    align_treebanks(*write_chains(folder, 300), folder / "chains")
    [corpus] = measure_folders([folder / "chains"])

    def language(seed):
        rng = np.random.default_rng(seed)
        lengths, signal, noise = rng.permutation(300), *rng.normal(size=(2, 300, 8))
        length = lengths[:, None] / 100
        gold = length + signal * np.repeat([1.5, 0.2], 4)
        guesses = {
            ("pretrained", 1): length + signal * np.repeat([0.4, 0], 4) + noise * np.repeat([0.4, 0.1], 4),
            ("random", 1): length + noise * np.repeat([0.4, 0.1], 4),
            ("length", None): np.tile(length, 8),
        }
        replicates = {}
        for setting, splits in make_splits(corpus.texts, corpus.measures, 1).items():
            tests = list(
                zip((split.test for split in splits), deal_groups(corpus.texts, splits, 1), strict=True)
            )
            for view, guess in guesses.items():
                result = np.array(
                    [replicate_scores(guess[t], gold[t], lengths[t], groups) for t, groups in tests]
                )
                replicates[ProbeCondition(*view, setting)] = result.reshape(len(splits), -1, 2, 2, 4)
        return Probed(
            replace(corpus, name=f"l{seed}", title=f"l{seed}"),
            ProbeOptions(),
            "0" * 8,
            (1,),
            replicates,
            0,
            0,
        )

    return [language(seed) for seed in range(3)]


def row(rows, **wanted):
    [result] = (r for r in rows if r | wanted | {"source": "pretrained", "setting": "all"} == r)
    return result


def test_a_difference_due_to_length_flips_sign_without_it(planted):
    result = probe_json(planted[0])
    difference = row(result["gaps"], feature="mean")
    assert difference["ci"][1] < 0 < difference["partial_ci"][0]
    first, second = (row(result["scores"], feature="avg-len", side=s) for s in ("dependency", "constituency"))
    assert first["rho"] - second["rho"] == pytest.approx(row(result["gaps"], feature="avg-len")["delta"])
    assert first["ci"][0] < first["rho"] < first["ci"][1]
    assert second["partial_rho"] < second["rho"] / 4 < first["partial_rho"]
    assert {r["partial_rho"] for r in result["scores"] if r["source"] == "length"} == {None}


def test_the_mean_across_languages_has_the_interval_of_a_t_test(planted):
    deltas = [row(probe_json(probed)["gaps"], feature="mean")["delta"] for probed in planted]
    result = row(probe_means(planted)["gaps"], feature="mean")
    assert result["ci"] == pytest.approx(tuple(stats.ttest_1samp(deltas, 0).confidence_interval()))


def test_the_page_says_what_was_planted(planted, tmp_path):
    report = probe_report(planted)
    assert report.summary[1].startswith("l0: constituency is predicted significantly better, by 0.")
    assert "partialled out, dependency is predicted significantly better" in report.summary[1]
    assert report.summary[-2].startswith(
        "Across the languages, constituency is predicted significantly better"
    )
    assert "for dependency it helps" in report.answers["training"][0]
    assert "for constituency there is no significant effect" in report.answers["training"][0]
    with without_figures():
        page = report.write(tmp_path).read_text("utf-8")
    assert page.index("Every tree was paired") < page.index(report.summary[1]) < page.index("<h2")
    assert page.count("<table") == len(report.tables)


def test_every_chart_is_on_the_page_and_fits_a_phone(planted, tmp_path, blank_pdfs):
    report = probe_report(planted[:2])
    assert_fits_a_phone(report.write(tmp_path).read_text("utf-8"), len(report.figures))
    figures = {path.stem for path in tmp_path.glob("figures/*.pdf")}
    assert figures == {"differences", "example", "features", "gaps", "layers"}


def test_blue_stands_for_the_first_side_in_the_heat_map_as_in_the_curves(planted):
    figure, caption = probe_report(planted[:1]).figures["differences"](SCREEN)
    red, _, blue, _ = figure.axes[0].collections[0].to_rgba(1)
    assert blue > red
    assert "Blue: dependency is predicted better" in caption


def test_a_model_in_a_folder_is_named_without_its_path(planted, tmp_path):
    (model := tmp_path / "kim/bert").mkdir(parents=True)
    probed = replace(planted[0], options=ProbeOptions(str(model)))
    with without_figures():
        page = probe_report([probed]).write(tmp_path).read_text("utf-8")
    assert "bert, probed with" in page
    assert "kim" not in page
    assert probe_json(probed)["signature"].startswith(f"model:{model}@")
