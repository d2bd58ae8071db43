"""The `[slice.NAME]` tables of a study file, which define a slice of the test words by their gold annotation.

For example, this slice holds the pronouns that are the subject of a following verb:

    [slice.pronoun-subjects]
    upos = "PRON"
    deprel = "nsubj"
    head = { upos = "VERB", position = "after" }
"""

import re
from typing import Annotated, Literal, Self
from unicodedata import normalize

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from ...data.sentence import BLANK, Sentence
from ...eval.labels import extends
from .values import MANY, SettingsTable

BUILT_IN_KEYS = ("construction", "distance", "frequency", "length", "relation", "upos")
"""The ways of slicing the test words that need no table."""
_COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "upos", "xpos": "xpos", "deprel": "deprels"}
"""The attribute of `Sentence` for each column other than FEATS."""
_GROUPING = re.compile(rf"(head\.)?({'|'.join(_COLUMNS)}|feats\.[^\s=|]+)")
_FEATURES = re.compile(r"[^\s=|]+=[^\s=|]+(\|[^\s=|]+=[^\s=|]+)*")


def _features(bundle: str) -> str:
    if not _FEATURES.fullmatch(bundle):
        raise PydanticCustomError("features", "Write features as in Case=Nom, or Case=Nom|Number=Sing")
    return bundle


def _grouping(column: str) -> str:
    if not _GROUPING.fullmatch(column):
        raise PydanticCustomError(
            "grouping", "Name a column or a feature, as in lemma, head.upos or feats.Case"
        )
    return column


def _slice_name(name: str) -> str:
    if name in BUILT_IN_KEYS or not re.fullmatch(r"[\w-]+", name):
        message = f"Name it with letters and digits, and unlike the built-in keys {', '.join(BUILT_IN_KEYS)}"
        raise PydanticCustomError("slice_name", "{message}", {"message": message})
    return name


SliceName = Annotated[str, AfterValidator(_slice_name)]
_Text = Annotated[str, AfterValidator(lambda text: normalize("NFC", text))]
_Choices = Annotated[list[_Text], *MANY, Field(min_length=1)]


class WordConditions(SettingsTable):
    """Conditions on one word's columns. All must hold, and a list holds if any of its values does."""

    form: _Choices | None = None
    lemma: _Choices | None = None
    upos: _Choices | None = None
    xpos: _Choices | None = None
    feats: Annotated[list[Annotated[str, AfterValidator(_features)]], *MANY, Field(min_length=1)] | None = (
        None
    )
    deprel: _Choices | None = None
    """Labels, each of which also matches its subtypes: `nsubj` matches `nsubj:pass`."""

    def hold(self, tree: Sentence, word: int) -> bool:
        """Return whether the word at the index `word` meets the conditions."""
        for column in ("form", "lemma", "upos", "xpos"):
            choices = getattr(self, column)
            if choices and _value(tree, word, column) not in choices:
                return False
        if self.deprel and not any(extends(tree.deprels[word], label) for label in self.deprel):
            return False
        return not self.feats or any(_has_features(tree, word, bundle) for bundle in self.feats)


class HeadConditions(WordConditions):
    """Conditions on a word's gold head. The root of a sentence meets none."""

    position: Literal["before", "after"] | None = None
    """Whether the head stands before or after the word."""


class SliceRule(WordConditions):
    """A `[slice.NAME]` table: the words to select, and perhaps a column that divides them further."""

    head: HeadConditions | None = None
    by: Annotated[str, AfterValidator(_grouping)] | None = None
    """A column or feature, of the word or its head. Each of its values makes a slice."""

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise PydanticCustomError("slice", 'Give it a condition such as upos = "PRON", or `by`')
        return self

    def slice_of(self, name: str, tree: Sentence, word: int) -> str | None:
        """Return the name of the slice that holds the word at the index `word`, or None if there is none.

        The slice is named by the word's value of `by`, or else by the table's `name`.
        """
        head = tree.heads[word] - 1
        if not self.hold(tree, word):
            return None
        if self.head:
            position = "before" if head < word else "after"
            if head < 0 or not self.head.hold(tree, head) or self.head.position not in (None, position):
                return None
        if not self.by:
            return name
        column = self.by.removeprefix("head.")
        owner = word if column == self.by else head
        value = _value(tree, owner, column) if owner >= 0 else BLANK
        return None if value == BLANK else value


def _value(tree: Sentence, word: int, column: str) -> str:
    """Return a word's value of a column such as `lemma`, or of a feature such as `feats.Case`, or `_`."""
    if column in _COLUMNS:
        return getattr(tree, _COLUMNS[column])[word]
    wanted = column.removeprefix("feats.")
    features = (feature.partition("=") for feature in tree.feats[word].split("|"))
    return next((value for name, _, value in features if name == wanted), BLANK)


def _has_features(tree: Sentence, word: int, bundle: str) -> bool:
    """Return whether a word has all the features of `bundle`. `PronType=Int,Rel` has `PronType=Rel`."""
    wanted = (feature.split("=") for feature in bundle.split("|"))
    return all(
        set(values.split(",")) <= set(_value(tree, word, f"feats.{name}").split(","))
        for name, values in wanted
    )
