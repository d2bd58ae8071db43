"""How well `audit --only-changed` tells planted errors from maintainers' real corrections, and what it costs.

Run: python benchmarks/audit_changes.py TREEBANKS --out runs/audit-changes [--dev]
TREEBANKS is the folder that docs/development.md describes. With --dev, the treebanks are those on which the
threshold was set, and several thresholds are shown.
"""

from argparse import ArgumentParser
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from audit import OLD, with_error
from learnability.data import write_conllu
from learnability.harness import Observer, audit_treebank
from learnability.harness.audit import auditing
from learnability.harness.audit.text import AuditedText
from measuring import HARNESS, conclude, measure

PLANTED, MIN_WORDS, NEW_SENTENCES = 30, 15_000, 20
DEV_PLANTED = ["Welsh-CCG", "Wolof-WTB", "Turkish-IMST"]
TEST_PLANTED = [
    "Basque-BDT", "Finnish-OOD", "Gothic-PROIEL", "Hindi-PUD", "Hungarian-Szeged", "Indonesian-CSUI",
    "Japanese-GSD", "Naija-NSC",
]  # fmt: skip
DEV_RELEASES = {"Irish-IDT": (OLD, "later"), "Coptic-Scriptorium": (OLD, "world")}
TEST_RELEASES = {"Swedish-LinES": ("paper-dev-test", "later")}


class Judged(NamedTuple):
    """A number of judged arcs, and the scores of those among them that the parsers disagree with."""

    arcs: int
    scores: list[float]

    def flagged(self, threshold: float = auditing.MIN_CHANGED_SCORE) -> float:
        return 100 * sum(score >= threshold for score in self.scores) / self.arcs


def pooled(parts: list[Judged]) -> Judged:
    return Judged(sum(part.arcs for part in parts), [score for part in parts for score in part.scores])


def check(new: Path, old: Path, out: Path) -> auditing.Audit:
    with patch.object(auditing, "MIN_CHANGED_SCORE", -1000):
        return audit_treebank(new, against=old, only_changed=True, out=out, observer=Observer())


def write_pull_request(treebank: Path, folder: Path) -> tuple[Path, Path]:
    """Write a new and an old version of a treebank. The new has planted errors, and some new sentences."""
    sentences, rng = AuditedText.read(treebank).sentences, Random(1)
    assert sum(map(len, sentences)) >= MIN_WORDS
    added = set(rng.sample(range(len(sentences)), NEW_SENTENCES))
    words = [
        (index, word)
        for index, sentence in enumerate(sentences)
        for word, label in enumerate(sentence.deprels)
        if index not in added and label not in ("punct", "root") and sentence.upos[word] != "PUNCT"
    ]
    spoiled = {}
    while len(spoiled) < PLANTED:
        index, word = rng.choice(words)
        if (sentence := with_error(sentences[index], word, rng)) != sentences[index]:
            spoiled.setdefault(index, sentence)
    folder.mkdir(parents=True, exist_ok=True)
    write_conllu(folder / "new.conllu", (spoiled.get(index, s) for index, s in enumerate(sentences)))
    write_conllu(folder / "old.conllu", (s for index, s in enumerate(sentences) if index not in added))
    return folder / "new.conllu", folder / "old.conllu"


def split_by_change(audit: auditing.Audit) -> tuple[Judged, Judged]:
    """Return the results on re-annotated words, and those on all other judged words: the new ones."""
    assert audit.releases and audit.judged
    changed = {(word.new.sentence.path, word.new.line) for word in audit.releases.changed_words}
    judged = {(word.sentence.path, word.line) for word in audit.releases.new_arcs()}
    scores = {(suspect.word.sentence.path, suspect.word.line): suspect.score for suspect in audit.suspects}
    first, second = (
        Judged(len(places), [scores[place] for place in places & scores.keys()])
        for places in (judged & changed, judged - changed)
    )
    return first, second


def cost_ratio(new: Path, old: Path) -> float:
    """Return the CPU time of checking the changes, over that of a whole audit, both in new run folders."""
    with TemporaryDirectory() as scratch:
        whole = measure(*HARNESS, "audit", new, "--out", Path(scratch, "whole"), "--json")
        flags = "--against", old, "--only-changed", "--out", Path(scratch, "changes"), "--json"
        changes = measure(*HARNESS, "audit", new, *flags, expect=1)
    print(f"A whole audit: {whole}. Only the changes: {changes}.")
    return changes.cpu_seconds / whole.cpu_seconds


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/audit-changes"))
    options.add_argument("--dev", action="store_true")
    given = options.parse_args()
    thresholds = range(-2, 14) if given.dev else [auditing.MIN_CHANGED_SCORE]

    def show(name: str, judged: Judged) -> Judged:
        shares = (f"{judged.flagged(threshold):5.1f}" for threshold in thresholds)
        print(f"{name:42} {judged.arcs:5}", *shares, flush=True)
        return judged

    print(f"{'Percentage flagged, by threshold':42}  Arcs", *(f"{threshold:5}" for threshold in thresholds))
    planted, released, corrections = [], [], []
    for name in DEV_PLANTED if given.dev else TEST_PLANTED:
        new, old = write_pull_request(given.data / f"world/UD_{name}", given.out / name)
        errors, others = split_by_change(check(new, old, given.out / name / "run"))
        planted.append(show(f"{name}, planted errors", errors))
        released.append(others)
    show("All planted errors", pooled(planted))
    show("Arcs of new sentences, as released", pooled(released))
    for name, folders in (DEV_RELEASES if given.dev else TEST_RELEASES).items():
        old, new = (given.data / folder / f"UD_{name}" for folder in folders)
        corrected, _ = split_by_change(check(new, old, given.out / name))
        corrections.append(show(f"{name}, real corrections", corrected))
    if given.dev:
        return
    small_request = given.out / "Indonesian-CSUI/new.conllu", given.out / "Indonesian-CSUI/old.conllu"
    conclude(
        {
            "80% of planted errors are flagged": pooled(planted).flagged() >= 80,
            "at most 8% of real corrections are flagged": pooled(corrections).flagged() <= 8,
            "no more CPU than a whole audit": max(cost_ratio(*small_request), cost_ratio(new, old)) <= 1,
        }
    )


if __name__ == "__main__":
    main()
