import conllu
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import read_conllu
from learnability.data.conllu import format_conllu, parse_conllu
from support import sentences


@given(st.lists(sentences(), min_size=1, max_size=4))
def test_what_is_written_is_read_back(written):
    assert list(parse_conllu(format_conllu(written).split("\n"))) == written


def test_a_real_file_is_read_as_the_conllu_library_reads_it_and_written_back_whole(treebanks):
    path = next(treebanks.glob("v2.16/UD_French-Sequoia/*-dev.conllu"))
    text, ours = path.read_text(encoding="utf-8"), read_conllu(path)
    theirs = [
        [(t["form"], t["head"], t["deprel"]) for t in s if isinstance(t["id"], int)]
        for s in conllu.parse(text)
    ]
    assert [list(zip(s.forms, s.heads, s.deprels, strict=True)) for s in ours] == theirs
    assert format_conllu(ours) == text
    lines = text.split("\n")
    assert all(
        lines[s.line_of(i) - 1].startswith(f"{i + 1}\t{form}\t")
        for s in ours
        for i, form in enumerate(s.forms)
    )


def test_files_with_byte_order_marks_can_be_joined(tmp_path):
    text = "# sent_id = 1\n1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    (tmp_path / "joined.conllu").write_bytes(text.encode("utf-8-sig") * 2)
    assert format_conllu(read_conllu(tmp_path / "joined.conllu")) == text * 2
