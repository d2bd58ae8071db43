"""Audits of the synthetic sample, with errors planted at known places."""

import csv
import re
import shutil
from collections import Counter
from dataclasses import replace
from unittest.mock import Mock

import pytest

from learnability.data import InputError, LearnabilityError, convert, read_conllu, write_conllu
from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.data.trees import is_tree
from learnability.harness import audit_treebank, study_status, write_audit
from learnability.harness.audit.summary import describe_accuracy
from learnability.harness.audit.tables import audit_json, audit_tables
from learnability.parsers.fast.adapter import FastGraph, FastTransition
from support import in_process
from toy_study import command, command_json

MARKUP = "<b>=x&"


def sample():
    return [s for split in generate_sample()["ud"].values() for s in split]


def spoiled(sentence):
    """Its first determiner becomes an `amod`."""
    word = sentence.deprels.index("det")
    return sentence.with_arcs(
        sentence.heads, [*sentence.deprels[:word], "amod", *sentence.deprels[word + 1 :]]
    )


def with_odd_lines(sentence):
    """Add a multiword token, an empty node, a note in MISC and markup in a word."""
    rest = "\t_" * 8
    extras = (*sentence.extras, (0, f"1-2\tfused{rest}"), (1, f"1.1\tgap{rest}"))
    misc = tuple("ToDo=mine|SpaceAfter=No" for _ in sentence.forms)
    return replace(sentence, extras=extras, misc=misc, forms=(*sentence.forms[:-1], MARKUP))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit") / "UD_Toy-One"
    folder.mkdir()
    sentences = sample()
    planted = [n for n, s in enumerate(sentences) if "det" in s.deprels][5::60]
    for n in planted:
        sentences[n] = spoiled(with_odd_lines(sentences[n]) if n in planted[::2] else sentences[n])
    (folder / "a.conllu").write_bytes(
        b"\xef\xbb\xbf" + format_conllu(sentences[:200]).encode().replace(b"\n", b"\r\n")
    )
    write_conllu(folder / "b.conllu", sentences[200:])
    before = {file: file.read_bytes() for file in folder.iterdir()}
    result = command_json("audit", folder, "--out", out := folder.parent / "run", "--top", 30)
    assert before == {file: file.read_bytes() for file in folder.iterdir()}
    return folder, out, result, {sentences[n].sent_id for n in planted}


def test_planted_errors_come_first_with_the_right_proposal_and_evidence(audited):
    _, _, result, planted = audited
    first = result["suspects"][: len(planted)]
    assert {row["sent_id"] for row in first} == planted
    for row in first:
        assert (row["deprel"], row["proposed_deprel"], row["proposed_head"]) == ("amod", "det", row["head"])
        assert re.search(r"a DET is det of a NOUN after it [\d,]+ times, and (never )?amod", row["evidence"])


def test_each_suspect_is_at_its_line_in_the_users_file(audited):
    folder, _, result, _ = audited
    assert {row["file"] for row in result["suspects"]} == {str(file) for file in folder.iterdir()}
    for row in result["suspects"]:
        cells = (folder / row["file"]).read_bytes().splitlines()[row["line"] - 1].decode().split("\t")
        assert [cells[n] for n in (0, 1, 6, 7)] == [
            str(row[key]) for key in ("word", "form", "head", "deprel")
        ]


def test_marked_copies_differ_only_by_todo_in_the_suspects_misc(audited):
    folder, out, result, _ = audited
    for file in folder.iterdir():
        lines = zip(
            *((place / file.name).read_bytes().splitlines(True) for place in (folder, out / "marked")),
            strict=True,
        )
        changed = {number: pair for number, pair in enumerate(lines, 1) if len(set(pair)) > 1}
        assert changed.keys() == {row["line"] for row in result["suspects"] if row["file"] == str(file)}
        for old, new in changed.values():
            assert new.count(b"ToDo=") == 1
            assert re.sub(rb"(,|\|ToDo=)audit[^|\s]*", b"", re.sub(rb"\tToDo=audit\S*", b"\t_", new)) == old


