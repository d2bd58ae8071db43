import pytest

from learnability.eval import LabelPolicy
from learnability.harness.store.jobs import Job, TrainingConfig
from learnability.harness.store.record import StoredFile
from learnability.parsers import load_parser, registry

FILE = StoredFile(path="data/a.conllu", sha256="a" * 64)
USUAL = {"version": "1", "options": {}, "seed": 1, "inputs": ["form"], "punct": "drop", "vectors": None}


class LaterConfig(TrainingConfig):
    tags: str = "gold"


class LaterJob(Job):
    recipe: LaterConfig
    encoding: StoredFile | None = None


def key(job=Job, recipe=TrainingConfig, parser="plugged", setup=None, encoding=None, **fields):
    made = recipe(parser=parser, setup=setup or {}, policy=LabelPolicy(), **USUAL, **fields)
    return job(recipe=made, train=FILE, dev=FILE, encoding=encoding).key


def test_a_new_field_is_in_the_key_unless_it_has_its_default():
    assert key(LaterJob, LaterConfig) == key(LaterJob, LaterConfig, tags="gold") == key()
    changed = key(LaterJob, LaterConfig, tags="predicted"), key(LaterJob, LaterConfig, encoding=FILE)
    assert len({key(), *changed}) == 3


def test_a_plug_ins_table_is_in_the_key():
    assert len({key(), key(setup={"depth": 1}), key(setup={"depth": 2})}) == 3


@pytest.mark.parametrize(
    ("name", "setup", "kind"),
    [
        ("combo", {}, "cuda"),
        ("supar", {}, "cuda"),
        ("udpipe", {}, "cpu"),
        ("fast-graph", {}, "cpu"),
        ("own", {"family": "graph", "train": ["a", "{train}"], "parse": ["a"]}, "cpu"),
        ("own", {"family": "graph", "train": ["a", "{train}"], "parse": ["a", "--on={device}"]}, "cuda"),
    ],
)
def test_a_device_counts_where_the_parser_computes_on_it(name, setup, kind):
    parser = load_parser(name, setup)
    kinds = [registry.device_kind(name, parser, device) for device in ("cpu", "cuda", "cuda:1")]
    assert kinds == ["cpu", kind, kind]


def test_another_kind_of_device_trains_again(toy):
    toy.file.write_text(toy.file.read_text().replace('"-IS"', '"-IS", "-X", "on={device}"'))
    trained = []
    for device in ("cpu", "cuda:0", "cuda:1"):
        toy.run(schemes="ud", trials=1, device=device)
        trained.append(len(toy.trained()))
    assert trained == [1, 1, 0]
