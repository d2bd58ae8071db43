"""Reading treebanks as they are while people work on them. No parser is trained."""

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.data.sample import generate_sample
from learnability.harness import audit_treebank
from learnability.harness.audit.conventions import Conventions, decoded_arc
from learnability.harness.audit.text import AuditedText
from learnability.harness.audit.twins import find_twins


def block(text, sent_id="s"):
    """Return CoNLL-U for words that are written as form/UPOS/head/label."""
    words = (word.split("/") for word in text.split())
    rows = (
        f"{n}\t{form}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
        for n, (form, tag, head, label) in enumerate(words, 1)
    )
    return f"# sent_id = {sent_id}\n{''.join(rows)}\n"


def good(number):
    return block(f"a{number}/DET/2/det b/NOUN/0/root ./PUNCT/2/punct", f"good{number}")


def read(tmp_path, *blocks):
    (file := tmp_path / "draft.conllu").write_text("".join(blocks), encoding="utf-8")
    return AuditedText.read(file)


@pytest.mark.parametrize(
    ("faulty", "line", "cause", "unfinished"),
    [
        (block("a/X/2/det b/X/_/_"), 3, "HEAD is _", True),
        (block("a/X/2/det b/X/0/root ./PUNCT/_/_"), 4, "HEAD is _", True),
        (block("a/X/2/_ b/X/0/root"), 2, "DEPREL is _", True),
        (block("a/X/2/det b/X/0/_"), 3, "DEPREL is _", True),
        (block("a/X/0/root b/X/0/root c/X/0/root"), 2, "every word has HEAD 0", True),
        ("# sent_id = s\n# text = Not tokenised\n\n", 1, "no words yet", True),
        (block("a/X/0/root b/X/3/det c/X/2/det"), 3, "cycle", False),
        (block("a/X/0/root b/X/0/root c/X/2/det"), 3, "2 roots", False),
        (block("a/X/0/root ./PUNCT/0/punct"), 3, "2 roots", False),
        (block("a/X/0/root b/X/9/det"), 3, "out of range", False),
        (block("a/X/0/root b/X/?/det"), 3, "not the id of a word", False),
        (block("a/X/0/root b/X/1/det").replace("\n2", "\n3"), 3, "expected ID 2", False),
        (block("a/X/0/root b/X/1/det").replace("\n2", "\n=======\n2"), 3, "1 column", False),
    ],
)
def test_a_faulty_sentence_is_listed_at_its_line_and_the_others_are_kept(
    tmp_path, faulty, line, cause, unfinished
):
    text = read(tmp_path, good(0), faulty, *map(good, range(1, 12)))
    [entry] = text.skipped
    assert (entry.path.name, entry.line, entry.sent_id, entry.unfinished) == (
        "draft.conllu",
        5 + line,
        "s",
        unfinished,
    )
    assert cause in entry.cause and len(text.sentences) == 12
    assert text.sentences[1].line_of(0) == 5 + faulty.count("\n") + 2


@pytest.mark.parametrize(
    "header", ["", "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"]
)
@pytest.mark.parametrize(
    ("old", "new"), [("", ""), ("\n", "\r\n"), ("\n\n", "\n \n\n"), ("\n1\t", "\n\n1\t")]
)
def test_a_file_that_the_strict_reader_takes_gives_the_same_sentences_and_lines(tmp_path, header, old, new):
    text = read(tmp_path, "\ufeff", header, "".join(map(good, range(3))).replace(old, new).rstrip())
    strict = read_conllu(text.files[0])
    assert text.sentences == strict and not text.skipped
    assert [sentence.line_of(1) for sentence in text.sentences] == [
        sentence.line_of(1) for sentence in strict
    ]


def test_a_header_of_columns_holds_after_a_faulty_sentence(tmp_path):
    text = read(tmp_path, "# global.columns = ID HEAD FORM DEPREL\n1\t0\n\n1\t0\tgo\troot\n")
    assert [(s.forms, s.line_of(0)) for s in text.sentences] == [(("go",), 4)] and text.skipped[0].line == 2


