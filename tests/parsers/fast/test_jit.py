from support import harness_json


def test_of_trials_that_start_together_one_compiles(tmp_path):
    environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    flags = "--scheme", "ud", "--parser", "fast-transition", "--trials", 3, "--jobs", 3
    assert len(harness_json("train", *flags, "--out", tmp_path / "run", env=environment)["trials"]) == 3
    logs = [log.read_text() for log in tmp_path.glob("run/trials/*/log.txt")]
    assert sorted(("data saved" in log, "data loaded" in log) for log in logs) == [
        (False, True),
        (False, True),
        (True, False),
    ]
