"""An audit's sentences, tables, drawings and marked copies, from made-up findings."""

from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from learnability.data import Sentence, read_conllu, write_conllu
from learnability.eval.relations import Confusion, RelationScore
from learnability.harness import RunFolder, write_audit
from learnability.harness.audit import report, summary
from learnability.harness.audit.arc_statistics import Evidence
from learnability.harness.audit.auditing import Audit
from learnability.harness.audit.ensemble import Attachment
from learnability.harness.audit.fixes import ArcChange
from learnability.harness.audit.hard_relations import hard_relations, hardest
from learnability.harness.audit.marked import marked_copy
from learnability.harness.audit.suspects import Suspect
from learnability.harness.audit.tables import audit_json, audit_tables
from learnability.harness.audit.text import AuditedText, TextWord
from learnability.harness.audit.tree_layout import changed_arcs, whole_tree
from learnability.harness.render.tree_grid import DrawnArc, text_direction

TREE = Sentence.of(
    "abcdefg", [3, 3, 0, 3, 4, 5, 6], ["det", "amod", "root", *["dep"] * 4], upos="ABCDEFG", sent_id="s1"
)
RELATIONS = [
    RelationScore("det", 60, 80, 90),
    RelationScore("obl", 20, 50, 45),
    RelationScore("iobj", 19, None, 0),
]


def suspect(sentence, position, head, label="obj", rank=1):
    return Suspect(
        rank, TextWord(sentence, position), Attachment(head, label), 7.5, 3, -1, Evidence(["A.", "B."], None)
    )


@pytest.fixture
def audit(tmp_path):
    write_conllu(file := tmp_path / "toy.conllu", [TREE])
    text = AuditedText.read(file)
    suspects, confusions = [suspect(text.sentences[0], 1, 7)], [Confusion("obl", "det", 11)]
    return Audit(RunFolder.create(tmp_path / "run"), text, suspects, 2, RELATIONS, confusions, None, [], [])


def test_las_weights_each_relation_by_its_words(audit):
    assert audit.las == pytest.approx((60 * 90 + 20 * 45) / 99)
    assert "7 words" in summary.describe_size(audit) and "63.6%" in summary.describe_size(audit)


def test_the_hardest_relations_leave_out_rare_ones_unless_all_are_rare(audit):
    assert "obl (45% of 20 right), det (90% of 60 right)." in summary.describe_relations(audit)
    assert "iobj" not in summary.describe_relations(audit)
    assert hardest(RELATIONS[2:]) == RELATIONS[2:]


def test_confusions_name_the_treebanks_label_first(audit):
    assert "obl taken for det (11)" in summary.describe_confusions(audit)
    assert "none" in summary.describe_confusions(replace(audit, confusions=[]))


def test_an_arc_in_words_names_its_head_unless_it_is_the_root():
    assert summary.arc_in_words(TREE, 3, "det") == "det of “c” (3)"
    assert summary.arc_in_words(TREE, 0, "root") == "root"


def test_json_and_tables_give_the_suspects_place_arc_and_proposal(audit):
    result, tables = audit_json(audit), audit_tables(audit)
    place = {"rank": 1, "file": str(audit.text.files[0]), "line": 3, "sent_id": "s1", "word": 2, "form": "b"}
    arcs = {"head": 3, "deprel": "amod", "proposed_head": 7, "proposed_deprel": "obj"}
    reasons = {
        "kind": "amod → obj, with another head",
        "score": 7.5,
        "votes": 3,
        "fit": -1,
        "evidence": "A. B.",
    }
    assert result["suspects"] == [place | arcs | reasons | {"sentence": "a b c d e f g", "other_changes": []}]
    assert list(tables["suspects"].rows) == [result["suspects"][0] | {"other_changes": ""}]
    assert list(tables["relations"].rows) == result["relations"]
    assert list(tables) == ["suspects", "relations", "confusions"]
    assert (result["accepted"], result["sentences"], result["changes"]) == (2, None, [])


