import pytest

from learnability.data import Sentence
from learnability.data.constructions import construction_words


def tree(text):
    """Each word is form/head/label, and perhaps /features."""
    forms, heads, labels, feats = zip(*((*word.split("/"), "_")[:4] for word in text.split()), strict=True)
    return Sentence.of(forms, list(map(int, heads)), labels, feats=feats)


CASES = [
    ("coordination", "I/2/nsubj like/0/root tea/2/obj and/6/cc hot/6/amod milk/3/conj", "tea and milk"),
    ("coordination", "But/3/cc:preconj I/3/nsubj left/0/root", "But left"),
    (
        "relative clauses",
        "the/2/det dog/0/root that/6/obj/Number=Sing|PronType=Int,Rel I/6/nsubj have/6/aux seen/2/acl:relcl",
        "that have seen",
    ),
    ("relative clauses", "dogs/0/root which/3/nsubj/PronType=Rel bark/1/acl", "which bark"),
    ("relative clauses", "time/0/root to/3/mark go/1/acl", ""),
    ("relative clauses", "know/0/root who/3/nsubj/PronType=Rel came/1/ccomp", ""),
    ("relative clauses", "dogs/0/root these/3/nsubj/PronType=Dem|Reflex=Rel bark/1/acl", ""),
    ("copular clauses", "The/2/det dog/5/nsubj:outer is/5/cop very/5/advmod old/0/root", "dog is old"),
    ("copular clauses", "dogs/2/nsubj bark/0/root", ""),
    ("adpositional phrases", "live/0/root in/4/case old/4/amod Rome/1/obl", "in Rome"),
    ("auxiliaries", "it/4/nsubj has/4/aux been/4/aux:pass seen/0/root", "has been seen"),
    ("subordinate clauses", "say/0/root that/4/mark it/4/nsubj rains/1/ccomp", "that rains"),
    (
        "multiword expressions",
        "see/0/root New/3/compound York/1/obj as/1/advmod well/4/fixed",
        "New York as well",
    ),
    ("crossing arcs", "hearing/2/nsubj starts/0/root today/2/obl on/5/case it/1/nmod", "starts it"),
]


@pytest.mark.parametrize(("name", "text", "expected"), CASES)
def test_a_construction_holds_the_words_whose_attachment_it_decides(name, text, expected):
    sentence = tree(text)
    assert [
        sentence.forms[word - 1] for word in sorted(construction_words(sentence)[name])
    ] == expected.split()


def test_a_function_word_at_the_root_has_no_head_in_its_construction():
    assert construction_words(tree("is/0/aux"))["auxiliaries"] == {1}
