import shutil

import pytest

from learnability.data import InputError
from learnability.harness import estimate_study, load_study
from toy_study import command_json


def estimate(toy, warn=print, **flags):
    return estimate_study(load_study(toy.file).overridden(**flags), warn)


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_dry_run_counts_every_training_and_writes_nothing(toy):
    assert estimate(toy, seeds=3, curve=[0.5, 1]).models == 2 * (2 + 3 + 3)
    assert not toy.out.exists()


def test_it_counts_what_a_run_then_trains(toy):
    toy.file.write_text(toy.file.read_text() + "[parser.twin]\nuse = 'toy'\n")
    asked, counts = {"schemes": "ud"}, []
    for more in ({}, {}, {"seeds": 2, "curve": [0.5]}, {"curve": [0.2, 0.5]}, {"trials": 4}, {"trials": 1}):
        asked |= more
        before, foretold = files(toy.out), estimate(toy, **asked)
        assert files(toy.out) == before
        toy.run(**asked)
        assert foretold.models == len(toy.trained())
        assert (foretold.cpu_seconds > 0) == (foretold.bytes > 0) == (foretold.models > 0)
        counts.append((foretold.models, foretold.trained))
    # Trial 4 wins, and trial 1 has lost its model by the time that it is alone.
    assert counts == [(2, 0), (0, 2), (4, 2), (2, 6), (8, 2), (7, 0)]


def test_it_foretells_the_disk_that_folds_and_tags_take(toy):
    asked = {"folds": 2, "tags": "predicted", "trials": 1}
    foretold = estimate(toy, **asked)
    toy.run(**asked)
    stored = sum(path.stat().st_size for path in toy.out.glob("**/*.conllu"))
    assert foretold.data_bytes == pytest.approx(stored, rel=0.25)
    after = estimate(toy, **asked)
    assert (after.models, after.trained, after.bytes) == (0, foretold.models, 0)
    assert estimate(toy, **asked, schemes=["ud", "sud", "ud+case"]).models == 2


def test_it_gives_a_runs_warnings_and_errors_about_the_data(toy):
    for scheme in ("ud", "sud"):
        shutil.copy(toy.split(scheme, "train"), toy.split(scheme, "test"))
    flags = ["--inputs", "form,xpos", "--trials", "1", "--keep-overlap", "--dry-run"]
    warnings = command_json("run", toy.file, *flags)["warnings"]
    assert warnings == toy.run(inputs="form,xpos", trials=1, keep_overlap=True).warnings
    assert "also in train" in warnings[0] and "XPOS, which is blank" in warnings[1]

    shutil.copy(toy.split("sud", "dev"), toy.split("sud", "test"))
    with pytest.raises(InputError, match="--intersect"):
        estimate(toy)
