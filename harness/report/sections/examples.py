"""The section of report.html that draws a few test sentences in two annotation schemes, with parse errors."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from ....data.errors import counted
from ....data.sentence import Sentence
from ....eval.scores import Evaluation
from ...analysis.comparisons import COMPARISONS
from ...analysis.findings import Findings, SchemePair
from ...render.figure import GREY, INK, PHONE, FigureFactory, FigureSize, captioned
from ...render.grid import plain
from ...render.tree_grid import Arc, arc_levels
from ...store.folder import RunFolder
from ...store.texts import SentenceCache
from ..trees import ERROR, LEVEL, Arcs, arcs_with_errors, draw_arc
from .base import Section
from .difference import shown_pair

BEST_LENGTH, LONGEST = 7, 20  # The preferred and the greatest length of an example, in words.
CHARACTER, ROW, TOP_MARGIN = 0.075, 0.21, 0.12  # Inches.


def section(findings: Findings, run: RunFolder) -> Section | None:
    if not (pair := shown_pair(findings)) or not (figures := _examples(run, pair)):
        return None
    answer = (
        f"Here {'are' if len(figures) > 1 else 'is'} {counted(len(figures), 'test sentence')}, "
        "picked to be short and to show errors. Examples are illustrations, not evidence."
    )
    text = (
        "Gold trees stand above the words, with each arrow running from a head to its dependent. Where the "
        "parser erred, the word is bold and the parser's arc hangs below it, dashed. On a phone, "
        "the words stand one under another, and the parser's choice under its word."
    )
    return Section(
        "examples", "Examples", "What do the errors look like?", answer, [text], figures=figures, pair=pair
    )


def _examples(run: RunFolder, pair: SchemePair) -> dict[str, FigureFactory]:
    """Return example figures by file stem, from the first parser with results, on its largest test set.

    The errors shown are that parser's, in the two schemes of `pair`. The result is empty if no suitable
    sentence has at most `LONGEST` words.
    """
    record = pair.record
    with_gaps = {cell.parser for cell in record.cells if not cell.has_whole_parses}
    compared = {(row.parser, row.treebank) for row in pair[COMPARISONS] if row.parser not in with_gaps}
    if not compared:
        return {}
    parser = next(name for name in pair.parsers if any(name == done for done, _ in compared))
    treebanks = [treebank for treebank in record.treebanks if (parser, treebank.name) in compared]
    treebank = max(treebanks, key=lambda treebank: treebank.sizes["test"].words)
    tests = {
        cell.scheme: cell.test
        for cell in record.self_cells
        if cell.test and (cell.treebank, cell.parser) == (treebank.name, parser)
    }
    cache: SentenceCache = {}  # The four files share their words, which are then parsed once.
    golds = [list(run.stream(treebank.schemes[scheme].test, cache)) for scheme in pair.schemes]
    parses = [list(run.stream(tests[scheme].predictions, cache)) for scheme in pair.schemes]
    figures = {}
    for number, index in enumerate(_choose(golds, [tests[scheme].marks for scheme in pair.schemes]), 1):
        trees = [
            arcs_with_errors(gold[index], parsed[index], record.policy)
            for gold, parsed in zip(golds, parses, strict=True)
        ]
        sentence = golds[0][index]
        caption = f"{treebank.name}, test sentence {sentence.sent_id or index + 1}, parsed by {parser}."
        figures[f"trees-{number}"] = captioned(caption, partial(_example, pair, sentence, trees))
    return figures


def _choose(golds: list[list[Sentence]], marks: list[str]) -> Iterator[int]:
    """Yield the indices of up to three short test sentences to draw.

    One has errors in the first scheme only, one in the second only, and one in both. If the parser made no
    errors, a single correct sentence is chosen.

    Args:
        golds: The gold test sentences in each of the two schemes.
        marks: The parser's per-token correctness in each scheme, as `Evaluation.from_marks` reads it.
    """
    lengths = np.array([len(sentence) for sentence in golds[0]])
    wrong = (~Evaluation.from_marks(side, lengths).labelled for side in marks)
    errors_a, errors_b = (np.add.reduceat(side, lengths.cumsum() - lengths, dtype=np.int64) for side in wrong)

    def awkwardness(index: int) -> tuple[bool, int]:
        """Return a sort key for a test sentence, which is lowest for the best example.

        It prefers gold heads that differ between the schemes, then about `BEST_LENGTH` words and two errors.
        """
        alike = golds[0][index].heads == golds[1][index].heads
        return alike, abs(lengths[index] - BEST_LENGTH) + abs(max(errors_a[index], errors_b[index]) - 2)

    kinds = [
        (errors_a > 0) & (errors_b == 0),
        (errors_a == 0) & (errors_b > 0),
        (errors_a > 0) & (errors_b > 0),
    ]
    for kind in kinds if (errors_a + errors_b).any() else [errors_a == 0]:
        if candidates := np.flatnonzero(kind & (lengths <= LONGEST)).tolist():
            yield min(candidates, key=awkwardness)


def _example(pair: SchemePair, sentence: Sentence, trees: Sequence[Arcs], figure_size: FigureSize) -> Figure:
    draw = _in_rows if figure_size.narrow else _in_a_line
    return draw([plain(form) for form in sentence.forms], (pair.a, pair.b), trees)


def _title(axes: Axes, y: float, scheme: str, errors: Sequence[Arc]) -> None:
    count = counted(len(errors), "error") if errors else "no errors"
    axes.text(0, y, plain(f"{scheme}: {count}"), weight="bold", va="top", size=9)


def _in_rows(forms: Sequence[str], schemes: Sequence[str], trees: Sequence[Arcs]) -> Figure:
    """Draw a sentence for a phone: one word per row, with the gold arcs on the left. Units are inches."""
    figure = Figure()
    axes, y = figure.add_axes((0, 0, 1, 1)), -TOP_MARGIN
    for scheme, (gold, errors) in zip(schemes, trees, strict=True):
        _title(axes, y, scheme, errors)
        levels = arc_levels([arc for arc in gold if arc.head])
        wrong = {arc.word: arc for arc in errors}
        left = min(1.2, 0.1 + 0.13 * max(levels.values(), default=0))
        rows = []
        y -= 0.1
        for form, arc in zip(forms, gold, strict=True):
            y -= ROW
            rows.append(y)
            colour, weight = (ERROR, "bold") if arc.missed else (INK, "normal")
            axes.text(left + 0.05, y, form, va="center", size=9.5, color=colour, weight=weight)
            axes.text(PHONE.inches - 0.1, y, plain(arc.label), va="center", ha="right", size=8, color=GREY)
            if error := wrong.get(arc.word):
                head = f" of “{forms[error.head - 1]}”" if 0 < error.head <= len(forms) else ""
                y -= 0.16
                prediction = plain(f"parsed as {error.label}{head}")
                axes.text(left + 0.15, y, prediction, va="center", size=8, color=ERROR)
        for arc, level in levels.items():
            x = left * (1 - level / (max(levels.values()) + 0.5))
            start, end = rows[arc.head - 1], rows[arc.word - 1]
            start += 0.05 if end > start else -0.05
            path = Path([(left, start), (x, start), (x, end), (left, end)])
            axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=7, lw=0.8, color=GREY))
        y -= 0.25
    return _sized(figure, PHONE.inches - 0.1, y)


def _sized(figure: Figure, width: float, bottom: float) -> Figure:
    """Resize a figure to its drawing, which is `width` inches wide and runs from y = 0 down to `bottom`."""
    [axes] = figure.axes
    axes.set(xlim=(0, width), ylim=(bottom + 0.1, 0))
    axes.axis("off")
    figure.set_size_inches(width, -bottom - 0.1)
    return figure


def _in_a_line(forms: Sequence[str], schemes: Sequence[str], trees: Sequence[Arcs]) -> Figure:
    """Draw a sentence on one line per scheme, with gold arcs above and errors below. Units are inches."""
    label = max(len(arc.label) for tree in trees for arcs in tree for arc in arcs)
    letters = [sum(1 + (east_asian_width(char) in "WF") for char in form) for form in forms]
    widths = [max(CHARACTER * count + 0.2, 0.058 * label + 0.34) for count in letters]
    centres = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    y = -TOP_MARGIN
    for scheme, (gold, errors) in zip(schemes, trees, strict=True):
        above, below = arc_levels(gold), arc_levels(errors)
        _title(axes, y, scheme, errors)
        y -= 0.36 + LEVEL * max(above.values())
        for centre, form, arc in zip(centres, forms, gold, strict=True):
            colour, weight = (ERROR, "bold") if arc.missed else (INK, "normal")
            axes.text(centre, y, form, ha="center", va="center", size=9.5, color=colour, weight=weight)
        for levels, side in ((above, 1), (below, -1)):
            for arc, level in levels.items():
                draw_arc(axes, arc, centres, y + side * 0.1, side * LEVEL * level)
        y -= 0.3 + LEVEL * max(below.values(), default=0)
    return _sized(figure, sum(widths), y)
