"""Training on one treebank and testing on another, in whole studies with the toy parser."""

import json
import shutil
from dataclasses import replace

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.harness import RunFolder, analyse, load_study, words, write_report
from learnability.harness.run.estimate import estimate_study
from support import in_process
from toy_study import Toy, command, command_json, write_treebank

SOURCE, TARGET, THIRD = "Toy-One", "Welsh-Two", "Finnish-Three"


def with_treebanks(folder):
    toy = Toy(folder)
    write_treebank(toy.folder / "treebanks", TARGET, start=30)
    write_treebank(toy.folder / "treebanks", THIRD, start=60)
    toy.file.write_text(toy.file.read_text().replace("trials = 2", "trials = 1"))
    return toy


@pytest.fixture
def toy(tmp_path):
    return with_treebanks(tmp_path / "é; x")


def files(toy, treebank, split, scheme="*UD"):
    return sorted(toy.folder.glob(f"treebanks/{scheme}_{treebank}/*-{split}.conllu"))


def rewrite(paths, change):
    for path in paths:
        write_conllu(path, list(map(change, read_conllu(path))))


def cells_of(record, train_on, treebank=TARGET):
    return [cell for cell in record.cells if (cell.system.train_on, cell.treebank) == (train_on, treebank)]


def predictions(toy, record, train_on, treebank=TARGET):
    """The text of each scheme's parse, which shows the POS tags that the parser got too."""
    cells = cells_of(record, train_on, treebank)
    assert cells
    return [RunFolder.open(toy.out).path(cell.test.predictions).read_text() for cell in cells]


def relabelled(sentence):
    swapped = {"nsubj": "obj", "obj": "nsubj", "obl": "advcl", "nmod": "appos", "amod": "acl", "det": "amod"}
    return sentence.with_arcs(sentence.heads, [swapped.get(label, label) for label in sentence.deprels])


def retagged(sentence):
    swapped = {"NOUN": "VERB", "VERB": "NOUN", "ADP": "DET", "DET": "ADP"}
    return replace(sentence, upos=tuple(swapped.get(tag, tag) for tag in sentence.upos))


def chained(sentence):
    """Attach each word to the word before it, and leave punctuation a leaf."""
    heads, last = [], 0
    for word, tag in enumerate(sentence.upos, 1):
        heads.append(last or (0 if tag != "PUNCT" else sentence.upos.index("VERB") + 1))
        last = last if tag == "PUNCT" else word
    return sentence.with_arcs(heads, ["dep" if head else "root" for head in heads])


def before_and_after(toy, paths, change, **flags):
    """Run the target's own data and another source, before and after a change to the target's files."""
    flags = {"treebanks": [TARGET], "train_on": ["self", SOURCE]} | flags
    before = toy.run(**flags)
    rewrite(paths, change)
    return before, toy.run(**flags)


def test_the_targets_dev_set_does_not_select_the_trial(toy):
    before, after = before_and_after(toy, files(toy, TARGET, "dev"), chained, trials=3, schemes=["ud"])
    [own_before], [own_after] = cells_of(before, "self"), cells_of(after, "self")
    assert own_before.winner.number != own_after.winner.number
    assert predictions(toy, before, SOURCE) == predictions(toy, after, SOURCE)
    assert cells_of(before, SOURCE)[0].winner.dev == cells_of(after, SOURCE)[0].winner.dev


def test_the_tagger_learns_nothing_from_the_target(toy):
    training = files(toy, TARGET, "train") + files(toy, TARGET, "dev")
    before, after = before_and_after(toy, training, retagged, tags="predicted", schemes=["ud"])
    assert after.treebanks[0].tagging["test"] < before.treebanks[0].tagging["test"] - 20
    assert predictions(toy, before, SOURCE) == predictions(toy, after, SOURCE)
    assert 50 < before.transfers[0].tagging == after.transfers[0].tagging < 100

    rewrite(files(toy, TARGET, "test"), retagged)
    with_other_gold_tags = toy.run(treebanks=[TARGET], train_on=[SOURCE], tags="predicted", schemes=["ud"])
    assert predictions(toy, with_other_gold_tags, SOURCE) == predictions(toy, before, SOURCE)


