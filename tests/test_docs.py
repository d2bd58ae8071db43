import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from learnability.data import Sentence
from learnability.data.conllu import format_sentence
from learnability.data.version import VERSION
from learnability.harness import Study, load_study
from support import examples

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_study_files_load_and_every_key_is_described(tmp_path):
    for text in examples("docs/studies.md", "toml") + examples("docs/steps.md", "toml"):
        (tmp_path / "study.toml").write_text(text)
        assert load_study(tmp_path / "study.toml").model_fields_set >= tomllib.loads(text).keys()
    page = (ROOT / "docs/studies.md").read_text(encoding="utf-8")
    assert [key for key in Study.model_fields if not re.search(rf"`\[?{key}[`.]", page)] == []


def test_ci_runs_the_readmes_two_commands_before_it_installs_anything_else():
    commands = [line for code in examples("README.md", "sh") for line in code.split("\n") if "pip " in line]
    installs = [line for line in (ROOT / ".ci/run").read_text().split("\n") if line.startswith("pip ")]
    assert [line.removesuffix(" || exit") for line in installs[:2]] == commands


@pytest.mark.parametrize("package", ["harness", "eval", "data", "parsers"])
def test_the_api_reference_has_every_name_and_argument(package):
    exports = ast.parse((ROOT / package / "__init__.pyi").read_bytes()).body
    listed = re.findall(
        rf"^::: {package}\.(\w+)$", (ROOT / f"docs/api/{package}.md").read_text(), re.MULTILINE
    )
    assert sorted(listed) == sorted(export.names[0].name for export in exports)
    for export in exports:
        source = ROOT.joinpath(package, *export.module.split(".")).with_suffix(".py")
        [node] = (
            n for n in ast.parse(source.read_bytes()).body if getattr(n, "name", "") == export.names[0].name
        )
        docstring = ast.get_docstring(node)
        assert docstring, node.name
        if isinstance(node, ast.FunctionDef):
            described = re.findall(r"^ {4}(\w+): ", docstring.partition("\n\nArgs:\n")[2], re.MULTILINE)
            given = node.args
            arguments = filter(None, [given.vararg, *given.args, *given.kwonlyargs, given.kwarg])
            assert described == [argument.arg for argument in arguments], node.name


def test_the_readmes_headline_figures_are_those_of_the_findings():
    headlines = (ROOT / "README.md").read_text("utf-8").partition("## What we found")[2].partition("\n## ")[0]
    table_rows = re.findall(r"^\|.*", (ROOT / "docs/findings.md").read_text("utf-8"), re.MULTILINE)
    figures = re.findall(r"\d+\.\d\d", headlines)
    assert figures and set(figures) <= set(re.findall(r"\*\*.(\d+\.\d\d)\*\*", "".join(table_rows)))


def test_the_citation_has_this_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


def test_the_script_of_a_step_moves_conjunctions_and_moves_them_back():
    def run(text, *arguments):
        command = [sys.executable, "-c", *examples("docs/steps.md", "python"), *arguments]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    def coordination(head_of_and):
        return format_sentence(
            Sentence.of(["tea", "and", "cake"], [0, head_of_and, 1], ["root", "cc", "conj"])
        )

    assert (run(coordination(3)), run(coordination(1), "back")) == (coordination(1), coordination(3))