def test_scores_count_every_word_but_punctuation(audited):
    folder, _, result, planted = audited
    labels = [x.split(":")[0] for file in folder.iterdir() for s in read_conllu(file) for x in s.deprels]
    assert {row["relation"]: row["words"] for row in result["relations"]} == {
        label: labels.count(label) for label in set(labels) - {"punct"}
    }
    assert {"relation": "amod", "taken_for": "det", "words": len(planted)} in result["confusions"]
    [det] = (row for row in result["relations"] if row["relation"] == "det")
    right = det["recall"] * det["words"] / 100
    assert det["recall"] > 99 and det["precision"] == pytest.approx(
        100 * right / (det["words"] + len(planted))
    )


def test_the_page_keeps_markup_as_text_and_names_no_folder(audited):
    folder, out, _, _ = audited
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;=x&amp;" in page and MARKUP not in page and str(folder) not in page
    assert "a model&#39;s guesses" in page and "amod → det" in page


def test_again_it_trains_nothing_and_fits_a_screen(audited):
    folder, out, result, _ = audited
    done = command("audit", folder, "--out", out, "--top", 30)
    assert "LAS" not in done.stderr and study_status(out).left == 0
    first = result["suspects"][0]
    assert f"\n{first['file']}:{first['line']}: " in done.stdout and len(done.stdout.splitlines()) <= 24


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_accepted_suspects_stay_hidden_when_lines_move_until_the_arc_changes(audited, tmp_path, delimiter):
    folder, out, result, _ = audited
    with (out / "tables/suspects.csv").open(encoding="utf-8", newline="") as file:
        header, first, second, *_ = csv.reader(file)
    second[header.index("deprel")] = "what it was before"
    with (accepted := tmp_path / "ok.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, first, second])
    moved = shutil.copytree(folder, tmp_path / folder.name)
    for file in moved.iterdir():
        file.write_bytes(file.read_bytes().replace(b"# sent_id = ", b"# moved\n# sent_id = new-"))
    again = audit_treebank(moved, accepted=accepted, out=out, top=29)
    assert again.hidden == 1
    assert [s.word.sentence.sent_id for s in again.suspects] == [
        f"new-{r['sent_id']}" for r in result["suspects"][1:]
    ]


def test_it_never_writes_over_what_it_reads(audited):
    _, out, _, _ = audited
    with pytest.raises(InputError, match="the audit writes to this folder"):
        audit_treebank(out / "marked", out=out)


@pytest.mark.parametrize("option", ["top", "jobs"])
def test_a_count_below_one_is_refused(audited, option):
    with pytest.raises(InputError, match=f"{option} cannot be 0"):
        audit_treebank(audited[0], **{option: 0})


def test_a_failed_training_ends_the_audit(audited, tmp_path, monkeypatch):
    monkeypatch.setattr(FastGraph, "train", Mock(side_effect=MemoryError))
    monkeypatch.setattr(FastTransition, "train", Mock(side_effect=MemoryError))
    with pytest.raises(LearnabilityError, match=r"fast-\w+ .*failed"):
        audit_treebank(audited[0] / "a.conllu", out=tmp_path)


def test_a_tiny_treebank_is_too_small(tmp_path):
    write_conllu(file := tmp_path / "tiny.conllu", sample()[:22])
    done = in_process("audit", file, "--out", tmp_path / "run", expect=2)
    assert (
        "tiny.conllu" in done.stderr
        and "too small to audit" in done.stderr
        and not (tmp_path / "run").exists()
    )


def test_a_small_sud_treebank_with_a_far_smaller_release_is_audited_with_warnings(tmp_path):
    write_conllu(file := tmp_path / "sud.conllu", convert(sample()[:120], "sud"))
    write_conllu(older := tmp_path / "older.conllu", read_conllu(file)[:3])
    audit = audit_treebank(file, against=older, out=tmp_path / "run")
    assert not audit.comparisons and any("share too few" in line for line in audit.warnings)
    assert "heads" not in (tmp_path / "run/plan.json").read_text() and not audit.text.is_ud
    assert {row.relation for row in audit.relations} >= {"subj", "comp:obj"}
    assert any("the parsers are weak" in line for line in write_audit(audit).warnings)


def test_swapping_two_releases_only_flips_the_sign(tmp_path):
    clean = sample()[:130]
    noisy = [spoiled(s) if n % 2 and "det" in s.deprels else s for n, s in enumerate(clean)]
    noisy[4] = replace(noisy[4], upos=("X", *noisy[4].upos[1:]))
    write_conllu(old := tmp_path / "old.conllu", noisy[:-3])
    write_conllu(new := tmp_path / "new.conllu", clean[:1:-1])
    audits = [audit_treebank(a, against=b, out=tmp_path) for a, b in ((new, old), (old, new))]
    ahead, back = map(audit_json, audits)
    assert "more accurately by fast-graph (+" in describe_accuracy(audits[0])
    assert "less accurately by fast-graph (−" in describe_accuracy(audits[1])
    assert describe_accuracy(audits[0]).count("95% interval") == 2
    moves = Counter(row["change"] for row in audit_tables(audits[0])["sentences"].rows)
    assert moves == {"added": 3, "removed": 2}
    assert not any("share too few" in warning for warning in audits[0].warnings)
    fixed = sum(a.deprels != b.deprels for a, b in zip(noisy[2:-3], clean[2:-3], strict=True))
    assert ahead["changes"] == [{"old": "amod", "new": "det", "words": fixed, "with_new_head": 0}]
    assert ahead["sentences"] == {"shared": 125, "added": 3, "removed": 2, "retokenised": 0, "unfinished": 0}
    lines = new.read_text().splitlines()
    assert [lines[row["line"] - 1].split("\t")[7] for row in ahead["changed_words"]] == ["det"] * fixed
    assert {(row["old_deprel"], row["old_head"] - row["head"]) for row in ahead["changed_words"]} == {
        ("amod", 0)
    }
    for first, second in zip(ahead["comparisons"], back["comparisons"], strict=True):
        assert (first["a"], first["b"], first["p"]) == (second["b"], second["a"], pytest.approx(second["p"]))
        assert first["metric"] == "uas" or (first["delta"] < 0 and first["p_adjusted"] < 0.05)
    unchanged = command_json("audit", new, "--against", new, "--out", tmp_path)
    assert not unchanged["changes"] and {(row["delta"], row["p"]) for row in unchanged["comparisons"]} == {
        (0, 1)
    }


def test_every_proposal_leaves_a_tree(audited):
    folder, out, _, _ = audited
    suspects = audit_treebank(folder, out=out, top=10_000).suspects
    assert any(suspect.other_changes for suspect in suspects)
    for suspect in suspects:
        heads = list(suspect.word.sentence.heads)
        for word, proposal in suspect.fix:
            heads[word.position] = proposal.head
        assert is_tree(heads)


def test_a_scheme_with_other_tags_labels_and_roots_is_audited_in_its_own_terms(tmp_path):
    def in_other_scheme(sentence):
        marks = [tag == "PUNCT" for tag in sentence.upos]
        return replace(
            sentence,
            upos=("_",) * len(sentence),
            xpos=tuple("Z" if tag == "PUNCT" else tag.lower() for tag in sentence.upos),
            heads=tuple(0 if is_mark else head for head, is_mark in zip(sentence.heads, marks, strict=True)),
            deprels=tuple({"punct": "AuxK", "root": "_"}.get(x, x.title()) for x in sentence.deprels),
        )

    sentences = sample()[:150]
    target = next(n for n, sentence in enumerate(sentences) if "det" in sentence.deprels)
    sentences[target] = spoiled(sentences[target])
    write_conllu(file := tmp_path / "other.conllu", map(in_other_scheme, sentences))
    audit = audit_treebank(file, against=file, out=tmp_path / "run")
    assert not audit.skipped and audit.las > 80 and audit.comparisons
    assert {row.relation: row.recall for row in audit.relations}["_"] > 80
    assert "AuxK" not in {row.relation for row in audit.relations}
    assert audit.suspects[0].kind == "Amod → Det"
    assert "↑" not in (page := write_audit(audit).path.read_text(encoding="utf-8")) and "∅" not in page


def test_a_treebanks_folder_can_be_its_own_run_folder(tmp_path):
    (tmp_path / "data").mkdir()
    write_conllu(file := tmp_path / "data/mine.conllu", sample()[:120])
    write_audit(audit_treebank(tmp_path, out=tmp_path))
    assert audit_treebank(tmp_path, out=tmp_path).text.files == [file]
