"""The shared style of all figures, and their rendering as SVG and PDF."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from textwrap import fill
from typing import Any, Self

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from .pdf import save_pdf

# Okabe and Ito's palette, which colour-blind readers tell apart. Series differ in marker too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "v", "P", "X", "<", ">")
INK, GREY, FAINT = "#1f2328", "#656d76", "#e4e7eb"

STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": FAINT,
    "legend.frameon": False,
    "text.color": INK,
    "text.hinting": "no_hinting",  # Text is then measured as wide as a browser or a PDF viewer sets it.
    "text.parse_math": False,  # A $ in a label is the user's text.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",  # The browser sets the text, in scripts that Matplotlib's font lacks too.
    "svg.hashsalt": "learnability",  # The same data gives the same bytes.
}

SMALL = 7.5  # The font size of notes and labels, in points.


@dataclass(frozen=True)
class FigureSize:
    """The medium that a figure is drawn for. Fonts keep their size in each, and the layout adapts."""

    inches: float
    """The figure's greatest width."""
    formats: tuple[str, ...] = ("svg", "pdf")

    @property
    def narrow(self) -> bool:
        return self.inches < 4.5


SCREEN, PHONE = FigureSize(8), FigureSize(3.4, ("svg",))


def series(number: int) -> dict[str, Any]:
    """Return the Matplotlib colour and marker for the plotted series with this index. The styles cycle."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


@contextmanager
def styled() -> Iterator[None]:
    """Apply our style inside a block or decorated function, without changing the user's settings."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def settle(figure: Figure) -> None:
    """Run the figure's layout engine once, and freeze the axes at rounded positions.

    The solver's last digits vary from run to run, and would otherwise change the saved files' bytes.
    """
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        for axes in figure.axes:
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
            axes.set_in_layout(True)
    figure.set_layout_engine(None)


def wrapped(text: str, inches: float, size: float = 8.5) -> str:
    """Wrap text to a width in inches, at a font size in points."""
    return "\n".join(fill(line, _characters(inches, size)) for line in text.splitlines())


def add_key(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """Add a legend above the figure, in as many columns as fit."""
    room = _characters(figure.get_figwidth(), SMALL)
    fits_one_row = sum(len(text) + 6 for text in labels) <= room
    columns = len(labels) if fits_one_row else room // (max(map(len, labels)) + 6)
    spacing = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.2}
    figure.legend(
        handles, labels, loc="outside upper center", ncols=max(1, columns), fontsize=SMALL, **spacing
    )


def add_notes(figure: Figure, lines: Sequence[str]) -> None:
    """Add notes under the figure, so that they stay with a file that is used without the report."""
    if lines:
        figure.supxlabel(wrapped("\n".join(lines), figure.get_figwidth(), 8), size=8)


def _characters(inches: float, size: float) -> int:
    """Return how many characters of average width fit in a line."""
    return int(inches * 72 / (0.57 * size))


FigureFactory = Callable[[FigureSize], tuple[Figure, str]]
"""Draws a figure at a given size, and returns it with its caption."""


def captioned(caption: str, draw: Callable[[FigureSize], Figure]) -> FigureFactory:
    """Return the factory for a figure whose caption is known before the figure is drawn."""
    return lambda figure_size: (draw(figure_size), caption)


@dataclass(frozen=True)
class RenderedFigure:
    """A figure as the bytes of its files."""

    name: str
    """The stem of the figure's file names."""
    caption: str
    svg: bytes
    pdf: bytes
    inches: float
    """The figure's width."""
    phone: "RenderedFigure | None" = None
    """The same figure, drawn for a narrow screen."""

    @classmethod
    def of(
        cls,
        figure: Figure,
        name: str,
        caption: str,
        *,
        watermarks: Sequence[str] = (),
        figure_size: FigureSize = SCREEN,
    ) -> Self:
        """Save a figure in the formats that `figure_size` asks for. The other format is left empty.

        `watermarks` are printed in a corner, so that caveats on the data travel with the file.
        """
        svg, pdf = io.BytesIO(), io.BytesIO()
        with styled():
            if watermarks:
                text = wrapped("\n".join(watermarks), figure.get_figwidth())
                figure.text(0.01, 1, text, va="bottom", color=COLOURS[1])
            settle(figure)  # Laying out is most of the work, so it is done once for both files.
            for legend in figure.legends:  # Otherwise a legend moves with the edge of the cropped file.
                legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
            box = figure.get_tightbbox().padded(0.03)
            if "svg" in figure_size.formats:
                figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
            if "pdf" in figure_size.formats:
                save_pdf(figure, pdf, box)
            if not _has_glyphs(figure):
                caption += " The PDF's font lacks some of its characters: use the SVG file."
        return cls(name, caption, svg.getvalue(), pdf.getvalue(), box.width)

    @property
    def uri(self) -> str:
        """The SVG as a data URI, for a self-contained page."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg).decode()


def _has_glyphs(figure: Figure) -> bool:
    """Return whether Matplotlib's default font has every character in the figure."""
    font = get_font(findfont(FontProperties()))
    characters = {char for text in figure.findobj(Text) for char in text.get_text()} - {"\n"}
    return all(font.get_char_index(ord(char)) for char in characters)
