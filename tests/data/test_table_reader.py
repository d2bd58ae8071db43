"""The fast and the lenient reader give what the usual reader gives, wherever that accepts a file."""

from random import Random

import pytest

from learnability.data import InputError, table_reader
from learnability.data.conllu import stream_conllu
from learnability.data.sources import stream
from learnability.data.table_reader import read_table
from learnability.data.word_table import WordTable
from tokenised import conllu_text, random_analysis

MORE = ("upos", "xpos", "feats", "lemmas")
TEXT = "# newdoc\n" + conllu_text("Del=2 De/3/case el/3/det mar/0/root | Sí/0/root ya/1/dep | Ya/9/root")


def contents(table):
    columns = {name: column.strings().tolist() for name, column in table.columns.items()}
    tokens = table.tokens.forms.strings().tolist(), table.tokens.bounds.tolist()
    return columns, table.heads.tolist(), table.bounds.tolist(), tokens


def outcome(read):
    try:
        table = read()
    except InputError as error:
        return str(error)
    return contents(table), list(table.document_starts), table.synthetic, table.place(len(table) - 1)


def assert_all_readers_agree(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    expected = outcome(lambda: WordTable.of(stream_conllu(path), MORE))
    assert outcome(lambda: read_table(path, MORE)) == expected, text
    if not isinstance(expected, str):
        assert contents(WordTable.of(stream(path, lenient=True), MORE)) == expected[0], text


@pytest.mark.parametrize("block", [700, 1 << 20])
def test_a_regular_file_is_read_without_its_sentences(tmp_path, monkeypatch, block):
    monkeypatch.setattr(table_reader, "_BLOCK", block)
    monkeypatch.setattr(table_reader, "stream", None)
    text = "# synthetic\n" + TEXT + random_analysis(Random(1), "aéb" * 100) + TEXT
    for saved in (text, text[:-2], text + "\n\n", "\ufeff" + text.replace("\n", "\r\n")):
        assert_all_readers_agree(tmp_path / "file", saved)


CHANGES = [
    ("1-2", "1-4"),
    ("1-2", "2-3"),
    ("1-2", "1-0"),
    ("1-2", "1-1"),
    ("1-2", "1.1"),
    ("1-2", "x"),
    ("1-2", "0"),
    ("2\tel", "2-3\tx" + "\t_" * 8 + "\n2\tel"),
    ("2\tel", "2-1\tx" + "\t_" * 8 + "\n2\tel"),
    ("2\tel", "3\tel"),
    ("2\tel", "02\tel"),
    ("2\tel", "2\t"),
    ("\tel\t_", "\tel\t"),
    ("\tel\t_", "\tel"),
    ("3\tdet", "_\tdet"),
    ("3\tdet", "-1\tdet"),
    ("3\tdet", "03\tdet"),
    ("3\tdet", "x\tdet"),
    ("det", "d t"),
    ("X", "X "),
    ("\n\n", "\n"),
    ("\n\n", "\n\n\n"),
    ("\n\n", "\n \n"),
    ("\n\n", "\n# newdoc\n\n"),
    ("\n\n", "\n\n# newdoc\n\n"),
    ("\n\n", "\n\n\ufeff"),
    ("_\n", "_ \n"),
    ("# newdoc", "# a\tb"),
    ("# newdoc", "# global.columns = ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC"),
    ("# newdoc", "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"),
    (TEXT, ""),
    (TEXT, "# only a comment\n\n"),
    (TEXT, "1.1\tx" + "\t_" * 8),
    (TEXT, "# global.columns = FORM HEAD DEPREL\na\t0\troot\nb\t1\tobj\n\nc\t0\troot\n"),
    (TEXT, "".join(f"{n}\tw\t_\tX\t_\t_\t0\tdep\t_\t_\n" for n in range(1, 2002))),
]


def test_an_irregular_file_gets_the_usual_readers_result_or_error(tmp_path):
    for old, new in CHANGES:
        # The first sentence always goes through the usual reader, which would hide a missing check.
        for before in ("", conllu_text("Ya/0/root")):
            assert_all_readers_agree(tmp_path / "file", before + TEXT.replace(old, new, 1))