def test_folders_are_read_at_any_depth_except_hidden_ones_and_run_folders(tmp_path):
    names = ["z.conllu", "a/b/c.conll", ".git/x.conllu", "runs/audit/marked/z.conllu", "runs/audit/plan.json"]
    for number, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(good(number))
    (tmp_path / "a/empty.conllu").touch()
    (tmp_path / "a/latin.conllu").write_bytes(good("é").encode("latin-1"))
    text = AuditedText.read(tmp_path)
    assert [text.short_name(sentence.path) for sentence in text.sentences] == names[:2]
    assert [(entry.path.name, entry.cause) for entry in text.skipped] == [
        ("latin.conllu", "the text is not UTF-8")
    ]


def test_a_folder_of_several_treebanks_or_a_missing_path_is_refused(tmp_path):
    for name in ("UD_A-x", "SUD_A-x"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.conllu").write_text(good(1))
    with pytest.raises(InputError, match="several treebanks, such as SUD_A-x and UD_A-x"):
        AuditedText.read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        AuditedText.read([tmp_path / "UD_A-x", tmp_path / "typo"])
    assert len(AuditedText.read(tmp_path / "UD_A-x").sentences) == 1


def test_a_treebank_with_no_finished_sentence_is_refused_with_the_first_fault(tmp_path):
    write_conllu(file := tmp_path / "raw.conllu", (s.blinded() for s in generate_sample()["ud"]["dev"]))
    with pytest.raises(InputError, match=r"have 0 of the 1,000 words.*raw\.conllu:\d+ .*HEAD is _"):
        audit_treebank(file, out=tmp_path / "run")


def test_copies_count_once_and_other_trees_of_the_same_words_are_twins(tmp_path):
    other_tree = block("a1/DET/2/amod b/NOUN/0/root ./PUNCT/2/punct", "twin")
    other_tags = block("a1/PRON/2/det b/NOUN/0/root ./PUNCT/2/punct", "retagged")
    wordless = block("_/X/0/root _/X/1/obj"), block("_/X/2/det _/X/0/root")
    text = read(tmp_path, good(1), good(2), good(1), other_tags, other_tree, good(1), *wordless)
    assert (len(text.sentences), text.repeated) == (6, 2)
    assert [copy.line for copy in text.copies(text.sentences[0])] == [1, 11, 26]
    [pair] = find_twins(text)
    assert (pair.first.sent_id, pair.second.sent_id) == ("good1", "twin")
    assert [(word.position, arc) for word, arc in pair.differences] == [(0, (2, "amod"))]


@pytest.mark.parametrize(
    ("words", "punctuation"),
    [
        ("N/2/Sb v/V/0/Pred ./Z/0/AuxK", [2]),
        ("N/2/SBJ v/V/0/ROOT ``/``/2/P ,/,/2/P ,/,/2/P ././2/P !/./2/P", [2, 3, 4, 5, 6]),
        ("N/2/nsubj v/V/0/root ./PUNCT/_/_", [2]),
        ("N/2/nsubj v/V/0/root ./PUNCT/0/punct", [2]),
        ("N/0/ExD v/V/0/ExD x/N/2/Atr", []),
        ("N/2/SB v/V/0/_", []),
        ("_/2/_ v/_/0/_ ./_/2/_", [2]),
    ],
)
def test_what_a_whole_treebank_does_is_its_convention(tmp_path, words, punctuation):
    text = read(tmp_path, *(block(f"w{number}/{words}") for number in range(10)))
    assert (len(text.sentences), text.skipped) == (10, [])
    sentence, conventions = text.sentences[0], text.conventions
    assert [
        word for word in range(len(sentence)) if conventions.is_punctuation(sentence, word)
    ] == punctuation
    tree = conventions.training_tree(sentence)
    assert tree.heads.count(0) == 1 and "_" not in tree.deprels
    assert list(map(decoded_arc, tree.heads, tree.deprels)) == list(
        zip(sentence.heads, sentence.deprels, strict=True)
    )


def test_ud_has_no_convention_of_several_roots_however_many_sentences_have_them(tmp_path):
    text = read(tmp_path, good(0), *(block(f"a{n}/X/0/root b/X/0/root c/X/2/obj") for n in range(5)))
    assert text.conventions == Conventions() and len(text.skipped) == 5
