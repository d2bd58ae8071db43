"""Both built-in parsers, through the Protocol."""

import json
import re
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import InputError, Sentence
from learnability.data.conllu import MAX_WORDS
from learnability.data.sample import generate_sample
from learnability.data.trees import crossing_arcs, is_tree
from learnability.eval import LabelPolicy, evaluate
from learnability.parsers import Parsing, Training, load_parser
from learnability.parsers.fast.training import BYTES_PER_BUCKET
from support import sentences

SAMPLE = generate_sample()["sud"]


@pytest.fixture(scope="module", params=["fast-transition", "fast-graph"])
def fit(request, tmp_path_factory):
    """Trains a model, and gives a function that parses with it."""
    parser = load_parser(request.param)

    def fit(train=SAMPLE["train"], dev=SAMPLE["dev"], seed=1, inputs=("form", "upos"), **values):
        folder, options = tmp_path_factory.mktemp("model"), parser.schema.resolve({"epochs": 2} | values)
        parser.train(Training(train, dev, folder, folder, options, seed, LabelPolicy(), inputs))

        def parse(given=SAMPLE["test"]):
            parses = parser.parse(Parsing([s.blinded() for s in given], folder, folder, options, inputs))
            return [sentence.with_arcs(*arcs) for sentence, arcs in zip(given, parses, strict=True)]

        parse.folder = folder
        return parse

    return fit


@given(st.lists(sentences(max_size=15), min_size=1, max_size=5), st.lists(sentences(max_size=25), min_size=1))
def test_every_output_is_a_tree_with_one_root(fit, train, test):
    for parsed in fit(train, train)(test):
        assert is_tree(parsed.heads)
        assert parsed.deprels[parsed.heads.index(0)] == "root"


@given(sentences(max_size=7))
def test_any_tree_can_be_learned(fit, tree):
    assert fit([tree] * 30, [tree], epochs=4)([tree]) == [tree]


def test_it_learns_the_sample_with_its_crossing_arcs(fit):
    parsed = fit()()
    assert evaluate(SAMPLE["test"], parsed).las > 85
    assert any(any(crossing_arcs(sentence.heads)) for sentence in parsed)


def test_a_seed_repeats_exactly(fit):
    first, again, other = ((fit(seed=seed).folder / "weights.npz").read_bytes() for seed in (1, 1, 2))
    assert first == again != other


def test_the_names_of_labels_do_not_matter(fit):
    def renamed(trees):
        return [s.with_arcs(s.heads, [label[::-1].replace(":", "") for label in s.deprels]) for s in trees]

    plain = fit(epochs=1)()
    assert fit(renamed(SAMPLE["train"]), renamed(SAMPLE["dev"]), epochs=1)() == renamed(plain)


def test_it_uses_the_inputs_and_no_other_column(fit):
    def hinted(trees):
        """Every word is alike, but for FEATS, which give its label away."""
        return [replace(s, forms=("x",) * len(s), upos=("X",) * len(s), feats=s.deprels) for s in trees]

    train, dev, test = (hinted(SAMPLE[split]) for split in ("train", "dev", "test"))
    assert evaluate(test, fit(train, dev, inputs=("form", "feats"))(test)).las > 80
    assert evaluate(test, fit(train, dev)(test)).las < 40


def test_the_kept_epoch_is_the_best_on_dev(fit, capsys):
    parse = fit(epochs=10)
    epochs = [float(las) for las in re.findall(r"LAS (\S+)", capsys.readouterr().out)]
    assert len(set(epochs)) > 1
    assert evaluate(SAMPLE["dev"], parse(SAMPLE["dev"])).las == pytest.approx(max(epochs), abs=0.005)


def test_the_longest_sentence_allowed_is_learned_from_and_parsed(fit):
    rng = Random(1)
    heads = [0, *(rng.randint(max(1, word - 3), word) for word in range(1, MAX_WORDS))]
    tree = Sentence.of(rng.choices("abc", k=MAX_WORDS), heads, ["root", *["dep"] * (MAX_WORDS - 1)])
    [parsed] = fit([tree], SAMPLE["dev"][:1], epochs=1)([tree])
    assert is_tree(parsed.heads)


def test_a_word_that_is_rare_in_training_is_parsed_as_a_new_one_is(fit):
    def with_nouns(trees, stem):
        """Each noun gets a stem of its own. The ending stays."""
        numbers = count()
        return [
            replace(
                s,
                forms=tuple(
                    f"{stem}{next(numbers)}{w}" if t == "NOUN" else w
                    for w, t in zip(s.forms, s.upos, strict=True)
                ),
            )
            for s in trees
        ]

    seen, unseen = (with_nouns(SAMPLE["train"], stem) for stem in ("rare", "rarer"))
    parse = fit(seen)
    assert [s.heads for s in parse(seen)] == [s.heads for s in parse(unseen)]


def test_memory_bounds_the_weights(fit):
    free, bound = (json.loads((fit(memory=m).folder / "model.json").read_text())["places"] for m in (None, 2))
    assert bound * BYTES_PER_BUCKET <= 2_000_000 < free * BYTES_PER_BUCKET


def test_a_sentences_parse_does_not_depend_on_the_others(fit):
    parse = fit(epochs=1)
    hard = [s.of(s.forms[::-1], upos=s.upos[::-1]) for s in SAMPLE["test"]]
    assert parse(hard[::-1])[::-1] == parse(hard)


def test_a_model_holds_no_pickle_and_another_format_is_refused(fit):
    parse = fit()
    assert sorted(path.name for path in parse.folder.iterdir()) == ["model.json", "weights.npz"]
    with np.load(parse.folder / "weights.npz", allow_pickle=False) as archive:
        assert {array.dtype.kind for array in archive.values()} <= set("iu")
    description = json.loads((parse.folder / "model.json").read_text())
    (parse.folder / "model.json").write_text(json.dumps(description | {"format": 2}))
    with pytest.raises(InputError, match="format 2"):
        parse()
