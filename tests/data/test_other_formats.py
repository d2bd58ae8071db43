import pytest

from learnability.data import InputError, read_conllu

WORD = "1\tOtters\totter\tNOUN\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("The ferry left early.\n", "plain text.*Tokenise and tag"),
        ('"Go home," she said.\n', "plain text"),
        ("1984 was the year in which the ferry left the island for good.\n", "plain text"),
        ("1, 2, 3, 4, 5, 6, 7, 8, 9, 10, go!\n", "plain text"),
        ("(Laughter) Thank you.\n", "plain text"),
        ("[Music] Thank you.\n", "plain text"),
        ('# sent_id = s1\n"<Otters>"\n\t"otter" N Pl @nsubj #1->2\n', ":2 .*VISL CG-3"),
        ("^Otters/otter<n><pl>$ ^swim/swim<vblex>$\n", "Apertium"),
        ("( (S (NP (NNS Otters)) (VP (VBP swim))))\n", "bracketed"),
        ("(ROOT\n  (S (NP (NNS Otters))))\n", "bracketed"),
        ('<?xml version="1.0"?>\n<corpus/>\n', "XML"),
        ('{"tokens": ["Otters"]}\n', "JSON"),
        ('[\n  {"id": 1}\n]\n', "JSON"),
        ("nsubj(swim-2, Otters-1)\n", "Stanford"),
        ("Otters/NNS swim/VBP ./.\n", "tagged text"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (WORD + '"oops\n', "1 column, not 10"),
    ],
)
def test_the_true_cause_is_named_and_no_spreadsheet_is_blamed(tmp_path, text, cause):
    (file := tmp_path / "a.conllu").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        read_conllu(file)
    assert "spreadsheet" not in refusal.value.cause


@pytest.mark.parametrize("text", ['"1","a","a","X","_","_","0","root","_","_"\n', '"# text = a, b"\n' + WORD])
def test_a_spreadsheets_quoting_is_recognised(tmp_path, text):
    (file := tmp_path / "a.conllu").write_text(text)
    with pytest.raises(InputError, match="looks like a spreadsheet"):
        read_conllu(file)
