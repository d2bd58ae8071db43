"""Imported output with its own tokenisation or with faults: one score, and no unearned claim."""

from dataclasses import replace
from statistics import fmean

import pytest

from learnability.data import InputError, Sentence, convert, write_conllu
from learnability.data.sample import generate_sample
from learnability.eval import compare, evaluate
from learnability.harness import Study, run_study
from learnability.harness.gate.scores import cell_scores
from learnability.harness.report.build import report_on, write_report
from learnability.harness.store.folder import RunFolder

SCHEMES = ("ud", "sud")


@pytest.fixture(scope="module")
def gold():
    sample = generate_sample()
    return {scheme: {split: trees[:40] for split, trees in sample[scheme].items()} for scheme in SCHEMES}


def retokenised(trees, step):
    """The trees with the last letter of every `step`th sentence's last word as a word of its own."""
    for number, tree in enumerate(trees):
        word = max(word for word, form in enumerate(tree.forms) if len(form) > 1)
        if number % step:
            yield tree
            continue
        forms, labels = list(tree.forms), list(tree.deprels)
        heads = [head + (head > word + 1) for head in tree.heads]
        forms[word : word + 1] = forms[word][:-1], forms[word][-1]
        heads.insert(word + 1, word + 1), labels.insert(word + 1, labels[word])
        yield Sentence.of(forms, heads, labels)


def study(folder, gold, outputs, lenient=False, **settings):
    """`outputs` has the parses by scheme, and then by seed."""
    files = {
        scheme: {split: folder / f"{scheme}-{split}.conllu" for split in gold[scheme]} for scheme in gold
    }
    for scheme, splits in files.items():
        for split, path in splits.items():
            write_conllu(path, gold[scheme][split])
    for scheme, parses in outputs.items():
        for seed, parse in enumerate(parses):
            write_conllu(folder / f"out.{scheme}.{seed}", parse)
    parser = {"theirs": {"predictions": folder / "out.{scheme}.{seed}", "lenient": lenient}}
    record = run_study(
        Study(treebank={"Text": {"files": files}}, parser=parser, out=folder / "run", jobs=1, **settings)
    )
    return record, RunFolder.open(folder / "run")


def scored(folder, scheme, seed=0, **options):
    [other] = set(SCHEMES) - {scheme}
    golds = folder / f"{scheme}-test.conllu", folder / f"{other}-test.conllu"
    return evaluate(golds[0], folder / f"out.{scheme}.{seed}", punct="drop", other_golds=golds[1:], **options)


def test_retokenised_output_has_evals_score_in_every_row_and_earns_no_claim(tmp_path, gold):
    steps = {"ud": (7, 8, 9), "sud": (1, 1, 2)}
    outputs = {name: [retokenised(gold[name]["test"], step) for step in steps[name]] for name in SCHEMES}
    record, run = study(tmp_path, gold, outputs)
    expected = [fmean(scored(tmp_path, scheme, seed).las for seed in range(3)) for scheme in SCHEMES]
    report = report_on(run, record.model_copy(update={"slice_by": ["length"]})).to_json()
    assert [row["las"] for row in report["scores"]] == pytest.approx(expected)
    for rows in (report["comparisons"], report["pooled"], report["claims"]):
        [row] = (row for row in rows if row["metric"] == "las")
        assert [row["a"], row["b"]] == pytest.approx(expected)
    assert all("not made" in row["caveat"] for row in report["wins"])
    assert {row["mcnemar_p"] for row in report["comparisons"]} == {None}
    assert report["yardsticks"] == report["breakdown"] == report["slices"] == []
    [claim], [doubt] = report["claims"], record.doubts
    assert (claim["kind"], claim["leader"]) == ("higher", "ud")
    assert "The output of theirs" in doubt and "scores are F1" in doubt

    write_report(run)
    assert "scores are F1" in (run.root / "report.html").read_text(encoding="utf-8")

    for cell, las in zip(cell_scores(record, run), expected, strict=True):
        assert (cell.las, cell.las_full) == pytest.approx((las, las))
        assert sum(cell.spread.errors.values()) == pytest.approx(100 - las, abs=0.01)


