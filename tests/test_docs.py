import ast
import re
import runpy
import tomllib
from pathlib import Path

import pytest

from learnability.data.version import VERSION
from learnability.harness import Study, load_study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    [code] = examples("docs/python.md", "python")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert float(capsys.readouterr().out.splitlines()[-1].split()[0]) > 80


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


def test_the_api_reference_is_current_and_has_every_name_and_argument():
    api = runpy.run_path(str(ROOT / "docs/api.py"))
    for _, node in (export for package in api["PACKAGES"] for export in api["exports"](package)):
        text, described = api["docstring"](node)
        assert text, node.name
        if isinstance(node, ast.FunctionDef):
            assert list(described) == [argument.arg for argument, _ in api["arguments"](node)], node.name
    assert api["PAGE"].read_text(encoding="utf-8") == api["page"](), "Run python docs/api.py"


def test_the_citation_has_this_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
