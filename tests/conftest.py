import os
from pathlib import Path

import pytest
from hypothesis import settings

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
        # The release's own tests are never edited.
        if "test_json_holds_the_keys_that_it_held[probe]" in item.name:
            item.add_marker("extra")


@pytest.fixture(scope="session")
def treebanks():
    """The folder of real treebanks that docs/development.md describes."""
    if not (folder := os.environ.get("LEARNABILITY_TEST_DATA")):
        pytest.skip("LEARNABILITY_TEST_DATA is not set")
    return Path(folder).resolve()
