"""The values here were taken from the releases: revision 1 from 2b8af47, and revision 2 from ca30cfe."""

from hashlib import sha256
from random import Random

import numpy as np
import pytest

from learnability.data import InputError
from learnability.data.sample import generate_sample
from learnability.eval import LabelPolicy
from learnability.parsers import Parsing, Training, load_parser

SAMPLE = generate_sample()["sud"]
INPUTS = ("form", "lemma", "upos", "xpos", "feats")
RELEASED = {
    ("fast-transition", 1): {
        "defaults": '{"label_margin":8.0,"dropout":0.2,"epochs":8,"beam":4,"margin":32.0}',
        "draw": {"epochs": 8, "beam": 4, "margin": 21, "label_margin": 8, "dropout": 0.3},
        "model": "404daac2b6d59217",
    },
    ("fast-graph", 1): {
        "defaults": '{"label_margin":8.0,"dropout":0.2,"epochs":7,"margin":24.0,"slack":36.0}',
        "draw": {"epochs": 12, "margin": 9, "slack": 26, "label_margin": 4, "dropout": 0.16},
        "model": "9551fa2bbde4d045",
    },
    ("fast-transition", 2): {
        "defaults": '{"label_margin":8.0,"dropout":0.2,"epochs":5,"beam":6,"margin":16.0}',
        "draw": {"epochs": 5, "beam": 6, "margin": 13, "label_margin": 10, "dropout": 0.31},
        "model": "4a4c703ef2bf8449",
    },
    ("fast-graph", 2): {
        "defaults": '{"label_margin":12.0,"dropout":0.2,"epochs":4,"margin":48.0,"slack":60.0}',
        "draw": {"epochs": 4, "margin": 37, "slack": 53, "label_margin": 13, "dropout": 0.27},
        "model": "a0aad32849380c3c",
    },
}


@pytest.fixture(scope="module", params=RELEASED, ids=str)
def released(request):
    name, revision = request.param
    return load_parser(name, {"revision": revision})


@pytest.fixture(scope="module")
def model(released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    released.train(
        Training(SAMPLE["train"], SAMPLE["dev"], folder, folder, released.schema(), 1, LabelPolicy(), INPUTS)
    )
    return folder


def test_it_has_the_released_version_defaults_and_draws(released):
    assert (released.version(), load_parser(released.name).version()) == (str(released.revision), "3")
    assert released.schema().model_dump_json() == RELEASED[released.name, released.revision]["defaults"]
    assert released.draw(2, Random(2)) == RELEASED[released.name, released.revision]["draw"]


def test_it_trains_the_released_model(released, model):
    with np.load(model / "weights.npz") as archive:
        content = (
            (model / "model.json").read_bytes() + archive["used"].tobytes() + archive["values"].tobytes()
        )
    assert sha256(content).hexdigest()[:16] == RELEASED[released.name, released.revision]["model"]


@pytest.mark.parametrize("stored", [True, False])
def test_the_latest_revision_parses_with_its_models_as_it_does(released, model, stored):
    # Backwards, the text is hard enough for a wider search to find other trees.
    text = [s.of(s.forms[::-1], upos=s.upos[::-1]) for s in SAMPLE["test"]]
    values = released.schema().model_dump() if stored else {}
    old, new = (
        parser.parse(Parsing(text, model, model, parser.schema.resolve(values), INPUTS))
        for parser in (released, load_parser(released.name))
    )
    assert old == new


@pytest.mark.parametrize("revision", [0, 4, "1", True, [1]])
def test_an_unknown_revision_is_refused(revision):
    with pytest.raises(InputError, match=r"\[parser.fast-graph\]: revision cannot be"):
        load_parser("fast-graph", {"revision": revision})
