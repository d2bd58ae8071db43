import shutil
from pathlib import Path

import pytest

from learnability.harness import Observer, Study, load_study, run_study
from learnability.harness.store.files import read_checksummed, write_checksummed
from learnability.harness.store.jobs import Result

BUILT_IN = ["fast-transition", "fast-graph"]
OLD_BESIDE_NEW = {"old": {"use": "fast-graph", "revision": 1}}


class Planned(Exception):
    pass


class Stopper(Observer, list):
    """Stops a study just before it trains."""

    def warning(self, message):
        self.extend([message.partition(",")[0]] if "revision" in message else [])

    def planned(self, tasks, workers):
        raise Planned({task.label.parser: task.job.recipe.version for task in tasks})


def started(study, observer=None):
    """The revision at which each parser would train. The seed is one that no folder here has."""
    with pytest.raises(Planned) as stop:
        run_study(
            study.overridden(seed=9, schemes="ud", trials=1), Stopper() if observer is None else observer
        )
    return stop.value.args[0]


@pytest.fixture
def first_release(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "release/format-1.tar.xz", tmp_path, filter="data")
    return load_study(tmp_path / "study.toml").overridden(parsers=BUILT_IN)


@pytest.mark.parametrize("finished", [True, False])
def test_a_folder_of_the_first_release_keeps_its_revision_until_another_is_asked_for(first_release, finished):
    if not finished:
        (first_release.out / "study.json").unlink()
    asked, warnings = first_release.overridden(parser={"fast-graph": {"revision": 2}}), Stopper()
    assert started(asked, warnings) == {"fast-transition": "1", "fast-graph": "2"}
    assert warnings == ["fast-transition stays at revision 1"]
    assert started(first_release.overridden(out=first_release.out / "new")) == dict.fromkeys(BUILT_IN, "3")


@pytest.mark.parametrize("lost", ["revisions.json", "trials"])
def test_a_study_of_another_parser_changes_no_revision(first_release, lost):
    run_study(first_release.overridden(parsers="udpipe"))
    # The list is made once. Where a release that kept none ran that study, the trials still tell.
    (shutil.rmtree if lost == "trials" else Path.unlink)(first_release.out / lost)
    assert started(first_release) == dict.fromkeys(BUILT_IN, "1")


@pytest.mark.parametrize("listed", [True, False])
def test_two_revisions_stay_apart_when_only_one_has_a_finished_trial(first_release, tmp_path, listed):
    study = Study(
        data=first_release.data, parsers=["old", "fast-graph"], parser=OLD_BESIDE_NEW, out=tmp_path / "new"
    )
    assert started(study) == {"old": "1", "fast-graph": "3"}
    for path in first_release.out.glob("trials/*/result.json"):
        result = read_checksummed(path, Result)
        job = result.job.model_copy(
            update={"recipe": result.job.recipe.model_copy(update={"setup": {"revision": 1}})}
        )
        write_checksummed(
            study.out / path.relative_to(first_release.out), result.model_copy(update={"job": job})
        )
    if not listed:
        (study.out / "revisions.json").unlink(missing_ok=True)
    assert started(study) == {"old": "1", "fast-graph": "3"}


def test_a_variant_keeps_its_own_revision_and_a_new_one_takes_its_parsers(first_release):
    def study(**variants):
        return first_release.overridden(parsers=["fast-graph", *variants], parser=variants)

    plain = {"use": "fast-graph", "set": {"dropout": 0.1}}
    assert started(study(new=plain | {"revision": 2})) == {"fast-graph": "1", "new": "2"}
    assert started(study(new=plain, third=plain)) == {"fast-graph": "1", "new": "2", "third": "1"}
