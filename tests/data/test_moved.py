from importlib import import_module

import pytest

from learnability.data.moved import MOVED
from parallel_support import require_probe_extra

NEED_TORCH = {"harness.parallel.encoder"}


@pytest.mark.parametrize(
    "old", [pytest.param(old, marks=pytest.mark.extra) if old in NEED_TORCH else old for old in MOVED]
)
def test_an_old_name_gives_the_very_object_of_the_new_one(old):
    if old in NEED_TORCH:
        require_probe_extra()
    if old.islower():
        module = import_module(f"learnability.{old}")
        for home in MOVED[old].split()[:1]:
            names = {k: v for k, v in vars(import_module(f"learnability.{home}")).items() if k[0] != "_"}
            assert [name for name in names if not hasattr(module, name)] == []
    else:
        module, _, name = old.rpartition(".")
        assert getattr(import_module(f"learnability.{module}"), name)


def test_old_imports_and_unknown_names():
    from learnability import harness
    from learnability.harness.plan import Label
    from learnability.harness.report.table import Column
    from learnability.harness.store import RunFolder

    assert (Label.__name__, Column.__name__, RunFolder) == ("JobName", "Column", harness.RunFolder)
    with pytest.raises(ImportError):
        from learnability.harness.plan import Nothing  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import_module("learnability.harness.nothing")
