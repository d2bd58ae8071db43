"""What the profile's and the probe's reports share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...data.errors import counted
from ...eval.paradigms.features import FEATURES
from ..render.figure import Picture, picture_files, styled
from ..render.grid import Column
from ..render.page import render_page
from ..render.table import Table, table_files
from ..store.outputs import Outputs
from .corpus import MeasuredCorpus
from .example_figure import draw_example

PAGE = "report.html"
SET_TITLES = {"all": "All sentences", "min": "Shortest tenth", "max": "Longest tenth"}
LANGUAGE, SET, FEATURE = (Column(key, key.capitalize()) for key in ("language", "set", "feature"))


class Chart(NamedTuple):
    """A figure that is drawn only when its report is written."""

    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class ParadigmReport:
    title: str
    summary: Sequence[str]
    warnings: Sequence[str]
    tables: Sequence[Table]
    charts: Sequence[Chart]
    data: Sequence[Table] = ()
    """Tables too long for the page, which are only written as files."""
    template: str = "paradigms.html"
    corpora: Sequence[MeasuredCorpus] = ()
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By section, the sentences that it opens with."""

    @property
    def synthetic(self) -> bool:
        return any(corpus.synthetic for corpus in self.corpora)

    @styled()
    def pictures(self) -> list[Picture]:
        return [Picture.of(c.draw(), c.name, c.caption, synthetic=self.synthetic) for c in self.charts]

    def write(self, folder: Path, warn: Callable[[str], None] = lambda message: None) -> Path:
        template, pictures = Path(__file__).with_name("templates") / self.template, self.pictures()
        parts = {
            "tables": {table.name: table for table in self.tables},
            "pictures": {picture.name: picture for picture in pictures},
            "sides": [heading(side) for side in self.corpora[0].sides] if self.corpora else [],
            "coverage": [coverage(corpus) for corpus in self.corpora],
        }
        files: dict[str, str | bytes] = {
            **{f"tables/{name}": text for name, text in table_files([*self.tables, *self.data]).items()},
            **{f"figures/{name}": data for name, data in picture_files(pictures).items()},
            PAGE: render_page(template, title=self.title, synthetic=self.synthetic, report=self, **parts),
        }
        # The first release kept no list of these files, but it signed the page.
        signed = (folder / PAGE).is_file() and b"<footer>Made by learnability" in (folder / PAGE).read_bytes()
        written = Outputs(folder, self.title, unlisted=files if signed else ()).write(files)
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


def heading(side: str) -> str:
    return side.upper() if side in ("ud", "sud") else side.capitalize()


def in_prose(side: str) -> str:
    return side.upper() if side in ("ud", "sud") else side


def coverage(corpus: MeasuredCorpus) -> str:
    """How much of each treebank the results speak of."""
    pairs = len(corpus.texts)
    line = (
        f"{corpus.name}: {counted(pairs, 'pair')} of {corpus.measures.lengths.mean():.1f} words on average."
    )
    left = [
        f"{count:,} of the {pairs + count:,} {in_prose(side)} trees ({_percent(count / (pairs + count))})"
        for side, count in zip(corpus.sides, corpus.unpaired, strict=True)
        if count
    ]
    return f"{line} Left unpaired: {' and '.join(left)}." if left else f"{line} Every tree was paired."


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"


def examples(corpora: Sequence[MeasuredCorpus]) -> list[Chart]:
    """From the first language that has one."""
    for corpus in corpora:
        if example := corpus.example:
            values = (
                f"{heading(side)}: {', '.join(f'{f} {v:.3g}' for f, v in zip(FEATURES, found, strict=True))}."
                for side, found in zip(corpus.sides, example.features, strict=True)
            )
            caption = f"One sentence of {corpus.name}, both ways. {' '.join(values)}"
            return [Chart("example", caption, partial(draw_example, example, [*map(heading, corpus.sides)]))]
    return []


def panels(
    rows: int, columns: int, height: float = 1.9, **sharing: str | bool
) -> tuple[Figure, list[list[Axes]]]:
    figure = Figure(figsize=(max(4.6, 0.4 + 2.1 * columns), 0.5 + height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).tolist()  # pyright: ignore[reportArgumentType, reportCallIssue]


def add_legend(figure: Figure, axes: Axes, columns: int) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)
