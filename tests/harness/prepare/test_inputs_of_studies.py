"""Treebanks and imported output that are not what they are filed as. Nothing here trains."""

import shutil
from dataclasses import replace

import pytest

from learnability.data import Sentence, convert, read_conllu, write_conllu
from learnability.harness import RunFolder, Study, run_study
from learnability.harness.prepare.converter import Converter
from learnability.harness.prepare.sources import SourceFiles
from learnability.harness.prepare.splits import PrepareTreebank
from learnability.harness.study.treebanks import select_treebanks


def prepared(toy, **settings):
    study = Study(data=toy.folder / "treebanks", **settings)
    [treebank] = select_treebanks(study, print).treebanks
    work = PrepareTreebank(SourceFiles(study, treebank), Converter.of(study))
    return work.get_or_compute(RunFolder.create(toy.out))


def edit(toy, change):
    for split in ("train", "dev", "test"):
        write_conllu(file := toy.split("ud", split), list(map(change, read_conllu(file))))


@pytest.mark.parametrize("label", ["pobj", "dobj", "comp:obj"], ids=["Stanford", "UD 1", "SUD"])
def test_labels_that_ud_2_lacks_are_named_wherever_a_step_is_taken(toy, label):
    def warned(**settings):
        return any(f"UD 2 lacks, such as {label}," in note for note in prepared(toy, **settings).notes)

    assert not any("UD 2" in note for note in prepared(toy).notes)
    edit(toy, lambda s: s.with_arcs(s.heads, [label if x == "obj" else x for x in s.deprels]))
    assert [warned(), warned(schemes="ud+case"), warned(schemes="ud")] == [True, True, False]
    shutil.rmtree(toy.split("sud", "test").parent)
    assert warned(schemes="sud", derive=True)


def test_versions_of_a_sentence_are_stored_in_one_fold(toy):
    def paired(s):
        group, version = divmod(int("".join(filter(str.isdigit, s.sent_id))), 2)
        return replace(s, extras=(*s.extras, (0, f"# parallel_id = toy/{group}/alt{version + 1}")))

    edit(toy, paired)
    folds = prepared(toy, folds=3).data.schemes["sud"].folds
    run = RunFolder.open(toy.out)
    groups = [{paired(s).parallel_id for s in run.sentences(fold.test)} for fold in folds]
    assert sum(map(len, groups)) == len(set.union(*groups))


def imported(folder, data, files, **settings):
    for scheme, sentences in files.items():
        (folder / "out" / scheme).mkdir(parents=True, exist_ok=True)
        write_conllu(folder / "out" / scheme / "test.conllu", sentences)
    parser = {"theirs": {"predictions": folder / "out/{scheme}/test.conllu"}}
    return run_study(
        Study(data=data, parser=parser, schemes=list(files), out=folder / "run", jobs=1, **settings)
    )


def parse_of(gold):
    """A parse with one wrong head in each sentence: the first word that is no root heads itself."""
    for s in gold:
        word = s.heads.index(0) == 0
        yield s.with_arcs([*s.heads[:word], word + 1, *s.heads[word + 1 :]], s.deprels)


def test_output_that_is_not_what_it_is_filed_as_is_doubted(toy):
    def doubts(files):
        return imported(toy.folder, toy.folder / "treebanks", files).parsers[0].doubts

    gold = read_conllu(toy.split("ud", "test"))
    ud, sud = list(parse_of(gold)), list(parse_of(read_conllu(toy.split("sud", "test"))))
    assert doubts({"ud": ud, "sud": sud}) == []
    [wrong] = doubts({"ud": ud, "sud": ud})
    assert wrong.startswith("sud/test.conllu, the output of theirs for SUD, looks like UD: ")
    assert "labels that SUD lacks, such as" in wrong and "nsubj" in wrong
    assert [doubt.partition(":")[0] for doubt in doubts({"ud": sud, "sud": ud})] == [
        "ud/test.conllu, the output of theirs for UD, looks like SUD",
        "sud/test.conllu, the output of theirs for SUD, looks like UD",
    ]
    [copy] = doubts({"ud": gold, "sud": sud})
    assert copy.startswith("ud/test.conllu, the output of theirs for UD, looks like a copy of gold")
    [heads] = doubts({"ud": ud, "ud+case": ud})
    assert "for UD+case, looks like UD" in heads and "lacks" not in heads
    [other] = doubts({"ud": [s.with_arcs(s.heads, ["OBJ"] * len(s)) for s in ud]})
    assert other.endswith("another scheme: 100% of its words have labels that UD lacks, such as OBJ.")
    assert doubts({"ud": ud, "ud+case": parse_of(convert(gold, "ud+case"))}) == []


def test_real_output_is_not_doubted(treebanks, tmp_path):
    files, parses = {}, {}
    for scheme in ("ud", "sud"):
        gold = treebanks / f"predictions/gum-{scheme}-gold.conllu"
        files[scheme] = dict.fromkeys(("train", "dev", "test"), gold)
        parses[scheme] = read_conllu(treebanks / f"predictions/gum-{scheme}-udpipe.conllu")
    record = imported(tmp_path, [], parses, treebank={"GUM": {"files": files}}, keep_overlap=True)
    assert record.parsers[0].doubts == []


@pytest.mark.parametrize("punct", ["drop", "keep"])
def test_imported_output_may_join_sentences(toy, punct):
    first, second, *rest = read_conllu(toy.split("ud", "test"))
    moved = [head + len(first) if head else first.heads.index(0) + 1 for head in second.heads]
    joined = Sentence.of(first.forms + second.forms, [*first.heads, *moved], first.deprels + second.deprels)
    [cell] = imported(toy.folder, toy.folder / "treebanks", {"ud": [joined, *rest]}, punct=punct).cells
    words = cell.test.scores.words
    assert cell.test.scores.las == pytest.approx(100 * (words - 1) / words)
