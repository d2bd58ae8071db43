"""What a section of the page is. An answer claims what a test shows, and otherwise only describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...analysis.findings import SchemePair
from ...render.figure import FigureFactory


@dataclass(frozen=True)
class Section:
    id: str
    """The tables of the analyses that name it follow its figures."""
    link: str
    question: str
    answer: str
    text: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    figures: Mapping[str, FigureFactory] = field(default_factory=dict)
    """By the stem of their files."""
    folded_figures: Mapping[str, FigureFactory] = field(default_factory=dict)
    open_tables: Sequence[str] = ()
    """The others are folded away."""
    pair: SchemePair | None = None
    """The one pair of schemes that it is about, if it is."""
