"""`audit --only-changed`, in a git repository that holds the synthetic sample."""

import json
import subprocess
from dataclasses import replace
from unittest.mock import Mock

import pytest

from learnability.data import InputError, write_conllu
from learnability.data.sample import generate_sample
from learnability.harness import audit_treebank
from learnability.harness.audit import auditing
from support import in_process

SENTENCES = [sentence for sentence in generate_sample()["ud"]["train"] if "det" in sentence.deprels][:160]
FILE = "texts/a, b: 100%\n::error::x.conllu"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def relabelled(sentence, label="amod"):
    word = sentence.deprels.index("det")
    return sentence.with_arcs(
        sentence.heads, [*sentence.deprels[:word], label, *sentence.deprels[word + 1 :]]
    )


@pytest.fixture
def repository(tmp_path):
    """The committed treebank has an old error in sentence 0, and another in sentence 1."""
    (tmp_path / "repo/texts").mkdir(parents=True)
    write_conllu(tmp_path / "repo" / FILE, [*map(relabelled, SENTENCES[:2]), *SENTENCES[2:-2]])
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(tmp_path / "repo", *arguments)
    return tmp_path / "repo"


def check(repository, *flags, expect=0, against="HEAD"):
    out = repository / "runs/audit"
    return in_process(
        "audit",
        repository / "texts",
        "--against",
        against,
        "--only-changed",
        "--out",
        out,
        *flags,
        expect=expect,
    )


def test_only_new_errors_fail_at_their_lines_until_they_are_accepted(repository):
    edited = [
        relabelled(SENTENCES[0]),
        *SENTENCES[1:50],
        relabelled(SENTENCES[50]),
        *SENTENCES[51:-1],
        relabelled(SENTENCES[-1]),
    ]
    write_conllu(repository / FILE, edited)
    result = json.loads(check(repository, "--json", expect=1).stdout)
    assert {row["sent_id"] for row in result["suspects"]} == {SENTENCES[50].sent_id, SENTENCES[-1].sent_id}
    new_words = sum(tag != "PUNCT" for sentence in SENTENCES[-2:] for tag in sentence.upos)
    assert (result["judged"], result["passed"], result["las"]) == (2 + new_words, False, None)

    *annotations, outcome = check(repository, "--format", "github", expect=1).stdout.splitlines()
    assert outcome == f"Failed. Of {2 + new_words} new or changed arcs, 2 look wrong."
    lines = (repository / FILE).read_text().splitlines()
    for annotation, row in zip(annotations, result["suspects"], strict=True):
        assert lines[row["line"] - 1].split("\t")[7] == "amod"
        file = "texts/a%2C b%3A 100%25%0A%3A%3Aerror%3A%3Ax.conllu"
        assert annotation.startswith(f"::error file={file},line={row['line']},title=Suspect%3A amod → det::“")

    (accepted := repository / "accepted.json").write_text(json.dumps(result["suspects"]))
    assert "none looks wrong. Left out as accepted: 2." in check(repository, "--accepted", accepted).stdout


def test_without_a_changed_arc_it_passes_and_trains_nothing(repository, monkeypatch):
    monkeypatch.setattr(auditing, "open_pool", Mock(side_effect=AssertionError))
    sentences = [*map(relabelled, SENTENCES[:2]), *SENTENCES[3:-2]]
    sentences[5] = replace(
        sentences[5], forms=("Respelled", *sentences[5].forms[1:]), lemmas=sentences[5].forms
    )
    (repository / FILE).unlink()
    write_conllu(repository / "texts/moved.conllu", [*reversed(sentences), SENTENCES[-1].blinded()])
    lines = check(repository, "--format", "github").stdout.splitlines()
    assert lines[0].startswith("::warning file=texts/moved.conllu,") and "Unfinished" in lines[0]
    assert lines[1:] == ["Passed. There is no new or changed arc to judge."]


def test_an_edit_that_breaks_a_tree_fails_but_an_old_broken_tree_does_not(repository):
    broken = SENTENCES[9].with_arcs([1, *SENTENCES[9].heads[1:]], SENTENCES[9].deprels)
    write_conllu(repository / FILE, [*map(relabelled, SENTENCES[:2]), *SENTENCES[2:9], broken])
    assert "ill-formed: the heads form a cycle" in check(repository, expect=1).stdout
    assert check(repository, "--format", "github", expect=1).stdout.startswith("::error ")
    git(repository, "commit", "-am", "Second")
    assert "Passed" in check(repository).stdout
    check(repository, against="HEAD~1", expect=1)


@pytest.mark.parametrize("revision", ["no-such-branch", "--output=x"])
def test_an_unknown_revision_is_refused(repository, revision):
    with pytest.raises(InputError, match="not a file, a folder or a revision"):
        audit_treebank(repository, against=revision, only_changed=True, out=repository / "run")


def test_the_flags_that_it_needs_or_excludes_are_named(repository):
    assert "--against" in in_process("audit", repository, "--only-changed", expect=2).stderr
    assert "Give one of them" in check(repository, "--json", "--format", "github", expect=2).stderr
