"""A study's slices, on made-up outputs whose errors are known."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from learnability.data import InputError, Sentence
from learnability.data.conllu import format_conllu
from learnability.eval import LabelPolicy
from learnability.harness import RunFolder, analyse, words
from learnability.harness.analysis.results import Results
from learnability.harness.analysis.slice_keys import KEYS, slice_phrase
from learnability.harness.analysis.study_text import StudyText
from learnability.harness.report.build import report_on
from learnability.harness.report.sections import parser_slices, scheme_slices
from learnability.harness.study.slice_rules import BUILT_IN_KEYS
from simulated import change_cells, publish, sample_trees, simulated_run, with_settings
from toy_study import command, command_json

ALPHA = {"alpha": "graph"}
BOTH = {"ud": 0, "sud": 0}


def text_of(run, *schemes):
    record = run.record()
    return StudyText.of(Results(run, record, record.treebanks[0]), schemes or ["ud"])


def spoiled(marks, positions):
    digits = np.array(list(marks))
    digits[positions[::2]] = "0"
    return "".join(digits)


def plant(run, positions, own=True, scored_as=(), **where):
    """Make every second word at `positions` wrong, in a system's own scheme and in `scored_as`."""

    def change(cell):
        seeds = [out.model_copy(update={"marks": spoiled(out.marks, positions)}) for out in cell.seeds]
        converted = {
            name: [spoiled(marks, positions) for marks in cell.yardsticks[name]] for name in scored_as
        }
        return {"seeds": seeds if own else cell.seeds, "yardsticks": cell.yardsticks | converted}

    return change_cells(run, change, **where)


def sliced(run, *keys, **settings):
    record = with_settings(run.record(), **settings).model_copy(update={"slice_by": list(keys)})
    return [row for row in analyse(run, record).slices if row.metric == "las"]


def significant(rows):
    return {(row.scored_as, row.value) for row in rows if row.significant and row.treebank is None}


def test_every_built_in_key_is_reserved():
    assert tuple(KEYS) == BUILT_IN_KEYS


def test_a_difference_planted_between_parsers_is_found_only_there(tmp_path):
    run = simulated_run(tmp_path, contrasts=(), seeds=5)
    assert not significant(analyse(run).parser_slices)
    assert "is significantly" not in parser_slices.section(analyse(run)).answer
    plant(run, text_of(run).slices("upos")["ADP"], parser="alpha")
    rows = sliced(run, "upos")
    assert significant(rows) == {(None, "ADP")}
    assert {(row.parsers, row.parser, row.schemes) for row in rows} == {
        (("alpha", "beta"), None, ("ud", "ud"))
    }
    section = parser_slices.section(analyse(run))
    assert section.answer.startswith("alpha is significantly behind beta on")
    assert "the POS tag ADP (by " in section.answer and "beta is not significantly behind" in section.answer


def test_one_seed_shows_no_difference_between_parsers(tmp_path):
    run = simulated_run(tmp_path, contrasts=())
    adpositions = text_of(run).slices("upos")["ADP"]
    change_cells(
        run,
        lambda c: {"test": c.test.model_copy(update={"marks": spoiled(c.test.marks, adpositions)})},
        parser="beta",
    )
    rows = sliced(run, "upos")
    assert min(row.p_adjusted for row in rows) < 0.001 and not significant(rows)
    assert parser_slices.section(analyse(run)).answer.startswith(
        "No difference between parsers can be significant"
    )


@pytest.mark.parametrize(
    ("scored_as", "is_named"), [((), False), (["ud"], False), (["sud"], False), (["ud", "sud"], True)]
)
def test_a_scheme_is_ahead_on_a_slice_only_if_it_is_in_both_common_schemes(tmp_path, scored_as, is_named):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=5, yardsticks=BOTH)
    plant(run, text_of(run).slices("construction")["auxiliaries"], scored_as=scored_as, scheme="ud")
    found = significant(sliced(run, "construction"))
    assert {scheme for scheme, value in found if value == "auxiliaries"} == {None, *scored_as}
    answer = scheme_slices.section(analyse(run)).answer
    assert ("SUD is significantly ahead on auxiliaries" in answer) == is_named
    assert ("neither scheme is significantly ahead" in answer) != is_named


