"""A small probabilistic grammar of English-like sentences.

It is ambiguous on purpose. The same prepositional phrases, relative clauses, adverbs and conjuncts can
attach in several places, so no parser can be always right. Questions and object relatives cross arcs
mostly in SUD, and a relative clause moved past the verb crosses them in both schemes.

Only `Random.random` is used: it is the one method whose sequence Python keeps across versions.
"""

from collections.abc import Sequence
from random import Random
from typing import Literal, TypeVar

from . import lexicon
from .lexicon import Verb
from .phrases import Phrase, coordinate, word

T = TypeVar("T")
VerbForm = Literal["base", "past", "participle"]

_VERB_FEATS = {
    "base": "VerbForm=Inf",
    "past": "Mood=Ind|Tense=Past|VerbForm=Fin",
    "participle": "Tense=Past|VerbForm=Part",
}
_PRESENT = "Mood=Ind|Tense=Pres|VerbForm=Fin"
_DEPTH = 3
"""The maximum depth of embedding. The methods' argument `depth_left` is how much of it remains."""


class Grammar:
    """A seeded generator of random sentences, each with a UD tree and a SUD tree."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def sentence(self) -> Phrase:
        if self._chance(0.1):
            return self._question().right("punct", word("?", "PUNCT"))
        clause = self._extraposed() if self._chance(0.06) else self._clause(_DEPTH)
        if self._chance(0.08):
            clause = clause.left("advcl", self._adverbial_clause(1).right("punct", word(",", "PUNCT")))
        elif self._chance(0.08):
            clause = clause.left("obl", self._prepositional(1))
        elif self._chance(0.1):
            clause = coordinate([clause, self._clause(1)], word(self._pick(("and", "but")), "CCONJ"))
        return clause.right("punct", word(".", "PUNCT"))

    def _chance(self, probability: float) -> bool:
        return self._random() < probability

    def _may_embed(self, depth_left: int, probability: float) -> bool:
        return depth_left > 0 and self._chance(probability)

    def _pick(self, items: Sequence[T]) -> T:
        """Draw a random item, favouring early items so that some words are rare or unseen in training."""
        draw = self._random()
        return items[int(draw * draw * len(items))]

    # Clauses

    def _clause(self, depth_left: int) -> Phrase:
        subject, plural = self._subject(depth_left - 1)
        label, predicate = self._predicate(depth_left, plural)
        clause = predicate.left(label, subject)
        if self._may_embed(depth_left, 0.08):
            clause = clause.right("advcl", self._adverbial_clause(depth_left - 1))
        return clause

    def _adverbial_clause(self, depth_left: int) -> Phrase:
        return self._clause(depth_left).under("mark", word(self._pick(lexicon.SUBORDINATORS), "SCONJ"))

    def _question(self) -> Phrase:
        """Generate an object question, such as "what did she see"."""
        what = word("what", "PRON", feats="PronType=Int")
        verb = self._verb(self._pick(lexicon.TRANSITIVE), "base")
        verb.link("obj", what)
        did = word("did", "AUX", "do", _VERB_FEATS["past"])
        rest = self._with_adjuncts(verb, 2)
        subject, _ = self._subject(1)
        clause = rest.placing(before=subject.words).under("aux", did if self._chance(0.6) else self._modal())
        clause.link("nsubj", subject)
        return clause.placing(before=what.words)

    def _extraposed(self) -> Phrase:
        """Generate a clause with an extraposed relative clause, such as "a nurse left who was tired"."""
        plural = self._chance(0.3)
        subject = self._noun_phrase(lexicon.PEOPLE, 0, plural)
        relative = self._subject_relative(1, plural)
        subject.link("acl:relcl", relative)
        verb = self._with_adjuncts(self._verb(self._pick(lexicon.INTRANSITIVE), "past"), 1)
        return verb.left("nsubj", subject).placing(after=relative.words)

    def _subject_relative(self, depth_left: int, plural: bool) -> Phrase:
        label, predicate = self._predicate(depth_left, plural)
        return predicate.left(label, word("who", "PRON", feats="PronType=Rel"))

    def _object_relative(self, depth_left: int) -> Phrase:
        that = word("that", "PRON", feats="PronType=Rel")
        subject, plural = self._subject(0)
        form, auxiliary = self._tense(plural)
        verb = self._verb(self._pick(lexicon.TRANSITIVE), form)
        verb.link("obj", that)
        predicate = self._with_auxiliary(self._with_adjuncts(verb, depth_left), auxiliary)
        return predicate.left("nsubj", subject).placing(before=that.words)

    # Predicates

    def _predicate(self, depth_left: int, plural: bool) -> tuple[str, Phrase]:
        """Generate a finite predicate, and return the label that its subject takes and the predicate."""
        be = word("were" if plural else "was", "AUX", "be", _VERB_FEATS["past"])
        if self._chance(0.14):
            return "nsubj", self._predicative(depth_left, plural).under("cop", be)
        if self._chance(0.08):
            verb = self._verb(self._pick(lexicon.SOCIAL), "participle")
            if self._chance(0.6):
                verb = verb.right("obl", self._person(depth_left - 1).under("case", word("by", "ADP")))
            return "nsubj:pass", self._with_adjuncts(verb, depth_left).under("aux:pass", be)
        form, auxiliary = self._tense(plural)
        verbs = self._verb_phrase(form, depth_left)
        if self._may_embed(depth_left, 0.08):
            verbs = coordinate([verbs, self._verb_phrase(form, depth_left - 1)], word("and", "CCONJ"))
        return "nsubj", self._with_auxiliary(verbs, auxiliary)

    def _predicative(self, depth_left: int, plural: bool) -> Phrase:
        if self._chance(0.25):
            return self._noun_phrase(lexicon.PEOPLE, depth_left - 1, plural)
        if self._chance(0.3):
            return self._location(depth_left - 1)
        state = word(self._pick(lexicon.STATES), "ADJ", feats="Degree=Pos")
        return state.left("advmod", word("very", "ADV")) if self._chance(0.3) else state

    def _tense(self, plural: bool) -> tuple[VerbForm, Phrase | None]:
        """Draw a tense, and return the main verb's form and the auxiliary, if there is one."""
        if self._chance(0.6):
            return "past", None
        if self._chance(0.5):
            return "base", self._modal()
        return "participle", word("have" if plural else "has", "AUX", "have", _PRESENT)

    def _modal(self) -> Phrase:
        return word(self._pick(lexicon.MODALS), "AUX", feats="Mood=Ind|VerbForm=Fin")

    def _with_auxiliary(self, verbs: Phrase, auxiliary: Phrase | None) -> Phrase:
        if auxiliary and self._chance(0.2):
            negation = word("not", "PART", feats="Polarity=Neg")
            negated = verbs.placing(before=negation.words).under("aux", auxiliary)
            negated.link("advmod", negation)
            return negated
        if self._chance(0.12):
            verbs = verbs.left("advmod", word(self._pick(lexicon.ADVERBS), "ADV"))
        return verbs.under("aux", auxiliary) if auxiliary else verbs

    def _verb(self, verb: Verb, form: VerbForm) -> Phrase:
        return word(getattr(verb, form), "VERB", verb.base, _VERB_FEATS[form])

    def _verb_phrase(self, form: VerbForm, depth_left: int) -> Phrase:
        def head(verbs: Sequence[Verb]) -> Phrase:
            return self._verb(self._pick(verbs), form)

        if self._may_embed(depth_left, 0.1):
            clause = self._clause(depth_left - 1)
            if self._chance(0.6):
                clause = clause.under("mark", word("that", "SCONJ"))
            return head(lexicon.SAYING).right("ccomp", clause)
        if self._may_embed(depth_left, 0.1):
            infinitive = self._verb_phrase("base", depth_left - 1).under("mark", word("to", "PART"))
            phrase = head(lexicon.CONTROL).right("xcomp", infinitive)
        elif self._chance(0.12):
            verb, thing = head(lexicon.DITRANSITIVE), self._thing(depth_left - 1)
            if self._chance(0.5):
                phrase = verb.right("iobj", self._person(0)).right("obj", thing)
            else:
                recipient = self._person(depth_left - 1).under("case", word("to", "ADP"))
                phrase = verb.right("obj", thing).right("obl", recipient)
        elif self._chance(0.2):
            phrase = head(lexicon.INTRANSITIVE)
        elif self._chance(0.3):
            phrase = head(lexicon.SOCIAL).right("obj", self._person(depth_left - 1))
        else:
            phrase = head(lexicon.TRANSITIVE).right("obj", self._thing(depth_left - 1))
        return self._with_adjuncts(phrase, depth_left)

    def _with_adjuncts(self, verb: Phrase, depth_left: int) -> Phrase:
        for probability in (0.35, 0.1):
            if self._may_embed(depth_left, probability):
                verb = verb.right("obl", self._prepositional(depth_left - 1))
        if self._chance(0.06):
            time = word(self._pick(lexicon.TIMES), "NOUN", feats="Number=Sing")
            demonstrative = word(self._pick(("this", "that")), "DET", feats="PronType=Dem")
            return verb.right("obl:tmod", time.left("det", demonstrative))
        if self._chance(0.1):
            return verb.right("advmod", word(self._pick(lexicon.CLOSING_ADVERBS), "ADV"))
        return verb

    # Nominals

    def _subject(self, depth_left: int) -> tuple[Phrase, bool]:
        """Generate a subject, and return it with whether it is plural."""
        if self._chance(0.35):
            form, _, plural = self._pick(lexicon.PRONOUNS)
            return word(form, "PRON", feats="Case=Nom|PronType=Prs"), plural
        if self._chance(0.2):
            return self._name(), False
        if self._chance(0.08):
            return coordinate(
                [self._name(), self._noun_phrase(lexicon.PEOPLE, 0)], word("and", "CCONJ")
            ), True
        plural = self._chance(0.3)
        return self._noun_phrase(lexicon.PEOPLE, min(depth_left, 1), plural), plural

    def _name(self) -> Phrase:
        return word(self._pick(lexicon.NAMES), "PROPN", feats="Number=Sing")

    def _person(self, depth_left: int) -> Phrase:
        if self._chance(0.2):
            lemma, form, _ = self._pick(lexicon.PRONOUNS)
            return word(form, "PRON", lemma, "Case=Acc|PronType=Prs")
        return self._name() if self._chance(0.2) else self._nominals(lexicon.PEOPLE, depth_left)

    def _thing(self, depth_left: int) -> Phrase:
        return self._nominals(lexicon.THINGS, depth_left)

    def _nominals(self, nouns: Sequence[str], depth_left: int) -> Phrase:
        """Generate a noun phrase, or a coordination whose final modifier is ambiguous in its attachment."""
        if not self._may_embed(depth_left, 0.13):
            return self._noun_phrase(nouns, depth_left)
        conjuncts = [self._noun_phrase(nouns, depth_left - 1) for _ in range(3 if self._chance(0.3) else 2)]
        whole = coordinate(conjuncts, word(self._pick(("and", "or")), "CCONJ"))
        return whole.right("nmod", self._prepositional(0)) if self._chance(0.2) else whole

    def _noun_phrase(self, nouns: Sequence[str], depth_left: int, plural: bool | None = None) -> Phrase:
        plural = self._chance(0.25) if plural is None else plural
        lemma = self._pick(nouns)
        phrase = word(
            lemma + ("s" if plural else ""), "NOUN", lemma, "Number=Plur" if plural else "Number=Sing"
        )
        if self._chance(0.08):
            phrase = phrase.left("compound", word(self._pick(lexicon.PLACES), "NOUN", feats="Number=Sing"))
        if self._chance(0.22):
            phrase = phrase.left("amod", word(self._pick(lexicon.ADJECTIVES), "ADJ", feats="Degree=Pos"))
        phrase = self._determined(phrase, plural)
        if self._may_embed(depth_left, 0.3):
            phrase = phrase.right("nmod", self._prepositional(depth_left - 1))
        if self._may_embed(depth_left, 0.12):
            if nouns is lexicon.PEOPLE:
                return phrase.right("acl:relcl", self._subject_relative(depth_left - 1, plural))
            return phrase.right("acl:relcl", self._object_relative(depth_left - 1))
        return phrase

    def _determined(self, noun: Phrase, plural: bool) -> Phrase:
        if self._chance(0.12):
            owner = word(self._pick(lexicon.POSSESSIVES), "PRON", feats="Poss=Yes|PronType=Prs")
            return noun.left("nmod:poss", owner)
        if self._chance(0.6):
            return noun.left("det", word("the", "DET", feats="Definite=Def|PronType=Art"))
        if not plural:
            article = "an" if noun.words[0].form[0] in "aeiou" else "a"
            return noun.left("det", word(article, "DET", "a", "Definite=Ind|PronType=Art"))
        if self._chance(0.4):
            return noun.left("nummod", word(self._pick(lexicon.NUMBERS), "NUM", feats="NumType=Card"))
        return noun

    def _prepositional(self, depth_left: int) -> Phrase:
        if self._chance(0.65):
            return self._location(depth_left)
        if self._chance(0.6):
            return self._thing(depth_left).under("case", word("with", "ADP"))
        return self._person(depth_left).under("case", word("for", "ADP"))

    def _location(self, depth_left: int) -> Phrase:
        preposition = word(self._pick(lexicon.PLACE_PREPOSITIONS), "ADP")
        return self._nominals(lexicon.PLACES, depth_left).under("case", preposition)