def test_faulty_output_needs_lenient_and_then_has_the_test_of_compare(tmp_path, gold):
    outputs = {"ud": [gold["ud"]["test"][3:]], "sud": [gold["sud"]["test"][1:]]}
    with pytest.raises(InputError, match=r"out\.ud\.0:.*the words differ.*lenient = true"):
        study(tmp_path, gold, outputs)
    with pytest.raises(InputError, match="lenient is 'yes'"):
        study(tmp_path, gold, outputs, "yes")
    record, run = study(tmp_path, gold, outputs, lenient=True)
    files = [tmp_path / name for scheme in SCHEMES for name in (f"{scheme}-test.conllu", f"out.{scheme}.0")]
    expected = compare(*files, punct="drop", lenient=True)
    report = report_on(run).to_json()
    [row] = (row for row in report["comparisons"] if row["metric"] == "las")
    assert [row[key] for key in ("a", "b", "p", "mcnemar_p")] == pytest.approx(
        [expected.las.a, expected.las.b, expected.las.p, expected.las.mcnemar_p]
    )
    assert tuple(row["unusable_words"] for row in report["scores"]) == expected.unusable_words
    assert report["breakdown"] and not report["yardsticks"]
    assert f"{sum(expected.unusable_words)} of {2 * expected.words:,} words missing" in record.doubts[-1]


def test_intersect_may_drop_and_reorder_the_sentences_of_retokenised_output(tmp_path, gold):
    ud, sud = (gold[scheme]["test"] for scheme in SCHEMES)
    extra = replace(sud[0], forms=tuple(f"{form}s" for form in sud[0].forms))
    reordered = [extra, *reversed(sud)]
    files = {"ud": gold["ud"], "sud": gold["sud"] | {"test": reordered}}
    parses = list(retokenised(reordered, 2))
    record, run = study(tmp_path, files, {"ud": [ud], "sud": [parses]}, intersect=True)
    expected = evaluate(sud, parses[:0:-1], punct="drop", other_golds=[ud])
    output = record.cells[1].test
    assert (output.marks, output.uneven_counts) == (expected.marks, expected.uneven_counts)
    prepared = run.sentences(record.treebanks[0].schemes["sud"].test)
    assert evaluate(prepared, run.sentences(output.predictions)).marks == expected.marks


def test_output_that_was_never_parsed_stops_the_study(tmp_path, gold):
    outputs = {scheme: [[tree.blinded() for tree in gold[scheme]["test"]]] for scheme in SCHEMES}
    with pytest.raises(InputError, match="never parsed"):
        study(tmp_path, gold, outputs)


def test_output_in_a_derived_scheme_is_scored_against_that_schemes_trees(tmp_path, gold):
    converted = list(convert(gold["ud"]["test"], "ud+case"))
    write_conllu(tmp_path / "out.ud+case.0", retokenised(converted, 3))
    record, _ = study(tmp_path, {"ud": gold["ud"]}, {"ud": [gold["ud"]["test"]]}, schemes=["ud", "ud+case"])
    expected = evaluate(converted, tmp_path / "out.ud+case.0", punct="drop")
    assert (record.cells[1].test.marks, record.cells[1].test.scores.las) == (expected.marks, expected.las)


def test_a_sentence_of_punctuation_alone_does_not_shift_the_derived_trees(tmp_path, gold):
    ud = gold["ud"]["test"]
    ud = [ud[0], Sentence.of(["!"], [0], ["root"], upos=["PUNCT"]), *ud[1:]]
    outputs = {"ud": [ud], "sud": [convert(ud, "sud")]}
    record, _ = study(tmp_path, {"ud": gold["ud"] | {"test": ud}}, outputs, derive=True)
    assert [cell.test.scores.las for cell in record.cells] == [100, 100]


def test_one_unparsed_word_leaves_the_whole_parser_out_of_conversion(tmp_path, gold):
    outputs = {scheme: [gold[scheme]["test"]] for scheme in SCHEMES}
    record, run = study(tmp_path, gold, outputs, lenient=True)
    assert all(cell.yardsticks for cell in record.cells)
    # A study's own files, without the punctuation, can be imported too.
    first, *rest = run.sentences(record.treebanks[0].schemes["sud"].test)
    outputs["sud"] = [[first, *rest]]
    assert study(tmp_path, gold, outputs)[0].cells[1].test.scores.las == 100
    outputs["sud"] = [[first.with_arcs([-1, *first.heads[1:]], first.deprels), *rest]]
    record, _ = study(tmp_path, gold, outputs, lenient=True)
    assert [(cell.test.unusable_words, cell.yardsticks) for cell in record.cells] == [(0, {}), (1, {})]
