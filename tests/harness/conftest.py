import pytest

from toy_study import Toy


@pytest.fixture
def toy(tmp_path):
    # Every test that uses it also shows that such a path works.
    return Toy(tmp_path / "é; x")
