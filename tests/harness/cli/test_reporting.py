import json

import pytest

from learnability.harness import write_report
from learnability.harness.analysis.published import published as published_differences
from learnability.harness.cli.reporting import report
from learnability.harness.study.contrasts import list_contrasts
from simulated import PAPER_PARSERS, change_cells, publish, sample_trees, simulated_run
from support import harness_json, in_process


def contents(folder):
    files = [*folder.glob("tables/*"), *folder.glob("figures/*"), folder / "report.html"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.figures
def test_a_rebuilt_report_is_the_same_byte_for_byte_and_leaves_nothing_stale(tmp_path, capsys, monkeypatch):
    fresh, used = (simulated_run(tmp_path / name, parsers={"alpha": "graph"}) for name in ("fresh", "used"))
    found = harness_json("report", fresh.root)
    assert found["report"] == str(fresh.root / "report.html")
    assert (found["failed"], found["warnings"], found["synthetic"]) == ([], [], False)
    assert {
        "schemes",
        "treebank",
        "parser",
        "metric",
        "a",
        "b",
        "delta",
        "mcnemar_p",
        "ci",
        "p",
        "p_adjusted",
    } < set(found["comparisons"][0])

    # An earlier study of other schemes, in which everything failed, and a file of the user's own.
    record = used.record()
    write_report(
        publish(
            used,
            record.model_copy(
                update={
                    "cells": [],
                    "system_contrasts": list_contrasts([], [("ud", "sud"), ("sud", "ud")], ["alpha"]),
                }
            ),
        )
    )
    publish(used, record)
    assert (used.root / "tables" / "table1-sud-vs-ud.csv").exists()
    (used.root / "tables" / "mine.txt").write_bytes(b"mine")
    change_cells(
        used,
        lambda c: {"trials": [t.model_copy(update={"cached": True, "cpu_seconds": 9}) for t in c.trials]},
    )
    monkeypatch.setenv("COLUMNS", "80")
    report(used.root, tables=True)
    assert contents(used.root) == contents(fresh.root) | {"tables/mine.txt": b"mine"}
    shown = capsys.readouterr().out
    for text in (
        "Table 1.",
        "Table 2.",
        "Too few treebanks",
        "Wins",
        "On One, there is no significant difference",
        "Signature",
    ):
        assert text in shown


def test_a_replication_ends_with_its_rank_agreement(tmp_path, capsys, monkeypatch):
    short = [trees[:30] for trees in sample_trees()]
    run = simulated_run(
        tmp_path, list(published_differences())[:5], {"alpha": "graph"}, trees=lambda _: short
    )
    publish(run, run.record().model_copy(update={"beside_paper": True}))
    monkeypatch.setenv("COLUMNS", "200")
    report(tmp_path)
    assert (
        "Over 5 treebanks, our differences correlate with the published ones at Spearman's ρ = "
        in capsys.readouterr().out
    )


@pytest.mark.parametrize("published", [False, True])
def test_a_study_of_one_scheme_gets_its_scores_and_properties(tmp_path, capsys, published):
    run = simulated_run(tmp_path, contrasts=[], fractions=[0.5] * published)
    report(tmp_path, as_published=published or None, as_json=True)
    found, data = json.loads(capsys.readouterr().out), run.record().treebanks[0].schemes["ud"]
    assert found["comparisons"] == []
    assert found["scores"][0]["las"] == run.record().cells[0].test.scores.las
    assert found["properties"][0]["atd"] == (data.as_published if published else data.properties).atd
    assert (tmp_path / "figures" / "curves-One.pdf").exists() == published


def test_bad_arguments_are_refused(tmp_path):
    assert "not a run folder" in in_process("report", tmp_path, expect=2).stderr
    simulated_run(tmp_path)
    assert (
        "Did you mean 'pearson'" in in_process("report", tmp_path, "--correlation", "person", expect=2).stderr
    )


def test_the_answer_fits_one_screen(tmp_path, capsys, monkeypatch):
    gaps = {"ud": 0, "sud": -12}
    simulated_run(tmp_path, "ABCD", PAPER_PARSERS, seeds=2, gap=lambda *_: -12, yardsticks=gaps)
    monkeypatch.setenv("COLUMNS", "80")
    report(tmp_path)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 24
    assert lines[0].startswith("On average over 4 treebanks, SUD scores higher than UD")
    assert any(line.startswith("Gain of SUD over UD") for line in lines)
    assert f"Report: {tmp_path / 'report.html'}" in lines
