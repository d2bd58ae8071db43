"""Deciding on the audit's page in a real browser, and applying what it saves with real git."""

import csv
import subprocess
from dataclasses import replace

import pytest

from learnability.data import Sentence, read_conllu, write_conllu
from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.data.trees import is_tree
from learnability.harness import Audit, RunFolder, audit_treebank, write_audit
from learnability.harness.audit.accepted import Accepted
from learnability.harness.audit.arc_statistics import Evidence
from learnability.harness.audit.ensemble import Attachment
from learnability.harness.audit.fixes import ArcChange
from learnability.harness.audit.suspects import Suspect
from learnability.harness.audit.text import AuditedText, TextWord

MARKUP = "=</script><img src=x onerror=alert(1)>\"',$&"
ODD_NAME = 'sub folder/<b>"é\n+++ x.conllu'


@pytest.fixture
def page(browser):
    """A page that fails the test if it logs an error, opens a dialog or makes a request."""
    page, complaints = browser.new_context().new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
    yield page
    assert complaints == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, key, path):
    with page.expect_download() as download:
        press(page, key)
    download.value.save_as(path)
    return path


def apply_patch(page, folder):
    subprocess.run(["git", "apply", saved(page, "d", folder.parent / "fixes.patch")], cwd=folder, check=True)


def with_all_line_kinds(sentence):
    rest = "\t_" * 8
    return replace(
        sentence,
        extras=(
            (0, f"# sent_id = {MARKUP}{sentence.sent_id}"),
            (0, f"1-2\tfused{rest}"),
            (1, f"1.1\tgap{rest}"),
        ),
        forms=(*sentence.forms[:-1], MARKUP),
        deps=tuple(f"{head}:{label}" for head, label in zip(sentence.heads, sentence.deprels, strict=True)),
    )


def test_ten_suspects_are_decided_by_keyboard_and_none_comes_back(page, tmp_path):
    sentences = [s for s in generate_sample()["ud"]["train"] if "det" in s.deprels][:200]
    for number in range(0, 200, 22):
        labels = list(sentences[number].deprels)
        labels[labels.index("det")] = "amod"
        sentences[number] = sentences[number].with_arcs(sentences[number].heads, labels)
    sentences = list(map(with_all_line_kinds, sentences))
    folder = tmp_path / "treebank"
    (folder / ODD_NAME).parent.mkdir(parents=True)
    (folder / "all.conllu").write_bytes(("\ufeff" + format_conllu(sentences)).replace("\n", "\r\n").encode())
    (folder / ODD_NAME).write_bytes(format_conllu(sentences[:199]).rstrip().encode())
    before = {file: file.read_bytes().splitlines(True) for file in folder.rglob("*.conllu")}
    audit = audit_treebank(folder, out=tmp_path / "run", top=15)

    page.goto(write_audit(audit).path.as_uri())
    press(page, "n", *["f", "Enter"] * 7, *"kkk")
    page.reload()
    assert page.inner_text("#progress") == "3 kept, 7 fixed, 5 left"
    assert MARKUP in page.inner_text("#suspect-1")
    apply_patch(page, folder)

    for file, old_lines in before.items():
        lines = zip(old_lines, file.read_bytes().splitlines(True), strict=True)
        changed = [(old.split(b"\t"), new.split(b"\t")) for old, new in lines if old != new]
        assert len(changed) == sum(len(suspect.fix) for suspect in audit.suspects[:7])
        for old, new in changed:
            assert (old[:6], old[9]) == (new[:6], new[9]) and new[8] == b":".join(new[6:8])
        assert all(is_tree(sentence.heads) for sentence in read_conllu(file))
    accepted = saved(page, "s", tmp_path / "accepted.csv")
    again = audit_treebank(folder, out=tmp_path / "run", accepted=accepted, top=10_000)
    decided = {(suspect.word.sentence.sent_id, suspect.word.position) for suspect in audit.suspects[:10]}
    assert decided.isdisjoint(
        (suspect.word.sentence.sent_id, suspect.word.position) for suspect in again.suspects
    )
    assert again.hidden >= 3 and not again.twins and not again.skipped


CHAIN = Sentence.of(
    ["=a", "b", "c", "d"],
    [0, 1, 2, 3],
    ["root", "obj", "nmod", "amod"],
    deps=["0:root", "1:obj", "1.1:dep|2:nmod:with|10:dep", "3:amod"],
    sent_id="s1",
)
OTHER = Sentence.of("xyz", [0, 1, 1], ["root", "obl", "obl"])


def made_up_page(page, tmp_path, fixes, sentences=(CHAIN, OTHER), accepted=None):
    """Open the page of an audit of one sentence. Each fix is a list of (word, head, label)."""
    (folder := tmp_path / "treebank").mkdir()
    write_conllu(folder / "a.conllu", sentences)
    text, suspects = AuditedText.read(folder), []
    for rank, arcs in enumerate(fixes, 1):
        first, *others = (
            ArcChange(TextWord(text.sentences[0], word - 1), Attachment(*arc)) for word, *arc in arcs
        )
        suspects.append(Suspect(rank, *first, 1, 1, 1, Evidence(["Counts."], None), tuple(others)))
    audit = Audit(RunFolder.create(tmp_path / "run"), text, suspects, accepted=Accepted(accepted))
    page.goto(write_audit(audit).path.as_uri())
    return folder


