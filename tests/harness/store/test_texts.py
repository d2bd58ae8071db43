import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import convert, read_conllu
from learnability.data.conllu import encode_conllu
from learnability.data.sample import generate_sample
from learnability.harness import RunFolder
from learnability.harness.store.files import DamagedFile
from support import sentences
from toy_study import Warnings, results

UD = generate_sample()["ud"]["dev"]
SUD = list(convert(UD, "sud"))


@given(st.lists(sentences(), min_size=1, max_size=4))
def test_a_stored_file_is_read_as_the_checking_reader_does(tmp_path_factory, trees):
    run = RunFolder.create(tmp_path_factory.mktemp("run"))
    stored = run.put(encode_conllu(trees))
    ours, checked = run.sentences(stored), read_conllu(run.path(stored))
    assert ours == checked and [s.line for s in ours] == [s.line for s in checked]


def test_arcs_stand_for_the_whole_file_under_its_own_hash(tmp_path):
    run, other = (RunFolder.create(tmp_path / name) for name in "ab")
    stored = run.put_trees(SUD, run.put(encode_conllu(UD)))
    assert stored == other.put(encode_conllu(SUD))
    assert run.arcs_only(stored).stat().st_size < other.path(stored).stat().st_size / 10
    assert run.sentences(stored) == other.sentences(stored)
    assert run.path(stored).read_bytes() == encode_conllu(SUD)


def test_damaged_arcs_are_never_read(tmp_path):
    run = RunFolder.create(tmp_path)
    stored = run.put_trees(SUD, run.put(encode_conllu(UD)))
    run.arcs_only(stored).write_bytes(run.arcs_only(stored).read_bytes()[:-9])
    with pytest.raises(DamagedFile):
        run.sentences(stored)


def test_a_study_keeps_attributions_schemes_as_arcs_and_mends_them(toy):
    flags = {"parsers": ["fast-transition"], "trials": 1, "set": {"epochs": 1}, "attribute": ["case"]}
    first, warnings = toy.run(**flags), Warnings()
    damaged = list(toy.out.glob("data/*.arcs"))
    assert damaged
    for path in damaged:
        path.write_bytes(b"")
    assert results(toy.run(warnings, **flags)) == results(first)
    assert any("damaged" in warning for warning in warnings)
