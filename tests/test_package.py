import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

from learnability.harness.cli import COMMANDS, app

ROOT = Path(__file__).parents[1]
LAYERS = ["data", "eval", "parsers", "harness"]


def sources(pattern):
    return [
        p
        for layer in LAYERS
        for p in (ROOT / layer).rglob(pattern)
        if p.is_file() and "__pycache__" not in p.parts
    ]


def test_imports_run_downward_only():
    crossings = set()
    for path in sources("*.py"):
        layer, *below = path.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert node.level or not node.module.startswith("learnability"), path
                if node.level > len(below):
                    crossings.add((layer, node.module.partition(".")[0]))
    assert ("harness", "data") in crossings
    assert all(LAYERS.index(importer) >= LAYERS.index(imported) for importer, imported in crossings)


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


def test_help_imports_nothing_heavy():
    code = "import sys, learnability.harness.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "pandas", "pydantic", "scipy", "matplotlib", "numba", "torch"} & set(loaded)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_json(name):
    command = get_command(app).commands[name]
    assert f"harness {name}" in command.help.partition("Example")[2]
    assert any("--json" in parameter.opts for parameter in command.params)
