"""How many of an audit's suspects the maintainers have since changed, and what an audit costs.

Run: python benchmarks/audit.py TREEBANKS --out runs/audit [--check changes|planted|cost]
TREEBANKS is the folder that docs/development.md describes. The ranking was tuned on Swedish and on the
planted errors, and on no other treebank.
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from learnability.data import Sentence, write_conllu
from learnability.data.same_words import partners
from learnability.data.trees import is_tree
from learnability.harness import Study, audit_treebank, run_study
from learnability.harness.audit.ensemble import Attachment
from learnability.harness.audit.suspects import Suspect
from learnability.harness.audit.text import AuditedText, TextWord
from measuring import HARNESS, conclude, measure

TOP = 100
OLD = "v2.6/ud-treebanks-v2.6"
RELEASES = {
    "Swedish-LinES": ("paper-dev-test", "later"),
    "Irish-IDT": (OLD, "later"),
    "Wolof-WTB": (OLD, "world"),
    "Coptic-Scriptorium": (OLD, "world"),
}
LIKE_LABELS = [
    *(
        ("obl", "nmod"),
        ("obj", "obl"),
        ("nsubj", "obj"),
        ("advcl", "acl"),
        ("ccomp", "xcomp"),
        ("case", "mark"),
    ),
    *(("advmod", "obl"), ("amod", "compound"), ("conj", "parataxis"), ("appos", "nmod"), ("aux", "cop")),
    *(("det", "amod"), ("ccomp", "advcl"), ("cc", "advmod"), ("flat", "compound"), ("obj", "iobj")),
]

Guess = tuple[TextWord, Attachment | None]


def arc_of(word: TextWord) -> Attachment:
    return Attachment(word.head, word.deprel).as_scored


def like_pairs(words: Sequence[TextWord]) -> list[Guess]:
    """After Dickinson and Meurers: the same two words, with a label that they seldom have."""

    def pair(word: TextWord) -> tuple[str, str]:
        return word.form.lower(), word.sentence.forms[word.head - 1].lower() if word.head else ""

    labels: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word in words:
        labels[pair(word)][arc_of(word).label] += 1
    ranked = sorted(words, key=lambda w: labels[pair(w)][arc_of(w).label] / max(labels[pair(w)].values()))
    return [(word, Attachment(word.head, labels[pair(word)].most_common(1)[0][0])) for word in ranked]


def score_rankings(name: str, old: Path, later: Sequence[Sentence], out: Path) -> tuple[int, int]:
    """Only words of sentences that the later text has too are ranked."""
    audit, rng = audit_treebank(old, top=10**9, out=out / name), Random(1)
    sentences = audit.text.sentences
    now = {id(s): new for s, new in zip(sentences, partners(sentences, later), strict=True) if new}
    words = [TextWord(s, p) for s in sentences for p in range(len(s)) if s.upos[p] != "PUNCT"]

    def by(key: Callable[[Suspect], float]) -> list[Guess]:
        ranked = sorted(rng.sample(audit.suspects, len(audit.suspects)), key=key, reverse=True)
        return [(suspect.word, suspect.proposal.as_scored) for suspect in ranked]

    def hits(guesses: list[Guess], count: int) -> tuple[int, int]:
        known = [(word, proposal) for word, proposal in guesses if id(word.sentence) in now][:count]
        arcs = [
            (arc_of(w), proposal, arc_of(TextWord(now[id(w.sentence)], w.position))) for w, proposal in known
        ]
        changed, exact = (
            fmean(new != old for old, _, new in arcs),
            fmean(new == p != old for old, p, new in arcs),
        )
        return round(100 * changed), round(100 * exact)

    row = [
        hits([(word, None) for word in words], len(words)),
        hits(by(lambda _: 0), len(words)),
        hits(like_pairs(words), TOP),
        hits(by(lambda suspect: suspect.votes), TOP),
        hits(by(lambda suspect: suspect.votes + 2 * suspect.fit), TOP),
        hits(by(lambda suspect: suspect.score), TOP),
    ]
    print(f"| {name} | {' | '.join(str(changed) for changed, _ in row)} | {row[-1][1]} |", flush=True)
    return row[-1]


def check_changes(data: Path, out: Path) -> dict[str, bool]:
    found = {
        name: score_rankings(
            name, data / old / f"UD_{name}", AuditedText.read(data / new / f"UD_{name}").sentences, out
        )
        for name, (old, new) in RELEASES.items()
    }
    swedish, irish = found["Swedish-LinES"], found["Irish-IDT"]
    return {
        "changed since: 42 in Swedish and in Irish": min(swedish[0], irish[0]) >= 42,
        "to our proposal: 28 and 30": swedish[1] >= 28 and irish[1] >= 30,
    }


def with_error(sentence: Sentence, word: int, rng: Random) -> Sentence:
    """Give a word a similar label, or its grandparent or a sister for its head. It may stay as it is."""
    heads, labels = list(sentence.heads), list(sentence.deprels)
    head, label = heads[word], labels[word]
    alike = [b if a == label else a for a, b in LIKE_LABELS if label in (a, b)]
    if alike and rng.random() < 0.5:
        labels[word] = rng.choice(alike)
    else:
        near = [
            x for x, above in enumerate(heads, 1) if x != word + 1 and (above == head or x == heads[head - 1])
        ]
        heads[word] = rng.choice(
            [x for x in near if sentence.upos[x - 1] in ("NOUN", "VERB", "ADJ")] or [head]
        )
    return sentence.with_arcs(heads, labels) if is_tree(heads) else sentence


def planted(sentence: Sentence, rng: Random) -> Sentence:
    """Return the sentence with an error in about one word in fifty."""
    for word, label in enumerate(sentence.deprels):
        if label not in ("punct", "root") and rng.random() <= 0.02:
            sentence = with_error(sentence, word, rng)
    return sentence


def check_planted(data: Path, out: Path) -> dict[str, bool]:
    out.mkdir(parents=True, exist_ok=True)
    for name in ("Wolof-WTB", "Turkish-IMST", "Welsh-CCG"):
        clean, rng = AuditedText.read(data / f"world/UD_{name}").sentences, Random(1)
        write_conllu(file := out / f"{name}.conllu", (planted(sentence, rng) for sentence in clean))
        score_rankings(f"{name}, planted", file, clean, out)
    return {}


def check_cost(data: Path, out: Path) -> dict[str, bool]:
    """On English-EWT, cut or repeated. A trial is the mean of the two parsers'."""
    sentences = AuditedText.read(data / "world/UD_English-EWT").sentences
    with TemporaryDirectory() as scratch:
        write_conllu(small := Path(scratch, "small.conllu"), sentences[: len(sentences) * 2 // 5])
        write_conllu(one := Path(scratch, "one.conllu"), sentences[:1])
        # An audit counts a repeated sentence once, so each copy gets a last word of its own.
        copies = (replace(s, forms=(*s.forms[:-1], s.forms[-1] * n)) for n in range(1, 5) for s in sentences)
        write_conllu(large := Path(scratch, "large.conllu"), copies)
        files = {"ud": {"train": small, "dev": one, "test": one}}
        parsers, text = ["fast-graph", "fast-transition"], {"Text": {"files": files}}
        study = Study(treebank=text, schemes="ud", parsers=parsers, trials=1, out=Path(scratch, "trial"))
        trial = fmean(cell.trials[0].cpu_seconds for cell in run_study(study).cells)
        costs, sizes = [], []
        for file in (small, large):
            costs.append(
                measure(*HARNESS, "audit", file, "--out", Path(scratch, f"run{len(costs)}"), "--json")
            )
            sizes.append(AuditedText.read(file).words)
            print(f"{sizes[-1]:,} words: {costs[-1]}", flush=True)
    print(f"A trial takes {trial:.1f} s, and the smaller audit {costs[0].cpu_seconds / trial:.1f} trials.")
    growth = sizes[1] / sizes[0]
    return {
        "the CPU of 20 trials": costs[0].cpu_seconds <= 20 * trial,
        "under 1 GB for 100,000 words": costs[0].megabytes < 1000,
        "linear memory": costs[1].megabytes <= growth * costs[0].megabytes,
        "linear time, within a fifth": costs[1].cpu_seconds <= 1.2 * growth * costs[0].cpu_seconds,
    }


if __name__ == "__main__":
    checks = {"changes": check_changes, "planted": check_planted, "cost": check_cost}
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/audit"))
    options.add_argument("--check", choices=checks, help="only this one")
    given = options.parse_args()
    print("| Treebank | Any word | Any doubt | Like pairs | Votes | With fit | The audit | As proposed |")
    results = [checks[name](given.data, given.out) for name in ([given.check] if given.check else checks)]
    conclude({target: met for result in results for target, met in result.items()})
