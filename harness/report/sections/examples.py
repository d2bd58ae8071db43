"""A few test sentences drawn in both schemes, with a parser's errors."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from unicodedata import east_asian_width

import numpy as np
from matplotlib.figure import Figure

from ....data.errors import counted
from ....data.sentence import Sentence
from ....eval.labels import LabelPolicy
from ....eval.scores import Evaluation
from ...analysis.base import SchemePair, Scope
from ...analysis.comparisons import COMPARISONS
from ...render.figure import (
    INK,
    Picture,
    Sheet,
    styled,
)
from ...render.grid import plain
from ...store.folder import RunFolder
from ..trees import ERROR, LEVEL, Arc, arc_levels, draw_arc
from .base import Drawing, Section, picture
from .difference import main_pair

BEST_LENGTH, LONGEST = 7, 20
CHARACTER = 0.075  # Inches.


def section(found: Scope, run: RunFolder) -> Section | None:
    if not (pair := main_pair(found)) or not (drawings := _examples(run, pair)):
        return None
    answer = (
        f"Here {'are' if len(drawings) > 1 else 'is'} {counted(len(drawings), 'test sentence')}, "
        "picked to be short and to show errors. That illustrates, and is no evidence."
    )
    text = (
        "Gold trees stand above the words, with each arrow running from a head to its dependent. Where the "
        "parser erred, the word is bold and the parser's arc hangs below it, dashed."
    )
    return Section("examples", "Examples", "What do the errors look like?", answer, [text], drawings=drawings)


def _examples(run: RunFolder, pair: SchemePair) -> dict[str, Drawing]:
    """From the first parser with results, on its largest test set."""
    record = pair.record
    compared = {(row.parser, row.treebank) for row in pair[COMPARISONS]}
    parser = next(name for name in pair.parsers if any(name == done for done, _ in compared))
    treebanks = [treebank for treebank in record.treebanks if (parser, treebank.name) in compared]
    treebank = max(treebanks, key=lambda treebank: treebank.sizes["test"].words)
    tests = {
        c.scheme: c.test for c in record.cells if c.test and (c.treebank, c.parser) == (treebank.name, parser)
    }
    golds = [run.sentences(treebank.schemes[scheme].test) for scheme in pair.schemes]
    parses = [run.sentences(tests[scheme].predictions) for scheme in pair.schemes]
    drawings = {}
    for number, index in enumerate(_choose(golds, [tests[scheme].marks for scheme in pair.schemes]), 1):
        trees = [
            _arcs(gold[index], parsed[index], record.policy)
            for gold, parsed in zip(golds, parses, strict=True)
        ]
        sentence = golds[0][index]
        caption = f"{treebank.name}, test sentence {sentence.sent_id or index + 1}, parsed by {parser}."
        name = f"trees-{number}"
        drawings[name] = partial(_example, pair, name, caption, sentence, trees)
    return drawings


def _choose(golds: list[list[Sentence]], marks: list[str]) -> Iterator[int]:
    """Short sentences: one with errors in the first scheme only, one in the second only, and one in both."""
    lengths = np.array([len(sentence) for sentence in golds[0]])
    wrong = (~Evaluation.from_marks(side, lengths).labelled for side in marks)
    a, b = (np.add.reduceat(side, lengths.cumsum() - lengths, dtype=np.int64) for side in wrong)

    def awkwardness(index: int) -> tuple[bool, int]:
        alike = golds[0][index].heads == golds[1][index].heads
        return alike, abs(lengths[index] - BEST_LENGTH) + abs(max(a[index], b[index]) - 2)

    kinds = [(a > 0) & (b == 0), (a == 0) & (b > 0), (a > 0) & (b > 0)]
    for kind in kinds if (a + b).any() else [a == 0]:
        if candidates := np.flatnonzero(kind & (lengths <= LONGEST)).tolist():
            yield min(candidates, key=awkwardness)


def _arcs(gold: Sentence, parsed: Sentence, policy: LabelPolicy) -> tuple[list[Arc], list[Arc]]:
    """The gold arcs, and the parser's where they differ."""
    truths, guesses = (list(zip(s.heads, map(policy, s.deprels), strict=True)) for s in (gold, parsed))
    pairs = list(enumerate(zip(truths, guesses, strict=True), 1))
    return (
        [Arc(truth[0], word, truth[1], truth != guess) for word, (truth, guess) in pairs],
        [Arc(guess[0], word, guess[1], True) for word, (truth, guess) in pairs if truth != guess],
    )


@styled()
def _example(
    pair: SchemePair,
    name: str,
    caption: str,
    sentence: Sentence,
    trees: Sequence[tuple[list[Arc], list[Arc]]],
    sheet: Sheet,
) -> Picture:
    """One unit of the axes is one inch."""
    forms = [plain(form) for form in sentence.forms]
    label = max(len(arc.label) for tree in trees for arcs in tree for arc in arcs)
    letters = [sum(1 + (east_asian_width(char) in "WF") for char in form) for form in forms]
    widths = [max(CHARACTER * count + 0.2, 0.058 * label + 0.34) for count in letters]
    centres = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    y = 0.0
    for scheme, (gold, errors) in zip((pair.a, pair.b), trees, strict=True):
        above, below = arc_levels(gold), arc_levels(errors)
        count = counted(len(errors), "error") if errors else "no errors"
        axes.text(0, y, plain(f"{scheme}: {count}"), weight="bold", va="top", size=9)
        y -= 0.36 + LEVEL * max(above.values())
        for centre, form, arc in zip(centres, forms, gold, strict=True):
            colour, weight = (ERROR, "bold") if arc.missed else (INK, "normal")
            axes.text(centre, y, form, ha="center", va="center", size=9.5, color=colour, weight=weight)
        for levels, side in ((above, 1), (below, -1)):
            for arc, level in levels.items():
                draw_arc(axes, arc, centres, y + side * 0.1, side * LEVEL * level)
        y -= 0.3 + LEVEL * max(below.values(), default=0)
    axes.set(xlim=(0, sum(widths)), ylim=(y + 0.1, 0))
    axes.axis("off")
    figure.set_size_inches(sum(widths), -y - 0.1)
    return picture(pair, figure, name, caption, sheet)
