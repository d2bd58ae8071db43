import shutil
from dataclasses import replace

import pytest

from learnability.data import InputError, Sentence, read_conllu, write_conllu
from learnability.eval import evaluate
from learnability.harness import parse
from learnability.harness.run.column_checks import check_columns
from learnability.harness.store.models import StoredModel
from learnability.harness.store.training_columns import TRAINING_COLUMNS, TrainingColumns
from toy_study import Toy

FAST = {"schemes": "ud", "parsers": "fast-transition", "trials": 1, "jobs": 1}


def retagged(sentences, new_tag):
    return [replace(sentence, upos=tuple(map(new_tag, sentence.upos))) for sentence in sentences]


def rewrite_treebank(toy, change):
    shutil.rmtree(toy.split("sud", "test").parent)
    for split in ("train", "dev", "test"):
        write_conllu(toy.split("ud", split), change(read_conllu(toy.split("ud", split))))


@pytest.fixture(scope="module")
def gold_tag_model(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("gold"))
    return toy.out / toy.run(**FAST).cells[0].model, read_conllu(toy.split("ud", "test"))


@pytest.mark.parametrize(("new_tag", "cause"), [(lambda _: "_", "lacks"), (lambda _: "NN", "such as 'NN'")])
def test_text_without_the_models_tags_is_refused(gold_tag_model, tmp_path, new_tag, cause):
    model, gold = gold_tag_model
    alone = shutil.copytree(model, tmp_path / "model")
    (alone / TRAINING_COLUMNS).unlink()  # As release 0.1 stored it.
    for folder in (model, alone):
        with pytest.raises(InputError, match=f"{cause}.*--tags predicted"):
            parse(folder, retagged(gold, new_tag))


def test_a_ud_tag_that_training_lacked_passes_and_a_few_foreign_tags_draw_a_warning(gold_tag_model):
    model, _ = gold_tag_model
    assert "INTJ" not in (model / TRAINING_COLUMNS).read_text()
    [synthetic] = parse(model, [Sentence.of(["Wow"], upos=["INTJ"])]).warnings
    warnings = parse(model, [Sentence.of("abcdefghij", upos=["NOUN"] * 9 + ["NN"])]).warnings
    assert warnings[0].startswith("1 of 10 words have tags in UPOS") and warnings[1:] == [synthetic]


def test_a_model_with_its_own_tagset_takes_that_and_refuses_ud_tags(toy):
    ud_tagged = read_conllu(toy.split("ud", "test"))
    rewrite_treebank(toy, lambda sentences: retagged(sentences, str.lower))
    [cell] = toy.run(**FAST).cells
    model, gold = toy.out / cell.model, read_conllu(toy.split("ud", "test"))
    for _ in ("as stored now", "as release 0.1 stored it"):
        assert evaluate(gold, parse(model, gold).sentences).marks == cell.test.marks
        with pytest.raises(InputError, match="does not know"):
            parse(model, ud_tagged)
        (model / TRAINING_COLUMNS).unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("column", "filled", "words", "refused"),
    [("lemma", 1, 1, True), ("feats", 0.7, 3, False), ("feats", 0.7, 20, True), ("xpos", 0, 20, False)],
)
def test_a_blank_column_is_refused_unless_training_makes_it_plausible(
    gold_tag_model, column, filled, words, refused
):
    recipe = StoredModel.open(gold_tag_model[0]).manifest.recipe.model_copy(update={"inputs": [column]})
    training, warnings = TrainingColumns(filled={column: filled}, tagsets={}), []
    if refused:
        with pytest.raises(InputError, match=f"reads {column.upper()}, which this text lacks"):
            check_columns([Sentence.of("w" * words)], recipe, training, warnings.append)
    else:
        check_columns([Sentence.of("w" * words)], recipe, training, warnings.append)
    assert warnings == []


def test_a_tagger_learns_marks_of_any_spelling_and_ignores_foreign_tags(toy):
    def respelled(sentence):
        words = zip(sentence.forms, sentence.upos, strict=True)
        return replace(sentence, forms=tuple(">+" if tag == "PUNCT" else form for form, tag in words))

    rewrite_treebank(toy, lambda sentences: map(respelled, sentences))
    [cell] = toy.run(**FAST, tags="predicted").cells
    model, gold = toy.out / cell.model, read_conllu(toy.split("ud", "test"))
    assert evaluate(gold, parse(model, gold).sentences, punct="drop").marks == cell.test.marks

    untagged = parse(model, retagged(gold, lambda _: "_")).sentences
    marks = {
        (tag, label)
        for sentence in untagged
        for form, tag, label in zip(sentence.forms, sentence.upos, sentence.deprels, strict=True)
        if form == ">+"
    }
    assert marks == {("PUNCT", "punct")}
    for new_tag in (str.lower, lambda _: "X"):
        parsed = parse(model, retagged(gold, new_tag)).sentences
        assert [(s.heads, s.deprels) for s in parsed] == [(s.heads, s.deprels) for s in untagged]
