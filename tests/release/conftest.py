"""These tests pin what was released. A new release adds its own archive, and none is ever regenerated."""

import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def stored(tmp_path):
    """A study file, its baseline and its run folder: three parsers and two seeds, on synthetic sentences."""
    shutil.unpack_archive(HERE / "format-1.tar.xz", tmp_path, filter="data")
    return tmp_path


@pytest.fixture(scope="session")
def released():
    return json.loads((HERE / "format-1.json").read_bytes())
