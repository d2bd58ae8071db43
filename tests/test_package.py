import ast
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from typer.main import get_command

from learnability.harness.cli.commands import COMMANDS, app

ROOT = Path(__file__).parents[1]
LAYERS = ["data", "eval", "parsers", "harness"]
HARNESS_LAYERS = [
    "study",
    "store",
    "prepare",
    "measures",
    "run",
    "analysis",
    "render",
    "report",
    "evaluation",
    "paradigms",
    "audit",
    "gate",
    "cli",
]


def sources(pattern):
    return [
        p
        for layer in LAYERS
        for p in (ROOT / layer).rglob(pattern)
        if p.is_file() and "__pycache__" not in p.parts
    ]


@cache
def syntax(path):
    return ast.parse(path.read_bytes())


@cache
def imports():
    """Each source file with those of ours that it imports, at its top or inside a function."""
    found = {}
    for path in sources("*.py"):
        found[path] = set()
        for node in ast.walk(syntax(path)):
            if isinstance(node, ast.ImportFrom):
                assert node.level or not node.module.startswith("learnability"), path
            if isinstance(node, ast.ImportFrom) and node.level:
                module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                targets = (
                    file.with_suffix(".py") for name in node.names for file in (module, module / name.name)
                )
                found[path] |= set(filter(Path.is_file, targets))
    return found


def test_imports_run_downward_only():
    def rank(path):
        layer, folder, *_ = path.relative_to(ROOT).parts
        inside = layer == "harness" and folder != "__init__.py"
        return LAYERS.index(layer), HARNESS_LAYERS.index(folder) if inside else 0

    assert ROOT / "harness/store/record.py" in imports()[ROOT / "harness/run/runner.py"]
    assert [(a, b) for a, imported in imports().items() for b in imported if rank(b) > rank(a)] == []


def test_no_files_import_each_other_even_by_way_of_others():
    assert len(list(TopologicalSorter(imports()).static_order())) == len(imports())


def test_statistics_know_no_tree_and_rendering_knows_no_study():
    def used_by(folder):
        used = {b for a, imported in imports().items() if a.parent == ROOT / folder for b in imported}
        return {path.relative_to(ROOT).as_posix() for path in used if path.parent != ROOT / folder}

    assert used_by("eval/stats") <= {"data/errors.py"}
    assert all(re.match("data/|harness/store/files", name) for name in used_by("harness/render"))


def test_analyses_know_nothing_of_layout():
    used = {b for a, imported in imports().items() if a.parent.name == "analysis" for b in imported}
    assert ROOT / "eval/stats/pooling.py" in used
    assert not [path for path in used if {"render", "report"} & set(path.relative_to(ROOT).parts)]


def test_the_wheel_holds_every_file_and_needs_no_torch(tmp_path):
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, tmp_path / layer, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(
        [sys.executable, "-P", "-m", "build", "--no-isolation"], cwd=tmp_path, check=True, capture_output=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info" not in name}
        [metadata] = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("METADATA"))
    assert packed == {f"learnability/{path.relative_to(ROOT).as_posix()}" for path in sources("*")}
    assert not [
        line
        for line in metadata.splitlines()
        if line.startswith("Requires-Dist: torch") and "extra" not in line
    ]


def test_requirements_rule_out_the_releases_that_do_not_work():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for extra in ("neural", "probe", "combo", "stanza", "supar"):
        needed = {each.name: each for each in map(Requirement, project["optional-dependencies"][extra])}
        assert list(needed["torch"].specifier.filter(["2.5.1", "2.6.0"])) == ["2.6.0"]
        assert "transformers" not in needed or needed["transformers"].extras == {"sentencepiece"}

    def allows_numba(version, machine):
        mac = {"sys_platform": "darwin", "platform_machine": machine}
        numba = [each for each in map(Requirement, project["dependencies"]) if each.name == "numba"]
        applying = [each for each in numba if not each.marker or each.marker.evaluate(mac)]
        return all(version in each.specifier for each in applying)

    assert allows_numba("0.62.1", "x86_64") and not allows_numba("0.63.0", "x86_64")
    assert allows_numba("0.63.0", "arm64")


def test_help_imports_nothing_heavy():
    code = "import sys, learnability.harness.cli.commands; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "pandas", "pydantic", "scipy", "matplotlib", "numba", "torch"} & set(loaded)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_json(name):
    command = get_command(app).commands[name]
    assert f"harness {name}" in command.help.partition("Example")[2]
    assert any("--json" in parameter.opts for parameter in command.params)


def test_no_hint_installs_this_package_by_name_since_it_is_not_on_pypi():
    texts = {path: path.read_text(encoding="utf-8") for path in (*sources("*.py"), *ROOT.glob("docs/*.md"))}
    assert [
        path
        for path, text in texts.items()
        if re.search(r"install [-\w ]*['\"]?learnability[\[='\"`\n]", text)
    ] == []