def test_the_baseline_and_back_conversion_count_in_the_source(toy):
    before, after = before_and_after(toy, files(toy, TARGET, "train", "UD"), relabelled)
    own_before, own_after = (record.treebanks[0].schemes for record in (before, after))
    assert own_before["ud"].baseline != own_after["ud"].baseline
    assert own_before["sud"].converted_marks["ud"] != own_after["sud"].converted_marks["ud"]
    assert before.transfers == after.transfers and before.transfers[0].schemes["ud"].baseline
    assert [cell.yardsticks for cell in cells_of(before, SOURCE)] == [
        cell.yardsticks for cell in cells_of(after, SOURCE)
    ]


def test_the_targets_gold_trees_change_the_score_and_not_the_parse(toy):
    before, after = before_and_after(toy, files(toy, TARGET, "test"), chained)
    assert predictions(toy, before, SOURCE) == predictions(toy, after, SOURCE)
    assert cells_of(before, SOURCE)[0].test.scores != cells_of(after, SOURCE)[0].test.scores


def test_joint_training_lacks_the_test_fold_and_has_the_rest(toy):
    record = toy.run(treebanks=[TARGET], train_on=[f"self+{SOURCE}"], folds=3, schemes=["ud"])
    run = RunFolder.open(toy.out)
    target, source = (data.gold["ud"] for data in record.treebanks)
    for joint, own, other in zip(record.transfers[0].gold["ud"], target, source, strict=True):
        trained = {tree.forms for file in (joint.train, joint.dev) for tree in run.sentences(file)}
        tested = {tree.forms for tree in run.sentences(own.test)}
        available = {
            tree.forms
            for fold in (own, other)
            for file in (fold.train, fold.dev)
            for tree in run.sentences(file)
        }
        assert joint.test == own.test and trained == available - tested


@pytest.mark.parametrize("split", ["train", "dev"])
def test_a_targets_sentences_leave_the_source_for_that_pair_alone(toy, split):
    for path, test in zip(files(toy, SOURCE, split), files(toy, TARGET, "test"), strict=True):
        write_conllu(path, read_conllu(path) + read_conllu(test)[:5])
    flags = {"treebanks": [TARGET, THIRD], "train_on": [SOURCE]}
    record = toy.run(**flags)
    leaky, clean = record.transfers
    run = RunFolder.open(toy.out)
    for scheme in ("ud", "sud"):
        assert [len(run.sentences(getattr(data.gold[scheme][0], split))) for data in (leaky, clean)] == [
            30,
            35,
        ]
    [row] = record.overlap_rows()
    assert (row["treebank"], row["train_on"], row["removed_from_train"]) == (TARGET, SOURCE, 5)
    assert any(line.startswith(f"{TARGET}: with {SOURCE} as the source, 5 of 30") for line in record.warnings)
    kept = toy.run(**flags, keep_overlap=True)
    assert kept.transfers[0].gold["ud"][0].train == clean.gold["ud"][0].train and not kept.removed_from_train


def test_the_guides_two_ways_to_train_on_a_source_that_has_only_a_test_file(toy):
    for path in files(toy, SOURCE, "train") + files(toy, SOURCE, "dev"):
        path.unlink()
    train = ["train", "--study", toy.file, "--scheme", "ud", "--treebank", TARGET, "--train-on", SOURCE]
    assert "first fold's" in " ".join(command(*train, "--folds", 2).stdout.split())

    for path in files(toy, SOURCE, "test"):
        path.rename(path.with_name(path.name.replace("-test", "-train")))
    trained = command_json(*train, "--dev-fraction", 0.1)
    assert trained["train_on"] == SOURCE and trained["test"]["las"] > 0 and trained["overlap"] == []


