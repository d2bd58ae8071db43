import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings
from matplotlib.backends.backend_pdf import FigureCanvasPdf

from learnability.harness.render.figure import RenderedFigure
from learnability.harness.report.sections import properties
from learnability.harness.run import parsing, pools
from learnability.harness.run.child import Launcher

# Workers take whole files in this order, and any others after them, so that none ends with a long one.
# The built-in parsers are compiled early, beside files that need not wait for them.
FIRST = (
    "tests/parsers/test_contract.py",
    "tests/parsers/fast/test_training.py",
    "tests/harness/analysis/",
    "tests/harness/prepare/",
    "tests/harness/paradigms/",
    "tests/harness/",
    "tests/parsers/",
    "tests/release/",
    "tests/test_",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and pytest-xdist's workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "treebanks" in item.fixturenames:
            item.add_marker("treebanks")
        if item.nodeid.startswith("tests/release/"):
            item.fixturenames.append("blank_figures")
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in FIRST])


def pytest_collection_finish():
    """All that is imported by now stays, so no search for garbage need visit it again."""
    gc.freeze()


@pytest.fixture(scope="session")
def treebanks():
    """The folder of real treebanks that docs/development.md describes."""
    if not (folder := os.environ.get("LEARNABILITY_TEST_DATA")):
        pytest.skip("LEARNABILITY_TEST_DATA is not set")
    return Path(folder).resolve()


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
        return RenderedFigure(name, caption, b"<svg/>", b"/MediaBox [ 0 0 72 72 ]", inches=1)

    monkeypatch.setattr(RenderedFigure, "of", blank)
    monkeypatch.setattr(properties, "label_points", lambda *_: None)


@pytest.fixture
def blank_pdfs(monkeypatch):
    """Embedding fonts is a third of the time. This is for tests that look only at the page or at SVG."""
    monkeypatch.setattr(FigureCanvasPdf, "print_pdf", lambda *_, **__: None)
