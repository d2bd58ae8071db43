"""The report class and the formatting helpers that `harness profile` and `harness probe` share.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. `harness profile` compares the depth and width of their trees, and
`harness probe` asks how well a language model encodes those features.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...data.constituency.alignment import surface_text
from ...data.errors import counted
from ...eval.paradigms.features import FEATURES
from ..render.document import PAGE, Document
from ..render.figure import FigureFactory, FigureSize, captioned
from ..render.grid import Column, StyledCell, plain
from ..render.table import Table
from ..render.wording import listed
from ..store.outputs import Outputs
from .corpus import MeasuredCorpus
from .example import draw_example, worked_features

SET_TITLES = {"all": "All sentences", "min": "Shortest tenth", "max": "Longest tenth"}
FEATURE_NAMES: dict[str, str] = dict(
    zip(FEATURES, ("depth", "mean length", "greatest length", "clause length"), strict=True)
)
"""Each tree feature's name in prose, by its key."""
LANGUAGE, SET, FEATURE = (Column(key, key.capitalize()) for key in ("language", "set", "feature"))


@dataclass(frozen=True)
class ParadigmReport:
    """The contents of a profile or probing report, ready to print or to write as an HTML page."""

    title: str
    summary: Sequence[str]
    warnings: Sequence[str]
    tables: Sequence[Table]
    figures: Mapping[str, FigureFactory]
    data: Sequence[Table] = ()
    """Tables too long for the page, which are only written as files."""
    template: str = "paradigms.html"
    corpora: Sequence[MeasuredCorpus] = ()
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each section of the page, the sentences that open it with its findings."""

    @property
    def synthetic(self) -> bool:
        return any(corpus.synthetic for corpus in self.corpora)

    def write(self, folder: Path, warn: Callable[[str], None] = lambda message: None) -> Path:
        """Write the page, tables and figures into `folder`, and return the page's path."""
        shown = next((corpus for corpus in self.corpora if corpus.example), None)
        context = {
            "report": self,
            "tables": {table.name: table for table in self.tables},
            "sides": [heading(side) for side in self.corpora[0].sides] if self.corpora else [],
            "coverage": [coverage(corpus) for corpus in self.corpora],
            "in_prose": in_prose,
            "workings": worked_features(shown.example, shown.rules) if shown and shown.example else [],
        }
        languages = [corpus.title for corpus in self.corpora]
        title = f"{self.title} of {listed(languages)}" if 1 <= len(languages) <= 3 else self.title
        template = Path(__file__).with_name("templates") / self.template
        document = Document(
            title, template, context, [*self.tables, *self.data], self.figures, self.synthetic
        )
        written = Outputs(folder, self.title).write(document.files())
        for warning in written.warnings:
            warn(warning)
        return written.paths[PAGE]


def with_signature(
    tables: Iterable[Table], corpora: Sequence[MeasuredCorpus], signatures: Iterable[str]
) -> list[Table]:
    """Return the tables, labelled with the corpora's distinct `signatures` and with whether any is synthetic.

    A signature is a string that records the options behind a corpus's results.
    """
    signature = " ".join(dict.fromkeys(signatures))
    synthetic = any(corpus.synthetic for corpus in corpora)
    return [replace(table, signature=signature, synthetic=synthetic) for table in tables]


def formatted(value: Any, format: str = ".2f") -> str:
    """Format a number or an interval as a table would show it."""
    return Column("", format=format).show(value)


def language_cell(corpus: MeasuredCorpus) -> StyledCell:
    """Return a table cell that displays the corpus's title, and holds its name in CSV and JSON."""
    return StyledCell(corpus.name, words=corpus.title)


def heading(side: str) -> str:
    """Return an annotation's name for a heading, such as "UD" or "Dependency"."""
    return side.upper() if side in ("ud", "sud") else side.capitalize()


def in_prose(side: str) -> str:
    """Return an annotation's name for the middle of a sentence, such as "UD" or "dependency"."""
    return side.upper() if side in ("ud", "sud") else side


def coverage(corpus: MeasuredCorpus) -> str:
    """Say how many sentence pairs the corpus has, and how much of each treebank was left unpaired."""
    pairs = len(corpus.texts)
    line = (
        f"{corpus.title}: {counted(pairs, 'pair')} of {corpus.measures.lengths.mean():.1f} words on average."
    )
    unpaired = [
        f"{count:,} of the {pairs + count:,} {in_prose(side)} trees ({_percent(count / (pairs + count))})"
        for side, count in zip(corpus.sides, corpus.unpaired, strict=True)
        if count
    ]
    return (
        f"{line} Left unpaired: {' and '.join(unpaired)}." if unpaired else f"{line} Every tree was paired."
    )


def _percent(share: float) -> str:
    """Format a share as a whole percentage, or with two decimals if it is under 1% or over 99%."""
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"


def example_figure(corpora: Sequence[MeasuredCorpus]) -> dict[str, FigureFactory]:
    """Return {"example": a figure of one sentence's two trees}, from the first corpus that has an example.

    Return {} if no corpus has one.
    """
    for corpus in corpora:
        if example := corpus.example:
            caption = f"The two trees of “{surface_text(example.trees[0])}” ({corpus.title})."
            return {
                "example": captioned(caption, partial(draw_example, example, [*map(heading, corpus.sides)]))
            }
    return {}


def panels(
    figure_size: FigureSize, rows: int, columns: int, height: float, on_phone: int = 1, sharey: bool = False
) -> tuple[Figure, list[list[Axes]]]:
    """Create a figure with a grid of panels, each `height` inches high, and return it with its rows of axes.

    At phone width each row wraps, with `on_phone` panels side by side.
    """
    across = on_phone if figure_size.narrow else columns
    down = rows * columns // across
    width = min(figure_size.inches, max(4.6, 0.4 + 2.6 * columns))
    figure = Figure(figsize=(width, 0.5 + height * down), layout="constrained")
    return figure, figure.subplots(down, across, squeeze=False, sharey=sharey).reshape(rows, -1).tolist()


def short_title(corpus: MeasuredCorpus) -> str:
    """Return the corpus's title, shortened in the middle to 18 characters so that it fits a figure."""
    title = plain(corpus.title)
    return title if len(title) <= 18 else f"{title[:9]}…{title[-8:]}"


def panel_title(text: str, corpus: MeasuredCorpus, languages: int) -> str:
    """Return `text` as a panel's title, under the corpus's title if there are several `languages`."""
    return f"{short_title(corpus)}\n{text}" if languages > 1 else text


def add_legend(figure: Figure, axes: Axes, columns: int) -> None:
    """Add one legend below the whole figure, with the entries of `axes` set in `columns` columns."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)
