from learnability.parsers.fast import jit
from support import harness_json


def test_trials_that_start_together_get_code_that_was_compiled_once_before_them(tmp_path):
    environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    flags = "--scheme", "ud", "--parser", "fast-transition", "--trials", 3, "--jobs", 3, "--set", "epochs=1"
    assert len(harness_json("train", *flags, "--out", tmp_path / "run", env=environment)["trials"]) == 3
    logs = [log.read_text() for log in tmp_path.glob("run/trials/*/log.txt")]
    assert [("data saved" in log, "data loaded" in log) for log in logs] == [(False, False)] * 3
    assert list(tmp_path.glob("cache/**/*.nbc"))


def test_compiled_code_is_kept_outside_the_package(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert jit.cache_folder.__wrapped__().parent == tmp_path / "learnability"