def test_a_source_with_only_the_targets_sentences_is_refused(toy):
    for path, test in zip(files(toy, SOURCE, "train"), files(toy, TARGET, "test"), strict=True):
        shutil.copy(test, path)
    with pytest.raises(InputError, match=f"train split of {SOURCE} is also a test sentence of {TARGET}"):
        toy.run(treebanks=[TARGET], train_on=[SOURCE])


def test_self_gives_the_numbers_of_a_study_without_the_flag(toy):
    plain = toy.run(seeds=2, treebanks=[SOURCE, TARGET])
    plain_findings = analyse(toy.out)
    named = toy.run(seeds=2, treebanks=[SOURCE, TARGET], train_on=["self"], out=toy.folder / "named")
    assert [cell.seeds for cell in named.cells] == [cell.seeds for cell in plain.cells]
    assert analyse(toy.folder / "named").others == plain_findings.others

    toy.run(seeds=2, treebanks=[SOURCE, TARGET], train_on=["each"], out=toy.folder / "each")
    findings = analyse(toy.folder / "each")
    assert (findings.comparisons, findings.claims) == (plain_findings.comparisons, plain_findings.claims)
    [within] = (claim for claim in findings.transfer_claims if claim.setting == "same_treebank")
    [claim] = findings.claims
    for ours, theirs in zip([within, *within.scored_as], [claim, *claim.scored_as], strict=True):
        assert (ours.a, ours.gain, *ours.ci, ours.p_adjusted) == pytest.approx(
            (theirs.a, theirs.gain, *theirs.ci, theirs.p_adjusted)
        )


@pytest.mark.parametrize("flags", [[], ["--inputs", "upos"], ["--tags", "predicted"]])
def test_a_cell_is_what_train_parse_and_eval_give_by_hand(toy, flags):
    common = [
        "--data",
        toy.folder / "treebanks",
        "--scheme",
        "sud",
        "--parser",
        "fast-graph",
        "--trials",
        1,
        *flags,
    ]
    model = command_json("train", *common, "--treebank", SOURCE, "--out", toy.folder / "by-hand")["model"]
    [gold], parse = files(toy, TARGET, "test", "SUD"), toy.folder / "parse.conllu"
    parse.write_text(in_process("parse", model, gold).stdout)
    by_hand = command_json("eval", gold, parse, "--punct", "drop")
    cell = command_json("train", *common, "--treebank", TARGET, "--train-on", SOURCE, "--out", toy.out)
    assert cell["train_on"] == SOURCE and 20 < cell["test"]["las"] < 100
    assert cell["test"] == {key: pytest.approx(by_hand[key]) for key in cell["test"]}
    assert command_json("eval", cell["gold"], cell["predictions"])["las"] == pytest.approx(by_hand["las"])


def test_each_model_is_trained_once_and_a_further_target_trains_nothing(toy):
    flags = {"train_on": [SOURCE, THIRD], "seeds": 2, "trials": 2}
    assert estimate_study(load_study(toy.file).overridden(**flags)).models == 2 * 2 * (2 + 2)
    toy.run(**flags, treebanks=[TARGET])
    assert len(toy.trained()) == 2 * 2 * (2 + 2)
    estimate = estimate_study(load_study(toy.file).overridden(**flags))
    assert (estimate.models, estimate.trained) == (0, 16)
    record = toy.run(**flags)
    assert toy.trained() == [] and len(record.cells) == 2 * 3 * 2
    assert all(len(cell.seeds) == 2 for cell in record.cells)


def test_a_seeds_model_that_was_deleted_is_trained_again(toy):
    toy.run(treebanks=[TARGET], train_on=[SOURCE], seeds=2, schemes=["ud"])
    for model in toy.out.glob("trials/*/model"):
        shutil.rmtree(model)
    toy.trained()
    record = toy.run(treebanks=[TARGET, THIRD], train_on=[SOURCE], seeds=2, schemes=["ud"])
    assert len(toy.trained()) == 3 and not record.failed