@pytest.mark.parametrize(("worse", "better"), [("ud", "sud"), ("sud", "ud")])
def test_the_examples_between_schemes_are_errors_of_the_scheme_that_is_behind(tmp_path, worse, better):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=5, yardsticks=BOTH)
    plant(run, text_of(run).slices("construction")["auxiliaries"], scored_as=BOTH, scheme=worse)
    headings = [group.heading for group in scheme_slices.section(analyse(run)).examples(run)]
    assert (
        f"Examples, from One: auxiliaries, where {worse.upper()} errs and {better.upper()} does not"
        in headings
    )


def test_leads_in_opposite_directions_name_no_scheme(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=5, yardsticks=BOTH)
    auxiliaries = text_of(run).slices("construction")["auxiliaries"]
    plant(run, auxiliaries, scored_as=["sud"], scheme="ud")
    plant(run, auxiliaries, scored_as=["ud"], scheme="sud")
    assert "auxiliaries" not in scheme_slices.section(analyse(run)).answer


def test_without_a_common_scheme_the_answer_says_so(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, seeds=5)
    plant(run, text_of(run).slices("construction")["auxiliaries"], scheme="sud")
    answer = scheme_slices.section(analyse(run)).answer
    assert (
        "the gain of SUD stands out on auxiliaries (−" in answer
        and "cannot be scored in both schemes" in answer
    )


def with_inexact_words(run, treebank, count):
    """Make the first `count` test words of a treebank convert inexactly."""
    record, treebanks = run.record(), []
    for data in record.treebanks:
        marks = ("0" * count * (data.name == treebank)).ljust(data.sizes["test"].words, "2")
        schemes = {
            name: gold.model_copy(update={"converted_marks": dict.fromkeys(BOTH, marks)})
            for name, gold in data.schemes.items()
        }
        treebanks.append(data.model_copy(update={"schemes": schemes}))
    return publish(run, record.model_copy(update={"treebanks": treebanks}))


@pytest.mark.parametrize(("inexact", "scored"), [(100, {"A", "B", None}), (700, {"B", None})])
def test_slices_in_a_common_scheme_add_up_to_its_difference(tmp_path, inexact, scored):
    run = with_inexact_words(
        simulated_run(tmp_path, "AB", ALPHA, seeds=2, yardsticks={"ud": 3, "sud": -2}), "A", inexact
    )
    rows = [row for row in sliced(run, "distance") if row.scored_as == "sud"]
    assert {row.treebank for row in rows} == scored
    for whole in analyse(run).yardsticks:
        if (whole.yardstick, whole.metric) == ("sud", "las") and whole.treebank in scored:
            parts = [row for row in rows if row.treebank == whole.treebank]
            assert sum(row.share for row in parts) == pytest.approx(100)
            assert sum(row.gain * row.share / 100 for row in parts) == pytest.approx(whole.gain)


def test_the_keys_are_corrected_together(tmp_path):
    run = simulated_run(tmp_path, seeds=5, gap=lambda *_: 8)
    rows = [row for row in sliced(run, "upos", "length") if row.parser and row.treebank]
    assert min(row.p_adjusted for row in rows) == pytest.approx(len(rows) * min(row.p for row in rows))


def test_distance_is_the_longer_of_the_two_schemes_arcs(tmp_path):
    forms, labels = list("abcdefghi"), ["dep"] * 9
    first = Sentence.of(forms, [0, 1, 1, 1, 4, 5, 1, 1, 8], labels)
    second = Sentence.of(forms, [2, 0, 2, 3, 3, 5, 6, 7, 8], labels)
    run = simulated_run(tmp_path, parsers=ALPHA, trees=lambda _: [[first], [second]])
    found = {
        value: list(positions) for value, positions in text_of(run, "ud", "sud").slices("distance").items()
    }
    assert found == {"root": [0, 1], "1": [5, 8], "2": [2, 4], "3–6": [3, 6], "7 or more": [7]}


