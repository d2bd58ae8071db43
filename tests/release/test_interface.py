"""The names, flags and JSON keys that a release documented keep working."""

import inspect
import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from learnability.harness.cli.commands import app
from parallel_support import SMALL_ENCODER, require_probe_extra, write_chains

MANUAL = json.loads(Path(__file__).with_name("fca8d54.json").read_bytes())
GOLD = "treebanks/UD_Synthetic-Small/test.conllu"
ALIGN = "align chains.ptb chains.conllu --out aligned"
TINY = "--parser udpipe --trials 1 --set epochs=1 --set hidden_layer=4"
CALLS = {
    "run": ["run study.toml --correlation pearson"],
    "dry run": ["run study.toml --dry-run"],
    "train": [f"train --data treebanks --scheme ud {TINY} --out one"],
    "report": ["report run"],
    "status": ["status run"],
    "check": ["check baseline.json --out run"],
    "parse": [f"parse MODEL {GOLD}"],
    "eval": [f"eval {GOLD} {GOLD}"],
    "compare": [f"compare {GOLD} {GOLD} {GOLD} {GOLD}"],
    "stats": [f"stats {GOLD}"],
    "treebanks": ["treebanks treebanks"],
    "parsers": ["parsers udpipe"],
    "fetch": ["fetch --archive release.tar.gz --out fetched"],
    "align": [ALIGN],
    "profile": [ALIGN, "profile aligned"],
    "probe": [ALIGN, f"probe aligned --model {SMALL_ENCODER} --probe ridge --layer 1 --jobs 1"],
}


def flags():
    """By command: each option's spellings and each argument's place, and whether it is required."""
    found = {}
    for name, command in get_command(app).commands.items():
        options = [p for p in command.params if p.param_type_name == "option"]
        found[name] = {flag: p.required for p in options for flag in p.opts + p.secondary_opts}
        found[name] |= {
            str(n): p.required for n, p in enumerate(p for p in command.params if p not in options)
        }
    return found


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}[]")}
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in key_paths(item, f"{path}.{key}")} | {path}
    return {path}


def json_keys(folder, name):
    write_chains(folder, 60)
    shutil.make_archive(folder / "release", "gztar", folder / "treebanks")
    model = json.loads((folder / "run/study.json").read_bytes())["cells"][0]["model"]
    for call in CALLS[name]:
        done = CliRunner().invoke(app, [*call.replace("MODEL", f"run/{model}").split(), "--json"])
        assert done.exit_code == 0, (done.stderr, done.exception)
    return key_paths(json.loads(done.stdout))


def offered_names(thing):
    """A function's arguments, or a class's fields, attributes and methods."""
    if inspect.isfunction(thing):
        return set(inspect.signature(thing).parameters)
    annotated = (name for base in thing.__mro__ for name in vars(base).get("__annotations__", ()))
    return {*dir(thing), *annotated}


@pytest.mark.parametrize("name", MANUAL["names"])
def test_the_names_that_the_manual_showed_remain(name):
    package, _, member = name.partition(".")
    thing = getattr(import_module(f"learnability.{package}"), member)
    assert set(MANUAL["names"][name]) <= offered_names(thing)


def test_commands_take_the_flags_that_they_took():
    now = flags()
    for command, before in MANUAL["flags"].items():
        assert before.keys() <= now[command].keys(), command
        assert all(before.get(flag) for flag, required in now[command].items() if required), command


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.extra) if name == "probe" else name for name in CALLS]
)
def test_json_holds_the_keys_that_it_held(released, stored, monkeypatch, name):
    if name == "probe":
        require_probe_extra()
    monkeypatch.chdir(stored)
    monkeypatch.setenv("LEARNABILITY_CACHE", str(stored / "cache"))
    assert set(released["json"][name]) <= json_keys(stored, name)