def test_a_target_needs_only_a_test_file_and_a_source_none(toy):
    whole = toy.run(treebanks=[TARGET], train_on=[SOURCE], limit=100, tags="predicted")
    for path in files(toy, TARGET, "train") + files(toy, TARGET, "dev") + files(toy, SOURCE, "test"):
        path.unlink()
    record = toy.run(treebanks=[TARGET], train_on=[SOURCE], limit=100, tags="predicted")
    assert [cell.test.marks for cell in record.cells] == [cell.test.marks for cell in whole.cells]
    assert record.split_words("train")[0] <= 100 < record.split_words("test")[0]
    assert "Trained on another language" in write_report(toy.out).verdict.answer

    matrix = toy.run(train_on=["each"], schemes=["ud"])
    assert {str(pair) for pair in matrix.transfer_pairs} == {f"{THIRD} → {THIRD}", f"{THIRD} → {TARGET}"}
    assert any(line.startswith(f"{TARGET}: no model is trained on it") for line in matrix.warnings)
    assert write_report(toy.out).verdict.answer


def test_merged_labels_are_the_sources_in_every_treebank(toy):
    rewrite(files(toy, TARGET, "train", "UD"), relabelled)
    record = toy.run(treebanks=[TARGET], train_on=["self", SOURCE, f"self+{SOURCE}"], controls=["merged"])
    run = RunFolder.open(toy.out)

    def merging(plain, merged):
        pairs = zip(run.sentences(plain), run.sentences(merged), strict=True)
        arcs = {arc for before, after in pairs for arc in zip(before.deprels, after.deprels, strict=True)}
        return {(old, new) for old, new in arcs if old != new}

    def in_split(data, split):
        return merging(*(getattr(data.gold[name][0], split) for name in ("ud", "ud-merged")))

    target, source = record.treebanks
    of_source = set().union(*(in_split(source, split) for split in ("train", "dev", "test")))
    zero_shot, joint = record.transfers
    assert not in_split(target, "test") <= of_source
    assert set() < in_split(zero_shot, "test") <= of_source
    labels = dict(in_split(joint, "train"))
    assert len(labels) == len(in_split(joint, "train")) and all(
        labels.get(old, new) == new for old, new in in_split(joint, "test")
    )
    table = words(toy.out).query("scheme == 'ud-merged' and train_on == @SOURCE")
    assert ((table["deprel"] == table["predicted_deprel"]) & table["head_right"]).equals(table["label_right"])


def test_a_sources_vectors_cover_its_targets_test_words_and_nothing_else_of_theirs(toy):
    toy.file.write_text(toy.file.read_text().replace('"{seed}",', '"{seed}", "{vectors}",'))
    script = toy.folder / "toy_parser.py"
    script.write_text(script.read_text().replace("model, seed, noise):", "model, seed, vectors, noise):"))
    for split in ("train", "test"):
        rewrite(
            files(toy, TARGET, split),
            lambda tree, split=split: replace(tree, forms=(f"in{split}", *tree.forms[1:])),
        )
    toy.steer("words.vec", "the 1 0\nintrain 0 1\nintest 1 1\n")
    record = toy.run(
        treebanks=[TARGET, THIRD], train_on=["self", SOURCE], vectors=toy.folder / "words.vec", schemes=["ud"]
    )
    assert not record.failed and len(toy.trained()) == 3
    cut = RunFolder.open(toy.out).path(record.transfers[0].vectors).read_text()
    assert "intest" in cut and "intrain" not in cut


def test_a_delexicalised_parser_sees_no_word(toy):
    toy.run(treebanks=[TARGET], train_on=[SOURCE], inputs=["upos"], schemes=["ud"])
    for name in ("seen-train.conllu", "seen-input.conllu"):
        rows = [line.split("\t") for line in toy.notes(name) if line[:1].isdigit()]
        assert {row[1] for row in rows} == {"_"} and len({row[3] for row in rows}) > 5


