"""Draws figures/steps.svg from the steps' own examples: python docs/steps.py"""

from itertools import accumulate
from pathlib import Path

from matplotlib.figure import Figure

from learnability.data.steps import STEPS
from learnability.harness.render.figure import RenderedFigure, styled
from learnability.harness.report.sections.steps import StepExample

WIDTH, GAP, ROWS = 3.6, 0.3, 5


@styled()
def picture() -> RenderedFigure:
    examples = [StepExample.of(name, step.description, WIDTH, step.example) for name, step in STEPS.items()]
    columns = [examples[:ROWS], examples[ROWS:]]
    heights = [max(each.height for each in row) + 0.15 for row in zip(*columns, strict=True)]
    figure, whole = Figure((2 * WIDTH + GAP, sum(heights))), 2 * WIDTH + GAP
    for number, column in enumerate(columns):
        place = number * (WIDTH + GAP) / whole, 0, WIDTH / whole, 1
        axes = figure.add_axes(place, xlim=(0, WIDTH), ylim=(-sum(heights), 0))
        axes.axis("off")
        for example, depth in zip(column, accumulate(heights, initial=0), strict=False):
            example.draw(axes, WIDTH, -depth)
    return RenderedFigure.of(figure, "steps", "")


if __name__ == "__main__":
    Path(__file__).with_name("figures").joinpath("steps.svg").write_bytes(picture().svg)
