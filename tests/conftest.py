import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings
from matplotlib.backends.backend_pdf import FigureCanvasPdf

from in_process_jobs import InProcessLauncher, InProcessPool
from learnability.harness.render.figure import RenderedFigure
from learnability.harness.report.sections import properties
from learnability.harness.run import parsing, pools
from learnability.harness.run.child import Launcher
from learnability.harness.run.fork_server import COLLECT_AFTER

# Workers take whole files in this order, and any others after them, so that none ends with a long one.
# The built-in parsers are compiled early, beside files that need not wait for them.
FIRST = (
    "tests/parsers/test_contract.py",
    "tests/harness/test_guides.py",
    "tests/parsers/fast/test_training.py",
    "tests/harness/analysis/",
    "tests/harness/prepare/",
    "tests/harness/paradigms/",
    "tests/harness/",
    "tests/parsers/",
    "tests/release/",
    "tests/test_",
)

# The tests in these folders draw figures unless they take `blank_figures`. Others need the `figures` mark.
DRAWING = ("tests/harness/report/", "tests/harness/render/", "tests/harness/paradigms/")
# A test that takes one of these fixtures gets the mark.
MARK_OF_FIXTURE = {"treebanks": "treebanks", "program": "slow", "cluster": "slow"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and pytest-xdist's workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARK_OF_FIXTURE[fixture])
        if item.name.startswith("test_the_wheel"):
            item.add_marker("slow")
        if item.nodeid.startswith(DRAWING) or "blank_pdfs" in item.fixturenames:
            item.add_marker("figures")
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in FIRST])


def pytest_collection_finish():
    """All that is imported by now stays, so no search for garbage need visit it again."""
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)


def pytest_runtest_logfinish():
    """What outlasts a test, such as torch or Numba's compiler, would slow every later search too."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def treebanks():
    """The folder of real treebanks that docs/development.md describes."""
    if not (folder := os.environ.get("LEARNABILITY_TEST_DATA")):
        pytest.skip("LEARNABILITY_TEST_DATA is not set")
    return Path(folder).resolve()


class SharedLauncher(Launcher):
    """Starting a fork server costs more than the rest of a toy study, so the studies here share them."""

    def __init__(self):
        super().__init__()
        self.close_servers, self.close = self.close, lambda: None

    def lend(self):
        # A server stands for one environment, and this variable differs in every test.
        os.environ.pop("PYTEST_CURRENT_TEST", None)
        return self


SHARED_LAUNCHER = SharedLauncher()


def pytest_sessionfinish():
    SHARED_LAUNCHER.close_servers()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Run jobs in this process and leave figures blank, unless the test's marks ask for the real thing.

    This is a hook and not a fixture, so that it also covers the module's fixtures that the test sets up.
    """
    with pytest.MonkeyPatch.context() as patch:
        # Or each new process would compile the whole package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        in_children = item.get_closest_marker("processes")
        for module in (pools, parsing):
            patch.setattr(module, "Launcher", SHARED_LAUNCHER.lend if in_children else InProcessLauncher)
        if not in_children:
            patch.setattr(pools, "LocalPool", InProcessPool)
        if not item.get_closest_marker("figures"):
            leave_figures_blank(patch)
        return (yield)


def leave_figures_blank(patch):
    def blank(figure, name, caption, **options):
        return RenderedFigure(name, caption, b"<svg/>", b"/MediaBox [ 0 0 72 72 ]", inches=1)

    patch.setattr(RenderedFigure, "of", blank)
    patch.setattr(properties, "label_points", lambda *_: None)


@pytest.fixture
def blank_figures(monkeypatch):
    """Rendering figures is most of a report's time. This is for tests in `DRAWING` that look at none."""
    leave_figures_blank(monkeypatch)


@pytest.fixture
def blank_pdfs(monkeypatch):
    """Embedding fonts is a third of the time. This is for tests that look only at the page or at SVG."""
    monkeypatch.setattr(FigureCanvasPdf, "print_pdf", lambda *_, **__: None)