def test_the_whole_tree_has_every_arc_above_and_the_proposal_below():
    drawn = whole_tree(suspect(TREE, 1, 7).fix)
    assert drawn.words == [(form, form.upper(), form == "b") for form in "abcdefg"]
    assert set(drawn.above) == {
        DrawnArc("det", 2, 6, 2, "backward"),
        DrawnArc("amod", 4, 6, 1, "backward gold"),
        DrawnArc("root", 5, 7, 3, "root"),
        *(DrawnArc("dep", start, start + 2, 1, "forward") for start in (6, 8, 10, 12)),
    }
    assert (drawn.below, drawn.levels) == ([DrawnArc("obj", 4, 14, 1, "backward proposed")], 3)


@pytest.mark.parametrize(
    ("head", "words", "below"),
    [
        (7, "abc…g", DrawnArc("obj", 2, 10, 1, "backward proposed")),
        (6, "abc…f", DrawnArc("obj", 2, 10, 1, "backward proposed")),
        (5, "abcde", DrawnArc("obj", 2, 10, 1, "backward proposed")),
        (0, "abc", DrawnArc("obj", 1, 3, 1, "root proposed")),
    ],
)
def test_two_arcs_keep_a_gap_of_one_word_and_put_dots_for_a_longer_one(head, words, below):
    drawn = changed_arcs(suspect(TREE, 0, head).fix)
    assert "".join(form for form, _, _ in drawn.words) == words
    assert (drawn.above, drawn.below) == ([DrawnArc("det", 2, 6, 1, "backward gold")], [below])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("misc", "marked"),
    [
        ("_", "ToDo=audit4:2:x/y"),
        ("A=b", "A=b|ToDo=audit4:2:x/y"),
        ("ToDo=mine|A=b", "ToDo=mine,audit4:2:x/y|A=b"),
        ("NotToDo=a", "NotToDo=a|ToDo=audit4:2:x/y"),
    ],
)
def test_a_marked_copy_changes_only_the_suspects_misc(tmp_path, misc, marked, end):
    def content(misc):
        lines = [
            "# sent_id = 1",
            f"1\ta\t_\t_\t_\t_\t2\tdet\t_\t{misc}",
            "2\tb\t_\t_\t_\t_\t0\troot\t_\t_",
            "",
            "",
        ]
        return end.join(lines).encode()

    (file := tmp_path / "a.conllu").write_bytes(content(misc))
    assert marked_copy(file, [suspect(read_conllu(file)[0], 0, 2, "x|y", rank=4)]) == content(marked)


def test_a_file_without_misc_gets_a_warning_in_place_of_a_marked_copy(audit):
    [file] = audit.text.files
    file.write_text("# global.columns = ID FORM HEAD DEPREL\n1\ta\t0\troot\n\n")
    text = AuditedText.read(file)
    written = write_audit(
        replace(audit, text=text, suspects=[suspect(text.sentences[0], 0, 0)], warnings=["weak"])
    )
    assert written.warnings[0] == "weak" and "no MISC column" in written.warnings[1]
    assert not list(audit.run.root.glob("marked/*"))


def test_the_confusion_matrix_has_the_treebanks_labels_in_rows(audit, monkeypatch):
    figures = []
    monkeypatch.setattr(report, "Figure", lambda *a, **k: figures.append(Figure(*a, **k)) or figures[-1])
    confusions = [
        Confusion("obl", "nmod", 12_000),
        Confusion("nmod", "obl", 3000),
        Confusion("obj", "obl", 1),
    ]
    write_audit(replace(audit, confusions=confusions))
    [axes] = figures[0].axes
    for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
        assert [label.get_text() for label in labels] == ["obl", "nmod", "obj"]
    assert list(axes.get_xticks()) == list(axes.get_yticks()) == [0.5, 1.5, 2.5]
    assert [(text.get_text(), text.get_position(), text.get_color()) for text in axes.texts] == [
        ("12k", (1.5, 0.5), "white"),
        ("3000", (0.5, 1.5), "black"),
        ("1", (0.5, 2.5), "black"),
    ]
    assert tuple(figures[0].get_size_inches()) == pytest.approx((2.3, 2.3))


