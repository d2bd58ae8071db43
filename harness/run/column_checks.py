"""Checking that new text has the columns and the tagset that a model was trained on."""

from collections import Counter
from collections.abc import Sequence

from ...data.caveats import UD_TAGS
from ...data.errors import InputError
from ...data.sentence import BLANK, Sentence
from ..store.cached_task import Warn
from ..store.jobs import TrainingConfig
from ..store.training_columns import TrainingColumns, column_values

UNKNOWN_TAGS_WARNED = 0.01
"""The user is warned if more than this share of the words have a tag that the model does not know."""
UNKNOWN_TAGS_REFUSED_UD = 0.1
"""For a model trained on UD's tagset, text is refused above this share of unknown tags."""
UNKNOWN_TAGS_REFUSED_OTHER = 0.5
"""For a model trained on a tagset other than UD's, text is refused above this share of unknown tags.

It is higher than the limit for UD's, because training may have shown only part of the tagset.
"""
IMPLAUSIBLE = 1e-6
"""A wholly blank column is refused if its probability, at the training rate of blanks, is below this."""

_TAGGING_HINT = "or train the model with --tags predicted, so that it tags text itself."


def check_columns(
    sentences: Sequence[Sentence], config: TrainingConfig, training: TrainingColumns | None, warn: Warn
) -> None:
    """Raise an error if a column that the model reads is missing from the text, or holds another tagset.

    Args:
        sentences: The words that the parser would get.
        config: How the model was trained. If it has a tagger, UPOS is not checked.
        training: What the columns held in training. If None, UPOS is assumed to have had UD's tags.
        warn: Called with each problem that is too small, or too uncertain, for an error.
    """
    if not sentences:
        return
    for column in config.inputs:
        is_predicted = column == "upos" and config.tagger
        if column == "form" or is_predicted or (training and not training.filled[column]):
            continue
        values = column_values(sentences, column)
        if set(values) == {BLANK}:
            _check_blank_column(sentences, column, training, warn)
        elif column == "upos" or (training and column in training.tagsets):
            _check_tagset(sentences, column, training, warn)


def _check_blank_column(
    sentences: Sequence[Sentence], column: str, training: TrainingColumns | None, warn: Warn
) -> None:
    """Raise an error for a column that the model reads, and that is blank throughout the text.

    Blank UPOS is always an error. Another column is accepted if the text is short enough to lack values by
    chance, as FEATS can, and only gets a warning if `training` is None.
    """
    cause = f"the model reads {column.upper()}, which this text lacks"
    if column == "upos":
        raise InputError(cause, f"Tag the text first, {_TAGGING_HINT}", path=sentences[0].path)
    if training is None:
        warn(f"{cause}: if its training data had that column, the trees will be poor")
    elif (1 - training.filled[column]) ** sum(map(len, sentences)) < IMPLAUSIBLE:
        hint = (
            f"Fill it in first, or train the model without {column} in --inputs. "
            "With --inputs form,upos and --tags predicted, a model needs only the words."
        )
        raise InputError(cause, hint, path=sentences[0].path)


def _check_tagset(
    sentences: Sequence[Sentence], column: str, training: TrainingColumns | None, warn: Warn
) -> None:
    """Raise an error if too many words have a tag that the model does not know, or no tag.

    A smaller share of such words, if above `UNKNOWN_TAGS_WARNED`, gets a warning.
    """
    known = set(training.tagsets[column] if training else UD_TAGS)
    limit = UNKNOWN_TAGS_REFUSED_OTHER
    is_ud_tagset = 2 * len(known & UD_TAGS) > len(known)
    if is_ud_tagset:
        known, limit = known | UD_TAGS, UNKNOWN_TAGS_REFUSED_UD

    tags = column_values(sentences, column)
    unknown = Counter(tag for tag in tags if tag not in known)
    examples = ", ".join(repr(tag) for tag, _ in unknown.most_common(3))
    cause = (
        f"{unknown.total():,} of {len(tags):,} words have tags in {column.upper()} that the model "
        f"does not know, such as {examples}"
    )
    if unknown.total() > limit * len(tags):
        hint = "Tag the text as the training data was tagged, "
        hint += _TAGGING_HINT if column == "upos" else "or train the model without xpos in --inputs."
        if training is None:
            hint += " If it was trained on these tags, parse with the copy in its run folder."
        raise InputError(cause, hint, path=sentences[0].path)
    if unknown.total() > UNKNOWN_TAGS_WARNED * len(tags):
        warn(f"{cause}; accuracy on those words will be lower")
