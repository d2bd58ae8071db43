"""The vocabulary of the synthetic sample. In each list, earlier words are drawn more often."""

from typing import NamedTuple


class Verb(NamedTuple):
    base: str
    past: str
    participle: str


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _verbs(text: str) -> tuple[Verb, ...]:
    """Parse verbs that are written as `base` (if regular), `base/past` or `base/past/participle`."""
    verbs = []
    for entry in text.split():
        base, *others = entry.split("/")
        others = others or [base.removesuffix("e") + "ed"]
        verbs.append(Verb(base, others[0], others[-1]))
    return tuple(verbs)


# Every noun takes a plain -s.
PEOPLE = _words("teacher farmer student doctor sailor painter neighbour driver baker judge pilot nurse clerk")
THINGS = _words("letter book map basket picture key lamp ticket engine report coat bottle ladder clock drum")
PLACES = _words("garden market station village kitchen harbour school bridge museum forest tower office")
TIMES = _words("week night year month summer winter")
NAMES = _words("Anna Omar Mei Tomas Priya Kofi Lena Diego")
ADJECTIVES = _words("old small new quiet strange famous heavy bright tall early plain odd green narrow")
STATES = _words("ready late happy busy tired careful calm proud angry")
ADVERBS = _words("often also quickly never finally quietly rarely")
CLOSING_ADVERBS = _words("again today here slowly yesterday outside")
NUMBERS = _words("two three four ten")
POSSESSIVES = _words("her his their our my")
PLACE_PREPOSITIONS = _words("in near at from behind")
MODALS = _words("will can must might should")
SUBORDINATORS = _words("because if while although before")

# The subject form, the object form, and whether it is plural.
PRONOUNS = (("she", "her", False), ("they", "them", True), ("he", "him", False), ("we", "us", True))

TRANSITIVE = _verbs(
    "see/saw/seen find/found take/took/taken paint bring/brought watch move buy/bought hide/hid/hidden "
    "describe lose/lost draw/drew/drawn clean notice"
)
SOCIAL = _verbs("meet/met help call follow visit thank")
INTRANSITIVE = _verbs("arrive wait work sleep/slept leave/left smile sing/sang/sung return")
DITRANSITIVE = _verbs("give/gave/given send/sent show/showed/shown offer sell/sold")
SAYING = _verbs("say/said think/thought know/knew/known hear/heard believe")
CONTROL = _verbs("want try/tried hope decide refuse")
