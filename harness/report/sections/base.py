"""The content of one section of report.html."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...analysis.findings import SchemePair
from ...render.figure import FigureFactory
from ...store.folder import RunFolder
from ..slice_examples import SliceExamples


@dataclass(frozen=True)
class Section:
    """A section of report.html: a question, its answer, and the text and figures that support the answer."""

    id: str
    """The HTML anchor. Tables registered under this id are shown after the section's figures."""
    link: str
    """The section's label in the navigation bar."""
    question: str
    answer: str
    """The answer to `question`. It claims only what a significance test shows, and otherwise describes."""
    text: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    """Definitions to list under the text, by term."""
    figures: Mapping[str, FigureFactory] = field(default_factory=dict)
    """The figures that are always visible, by the stem of their files."""
    folded_figures: Mapping[str, FigureFactory] = field(default_factory=dict)
    """The figures that are collapsed until the reader opens them."""
    open_tables: Sequence[str] = ()
    """The names of the tables that are always visible. The section's other tables are collapsed."""
    examples: Callable[[RunFolder], Iterable[SliceExamples]] = lambda run: ()
    """A function that reads example sentences from the run folder. They are shown after the figures."""
    pair: SchemePair | None = None
    """The results for the two annotation schemes that the section is about, if it names a single pair."""
    covers_transfer: bool = False
    """Whether the section is also about models that were tested on another treebank than their own."""
