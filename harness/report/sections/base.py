"""What a section of the page is. An answer claims what a test shows, and otherwise only describes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from ...analysis.base import SchemePair, Scope
from ...render.figure import Picture, Sheet
from ...render.grid import plain

Drawing = Callable[[Sheet], Picture]
"""A figure that is drawn only when it is wanted, and for the sheet that it is wanted on."""


@dataclass(frozen=True)
class Section:
    id: str
    """The tables of the analyses that name it follow its figures."""
    link: str
    question: str
    answer: str
    text: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    drawings: Mapping[str, Drawing] = field(default_factory=dict)
    """By the stem of their files."""
    folded_drawings: Mapping[str, Drawing] = field(default_factory=dict)
    open_tables: Sequence[str] = ()
    """The others are folded away."""
    pair: SchemePair | None = None
    """The one pair of schemes that it is about, if it is."""


def picture(found: Scope, figure: Figure, name: str, caption: str, sheet: Sheet) -> Picture:
    """With a stamp for what is not as released, or was not trained here."""
    record = found.record
    in_part = "" if len(record.derived) == len(record.treebanks) else ", in part"
    stamps = {
        f"SUD derived by conversion{in_part}": record.derived,
        plain(f"Imported: {', '.join(record.imported)}"): record.imported,
        "Predicted UPOS": record.predicts_tags,
    }
    held = [stamp for stamp, holds in stamps.items() if holds]
    return Picture.of(figure, name, caption, synthetic=record.synthetic, stamps=held, sheet=sheet)