@pytest.mark.parametrize(
    ("head", "label", "refusal"),
    [
        ("4", "nmod", "cycle"),
        ("3", "nmod", "cycle"),
        ("0", "root", "second root"),
        ("1", "root", "only a root"),
    ],
)
def test_a_choice_that_would_break_the_tree_is_refused(page, tmp_path, head, label, refusal):
    made_up_page(page, tmp_path, [[(3, 1, "obl")]])
    page.click("[name=fix]")
    page.select_option("[name=head]", head)
    page.select_option("[name=label]", label)
    press(page, "Enter")
    assert (
        refusal in page.inner_text(".refusal") and page.inner_text("#progress") == "0 kept, 0 fixed, 1 left"
    )


def test_decisions_on_one_sentence_must_leave_a_tree_together(page, tmp_path):
    folder = made_up_page(page, tmp_path, [[(3, 1, "obl")], [(2, 3, "obj")]])
    page.click("#suspect-2 [name=fix]")
    press(page, "Enter")
    assert "cycle" in page.inner_text("#suspect-2 .refusal")
    page.click("#suspect-1 [name=fix]")
    press(page, "Enter", "f", "Enter")
    page.click("#suspect-1 [name=undo]")
    assert "cycle" in page.inner_text("#suspect-1 .refusal")
    apply_patch(page, folder)
    fixed = read_conllu(folder / "a.conllu")[0]
    assert (fixed.heads, fixed.deps[2]) == ((0, 3, 1, 3), "1:obl:with|1.1:dep|10:dep")


def test_a_fix_of_two_arcs_settles_both_suspects_and_earlier_decisions_are_saved_again(page, tmp_path):
    (earlier := tmp_path / "ok.csv").write_text(
        "file;sent_id;word;form;head;deprel;note\n/x;s0;1;'-;0;root;a, b\n"
    )
    swap = [(2, 0, "root"), (1, 2, "obj")]
    made_up_page(page, tmp_path, [swap, swap[::-1]], accepted=earlier)
    page.click("#suspect-1 [name=fix]")
    press(page, "Enter")
    assert page.inner_text("#suspect-2 output") == "Settled by the fix of suspect 1."
    page.click("#suspect-2 [name=keep]")
    assert "Undo that first" in page.inner_text("#suspect-2 .refusal")
    with saved(page, "s", tmp_path / "accepted.csv").open(encoding="utf-8") as file:
        assert list(csv.reader(file)) == [
            ["sent_id", "word", "form", "head", "deprel", "sentence", "note"],
            ["s0", "1", "'-", "0", "root", "", "a, b"],
            ["s1", "2", "b", "0", "root", "'=a b c d", ""],
            ["s1", "1", "'=a", "2", "obj", "'=a b c d", ""],
        ]


def test_a_user_can_choose_the_head_by_a_click_and_change_another_word(page, tmp_path):
    folder = made_up_page(page, tmp_path, [[(3, 1, "obl")]])
    page.click("[name=fix]")
    page.click(".suspect > p > [data-word='4']")
    page.click("[name=another]")
    page.locator("[name=head]").last.select_option("2")
    page.click("[name=apply]")
    apply_patch(page, folder)
    assert read_conllu(folder / "a.conllu")[0].heads == (0, 1, 4, 2)


def test_a_words_dependents_can_follow_it_and_its_translation_is_shown(page, tmp_path):
    translated = replace(CHAIN, extras=((0, "# text = abcd"), (0, "# text_en = Some <b>words")))
    folder = made_up_page(page, tmp_path, [[(3, 1, "obl")]], [translated, OTHER])
    assert "Some <b>words" in page.inner_text(".suspect") and "abcd" not in page.inner_text(".suspect")
    page.click("[name=fix]")
    page.click("[name=dependents]")
    press(page, "Enter")
    apply_patch(page, folder)
    assert read_conllu(folder / "a.conllu")[0].heads == (0, 1, 1, 1)


def test_filters_narrow_the_suspects_that_the_keys_reach(page, tmp_path):
    made_up_page(page, tmp_path, [[(3, 1, "obl")], [(4, 1, "amod")], [(2, 1, "obl")]])
    for name, value, ranks in [
        ("relation", "amod", [2]),
        ("file", "a.conllu", [1, 2, 3]),
        ("kind", "obj → obl", [3]),
    ]:
        page.select_option("[name=relation]", "")
        page.select_option(f"[name={name}]", value)
        assert page.locator(".suspect:visible .rank").all_inner_texts() == list(map(str, ranks))
    page.click("#suspect-3 .rank")
    press(page, "k")
    assert page.locator("[data-state=keep] .rank").all_inner_texts() == ["3"]


def test_the_page_is_readable_without_scripts(browser, tmp_path):
    page = browser.new_context(java_script_enabled=False).new_page()
    made_up_page(page, tmp_path, [[(3, 1, "obl")]])
    assert "the parsers propose obl" in page.inner_text("#suspect-1")
    assert page.locator("button:visible, select:visible").count() == 0


def test_a_long_right_to_left_tree_runs_leftwards_and_fits_a_phone(page, tmp_path):
    long = Sentence.of(["BBC", *["מילהארוכה"] * 24], [25] * 24 + [0], ["nsubj"] * 24 + ["root"])
    made_up_page(page, tmp_path, [[(1, 2, "nsubj")]], [long])
    page.click(".suspect summary")
    first, second = (page.locator(".tree.long .word").nth(word) for word in (0, 1))
    assert first.bounding_box()["x"] > second.bounding_box()["x"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert first.bounding_box()["y"] < second.bounding_box()["y"] and "nsubj" in first.inner_text()
    overflow = "[...document.querySelectorAll('html, .tree')].map(box => box.scrollWidth - box.clientWidth)"
    assert set(page.evaluate(overflow)) == {0}
