"""Trees for the tests of the steps: written out, random, and huge."""

from itertools import combinations
from random import Random

from learnability.data import Sentence
from learnability.data.steps import SUD_STEPS
from learnability.data.transforms.mutable_tree import Rules

TODAY = Rules("2.17")
RULES_2_6 = Rules("2.6")
SUBSETS = [steps for size in range(len(SUD_STEPS) + 1) for steps in combinations(SUD_STEPS, size)]
HEAD_SUBSETS = [steps for steps in SUBSETS if "labels" not in steps]

UD_LABELS = """case mark aux aux:pass aux:caus cop cop:own conj conj conj:svc flat flat:name flat:foreign
    fixed nsubj csubj:pass expl:subj obj obl obl:agent ccomp xcomp advmod nmod acl:relcl det cc punct
    parataxis clf clf nummod reparandum nsubj:outer"""
ANY_LABELS = f"""{UD_LABELS} root _ @ : comp comp:obj comp:obj comp:aux comp:pred comp:obl@x subj mod
    udep unk@fixed conj:emb conj@emb@emb conj:appos obj@shared case@own comp:obj@own@own@shared
    flat@name@emb @own mod$x unk mod:clf mod:poss conj:dicto conj:coord mod@counted flat@chained"""
TAGS = ["NOUN", "VERB", "AUX", "ADP", "SCONJ", "ADJ", "PART", "PUNCT", "NUM"]


def tree(words, arcs, **columns):
    """Words as `form/UPOS` or `form`, and arcs as `head:label`."""
    forms, tags = zip(*((*word.split("/"), "X")[:2] for word in words.split()), strict=True)
    heads, labels = zip(*(arc.split(":", 1) for arc in arcs.split()), strict=True)
    return Sentence.of(forms, list(map(int, heads)), labels, upos=tags, **columns)


def arcs_of(sentence):
    return " ".join(f"{head}:{label}" for head, label in zip(sentence.heads, sentence.deprels, strict=True))


def random_trees(seed, count, labels):
    """Of any shape, crossing arcs included. Each draws on a few labels, so that these meet and nest."""
    rng = Random(str(seed))
    for _ in range(count):
        order = rng.sample(range(size := rng.randint(1, 14)), size)
        above = {word: rng.choice(order[:rank]) + 1 if rank else 0 for rank, word in enumerate(order)}
        heads, few = [above[word] for word in range(size)], rng.choices(labels.split(), k=5)
        deprels = [rng.choice(few) if head else "root" for head in heads]
        yield Sentence.of(rng.choices("abc", k=size), heads, deprels, upos=rng.choices(TAGS, k=size))
