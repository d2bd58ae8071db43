import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def treebanks():
    """The folder of real treebanks that docs/development.md describes."""
    if not (folder := os.environ.get("LEARNABILITY_TEST_DATA")):
        pytest.skip("LEARNABILITY_TEST_DATA is not set")
    return Path(folder).resolve()