def test_a_copy_of_a_scheme_earns_no_claim(toy):
    toy.file.write_text(toy.file.read_text() + '[step.copy]\nrelabel = { absent = "unused" }\n')
    toy.run(train_on=["each", "self+others"], schemes=["ud", "ud+copy"], seeds=2)
    findings = analyse(toy.out)
    assert {(claim.kind, claim.gain) for claim in findings.transfer_claims} == {("undetected", 0)}
    rows = [*findings.transfer, *findings.transfer_pooled, *findings.transfer_interactions]
    assert len(findings.transfer_interactions) > 0 and not any(row.significant for row in rows)


def test_steps_and_designs_are_compared_under_transfer(toy):
    toy.run(treebanks=[TARGET], train_on=[SOURCE], attribute=["case"], design=["ud+case"])
    report = write_report(toy.out)
    assert {row.question for row in report.findings.transfer} == {"step alone", "step last", "design"}
    assert "Trained on another language, LAS changes significantly under" in report.verdict.answer


def test_the_gate_checks_each_pair_and_blames_a_failed_training_for_all_its_targets(toy):
    baseline = toy.folder / "baseline.json"
    toy.file.write_text("schemes = 'ud'" + toy.file.read_text())
    study = ["--study", toy.file, "--train-on", SOURCE, "--tolerance", 0.5]
    command("check", baseline, "--update", *study)
    names = [(cell["train_on"], cell["treebank"]) for cell in json.loads(baseline.read_text())["cells"]]
    assert sorted(names) == [(SOURCE, THIRD), (SOURCE, TARGET), ("self", SOURCE)]
    rewrite(files(toy, TARGET, "test"), chained)
    checked = command_json("check", baseline, expect=1)["cells"]
    assert {(cell["treebank"], cell["status"]) for cell in checked if cell["metric"] == "las"} == {
        (TARGET, "dropped"),
        (THIRD, "same"),
        (SOURCE, "same"),
    }
    toy.steer("fault", "crash")
    result = command_json("check", baseline, expect=1)
    assert len(result["failed"]) == 1 and len(result["cells"]) == 9
    assert all(cell["detail"].startswith("its trial 1 failed") for cell in result["cells"])


def test_a_failed_seed_is_tried_once_and_leaves_the_others(toy):
    toy.steer("fault", "crash ud 10001")
    record = toy.run(treebanks=[TARGET, THIRD], train_on=[SOURCE], seeds=3, schemes=["ud"])
    assert [(failure.treebank, failure.job) for failure in record.failed] == [(SOURCE, "seed 1")]
    assert len(toy.trained()) == 4 and [len(cell.seeds) for cell in record.cells] == [2, 2]


def test_treebanks_in_different_releases_of_sud_are_refused(toy):
    shutil.rmtree(toy.folder / f"treebanks/SUD_{TARGET}")
    flags = {"treebanks": [TARGET], "train_on": [SOURCE], "derive": True}
    with pytest.raises(InputError, match=f"{SOURCE} follows SUD 2.6 and {TARGET} follows SUD 2.17"):
        toy.run(**flags)
    assert not toy.run(**flags, sud="2.6").failed


def test_the_old_workaround_is_refused_with_folds(toy):
    [train], [dev], [test] = (
        files(toy, SOURCE, "train", "UD"),
        files(toy, SOURCE, "dev", "UD"),
        files(toy, TARGET, "test", "UD"),
    )
    table = f"[treebank.Mixed]\nfiles.ud = {{ train = '{train}', dev = '{dev}', test = '{test}' }}\n"
    toy.file.write_text(toy.file.read_text() + table)
    flags = ["run", toy.file, "--treebank", "Mixed", "--scheme", "ud"]
    assert "--train-on" in in_process(*flags, "--folds", 5, expect=2).stderr
    assert toy.trained() == []
    toy.file.write_text(toy.file.read_text().replace(f"dev = '{dev}', ", ""))
    error = in_process(*flags, expect=2).stderr
    assert "--train-on" in error and "--folds" not in error
