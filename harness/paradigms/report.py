"""What the profile's and the probe's reports share."""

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
from .example import draw_example, workings

SET_TITLES = {"all": "All sentences", "min": "Shortest tenth", "max": "Longest tenth"}
MEANINGS: dict[str, str] = dict(
    zip(FEATURES, ("depth", "mean length", "greatest length", "clause length"), strict=True)
)
LANGUAGE, SET, FEATURE = (Column(key, key.capitalize()) for key in ("language", "set", "feature"))


@dataclass(frozen=True)
class ParadigmReport:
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
    """By section, the sentences that it opens with."""

    @property
    def synthetic(self) -> bool:
        return any(corpus.synthetic for corpus in self.corpora)

    def write(self, folder: Path, warn: Callable[[str], None] = lambda message: None) -> Path:
        """Write the page, tables and figures into `folder`, and return the page's path."""
        context = {
            "report": self,
            "tables": {table.name: table for table in self.tables},
            "sides": [heading(side) for side in self.corpora[0].sides] if self.corpora else [],
            "coverage": [coverage(corpus) for corpus in self.corpora],
            "in_prose": in_prose,
            "workings": next((workings(c.example, c.rules) for c in self.corpora if c.example), []),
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
    """Each table says how it was made, and whether from synthetic data."""
    signature, synthetic = " ".join(dict.fromkeys(signatures)), any(corpus.synthetic for corpus in corpora)
    return [replace(table, signature=signature, synthetic=synthetic) for table in tables]


def formatted(value: Any, format: str = ".2f") -> str:
    """A number or an interval, as a table shows it."""
    return Column("", format=format).show(value)


def language_cell(corpus: MeasuredCorpus) -> StyledCell:
    return StyledCell(corpus.name, words=corpus.title)


def heading(side: str) -> str:
    return side.upper() if side in ("ud", "sud") else side.capitalize()


def in_prose(side: str) -> str:
    return side.upper() if side in ("ud", "sud") else side


def coverage(corpus: MeasuredCorpus) -> str:
    """How much of each treebank the results speak of."""
    pairs = len(corpus.texts)
    line = (
        f"{corpus.title}: {counted(pairs, 'pair')} of {corpus.measures.lengths.mean():.1f} words on average."
    )
    left = [
        f"{count:,} of the {pairs + count:,} {in_prose(side)} trees ({_percent(count / (pairs + count))})"
        for side, count in zip(corpus.sides, corpus.unpaired, strict=True)
        if count
    ]
    return f"{line} Left unpaired: {' and '.join(left)}." if left else f"{line} Every tree was paired."


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"


def examples(corpora: Sequence[MeasuredCorpus]) -> dict[str, FigureFactory]:
    """Return a figure of two example trees, from the first language that has an example."""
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
    """On a phone each row is wrapped, with `on_phone` panels side by side."""
    across = on_phone if figure_size.narrow else columns
    down, width = rows * columns // across, min(figure_size.inches, max(4.6, 0.4 + 2.6 * columns))
    figure = Figure(figsize=(width, 0.5 + height * down), layout="constrained")
    return figure, figure.subplots(down, across, squeeze=False, sharey=sharey).reshape(rows, -1).tolist()


def short(corpus: MeasuredCorpus) -> str:
    """Its title, cut in the middle if it would crowd a chart."""
    title = plain(corpus.title)
    return title if len(title) <= 18 else f"{title[:9]}…{title[-8:]}"


def panel_title(text: str, corpus: MeasuredCorpus, languages: int) -> str:
    return f"{short(corpus)}\n{text}" if languages > 1 else text


def add_legend(figure: Figure, axes: Axes, columns: int) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)
