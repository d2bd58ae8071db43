"""Studies of schemes that steps make, with the toy parser."""

import shutil
from itertools import product

import pytest

from learnability.data import InputError, Sentence, convert, read_conllu, write_conllu
from learnability.data.steps import SUD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.transforms.mutable_tree import Rules
from learnability.data.trees import is_tree
from learnability.eval.scores import evaluate
from learnability.harness import RunFolder, analyse, estimate_study, load_study, write_report
from learnability.harness.prepare.converter import Converter
from learnability.harness.report.verdict import verdict
from learnability.harness.store.files import StorageError
from toy_study import Toy

CHAIN = """
import sys
for line in sys.stdin:
    row = line.rstrip("\\n").split("\\t")
    if row[0].isdigit():
        {change}
    print(*row, sep="\\t")
"""
PREVIOUS_WORD = 'row[6:8] = str(int(row[0]) - 1), "dep"'
EXACT = {"noise": "0"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One folder for the tests that change no file in it, so that what they have in common is done once."""
    return Toy(tmp_path_factory.mktemp("shared"))


def own_step(toy, change, back=None):
    table = "\n[step.mine]\ncommand = ['{python}', '-IS', 'step.py']\n"
    (toy.folder / "step.py").write_text(CHAIN.format(change=change))
    if back:
        (toy.folder / "back.py").write_text(CHAIN.format(change=back))
        table += "back = ['{python}', '-IS', 'back.py']\n"
    if "[step" not in toy.file.read_text():
        toy.file.write_text(toy.file.read_text() + table)


def arcs(sentences):
    return [(sentence.heads, sentence.deprels) for sentence in sentences]


def test_a_scheme_against_itself_differs_on_no_yardstick(toy):
    record = toy.run(schemes=["ud+case+aux", "ud+aux+case"], trials=1)
    assert len(toy.trained()) == 1
    found = analyse(toy.out)
    assert {row.yardstick for row in found.yardsticks} == {"ud", "sud", *record.contrasts[0]}
    assert {row.delta for row in [*found.comparisons, *found.yardsticks, *found.baselines]} == {0}
    run, data = RunFolder.open(toy.out), record.treebanks[0].schemes["ud+aux+case"]
    words = run.sentences(data.test)
    assert {
        s.upos[head - 1] for s in words for head, x in zip(s.heads, s.deprels, strict=True) if x == "case"
    } == {"ADP"}


def exact_words(run, ud, sud):
    back, ud, sud = (
        BackConversion(SUD_STEPS, run.sentences(ud.train), Rules("2.6")),
        run.sentences(ud.test),
        run.sentences(sud.test),
    )
    there = evaluate(sud, [take_steps(tree, SUD_STEPS, Rules("2.6")) for tree in ud])
    return there.labelled & evaluate(ud, list(map(back, sud))).labelled


def on_words(words, gold, trees):
    return pytest.approx(100 * evaluate(gold, trees).labelled[words].mean())


def test_yardsticks_are_the_scores_of_the_converted_outputs(shared):
    record = shared.run(trials=1, set=EXACT)
    run, found, schemes = RunFolder.open(shared.out), analyse(shared.out), record.treebanks[0].schemes
    rows = {(row.yardstick, row.metric): row for row in found.yardsticks if row.treebank}
    exact = exact_words(run, schemes["ud"].trees, schemes["sud"].trees)
    own = (
        on_words(exact, run.sentences(schemes[c.scheme].test), run.sentences(c.test.predictions))
        for c in record.cells
    )
    assert (rows["ud", "las"].a, rows["sud", "las"].b) == tuple(own)
    assert rows["ud", "las"].loss[0] == rows["sud", "las"].loss[1] == 0

    gold, parsed = run.sentences(schemes["ud"].test), run.sentences(record.cells[1].test.predictions)
    back = BackConversion(SUD_STEPS, run.sentences(schemes["ud"].train), Rules("2.6"))
    trees = [back(truth.with_arcs(s.heads, s.deprels)) for truth, s in zip(gold, parsed, strict=True)]
    assert rows["ud", "las"].b == on_words(exact, gold, trees)
    heads = [
        (a, b)
        for x, y in zip(gold, run.sentences(schemes["sud"].test), strict=True)
        for a, b in zip(x.heads, y.heads, strict=True)
    ]
    assert found.baselines[0].heads_differ == pytest.approx(100 * sum(a != b for a, b in heads) / len(heads))


def test_derived_sud_is_marked_everywhere(toy, blank_pdfs):
    shutil.rmtree(toy.split("sud", "test").parent)
    with pytest.raises(InputError, match="--derive"):
        toy.run()
    record = toy.run(derive=True, trials=1)
    run, schemes = RunFolder.open(toy.out), record.treebanks[0].schemes
    assert arcs(run.sentences(schemes["sud"].dev)) == arcs(convert(run.path(schemes["ud"].dev), "sud"))
    report = write_report(toy.out)
    assert all(row["derived"] for row in report.to_json()["comparisons"])
    assert "SUD derived from UD" in str(report.verdict)
    assert [row["derived"] for row in report.tables["scores"].records()] == [False, True]
    files = [*toy.out.glob("tables/*"), *toy.out.glob("figures/*.svg")]
    assert [path.name for path in files if "derived" not in path.read_text()] == []


def test_with_predicted_tags_conversion_reads_no_gold_ones(shared):
    record = shared.run(trials=1, set=EXACT, tags="predicted")
    run, (ud, sud) = RunFolder.open(shared.out), record.treebanks[0].schemes.values()
    parsed = run.sentences(record.cells[1].test.predictions)

    def scored_in_ud(fold):
        back, words = (
            BackConversion(SUD_STEPS, run.sentences(fold.train), Rules("2.6")),
            run.sentences(fold.test),
        )
        trees = [back(own.with_arcs(s.heads, s.deprels)) for own, s in zip(words, parsed, strict=True)]
        return on_words(exact_words(run, ud.folds[0], sud.folds[0]), run.sentences(ud.test), trees)

    row = next(row for row in analyse(run).yardsticks if (row.yardstick, row.metric) == ("ud", "las"))
    assert row.b == scored_in_ud(ud.folds[0])
    assert row.b != scored_in_ud(ud.trees)


@pytest.mark.parametrize(
    ("inputs", "tags", "told"),
    [("form", "gold", True), ("form", "predicted", False), (["form", "upos"], "gold", False)],
)
def test_gold_tags_that_only_conversion_reads_are_told_of(shared, inputs, tags, told):
    shared.run(schemes=["sud", "ud+case"], trials=1, inputs=inputs, tags=tags, set=EXACT)
    found = analyse(shared.out)
    assert {row.yardstick for row in found.yardsticks} == {"ud", "sud", "ud+case"}
    assert any("never saw" in line for line in verdict(found.scope).reservations) == told


def test_the_previous_word_scheme_is_not_called_better_learned(toy):
    own_step(toy, PREVIOUS_WORD)
    toy.run(schemes=["ud", "ud+mine"], trials=1, seeds=2, set={"noise": "0.05"})
    found = analyse(toy.out)
    said = str(verdict(found.scope))
    assert "UD+mine scores higher than UD" in said
    assert "learned better" not in said
    assert "UD+mine has no back-conversion to UD" in said
    assert {(row.yardstick, row.reliable) for row in found.yardsticks} == {
        ("ud+mine", True),
    }
    assert found.baselines[0].b > 95


@pytest.mark.parametrize(("labels", "warned"), [("sud", True), ("full", False)])
def test_a_step_that_changes_only_unscored_subtypes_gets_a_warning(toy, labels, warned):
    own_step(toy, "row[7] = row[7].replace('obl', 'obl:x')")
    study = load_study(toy.file).overridden(schemes=["ud", "ud+mine"], labels=labels, folds=3)
    estimate_study(study, (warnings := []).append)
    assert (
        any("UD+mine differs from UD only in subtypes, such as obl:x for obl" in w for w in warnings)
        == warned
    )
    assert any(w.startswith("3 folds give too many false alarms") for w in warnings)


def test_schemes_whose_tags_differ_and_a_missing_training_file_get_a_reservation(toy):
    for scheme in ("ud", "sud"):
        toy.split(scheme, "train").unlink()
    path = toy.split("sud", "test")
    path.write_text(path.read_text().replace("\tADJ\t", "\tX\t", 3))
    toy.run(trials=1, folds=2)
    said = " ".join(verdict(analyse(toy.out).scope).reservations)
    assert "give 3 words different POS tags" in said and "Toy-One had no training file" in said


def test_files_of_an_unknown_scheme_have_no_yardstick(toy):
    (folder := toy.folder / "treebanks/MINE_Toy-One").mkdir()
    for split in ("train", "dev", "test"):
        trees = read_conllu(toy.split("ud", split))
        write_conllu(
            folder / f"{split}.conllu", (s.with_arcs(range(len(s)), ["dep"] * len(s)) for s in trees)
        )
    toy.run(schemes=["ud", "mine"], trials=1)
    assert analyse(toy.out).yardsticks == []
    assert "there is no conversion between these schemes" in str(verdict(analyse(toy.out).scope))


def test_an_own_step_has_its_way_back_and_editing_it_redoes_what_depends_on_it(toy):
    own_step(toy, "row[7] = row[7].upper()", back="row[7] = row[7].lower()")
    study = {"schemes": ["ud", "ud+mine"], "trials": 1}
    toy.run(**study)
    assert len(toy.trained()) == 2
    assert {(row.delta, row.loss[0] - row.loss[1]) for row in analyse(toy.out).yardsticks} == {(0, 0)}

    own_step(toy, "row[7] = row[7].upper()", back="pass")
    toy.run(**study)
    assert toy.trained() == []
    assert max(row.loss[1] for row in analyse(toy.out).yardsticks) > 50

    own_step(toy, "row[7] = row[7].title()", back="pass")
    toy.run(**study)
    assert len(toy.trained()) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('row[6] = "0"', "roots"),
        ('row[1] += "s"', "words differ"),
        ("sys.exit('no rule fits')", "status 1.*\\nno rule fits"),
    ],
)
def test_a_faulty_step_is_named_before_anything_trains(toy, change, message):
    own_step(toy, change)
    with pytest.raises(InputError, match=f"the step mine failed: .*{message}"):
        toy.run(schemes=["ud", "ud+mine"])
    assert toy.trained() == []


@pytest.mark.parametrize(("scheme", "message"), [("ud+cse", "case, mark, aux"), ("sud+case", "only UD")])
def test_mistaken_steps_are_refused(toy, scheme, message):
    with pytest.raises(InputError, match=message):
        toy.run(schemes=["ud", scheme])


def test_attribution_sets_each_step_against_ud_and_against_all_others(toy, blank_pdfs):
    flags = {"attribute": True, "trials": 1, "set": EXACT}
    foretold = estimate_study(load_study(toy.file).overridden(**flags))
    plain = toy.run(trials=1, set=EXACT) and analyse(toy.out)
    las = {cell.scheme: cell.test.scores.las for cell in toy.run(**flags).cells}
    # Schemes with the same trees share a model.
    assert (len(foretold.schemes), foretold.models, len(toy.trained())) == (2 + 15, 15, 15)
    report = write_report(toy.out)
    assert (report.findings.comparisons, report.findings.pooled) == (plain.comparisons, plain.pooled)
    rows = {
        r["step"]: r for r in report.to_json()["attribution"] if (r["metric"], r["treebank"]) == ("las", None)
    }
    every = "ud+case+mark+aux+cop+conj+flat+labels"
    assert list(rows) == [*SUD_STEPS, "heads"]
    assert rows["case"]["alone"]["delta"] == pytest.approx(las["ud"] - las["ud+case"])
    assert rows["case"]["last"]["delta"] == pytest.approx(las[every.replace("+case", "")] - las[every])
    assert rows["heads"]["alone"]["delta"] == pytest.approx(las["ud"] - las[every.removesuffix("+labels")])
    assert rows["labels"]["heads_moved"] == 0 < rows["case"]["heads_moved"] < rows["heads"]["heads_moved"]
    assert "are not additive" in (toy.out / "figures/attribution.svg").read_text()


def test_a_scheme_that_attribution_trained_gets_every_yardstick_once_it_is_compared(toy):
    shutil.rmtree(toy.split("sud", "test").parent)
    toy.run(schemes="ud", attribute=["case"], trials=1)
    toy.run(schemes=["ud", "ud+case"], attribute=["case"], trials=1)
    assert {row.yardstick for row in analyse(toy.out).yardsticks} == {"ud", "sud", "ud+case"}


def test_an_own_step_gets_only_trees_and_a_parses_faulty_arcs_stay_faulty(toy):
    own_step(toy, "pass", back="row[7] = 'seen'")
    converter = Converter.of(load_study(toy.file).overridden(schemes=["ud", "ud+mine"]))
    parses = [Sentence.of("abc", heads, "xyz") for heads in product((0, 1, 2, 3, 9), repeat=3)]
    made = converter.back_conversion(["mine"], [], toy.folder)(parses)
    assert arcs(made) == [(parse.heads, ("seen",) * 3) for parse in parses]
    sent = read_conllu(toy.folder / "input.conllu")
    assert [is_tree(s.heads) for s in sent] == [True] * len(parses)


def test_a_full_disk_is_not_blamed_on_the_step(toy):
    own_step(toy, "raise OSError(28, 'No space left on device')")
    with pytest.raises(StorageError, match=r"No space left on device\). Make room"):
        toy.run(schemes=["ud", "ud+mine"], jobs=1)


def test_a_step_that_runs_out_of_room_in_silence_is_not_blamed(toy):
    own_step(
        toy, "import os; os.unlink('output.conllu'); os.symlink('/dev/full', 'output.conllu'); sys.exit(1)"
    )
    converter = Converter.of(load_study(toy.file).overridden(schemes=["ud", "ud+mine"]))
    with pytest.raises(StorageError, match="Make room"):
        converter.forward(["mine"], [Sentence.of("a", [0], ["root"])], toy.folder)


def test_a_step_is_redone_for_a_watched_file_and_not_for_its_description(toy):
    own_step(toy, "pass")
    toy.file.write_text(toy.file.read_text() + "watch = '*.txt'")
    study, keys = load_study(toy.file).overridden(schemes=["ud", "ud+mine"]), []
    for rules in ("old", "new"):
        toy.steer("rules.txt", rules)
        keys.append(Converter.of(study).depends_on(["mine"]))
    assert keys[0] != keys[1]
    toy.file.write_text(toy.file.read_text() + "\ndescription = 'Nothing changes'")
    described = load_study(toy.file).overridden(schemes=["ud", "ud+mine"])
    assert described.step["mine"].description == "Nothing changes"
    assert Converter.of(described).depends_on(["mine"]) == keys[1]
