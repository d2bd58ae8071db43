"""A key that changes retrains everything that users have stored under it."""

import pytest

from learnability.eval import LabelPolicy
from learnability.harness.store.jobs import Job, TrainingConfig
from learnability.harness.store.record import StoredFile
from learnability.parsers import load_parser

BUILT_IN = {
    "fast-transition": {"label_margin": 8.0, "dropout": 0.2, "epochs": 8, "beam": 4, "margin": 32.0},
    "fast-graph": {"label_margin": 8.0, "dropout": 0.2, "epochs": 7, "margin": 24.0, "slack": 36.0},
}
WRAPPED = ["udpipe", "mate", "uuparser-transition", "uuparser-graph", "combo", "supar"]


def file(letter):
    return StoredFile(path=f"data/{letter * 32}.conllu", sha256=letter * 64)


def keys(parser, options, version="1", setup=None):
    """Of a trial, its test, a retraining, and a trial with every other choice changed."""
    shared = {"parser": parser, "setup": setup or {}, "version": version, "options": options}
    usual = TrainingConfig(
        **shared, seed=1, inputs=["form", "upos"], policy=LabelPolicy(), punct="drop", vectors=None
    )
    policy = LabelPolicy("conll18", ("obl:tmod",))
    other = TrainingConfig(
        **shared, seed=10_001, inputs=["form"], policy=policy, punct="keep", vectors=file("e")
    )
    data = {"train": file("a"), "dev": file("b")}
    jobs = [
        Job(recipe=usual, **data),
        Job(recipe=usual, **data, test=file("c"), model=file("d")),
        Job(recipe=usual, **data, test=file("c")),
        Job(recipe=other, **data),
    ]
    return [job.key for job in jobs]


def defaults(parser):
    return parser.schema.resolve({}).model_dump(mode="json")


def command_keys(folder):
    (folder / "own.py").write_bytes(b"print('trained')\n")
    setup = {
        "family": "graph",
        "folder": str(folder),
        "train": ["{python}", "own.py", "{train}", "{model}", "{epochs=3}"],
        "parse": ["{python}", "own.py", "{model}"],
    }
    parser = load_parser("own", setup)
    return keys("own", defaults(parser), parser.version(), setup)


@pytest.mark.parametrize("name", WRAPPED)
def test_wrapped_parsers(released, name):
    assert keys(name, defaults(load_parser(name))) == released["keys"][name]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_parsers(released, name):
    assert keys(name, BUILT_IN[name]) == released["keys"][name]


def test_the_place_of_a_jar_plays_no_part(released):
    assert keys("mate", defaults(load_parser("mate")), setup={"jar": "/a.jar"}) == released["keys"]["mate"]


def test_a_users_commands(released, tmp_path):
    assert command_keys(tmp_path) == released["keys"]["commands"]


def test_a_plug_in_without_keys_of_its_own(released):
    assert keys("plugged", {"depth": 2}) == released["keys"]["plug-in"]
