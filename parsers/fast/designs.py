"""The built-in parsers' options, and all else that a revision fixes. All revisions run on the same code."""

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
    """These and their subclasses here have the defaults of revisions 2 and 3."""

    label_margin: Margin = 12
    dropout: float = Field(default=0.2, ge=0, lt=1)


class TransitionOptions(BuiltInOptions):
    label_margin: Margin = 8
    epochs: PositiveInt = 5
    beam: Width = 6
    margin: Margin = 16


class GraphOptions(BuiltInOptions):
    epochs: PositiveInt = 4
    margin: Margin = 48
    slack: Margin = 60


@dataclass(frozen=True, kw_only=True)
class Design:
    schema: type[BuiltInOptions]
    draw: Callable[[Random], Mapping[str, Any]]
    seconds_a_word: Callable[[Any], float]
    """Rough CPU seconds for a word of an epoch, given the options."""
    labels: str
    """The labeller's templates."""
    places_a_word: int
    """The size of the weights' table. A smaller one loses accuracy to collisions; a larger is slower."""
    first_dev_epoch: int
    """The first epoch that dev may prefer to the last. Earlier ones are seldom better, and dev takes time."""
    fewest_uses: int = 0
    """A form that training has less often is known only by its tag and ending."""
    table_growth: float = 0
    """Past its usual limit, the table grows by this power of the text, since ever fewer features are new."""


@dataclass(frozen=True, kw_only=True)
class TransitionDesign(Design):
    actions: str
    """The templates that transitions are scored by."""
    joint: bool
    """Whether labels' scores count in the beam, and the gold sequence needs a margin for each wrong arc."""
    gap: float | None
    """By how many margins a sequence may trail the best one and stay in the beam, or None for any."""
    widening: int
    """How many times wider the beam is in parsing than in training."""


class PartTemplates(NamedTuple):
    """For each kind of part. Direction and distance are classes, not atoms."""

    arc: str
    between: str
    sibling: str
    grandparent: str
    crossing: str
    pair: str = ""
    coarse_arc: str = ""
    arc_label: str = ""


@dataclass(frozen=True, kw_only=True)
class GraphDesign(Design):
    parts: PartTemplates
    shortlist: int
    """How many heads of each word are scored in full in training; parsing takes twice as many. 0 is all."""
    pair_reach: int = 1 << 30
    """How far apart two dependents may be and count as a pair. A run-on sentence has thousands of pairs."""
