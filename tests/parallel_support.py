"""Small parallel treebanks for the tests of align, profile and probe. All the sentences are synthetic."""

import os
import re
from base64 import b64decode
from importlib.util import find_spec
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import strategies as st

from learnability.data import Sentence, write_conllu

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def require_probe_extra():
    if missing := [name for name in ("sklearn", "torch", "transformers") if not find_spec(name)]:
        give_up = pytest.fail if os.environ.get("LEARNABILITY_REQUIRE_BACKENDS") else pytest.skip
        give_up(f"the probe extra is not installed: {', '.join(missing)}")


def without_figures():
    """Inside this, a profile or probe writes its page and tables, and draws nothing."""
    return patch("learnability.harness.render.document.Document.rendered_figures", return_value={})


def assert_fits_a_phone(page, charts):
    """Each chart has a version that a screen 390 pixels wide shows whole, in type of 9.5 pixels or more."""
    images = re.findall(r'<img class="phone" src="[^,]*,([^"]*)', page)
    assert len(images) == page.count('<figure class="picture') == charts
    for svg in (b64decode(image).decode() for image in images):
        points = float(re.search(r'width="([\d.]+)pt"', svg)[1])
        smallest = min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg)))
        assert smallest * 364 / points > 9.5


def saved(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def flat(text, sent_id=None):
    """A dependency tree in which every word hangs from the first."""
    words = text.split()
    rest = len(words) - 1
    return Sentence.of(words, [0] + [1] * rest, ["root"] + ["dep"] * rest, sent_id=sent_id)


def write_chains(folder, count, seed=0):
    """Sentences such as `see dogs near cats near trees`, right-branching in both paradigms."""
    rng, trees, sentences = Random(seed), [], []
    for _ in range(count):
        nouns = rng.choices(["dogs", "cats", "trees", "houses", "rivers", "boats"], k=rng.randint(1, 7))
        tree = f"(NP (N {nouns[-1]}))"
        for noun in reversed(nouns[:-1]):
            tree = f"(NP (N {noun}) (PP (P near) {tree}))"
        trees.append(f"(ROOT (S (VP (V see) {tree})))\n")
        words = ["see", *" near ".join(nouns).split()]
        tags = ["VERB", *["ADP" if word == "near" else "NOUN" for word in words[1:]]]
        labels = ["root"] + ["dep"] * (len(words) - 1)
        sentences.append(Sentence.of(words, range(len(words)), labels, upos=tags))
    rng.shuffle(trees)
    constituency = saved(folder / "chains.ptb", "".join(trees))
    write_conllu(folder / "chains.conllu", sentences)
    return constituency, folder / "chains.conllu"


_leaves = st.tuples(st.sampled_from(["N", "V", ","]), st.sampled_from(["a", "b", "é", "#", "2%", "<i>"]))
_phrase_labels = st.sampled_from(["S", "S-TPC=2", "SBAR", "NP", "VP"])


def _phrases(children):
    return st.tuples(_phrase_labels, st.lists(children, min_size=1, max_size=3))


nested_trees = _phrases(st.recursive(_leaves, _phrases, max_leaves=6))
"""A tree as (label, children), and a leaf as (tag, word)."""


def written(node, indent=None, level=1):
    """On one line, or with each child on a line of its own."""
    label, below = node
    if isinstance(below, str):
        return f"({label} {below})"
    gap = " " if indent is None else "\n" + indent * level
    return f"({label}{''.join(gap + written(child, indent, level + 1) for child in below)})"
