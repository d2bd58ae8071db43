"""The ablation section of report.html: an example tree for each transformation, and its gain in LAS.

A step is a tree transformation. Its gain is the score with it minus the score without it, when it is added to
plain UD ("alone") or after all the others ("last"). An arc's level is its height, counted from 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Self

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from ....data.sentence import Sentence
from ....data.steps import STEPS
from ....data.transforms.conversion import take_steps
from ....eval.stats.inference import ALPHA
from ...analysis.attribution import ATTRIBUTION, Attribution, pooled_steps
from ...analysis.base import grouped
from ...analysis.findings import Findings
from ...render.figure import GREY, INK, SMALL, FigureSize, add_key, series, wrapped
from ...render.grid import plain
from ...render.tree_grid import Arc, arc_levels
from ...render.wording import listed
from ..details import step_description, step_name
from ..tables.attribution import NO_SUM
from ..tables.notes import seed_notes
from ..trees import draw_arc
from .base import Section
from .forest import caveats

HELPS, HURTS, CHANGED = "#e6f4ea", "#fdecea", "#6f2da8"
_LINE, _LEVEL, _BAR, _GAP = 0.125, 0.125, 0.13, 0.14  # In inches, like every length in this module.


def section(findings: Findings) -> Section | None:
    if not findings[ATTRIBUTION]:
        return None
    text = (
        "Each transformation changes one of UD's annotation decisions. Each was added to plain UD "
        "(add-one), and added last to all of SUD's other transformations (leave-one-out). Each scheme is "
        "scored against its own gold trees, so a gain need not reflect better learning."
    )
    terms = {step: f"{step_description(findings.record, step)}." for step in findings.record.attributed}
    question = "Which transformations help, and which hurt?"
    figures = {"attribution": partial(_figure, findings)}
    return Section("steps", "Ablation", question, _answer(findings), [text], terms, figures)


def _answer(findings: Findings) -> str:
    """Say which transformations significantly raise or lower LAS when added to UD, and with which parsers."""
    rows = pooled_steps(findings[ATTRIBUTION])
    parsers = list(grouped(rows, lambda row: row.parser))
    significant = [row for row in rows if row.alone.significant]
    clauses = []
    for helps, verb in ((True, "rises significantly"), (False, "falls significantly")):
        by_step = grouped(
            (row for row in significant if (row.alone.delta < 0) == helps), lambda row: row.step
        )
        names = [
            step_name(step)
            + ("" if len(step_rows) == len(parsers) else f" (for {listed(row.parser for row in step_rows)})")
            for step, step_rows in by_step.items()
        ]
        clauses += [f"{verb} with {listed(names)}"] if names else []
    if not clauses:
        return "No single transformation changes LAS significantly."
    return f"When one transformation at a time is applied to UD, LAS {', and '.join(clauses)}."


@dataclass(frozen=True)
class StepExample:
    """The illustration of a transformation: its description, and an example with the arcs that it changes."""

    step: str
    description: str
    forms: Sequence[str]
    above: dict[Arc, int]
    """The level of each UD arc, drawn above the words."""
    below: dict[Arc, int]
    """The level of each arc that the transformation changes, drawn below the words."""

    @classmethod
    def of(cls, step: str, description: str, width: float, sentence: Sentence | None) -> Self:
        """Lay out the description, and the example `sentence` if there is one, for a width in inches."""
        description = wrapped(plain(description), width - max(0.45, 0.085 * len(step)), SMALL)
        if not sentence:
            return cls(step, description, (), {}, {})
        before, after = _arcs(sentence), _arcs(take_steps(sentence, [step]))
        changed = [arc for arc in after if arc not in before]
        return cls(step, description, sentence.forms, arc_levels(before), arc_levels(changed))

    @property
    def baseline(self) -> float:
        """The distance in inches from the top of the illustration down to its words."""
        return 0.2 + _LINE * (1 + self.description.count("\n")) + _LEVEL * max(self.above.values(), default=0)

    @property
    def height(self) -> float:
        return self.baseline + (0.15 + _LEVEL * max(self.below.values()) if self.below else -0.05)

    def draw(self, axes: Axes, width: float, top: float) -> None:
        axes.text(0.02, top - 0.04, self.step, weight="bold", va="top")
        axes.text(max(0.5, 0.1 + 0.085 * len(self.step)), top - 0.05, self.description, va="top", size=SMALL)
        y = top - self.baseline
        centres = [width * (word + 0.5) / len(self.forms) for word in range(len(self.forms))]
        for centre, form in zip(centres, self.forms, strict=True):
            axes.text(centre, y, form, ha="center", va="center")
        for levels, side in ((self.above, 1), (self.below, -1)):
            for arc, level in levels.items():
                draw_arc(axes, arc, centres, y + side * 0.065, side * _LEVEL * level, CHANGED)


def _arcs(sentence: Sentence) -> list[Arc]:
    """Return a sentence's arcs, except the root's."""
    words = enumerate(zip(sentence.heads, sentence.deprels, strict=True), 1)
    return [Arc(head, word, label, False) for word, (head, label) in words if head]


def _figure(findings: Findings, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw a row for each transformation, with bars beside its example or, in a narrow figure, under it."""
    las = pooled_steps(findings[ATTRIBUTION])
    panels = [("Add-one", las, "alone"), ("Leave-one-out", las, "last")]
    parsers = list(grouped(las, lambda row: row.parser))
    steps = findings.record.attributed
    width = figure_size.inches - 0.1
    trees = width if figure_size.narrow else max(2.8, 0.42 * width)
    built_in = {name: STEPS[name].example for name in STEPS.keys() - findings.record.study.step.keys()}
    examples = [
        StepExample.of(step, step_description(findings.record, step), trees, built_in.get(step))
        for step in steps
    ]
    bars = 0.1 + _BAR * len(parsers)
    heights = [
        example.height + 0.16 + bars if figure_size.narrow else max(example.height, bars)
        for example in examples
    ]
    edges = [-depth for depth in accumulate(heights, initial=0)]
    middles = [
        bottom + (bars if figure_size.narrow else height) / 2
        for bottom, height in zip(edges[1:], heights, strict=True)
    ]
    above = 0.5 + 0.14 * (len(parsers) // 2) if figure_size.narrow else 0.68
    total = sum(heights)
    drawn = Figure((width, total + above))

    def add_axes(left: float, span: float) -> Axes:
        return drawn.add_axes(
            (left / width, 0, span / width, total / (total + above)), ylim=(-total, 0), yticks=[]
        )

    start = 0 if figure_size.narrow else trees + _GAP
    span = (width - start + _GAP) / len(panels) - _GAP
    lefts = [start + number * (span + _GAP) for number in range(len(panels))]
    ends = [-end for _, rows, ablation in panels for row in rows for end in getattr(row, ablation).ci]
    reach = max(map(abs, ends), default=0) or 1
    limits = min([*ends, -0.3 * reach]) - 0.05 * reach, max([*ends, 0.3 * reach]) + 0.05 * reach
    for left, (title, rows, ablation) in zip(lefts, panels, strict=True):
        axes = add_axes(left, span)
        _panel(axes, "" if figure_size.narrow else title, limits)
        for row in rows:
            rank = parsers.index(row.parser)
            _bar(
                axes,
                row,
                ablation,
                rank,
                middles[steps.index(row.step)] - _BAR * (rank - (len(parsers) - 1) / 2),
            )

    front = add_axes(0, width)
    front.set(xlim=(0, width))
    front.axis("off")
    front.hlines(edges, 0, width, color=GREY, lw=0.5, clip_on=False)
    for example, top, bottom in zip(examples, edges, edges[1:], strict=False):
        if figure_size.narrow:
            front.add_patch(
                Rectangle((-0.1, bottom + bars), width + 0.2, top - bottom - bars, fc="white", zorder=0)
            )
            for left, (title, _, _) in zip(lefts, panels, strict=True):
                front.text(left + span / 2, bottom + bars + 0.03, title, ha="center", size=7, color=GREY)
        example.draw(front, trees, top)

    keys = [Patch(color=series(rank)["color"]) for rank in range(len(parsers))] + [Patch(fc="white", ec=GREY)]
    # An "outside" legend needs a layout engine. The axes have already been placed by hand.
    drawn.set_layout_engine("constrained")
    add_key(drawn, keys, [*map(plain, parsers), "not significant"])
    drawn.set_layout_engine(None)
    alone = [row.alone for row in las]
    notes = [f"Gain in points. {NO_SUM}", "Above the words: UD. Below: the changed arcs."]
    text = wrapped("\n".join([*notes, *seed_notes(alone), *caveats(alone)]), width, 8)
    front.text(width / 2, -total - 0.42, text, ha="center", va="top", size=8)
    caption = (
        "The gain in LAS from each transformation, with its 95% interval: when it is added to plain UD "
        "(add-one), and when it is added after all of SUD's other transformations (leave-one-out). "
        f"A filled bar is significant (adjusted p < {ALPHA})."
    )
    return drawn, caption


def _panel(axes: Axes, title: str, limits: tuple[float, float]) -> None:
    """Set up a panel for bars, shaded red for losses and green for gains."""
    axes.set_xlim(limits)
    axes.set_title(title, size=8)
    axes.set_xlabel("← hurts\u2003helps →", size=SMALL, labelpad=2)
    axes.spines[:].set_visible(False)
    axes.axvspan(limits[0], 0, color=HURTS, lw=0, zorder=0)
    axes.axvspan(0, limits[1], color=HELPS, lw=0, zorder=0)
    axes.axvline(0, color=INK, linewidth=0.7)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.tick_params(labeltop=True, labelsize=SMALL, length=0)
    axes.grid(axis="x", color="white")


def _bar(axes: Axes, row: Attribution, ablation: str, rank: int, y: float) -> None:
    """Draw one gain with its interval. `ablation` is "alone" or "last", and `rank` is the parser's index."""
    effect, colour = getattr(row, ablation), series(rank)["color"]
    fill = colour if effect.significant else "white"
    axes.add_artist(Rectangle((0, y - 0.4 * _BAR), -effect.delta, 0.8 * _BAR, fc=fill, ec=colour, lw=0.8))
    axes.plot([-end for end in effect.ci], [y, y], color=INK, lw=0.7)
