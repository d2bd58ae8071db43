"""Small and random texts with their own tokens and sentences, and the official scorer's results."""

import io

from udtools import udeval

from learnability.data.conllu import parse_conllu

LABELS = ["nsubj", "nsubj:pass", "obj", "case", "det", "aux:pass", "cc", "punct", "other"]
FEATURES = [
    "_",
    "Case=Nom",
    "Number=Sing|Case=Nom",
    "Case=Nom|Number=Sing",
    "Case=Nom|Typo=Yes",
    "Case[psor]=Nom",
]


def conllu_text(text):
    """CoNLL-U for text such as `del=2 de/3/case el/3/det mar/0/root | Ya/0/root`. `del` spans two words."""
    lines = []
    for sentence in text.split(" | "):
        number = 1
        for token in sentence.split(" "):
            if "=" in token:
                form, size = token.split("=")
                lines.append(f"{number}-{number + int(size) - 1}\t{form}" + "\t_" * 8)
                continue
            form, head, label = token.split("/")
            upos = "PUNCT" if label == "punct" else "X"
            lines.append(f"{number}\t{form}\t_\t{upos}\t_\t_\t{head}\t{label}\t_\t_")
            number += 1
        lines.append("")
    return "\n".join(lines) + "\n"


def conllu(text):
    return list(parse_conllu(conllu_text(text).split("\n")))


def random_analysis(rng, characters, multiword_rate=0.25):
    """CoNLL-U for `characters` with random tokens, words, sentences and annotation.

    The choices are few, so that two analyses often agree, and many words have the same form.
    """
    lines = []
    while characters:
        rows, words = [], []
        for _ in range(rng.choice([1, 2, 3, 6])):
            if not characters:
                break
            size = rng.choice([1, 1, 1, 2, 3])
            form, characters = characters[:size], characters[size:]
            form = rng.choice(["", "", "", " ", "\u00a0", "\u3000"]).join(form)
            forms = [form]
            if rng.random() < multiword_rate:
                forms = rng.choices(["a", "A", "b", "ab", "a b", "ß", "SS", form], k=rng.choice([1, 2, 2, 3]))
                rows.append([f"{len(words) + 1}-{len(words) + len(forms)}", form, *"_" * 8])
            for word in forms:
                tags = (
                    rng.choice(["_", "x", "y"]),
                    rng.choice("NNNV"),
                    rng.choice("nnnv"),
                    rng.choice(FEATURES),
                )
                words.append([str(len(words) + 1), word, *tags, "0", "root", "_", "_"])
                rows.append(words[-1])
                if rng.random() < 0.05:
                    rows.append([f"{len(words)}.1", "gone", *"_" * 8])
        order = rng.sample(words, len(words)) if rng.random() < 0.3 else words
        for rank, word in enumerate(order[1:], 1):
            word[6:8] = rng.choice([order[0], order[rank - 1]])[0], rng.choice(LABELS[: rng.choice([4, 9])])
        lines += [*map("\t".join, rows), ""]
    return "\n".join(lines) + "\n"


def official(gold, output):
    """The official scorer's results for two texts in CoNLL-U."""
    settings = {"multiple_roots_okay": True}
    return udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(text), "file", settings) for text in (gold, output))
    )


def official_counts(scores):
    return {
        name: (score.correct, score.gold_total, score.system_total, score.aligned_total)
        for name, score in scores.items()
        if name not in ("ELAS", "EULAS")
    }
