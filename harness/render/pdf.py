"""Saving a figure as a PDF with embedded fonts, without the font tables that a PDF does not use."""

from typing import Any, BinaryIO

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

UNUSED_TABLES = ("GDEF", "GPOS", "GSUB", "MATH", "kern", "post")
"""Shaping, kerning and glyph names. A PDF refers to glyphs by number, and has already placed them."""

_load_whole_font = subset.load_font


def save_pdf(figure: Figure, file: BinaryIO, box: Bbox) -> None:
    """Write the part of a figure inside `box` as a PDF.

    Matplotlib subsets each font anew for each file, and most of that time goes on `UNUSED_TABLES`. It has
    no option to skip them, so fontTools' loader is replaced while the file is saved.
    """
    if hasattr(Text, "set_fontfeatures"):  # Matplotlib 3.11 embeds a font a second time for ligatures.
        for text in figure.findobj(Text):
            text.set(fontfeatures=["-liga"])
    subset.load_font = _load_font_for_embedding
    try:
        figure.savefig(file, format="pdf", bbox_inches=box, metadata={"CreationDate": None})
    finally:
        subset.load_font = _load_whole_font


def _load_font_for_embedding(*args: Any, **kwargs: Any) -> TTFont:
    font: Any = _load_whole_font(*args, **kwargs)
    if "glyf" in font:
        for table in UNUSED_TABLES:
            if table in font:
                del font[table]
        # Without `post`, fontTools would take longer still to derive the names from the character map.
        font.setGlyphOrder([".notdef", *(f"g{number}" for number in range(1, font["maxp"].numGlyphs))])
    return font
