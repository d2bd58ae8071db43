import sys
from types import ModuleType

import numba
import pytest

from learnability.parsers.fast import jit
from support import harness_json


@pytest.mark.slow
def test_trials_that_start_together_get_code_that_was_compiled_once_before_them(tmp_path):
    environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    flags = (
        "--scheme",
        "ud",
        "--parser",
        "fast-transition",
        "--seeds",
        1,
        "--trials",
        3,
        "--jobs",
        3,
        "--set",
        "epochs=1",
    )
    assert len(harness_json("train", *flags, "--out", tmp_path / "run", env=environment)["trials"]) == 3
    logs = [log.read_text() for log in tmp_path.glob("run/trials/*/log.txt")]
    assert [("data saved" in log, "data loaded" in log) for log in logs] == [(False, False)] * 3
    assert list(tmp_path.glob("cache/**/*.nbc"))


def test_compiled_code_is_kept_outside_the_package(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert jit.cache_folder.__wrapped__().parent == tmp_path / "learnability"


def test_a_second_install_loads_the_code_that_the_first_compiled(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(jit, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(numba.config, "DEBUG_CACHE", True)
    logs = []
    for install in ("copy", "editable"):
        (source := tmp_path / install / "loops.py").parent.mkdir()
        source.write_text("def double(number):\n    return 2 * number\n")
        module = ModuleType("loops")
        monkeypatch.setitem(sys.modules, "loops", module)
        exec(compile(source.read_text(), source, "exec"), vars(module))
        assert jit.entry_point(module.double)(21) == 42
        logs.append(capsys.readouterr().out)
    assert [("data saved" in log, "data loaded" in log) for log in logs] == [(True, False), (False, True)]
