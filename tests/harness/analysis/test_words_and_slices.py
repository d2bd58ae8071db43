"""`words(run)` and `report --by`, against the user's own files."""

import sys
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.harness import RunFolder, words
from learnability.harness.report.build import report_on
from simulated import simulated_run
from toy_study import Toy, command, command_json


def in_documents(number, sentence):
    """Two documents, whose first sentences alone name the genre. A bracket opens each sentence."""
    comments = [(0, f"# newdoc id = d{number}"), (0, f"# meta::genre = {'news' if number else 'talk'}")]
    columns = {
        name: ({"forms": "(", "upos": "PUNCT", "deprels": "punct"}.get(name, "_"), *getattr(sentence, name))
        for name in ("forms", "lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")
    }
    heads = (sentence.heads.index(0) + 2, *(head and head + 1 for head in sentence.heads))
    return replace(
        sentence, **columns, heads=heads, extras=(*comments * (number in (0, 12)), *sentence.extras)
    )


@pytest.fixture(scope="module", params=[None, 3], ids=["split", "folds"])
def study(request, tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("words"))
    for file in toy.folder.glob("treebanks/*/*.conllu"):
        write_conllu(file, [in_documents(*pair) for pair in enumerate(read_conllu(file))])
    return toy, toy.run(trials=1, seeds=2, folds=request.param)


def test_each_row_is_a_word_of_the_users_file_and_the_means_are_the_scores(study):
    toy, record = study
    frame = words(toy.out)
    for cell in record.cells:
        own = {
            s.sent_id: s
            for file in toy.folder.glob(f"treebanks/{cell.scheme.upper()}_*/*")
            for s in read_conllu(file)
        }
        for output in cell.outputs:
            rows = frame[(frame.scheme == cell.scheme) & (frame.seed == output.seed)]
            assert len(rows) == output.scores.words and rows.word.min() == 2
            assert 100 * rows.label_right.mean() == pytest.approx(output.scores.las)
            assert (rows.head_right == (rows["head"] == rows.predicted_head)).all()
            for row in rows.itertuples():
                s, n = own[row.sent_id], row.word - 1
                assert (row.form, row.head, row.deprel) == (s.forms[n], s.heads[n], s.deprels[n])
    assert set(zip(frame.document, frame["meta::genre"], strict=True)) == {("d0", "talk"), ("d12", "news")}


@pytest.mark.parametrize(("key", "column"), [("genre", "meta::genre"), ("document", "document")])
def test_slices_have_the_scores_of_their_words(study, blank_figures, key, column):
    toy, _ = study
    means = 100 * words(toy.out).groupby([column, "scheme"]).label_right.mean()
    found = command_json("report", toy.out, "--by", key)["slices"]
    rows = [row for row in found if row["metric"] == "las" and row["treebank"] and not row["scored_as"]]
    assert {row["value"]: (row["a"], row["b"]) for row in rows} == {
        value: pytest.approx((means[value, "ud"], means[value, "sud"])) for value, _ in means.index
    }
    assert min(row["p_adjusted"] for row in rows) == pytest.approx(min(1, 2 * min(row["p"] for row in rows)))
    assert all(row["ci"][0] < row["delta"] < row["ci"][1] for row in rows)


def test_slices_by_length_and_relation_add_up_to_the_difference(study, blank_figures):
    toy, _ = study
    found = command_json("report", toy.out, "--by", "length", "--by", "relation")
    [whole] = (row for row in found["comparisons"] if row["metric"] == "las")
    for key in ("length", "relation"):
        wanted = key, "las", None, None
        rows = [
            r for r in found["slices"] if (r["key"], r["metric"], r["treebank"], r["scored_as"]) == wanted
        ]
        assert sum(row["words"] for row in rows) == whole["words"]
        assert sum(row["delta"] * row["words"] for row in rows) == pytest.approx(
            whole["delta"] * whole["words"]
        )
    assert "by sentence length" in command("report", toy.out, "--by", "length").stdout
    assert not command_json("report", toy.out)["slices"]
    with pytest.raises(InputError, match="Did you mean 'length'"):
        command("report", toy.out, "--by", "lenght")


def test_with_no_true_gap_no_slice_is_significant_and_an_earlier_run_has_no_ids(tmp_path):
    run = simulated_run(tmp_path, seeds=5)
    report = report_on(run, run.record().model_copy(update={"slice_by": ["relation", "length"]}))
    assert len(report.findings.slices) > 100 and not any(row.significant for row in report.findings.slices)
    with pytest.warns(UserWarning, match="earlier release"):
        assert words(run).word.isna().all()


@pytest.mark.filterwarnings("ignore:An earlier release")
def test_words_needs_little_more_memory_than_its_frame(tmp_path):
    run = simulated_run(tmp_path, seeds=5)
    words(run)  # Imports and caches must not count.
    tracemalloc.start()
    frame = words(run)
    retained, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(frame) == 2 * 2 * 5 * 1509 and peak < 1.5 * retained


def test_a_notebook_shows_progress_and_tables(toy, monkeypatch):
    shown = []
    line = SimpleNamespace(update=lambda data, raw: shown.append(data["text/plain"]))
    display = SimpleNamespace(display=lambda data, **_: line)
    shell = SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell, display=display))
    toy.run(trials=1)
    assert any("dev LAS" in text for text in shown)
    tables = report_on(RunFolder.open(toy.out)).tables
    assert all("<table" in tables[name]._repr_html_() for name in ("pooled", "breakdown-by-treebank"))
