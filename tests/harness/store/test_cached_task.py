from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from learnability.harness import RunFolder
from learnability.harness.store.cached_task import CachedTask
from learnability.harness.store.record import Stored, StoredFile


class Shouted(Stored):
    files: dict[str, list[StoredFile]]


@dataclass(frozen=True)
class Shout(CachedTask):
    text: str
    calls: list

    folder, result_type = "shouts", Shouted

    def depends_on(self):
        return self.text

    def compute(self, run, scratch):
        self.calls.append(self.text)
        return Shouted(files={"loud": [run.put(self.text.upper())]})


def test_a_step_is_done_once_for_its_key_however_many_ask(tmp_path):
    run, calls = RunFolder.create(tmp_path), []
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda text: Shout(text, calls).get_or_compute(run), "aaab"))
    assert sorted(calls) == ["a", "b"]
    assert [run.path(each.files["loud"][0]).read_text() for each in made] == list("AAAB")


def test_a_damaged_file_is_named_and_made_again(tmp_path):
    run, warnings = RunFolder.create(tmp_path), []
    step = Shout("a", [])
    (file := run.path(step.get_or_compute(run).files["loud"][0])).write_text("B")
    assert step.stored(run, warnings.append) is None
    assert file.name in warnings[0]
    step.get_or_compute(run)
    assert file.read_text() == "A"


def test_a_step_that_fails_leaves_nothing(tmp_path):
    run = RunFolder.create(tmp_path)
    with pytest.raises(AttributeError):
        Shout(1, []).get_or_compute(run)
    assert list(tmp_path.glob("work/*")) + list(tmp_path.glob("shouts/*")) == []