def test_an_audit_without_suspects_or_confusions_has_a_page_and_no_figure(audit):
    written = write_audit(replace(audit, suspects=[], confusions=[]))
    assert "0 suspects" in written.path.read_text(encoding="utf-8")
    assert not list(audit.run.root.glob("figures/*"))
    assert (audit.run.root / "marked/toy.conllu").read_bytes() == audit.text.files[0].read_bytes()


@pytest.mark.parametrize(
    ("files", "name"),
    [(["UD_A/x.conllu"], "x"), (["UD_A/x.conllu", "UD_A/b/y.conllu"], "A"), (["/x", "/y"], "treebank")],
)
def test_a_text_is_named_after_its_only_file_or_its_folder(files, name):
    assert AuditedText(list(map(Path, files)), []).name == name


@pytest.mark.parametrize(("foreign", "is_ud"), [(2, True), (3, False)])
def test_a_text_is_ud_with_up_to_one_foreign_label_in_a_hundred(foreign, is_ud):
    labels = ["subj"] * foreign + ["nsubj:pass"] * (200 - foreign)
    assert AuditedText([], [Sentence.of(["a"], [0], [label]) for label in labels]).is_ud == is_ud


def test_a_fix_of_two_arcs_is_shown_whole_everywhere(audit):
    sentence = audit.text.sentences[0]
    other = ArcChange(TextWord(sentence, 2), Attachment(4, "cop"))
    audit = replace(audit, suspects=[replace(suspect(sentence, 3, 0, "root"), other_changes=(other,))])
    [row] = audit_json(audit)["suspects"][0]["other_changes"]
    assert [row[key] for key in ("line", "word", "head", "proposed_head", "proposed_deprel")] == [
        4,
        3,
        0,
        4,
        "cop",
    ]
    assert audit_tables(audit)["suspects"].rows[0]["other_changes"] == "3:4:cop"
    described = "“d” is dep of “c” (3); perhaps root, with “c” (3) as cop of “d” (4)"
    assert summary.describe_suspect(audit.suspects[0]) == described
    drawn = changed_arcs(audit.suspects[0].fix)
    assert [[arc.label for arc in drawn.arcs_to(word)] for word in (1, 2)] == [
        ["root", "cop"],
        ["dep", "root"],
    ]


def test_a_hard_relation_lists_its_most_frequent_errors_with_examples_from_different_sentences():
    short, long = Sentence.of("ab", [2, 0], ["obl", "root"]), Sentence.of("x" * 40)

    def errors(*places):
        return [ArcChange(TextWord(*place), Attachment(1, "x")) for place in places]

    by_labels = {
        ("obl", "obj"): errors((short, 0)),
        ("obl", "nmod"): errors((long, 0), (TREE, 0), (TREE, 1), (short, 0)),
        ("obl", "obl"): errors((TREE, 3), (TREE, 4)),
        ("iobj", "obj"): errors((TREE, 5)),
    }
    [hard] = hard_relations(RELATIONS, by_labels)
    expected = "obl: 45% of 20 right; taken for nmod (4), only the head wrong (2), taken for obj (1)"
    assert summary.describe_hard_relation(hard) == expected
    assert [example.word.sentence for example in hard.errors[0].examples] == [TREE, short]


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("BBC قالت إن", "rtl"),
        ("1948 שלום .", "rtl"),
        ("he said שלום", "ltr"),
        ("12 .", "ltr"),
        ("a ב", "rtl"),
    ],
)
def test_a_sentence_runs_in_the_direction_of_most_of_its_words(text, direction):
    assert text_direction(text.split()) == direction
