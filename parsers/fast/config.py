"""The fast parsers' options, which users set, and their configs, which each revision fixes.

All revisions run on the same compiled code, and differ only in their `ParserConfig`.

A revision is a numbered, frozen set of feature templates and settings of the parsers `fast-transition` and
`fast-graph`. A feature template, such as `h.upos d.form`, names the properties of words that a feature joins.
Features are hashed to buckets, the entries of one table of weights.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PositiveInt

from ..base import Options

MAX_MARGIN = 10_000
MAX_BEAM = 64

Margin = Annotated[float, Field(ge=0, le=MAX_MARGIN)]
Width = Annotated[int, Field(ge=1, le=MAX_BEAM)]


class BuiltInOptions(Options):
    """The options that both fast parsers have. The defaults in this file are those of revisions 2 and 3."""

    label_margin: Margin = 12
    """By how much the gold label must outscore every other label in training."""
    dropout: float = Field(default=0.2, ge=0, lt=1)
    """The share of feature templates that is hidden from each training sentence."""


class TransitionOptions(BuiltInOptions):
    label_margin: Margin = 8
    epochs: PositiveInt = 5
    beam: Width = 6
    """The beam width in training. With 1, both training and parsing are greedy."""
    margin: Margin = 16
    """By how much the gold transitions must outscore the others in training."""


class GraphOptions(BuiltInOptions):
    epochs: PositiveInt = 4
    margin: Margin = 48
    """By how much the gold tree must outscore another tree in training, for each wrong arc."""
    slack: Margin = 60
    """How far an arc may score below a word's current arc and still be tried in hill-climbing."""


@dataclass(frozen=True, kw_only=True)
class ParserConfig:
    """Everything that one revision of a fast parser fixes: feature templates, options and table size."""

    schema: type[BuiltInOptions]
    """The class of the revision's options, which holds their defaults."""
    draw: Callable[[Random], Mapping[str, Any]]
    """A function that samples the options for one trial of a hyperparameter search."""
    seconds_per_word: Callable[[Any], float]
    """A function from the options to the rough CPU seconds that training takes per word and epoch."""
    labels: str
    """The feature templates that score an arc's label, separated by commas."""
    buckets_per_word: int
    """Hash buckets in the weight table per training word.

    Fewer buckets lose accuracy to collisions, and more are slower.
    """
    first_dev_epoch: int
    """The first epoch that is scored on dev and can be selected.

    Earlier epochs are seldom better than the last, and parsing dev takes time.
    """
    min_form_count: int = 0
    """A form that occurs fewer times than this in training is replaced by its UPOS and last two letters."""
    table_growth: float = 0
    """The exponent by which the weight table grows with the training set, once it has 2²⁴ buckets.

    Growth is sublinear because ever fewer features are new. With 0 the table stops growing.
    """


@dataclass(frozen=True, kw_only=True)
class TransitionConfig(ParserConfig):
    """The config of one revision of `fast-transition`."""

    actions: str
    """The feature templates that score transitions, separated by commas."""
    joint: bool
    """Whether label scores count in the beam. If so, training also adds a margin for each wrong arc."""
    prune_threshold: float | None
    """How far a hypothesis may trail the best and stay in the beam, as a multiple of the `margin` option.

    None sets no limit. Parsing allows half as much again, and a margin below 8 counts as 8.
    """
    widening: int
    """How many times wider the beam is in parsing than in training, up to a width of `MAX_BEAM`.

    A beam of width 1 is not widened.
    """


class PartTemplates(NamedTuple):
    """The graph parser's comma-separated feature templates, for each kind of part (factor) of a tree.

    The parts are an arc, an arc with a word between its ends, two adjacent siblings, a chain of two arcs, an
    arc that crosses another, any two dependents of one head, an arc scored cheaply for pruning, and an arc's
    label. Templates do not mention direction or distance, which are added when a part is scored.
    """

    arc: str
    between: str
    sibling: str
    grandparent: str
    crossing: str
    pair: str = ""
    coarse_arc: str = ""
    arc_label: str = ""


@dataclass(frozen=True, kw_only=True)
class GraphConfig(ParserConfig):
    """The config of one revision of `fast-graph`."""

    parts: PartTemplates
    shortlist: int
    """How many candidate heads per word survive pruning in training, at most.

    Parsing keeps twice as many, and both numbers are tripled if UPOS is not an input. 0 turns pruning off.
    """
    pair_reach: int = 1 << 30
    """The greatest distance at which two dependents of one head are scored as a pair.

    Without a limit, a run-on sentence has thousands of pairs.
    """
