import os
import subprocess
import sys
import tomllib
from random import Random

import pytest

from backend_support import write_documented_files
from learnability.data.errors import InputError
from learnability.harness import Study, run_study
from learnability.parsers import load_parser
from learnability.parsers.registry import ADAPTERS, ENTRY_POINTS
from support import harness, harness_json, in_process


def search(name, trials):
    parser = load_parser(name)
    draws = [{}, *(parser.draw(trial, Random(trial)) for trial in range(2, trials + 1))]
    return [parser.schema.resolve(draw) for draw in draws]


def test_the_searches_are_the_papers():
    assert sorted(o.decodeTH for o in search("mate", 7)) == [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75]
    grid = [(0.001, 0.25), (0.001, 0.4), (0.002, 0.25), (0.002, 0.4)]
    assert sorted((o.head_lr, o.dropout, o.epochs) for o in search("combo", 4)) == [(*g, 100) for g in grid]
    for name in ("uuparser-transition", "uuparser-graph"):
        (options,) = set(search(name, 5))
        assert (options.epochs, options.pos_emb_size) == (30, 20)


def test_supars_search_is_random_and_repeatable():
    assert len(set(search("supar", 20))) == 20
    assert search("supar", 20) == search("supar", 20)


@pytest.mark.parametrize("name", ADAPTERS)
def test_every_parser_takes_epochs(name):
    parser = load_parser(name)
    few, many = (parser.schema.resolve({"epochs": epochs}) for epochs in ("1", "50"))
    assert 0 < parser.cost(10_000, few) < parser.cost(10_000, many)
    with pytest.raises(InputError):
        parser.schema.resolve({"epochs": "0"})


@pytest.mark.parametrize(("sentences", "updates"), [(40, 4), (373, 20), (100_000, 100)])
def test_default_batches_give_many_updates_an_epoch(sentences, updates):
    assert 10 * sentences / search("supar", 1)[0].words_in_batch(10 * sentences) >= updates
    assert sentences / search("combo", 1)[0].sentences_in_batch(sentences) >= updates


def test_loading_and_listing_import_no_back_end():
    code = """
import sys
from learnability.parsers import load_parser
for name in ("supar", "combo", "stanza", "neural-graph", "uuparser-graph", "mate"):
    load_parser(name)
sys.exit(bool(sys.modules.keys() & {"torch", "supar", "combo", "uuparser", "dynet", "transformers"}))
"""
    subprocess.run([sys.executable, "-P", "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "setup", "message"),
    [
        ("supr", {}, "Did you mean 'supar'"),
        ("mate", {"jars": "a.jar"}, r"\[parser.mate\]: unknown key 'jars'. Did you mean 'jar'"),
        ("mate", {"jar": 3}, "jar cannot be 3"),
        ("supar", {"epochs": 3}, "unknown key 'epochs'.*go under `set`"),
        ("mine", {"train": ["x", "{train}"], "family": "graph"}, "the key parse is missing"),
        ("mine", {"parse": ["x"], "family": "graph"}, "the key train is missing"),
    ],
)
def test_a_bad_name_or_setup_is_refused(name, setup, message):
    with pytest.raises(InputError, match=message):
        load_parser(name, setup)


@pytest.fixture
def plugin(tmp_path):
    """An environment with the documentation's package installed, and one that is broken."""
    write_documented_files(tmp_path)
    declared = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]["entry-points"]
    entries = declared[ENTRY_POINTS] | {"broken": "absent_module:Parser"}
    (info := tmp_path / "chain_parser-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: chain-parser\nVersion: 1\n")
    lines = [f"[{ENTRY_POINTS}]", *(f"{name} = {target}" for name, target in entries.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.getenv("PYTHONPATH", ".")]), "MATE_JAR": ""}


def test_an_entry_point_adds_a_parser(plugin, tmp_path):
    arguments = ["--scheme", "sud", "--parser", "chain", "--trials", 1, "--out", tmp_path / "run"]
    result = harness_json("train", *arguments, "--set", "labelled=false", env=plugin)
    assert result["trials"][0]["options"] == {"labelled": False}
    assert result["test"]["uas"] > result["test"]["las"]


def test_the_listing_gives_a_version_or_the_install_command(plugin):
    listed = {parser["name"]: parser for parser in harness_json("parsers", env=plugin)["parsers"]}
    assert list(listed) == [*ADAPTERS, "broken", "chain"]
    assert all(bool(parser["version"]) != bool(parser["install"]) for parser in listed.values())
    assert [listed["chain"][key] for key in ("family", "inputs", "version")] == ["transition", ["form"], "1"]
    assert "absent_module" in listed["broken"]["problem"]
    assert "1.0.1" in listed["combo"]["note"] and "upos" not in listed["combo"]["inputs"]

    text = harness("parsers", "mate", env=plugin).stdout
    assert f"\n  {listed['mate']['install']}\n" in text
    assert "i (or epochs) = 10" in text
    assert "Did you mean 'mate'" in in_process("parsers", "mat", expect=2).stderr


def test_a_study_checks_all_its_back_ends_before_it_trains(tmp_path, monkeypatch):
    monkeypatch.setenv("MATE_JAR", "")
    arguments = ["run", "--parser", "udpipe", "--parser", "mate", "--out", tmp_path / "run"]
    assert "export MATE_JAR" in in_process(*arguments, expect=2).stderr
    assert not list(tmp_path.glob("run/trials/*"))


@pytest.mark.processes
def test_a_plug_in_that_is_edited_between_studies_runs_as_it_is_now(plugin, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", plugin["PYTHONPATH"])
    study = Study(parsers="chain", schemes="ud", trials=1, seeds=1, out=tmp_path / "run")
    before = run_study(study).cells[0].test.scores
    source = tmp_path / "chain_parser.py"
    source.write_text(source.read_text().replace("range(len(s))", "[0] * len(s)"))
    assert run_study(study.overridden(out=tmp_path / "again")).cells[0].test.scores.uas != before.uas
