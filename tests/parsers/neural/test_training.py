"""Both parsers in this process, with no study around them."""

import shutil
from dataclasses import replace
from random import Random
from tempfile import mkdtemp

import pytest

from backend_support import write_tiny_encoder
from learnability.data import InputError, Sentence
from learnability.data.prepare import with_inputs
from learnability.data.trees import is_tree
from learnability.eval.labels import LabelPolicy
from learnability.parsers import BackendError, Parsing, Training, load_parser

PARSERS = ("neural-graph", "neural-transition")
SMALL = {"epochs": 6, "hidden_size": 32, "scorer_size": 32, "batch_size": 60, "learning_rate": 0.01}
CROSSING = ([3, 4, 0, 3], ["a", "b", "root", "c"])


@pytest.fixture
def trainer(encoder, tmp_path):
    """Trains a parser, and gives a function that parses with it."""

    def fresh():
        return tmp_path / mkdtemp(dir=tmp_path)

    def train(name, trees, inputs=("form", "upos"), **settings):
        parser, model, trees = load_parser(name), fresh(), with_inputs(trees, inputs)
        options = parser.schema.resolve(SMALL | {"encoder": encoder} | settings)
        parser.train(Training(trees, trees[:10], model, fresh(), options, 1, LabelPolicy(), inputs))
        assert sorted(path.suffix for path in model.iterdir()) == [".json", ".safetensors"]

        def parse(sentences, **changes):
            text = [sentence.blinded() for sentence in with_inputs(sentences, inputs)]
            arcs = parser.parse(Parsing(text, model, fresh(), options.model_copy(update=changes), inputs))
            return [sentence.with_arcs(*found) for sentence, found in zip(sentences, arcs, strict=True)]

        return parse

    return train


@pytest.mark.extra
@pytest.mark.parametrize("name", PARSERS)
@pytest.mark.parametrize("context_layers", [0, 2])
def test_it_learns_crossing_arcs(trainer, name, context_layers):
    tree = Sentence.of(list("abcd"), *CROSSING)
    assert trainer(name, [tree] * 120, context_layers=context_layers)([tree]) == [tree]


@pytest.mark.extra
@pytest.mark.parametrize("name", PARSERS)
def test_any_text_gets_trees_whatever_is_parsed_with_it(trainer, sample, name):
    parse = trainer(name, sample["train"][:40], epochs=1)
    odd = [Sentence.of(["\u200b"]), Sentence.of(["unseen"] * 200, upos=["NEW"] * 200)]
    parsed = parse(odd + sample["test"][:30])
    assert all(is_tree(s.heads) for s in parsed)
    assert all(
        (h == 0) == (label == "root") for s in parsed for h, label in zip(s.heads, s.deprels, strict=True)
    )
    assert parse(sample["test"][5:8]) == parsed[7:10]
    assert parse([]) == []


@pytest.mark.extra
@pytest.mark.parametrize(("column", "field"), [("lemma", "lemmas"), ("xpos", "xpos"), ("feats", "feats")])
def test_a_column_is_read_only_if_it_is_an_input(trainer, column, field):
    trees = [
        Sentence.of(["a", "a"], [0, 1], ["root", label], **{field: ["X=1", f"X=1|Y={label}"]})
        for label in ("one", "two")
    ]
    assert trainer("neural-graph", trees * 90, ("form", column))(trees) == trees
    assert trainer("neural-graph", trees * 90, ("form",), epochs=1)(trees) != trees


@pytest.mark.extra
def test_without_context_a_probe_knows_only_what_the_vectors_hold(encoder):
    """Not even the words' order: the scores move with the words."""
    import torch

    from learnability.parsers.neural.adapter import NeuralOptions
    from learnability.parsers.neural.batches import Batch, Vocabulary
    from learnability.parsers.neural.network import ArcScorer, Reader

    def moves_with_the_words(context_layers):
        torch.manual_seed(1)
        options = NeuralOptions(context_layers=context_layers)
        reader = Reader(options, 8, Vocabulary.of([Sentence.of(list("abcd"), *CROSSING)]))
        scorer = torch.nn.Sequential(reader, ArcScorer(options)).eval()
        vectors, tags, order = torch.randn(1, 5, 8), torch.zeros(1, 5, 1).long(), [0, 3, 1, 4, 2]
        before, after = scorer(Batch(vectors, tags)), scorer(Batch(vectors[:, order], tags))
        return torch.allclose(before[:, order][:, :, order], after, atol=1e-5)

    assert moves_with_the_words(0) and not moves_with_the_words(1)


@pytest.mark.extra
def test_renaming_the_labels_changes_nothing(trainer, sample):
    def renamed(trees):
        return [replace(s, deprels=tuple(label[::-1] for label in s.deprels)) for s in trees]

    train, test = sample["train"][:40], sample["test"][:20]
    plain = trainer("neural-graph", train, epochs=1)(test)
    assert trainer("neural-graph", renamed(train), epochs=1)(test) == renamed(plain)


@pytest.mark.extra
def test_a_model_finds_its_encoder_under_any_name_and_refuses_another(trainer, sample, encoder, tmp_path):
    parse, test = trainer("neural-graph", sample["train"][:20], epochs=1), sample["test"][:5]
    assert parse(test, encoder=str(shutil.copytree(encoder, tmp_path / "moved"))) == parse(test)
    other = write_tiny_encoder(tmp_path / "other", {"a"}, layers=3)
    with pytest.raises(InputError, match="is not the one that the model was trained on"):
        parse(test, encoder=str(other))


@pytest.mark.extra
def test_training_that_diverges_is_an_error(trainer, sample):
    with pytest.raises(BackendError, match="diverged"):
        trainer("neural-graph", sample["train"][:40], learning_rate=1e30)


@pytest.mark.parametrize("name", PARSERS)
def test_the_search_varies_and_never_needs_another_encoding(name):
    parser = load_parser(name)
    draws = [parser.schema.resolve(parser.draw(trial, Random(trial))) for trial in range(2, 22)]
    assert len(set(draws)) == 20
    assert len({(o.encoder, o.layer, o.precision, o.context_layers) for o in draws}) == 1
