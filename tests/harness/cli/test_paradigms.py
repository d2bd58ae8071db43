import json
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from learnability.data import Sentence, write_conllu
from learnability.harness import align_treebanks
from learnability.harness.cli.commands import app
from parallel_support import assert_fits_a_phone, flat, saved, without_figures, write_chains
from support import in_process


def run(*arguments, figures=False):
    with nullcontext() if figures else without_figures():
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_align_and_profile(tmp_path):
    trees, sentences = write_chains(tmp_path, 40)
    saved(trees, trees.read_text() + "(ROOT (S (V broken)\n")
    out = tmp_path / "my chains é"
    aligned = run("align", trees, sentences, "--out", out, "--json")
    result = json.loads(aligned.stdout)
    assert (result["pairs"], result["unmatched"], result["malformed"]) == (40, 1, 1)
    assert "chains.ptb:41: an opening bracket is never closed" in aligned.stderr
    assert "40 pairs" in run("align", trees, sentences, "--out", out).stdout

    result = json.loads(run("profile", out, "--json").stdout)
    for name in "all", "min", "max":
        words, depth = result["sets"][name]["words"], result[name]["max-depth"]
        assert depth["dependency"]["mean"] == pytest.approx(words - 1)
        assert depth["constituency"]["mean"] == pytest.approx(words + 1)
        assert depth["r"] == pytest.approx(1)
    assert result["all"]["avg-cl-len"]["r"] is None
    assert result["length"]["max-depth"]["with_length"] == pytest.approx([1, 1])
    assert result["length"]["max-depth"]["partial_agreement"] is None
    assert result["report"] == str(out / "profile/report.html")
    page = (out / "profile/report.html").read_text("utf-8")
    assert page.index("Left unpaired: 1 of the 41 constituency trees (2%).") < page.index("<h2")
    assert "constituency is significantly higher in depth" in page
    assert "the means do not differ significantly in clause length" in page
    assert "cannot be tested, since the phrase trees have no empty elements" in page


def test_languages_side_by_side(tmp_path, blank_pdfs):
    for name, count in ("<i>one", 1), ("[two]", 12):
        align_treebanks(*write_chains(tmp_path, count), tmp_path / name)
    shown = run(
        "profile", tmp_path / "<i>one", tmp_path / "[two]", "--out", tmp_path / "both", figures=True
    ).stdout
    assert "[two]: 12 pairs" in shown
    page = (tmp_path / "both/report.html").read_text("utf-8")
    assert ("&lt;i&gt;one" in page, "<i>one" in page, page.count("<img")) == (True, False, 2 * 4)
    assert_fits_a_phone(page, 4)
    assert len((tmp_path / "both/tables/max-depth.csv").read_text("utf-8").splitlines()) == 1 + 2 * 3


def test_each_language_counts_once_in_the_means(tmp_path):
    for name, count in ("few", 3), ("many", 30):
        align_treebanks(*write_chains(tmp_path, count), tmp_path / name)
    result = json.loads(
        run("profile", tmp_path / "few", tmp_path / "many", "--out", tmp_path / "o", "--json").stdout
    )
    few, many = (found["sets"]["all"]["words"] for found in result["languages"].values())
    assert few != many
    assert result["means"]["all"]["max-depth"]["dependency"]["mean"] == pytest.approx((few + many) / 2 - 1)


def test_a_planted_link_between_crossing_arcs_and_traces_is_found(tmp_path):
    words = [[f"{letter}{number}" for letter in "abcd"] for number in range(40)]
    heads = [[0, 1, 1, 2] if number < 10 else [0, 1, 2, 3] for number in range(40)]
    write_conllu(
        tmp_path / "a.conllu", [Sentence.of(*pair, ["dep"] * 4) for pair in zip(words, heads, strict=True)]
    )
    traces = ["(NP (-NONE- *T*-1))" if 1 <= number < 13 else "" for number in range(40)]
    trees = (
        f"(S {' '.join(f'(X {form})' for form in forms)} {trace})\n"
        for forms, trace in zip(words, traces, strict=True)
    )
    align_treebanks(saved(tmp_path / "a.ptb", "".join(trees)), tmp_path / "a.conllu", tmp_path / "out")
    found = json.loads(run("profile", tmp_path / "out", "--json").stdout)["traces"]["indexed"]
    assert found["odds_ratio"] == pytest.approx(9 * 27 / (1 * 3))
    page = (tmp_path / "out/profile/report.html").read_text("utf-8")
    assert (
        "yes. Of 10 sentences with crossing arcs, 9 had indexed traces, where length alone would give 3.0."
        in page
    )


def test_nothing_paired_is_reported_and_cannot_be_profiled(tmp_path):
    write_conllu(tmp_path / "a.conllu", [flat("a")])
    trees = saved(tmp_path / "b.ptb", "(S (X b))")
    assert (
        "no sentences were paired"
        in run("align", trees, tmp_path / "a.conllu", "--out", tmp_path / "out").stderr
    )
    assert "unmatched.csv" in in_process("profile", tmp_path / "out", expect=2).stderr