def test_frequency_counts_the_training_set_of_each_words_own_fold(toy):
    record = toy.run(trials=1, folds=3)
    run_text = text_of(run := RunFolder.open(toy.out))
    expected = []
    for fold in record.treebanks[0].schemes["ud"].folds:
        counts = Counter(form for tree in run.sentences(fold.train) for form in tree.forms)
        expected += [counts[form] for tree in run.sentences(fold.test) for form in tree.forms]
    bounds = {"unseen": (0, 0), "1": (1, 1), "2–9": (2, 9), "10–99": (10, 99)}
    found = run_text.slices("frequency")
    assert set(found) == set(bounds)
    for value, (low, high) in bounds.items():
        assert list(found[value]) == [word for word, count in enumerate(expected) if low <= count <= high]


def test_constructions_are_read_from_ud_wherever_it_stands_or_else_from_sud_converted_back(tmp_path):
    ud, sud = sample_trees()
    unrelated = [tree.with_arcs(tree.heads, ["dep"] * len(tree)) for tree in ud]
    ud_second = simulated_run(
        tmp_path / "second", trees=lambda _: [unrelated, ud], contrasts=[("mine", "ud")]
    )
    no_ud = simulated_run(tmp_path / "none", trees=lambda _: [sud, unrelated], contrasts=[("sud", "mine")])
    expected = text_of(simulated_run(tmp_path / "first")).slices("construction")["auxiliaries"]
    for text in (text_of(ud_second, "mine"), text_of(no_ud, "sud")):
        assert np.array_equal(text.slices("construction")["auxiliaries"], expected)


def test_labels_of_a_third_scheme_have_no_constructions(tmp_path):
    trees = [[replace(tree, deprels=("Atr",) * len(tree)) for tree in sample_trees()[0]]] * 2
    run = simulated_run(tmp_path, parsers=ALPHA, trees=lambda _: trees)
    assert {row.key for row in analyse(run).scheme_slices} == {"distance"}
    with pytest.raises(InputError, match="neither UD's nor SUD's"):
        sliced(run, "construction")


def test_a_slice_table_is_on_the_page_and_can_be_asked_for(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA)
    tables = {"verbs": {"upos": "VERB"}, "nothing": {"upos": "verb"}}
    verbs = sum(tree.upos.count("VERB") for tree in sample_trees()[0])
    rows = sliced(run, "verbs", slice=tables)
    assert {row.value: row.words for row in rows} == {"verbs": verbs, "(none)": 1509 - verbs}
    assert "slices-verbs" in report_on(run, with_settings(run.record(), slice=tables)).tables
    with pytest.raises(InputError, match=r"no test word meets the conditions of \[slice.nothing\]"):
        sliced(run, "nothing", slice=tables)


def test_report_takes_slice_tables_from_a_file_and_leaves_the_study_as_it_is(toy):
    toy.run(trials=1)
    stored = (toy.out / "study.json").read_bytes()
    (toy.folder / "slices.toml").write_text("[slice.nouns]\nupos = 'NOUN'")
    rows = command_json("report", toy.out, "--slices", toy.folder / "slices.toml", "--by", "nouns")["slices"]
    frame = words(toy.out)
    means = 100 * frame[frame.upos == "NOUN"].groupby("scheme").label_right.mean()
    assert (rows[0]["value"], rows[0]["scored_as"]) == ("(none)", None)
    [row] = (
        r
        for r in rows
        if (r["value"], r["metric"], r["treebank"], r["scored_as"]) == ("nouns", "las", None, None)
    )
    assert (row["a"], row["b"]) == pytest.approx((means["ud"], means["sud"]))
    assert (toy.out / "study.json").read_bytes() == stored


