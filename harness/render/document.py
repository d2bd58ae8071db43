"""A self-contained HTML page with its tables and figures.

The reports of a study, an audit and a profile are each written as a `Document`.
"""

from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...data.version import VERSION
from .figure import PHONE, SCREEN, FigureFactory, FigureSize, RenderedFigure, styled
from .grid import SYNTHETIC
from .table import Table, table_files

PAGE = "report.html"


@dataclass(frozen=True)
class Document:
    """The content of report.html, tables/ and figures/. Nothing is drawn until it is asked for."""

    title: str
    template: Path
    """A Jinja template that extends `base.html`. It gets `context`, and the rendered `figures` by name."""
    context: Mapping[str, Any] = field(default_factory=dict)
    tables: Sequence[Table] = ()
    """The tables to write as files. The page shows those that the template takes from `context`."""
    figures: Mapping[str, FigureFactory] = field(default_factory=dict)
    """The function that draws each figure, by the figure's file name without its extension."""
    synthetic: bool = False
    """Whether the page and every figure must say that the data is synthetic."""
    watermarks: Sequence[str] = ()
    """Further caveats on the data, which are printed in every figure."""
    wide_only: Collection[str] = ()
    """The figures that get no second version for phones."""
    script: str = ""
    """JavaScript to run at the end of the page. The page's security policy allows no other script."""

    def files(self) -> dict[str, str | bytes]:
        """Render everything, and return the content of each file by its relative path."""
        figures = self.rendered_figures()
        files: dict[str, str | bytes] = {
            f"tables/{name}": text for name, text in table_files(self.tables).items()
        }
        for name, figure in figures.items():
            files |= {f"figures/{name}.pdf": figure.pdf, f"figures/{name}.svg": figure.svg}
        return files | {PAGE: self._page(figures)}

    def rendered_figures(self) -> dict[str, RenderedFigure]:
        """Render each figure for a screen and, unless it is `wide_only`, for a phone."""
        rendered = {}
        for name in self.figures:
            wide = self.render_figure(name, SCREEN)
            phone = None if name in self.wide_only else self.render_figure(name, PHONE)
            rendered[name] = replace(wide, phone=phone)
        return rendered

    def render_figure(self, name: str, figure_size: FigureSize) -> RenderedFigure:
        """Draw one figure at one size, with the document's watermarks."""
        with styled():
            figure, caption = self.figures[name](figure_size)
        watermarks = ["Synthetic data", *self.watermarks] if self.synthetic else self.watermarks
        return RenderedFigure.of(figure, name, caption, watermarks=watermarks, figure_size=figure_size)

    def _page(self, figures: Mapping[str, RenderedFigure]) -> str:
        environment = Environment(
            loader=FileSystemLoader([self.template.parent, Path(__file__).with_name("templates")]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals["sections"] = []
        banner = SYNTHETIC if self.synthetic else ""
        return environment.get_template(self.template.name).render(
            title=self.title,
            banner=banner,
            version=VERSION,
            figures=figures,
            script=self.script,
            script_hash=b64encode(sha256(self.script.encode()).digest()).decode(),
            **self.context,
        )
