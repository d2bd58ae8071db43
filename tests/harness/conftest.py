import os
import shutil
import subprocess

import pytest

from learnability.harness.render.figure import Picture
from learnability.harness.run import parsing, pools
from learnability.harness.run.child import Launcher
from toy_study import Toy


@pytest.fixture(scope="session", autouse=True)
def shared_fork_servers():
    """Starting a fork server costs more than the rest of a toy study, so the studies here share them."""
    launcher = Launcher()
    close, launcher.close = launcher.close, lambda: None

    def lend():
        # A server stands for one environment, and this variable differs in every test.
        os.environ.pop("PYTEST_CURRENT_TEST", None)
        return launcher

    with pytest.MonkeyPatch.context() as patch:
        # Or each new process would compile the whole package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        for module in (pools, parsing):
            patch.setattr(module, "Launcher", lend)
        yield
    close()


@pytest.fixture
def blank_figures(monkeypatch):
    """Rendering figures is most of a report's time. This is for tests that look at none."""

    def blank(figure, name, caption, **options):
        return Picture(name, caption, b"<svg/>", b"", inches=1)

    monkeypatch.setattr(Picture, "of", blank)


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