def test_a_single_system_gets_its_scores_and_its_relations(toy):
    toy.run(trials=1, seeds=2, schemes="ud")
    found, frame = command_json("report", toy.out, "--by", "relation"), words(toy.out)
    frame["gold"], frame["predicted"] = (
        frame[name].map(LabelPolicy()) for name in ("deprel", "predicted_deprel")
    )
    recall, precision = (100 * frame.groupby(name).label_right.mean() for name in ("gold", "predicted"))
    rows = [row for row in found["slices"] if (row["metric"], row["treebank"]) == ("las", None)]
    assert {row["value"]: row["score"] for row in rows} == pytest.approx(dict(recall))
    assert all(0 <= row["ci"][0] <= row["score"] <= row["ci"][1] <= 100 for row in rows)
    for row in found["relations"]:
        name = row["relation"]
        assert (row["recall"], row["precision"]) == pytest.approx((recall[name], precision.get(name)))
        assert row["words"] == (frame.gold == name).sum() / 2
        taken_for = 100 * frame[frame.gold == name].predicted.value_counts(normalize=True)
        assert row["confusions"] == pytest.approx({label: taken_for[label] for label in row["confusions"]})
        assert row["wrong_head"] == pytest.approx(taken_for.get(name, 0) - row["recall"])
    assert "LAS by gold relation" in command("report", toy.out, "--by", "relation").stdout
    assert not command_json("report", toy.out, "--by", "upos")["relations"]
    assert "Where does the parser err?" in (toy.out / "report.html").read_text(encoding="utf-8")


def test_the_examples_of_a_planted_difference_show_it(tmp_path):
    gold = sample_trees()[0]
    run = simulated_run(tmp_path, contrasts=(), seeds=2)

    def outputs(cell):
        is_wrong = [[tag == "ADP" and cell.parser == "beta" for tag in tree.upos] for tree in gold]
        labels = [
            ["<b>" if wrong else label for wrong, label in zip(flags, tree.deprels, strict=True)]
            for flags, tree in zip(is_wrong, gold, strict=True)
        ]
        parse = run.put(format_conllu(map(Sentence.with_arcs, gold, (tree.heads for tree in gold), labels)))
        marks = "".join("1" if wrong else "2" for flags in is_wrong for wrong in flags)
        return {
            "seeds": [seed.model_copy(update={"marks": marks, "predictions": parse}) for seed in cell.seeds]
        }

    findings = analyse(change_cells(run, outputs))
    groups = {group.heading: group.examples for group in parser_slices.section(findings).examples(run)}
    examples = groups["Examples, from One: the POS tag ADP, where beta errs and alpha does not"]
    assert len({example.sentence for example in examples}) == 2
    for (first, right), (second, wrong) in (example.trees for example in examples):
        assert (first, second) == ("alpha: no errors", "beta: 1 error") and not right.below
        assert [tag for _, tag, is_marked in wrong.words if is_marked] == ["ADP"]
        assert [arc.label for arc in wrong.below] == ["<b>"]


def test_slices_have_names_that_read_in_a_sentence():
    cases = [
        ("distance", "root"),
        ("distance", "2"),
        ("frequency", "unseen"),
        ("mine", "mine"),
        ("genre", "news"),
    ]
    assert [slice_phrase(*case) for case in cases] == [
        "roots", "arcs of length 2", "words unseen in training", "the slice mine", "genre news"
    ]  # fmt: skip


def test_a_system_that_lacks_trials_has_a_footnote_on_its_slices_and_relations(tmp_path):
    run = simulated_run(tmp_path, parsers=ALPHA, contrasts=())
    tables = report_on(change_cells(run, lambda cell: {"trials": cell.trials[:2]})).tables
    assert all("budget" in tables[name].render("md") for name in ("slices-upos", "relations"))


def test_a_slice_table_picks_the_same_words_in_every_scheme(tmp_path):
    rows = sliced(simulated_run(tmp_path), "subjects", slice={"subjects": {"deprel": "nsubj"}})
    sizes = {row.schemes: row.words for row in rows if row.value == "subjects"}
    assert set(sizes) == {("ud", "sud"), ("ud", "ud"), ("sud", "sud")} and len(set(sizes.values())) == 1


def test_every_word_is_in_a_construction_or_else_in_none(tmp_path):
    by_value = text_of(simulated_run(tmp_path)).slices("construction")
    in_none = by_value.pop("(none)")
    assert sorted([*in_none, *set(np.concatenate(list(by_value.values())))]) == list(range(1509))
