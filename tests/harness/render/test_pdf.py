import io

from fontTools import subset
from matplotlib.figure import Figure

from learnability.harness.render.figure import styled
from learnability.harness.render.pdf import save_pdf


def test_fonts_are_embedded_and_fonttools_is_left_as_it_was():
    loader, file = subset.load_font, io.BytesIO()
    with styled():
        figure = Figure()
        figure.text(0, 0.5, "Yorùbá, эрзянь, −1")
        save_pdf(figure, file, figure.get_tightbbox())
    assert b"/FontFile2" in file.getvalue() and b"/Type3" not in file.getvalue()
    assert subset.load_font is loader
