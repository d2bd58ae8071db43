"""Every reader of TOML or JSON refuses nesting that would exhaust Python's stack."""

import pytest

from learnability.data import InputError
from learnability.harness import load_study
from learnability.harness.audit.accepted import Accepted
from learnability.harness.store.files import DamagedFile, read_checksummed
from learnability.harness.store.record import Record
from support import in_process

DEEP = "[" * 100_000 + "]" * 100_000


@pytest.mark.parametrize("text", [f"data = {DEEP}", "set" + ".a" * 2000 + " = 1"], ids=["lists", "keys"])
def test_a_study_file(tmp_path, text):
    (file := tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=r"study\.toml: the TOML is nested too deeply"):
        load_study(file)


def test_accepted_suspects(tmp_path):
    (file := tmp_path / "accepted.json").write_text(DEEP)
    with pytest.raises(InputError, match=r"accepted\.json: the JSON is nested too deeply"):
        Accepted(file)


def test_a_checksummed_file(tmp_path):
    (file := tmp_path / "study.json").write_text(DEEP)
    with pytest.raises(DamagedFile, match=r"study\.json: the stored file is damaged"):
        read_checksummed(file, Record)


def test_a_run_folders_format_file(tmp_path):
    (tmp_path / "run.json").write_text(DEEP)
    [line] = in_process("report", tmp_path, expect=2).stderr.splitlines()
    assert line.startswith(f"Error: {tmp_path}")
