import os
import shutil
import subprocess

import pytest

from toy_study import Toy


@pytest.fixture
def toy(tmp_path):
    # Every test that uses it also shows that such a path works.
    return Toy(tmp_path / "é; x")


@pytest.fixture(scope="session")
def program():
    """Finds a program, or skips the test. Where everything is meant to be installed, it fails instead."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("LEARNABILITY_REQUIRE_BACKENDS") else pytest.skip)(
                f"{name} is not on PATH"
            )
        return path

    return find


@pytest.fixture
def typeset(program, tmp_path):
    """Compiles LaTeX tables on the article class's page, which none may overrun."""

    def compile_tables(sources):
        body = "\\clearpage\n".join(sources)
        document = (
            f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"
        )
        (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
        command = [
            program("pdflatex"),
            "-halt-on-error",
            "-no-shell-escape",
            "-interaction=nonstopmode",
            "paper.tex",
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stdout
        assert "Overfull" not in done.stdout and "too large" not in done.stdout, done.stdout

    return compile_tables


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-gpu", "--disable-quic", "--no-first-run",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
    ]  # fmt: skip
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
