"""The figure of docs/findings.md: SUD's gain in each language family."""

from statistics import fmean

from matplotlib.figure import Figure

from findings_statistics import Arm, group_means, group_of
from learnability.harness.analysis.base import grouped
from learnability.harness.render.figure import FAINT, INK, RenderedFigure, series, styled


@styled()
def families(*arms: Arm) -> bytes:
    means = [group_means(arm.gains) for arm in arms]
    groups = sorted(means[0], key=lambda group: (bool(group[1]), fmean(each[group] for each in means)))
    members = grouped(arms[0].gains, group_of)
    figure = Figure(figsize=(6.4, 0.8 + 0.16 * len(groups)), layout="constrained")
    panels = figure.subplots(1, len(arms), sharex=True, sharey=True)
    for number, (axes, arm, own) in enumerate(zip(panels, arms, means, strict=True)):
        for row, group in enumerate(groups):
            gains = [arm.gains[name] for name in members[group]]
            axes.plot(gains, [row] * len(gains), "|", color=series(number)["color"], markersize=6)
        axes.plot([own[group] for group in groups], range(len(groups)), ls="", markersize=4, **series(number))
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.grid(axis="y", color=FAINT)
        axes.set_title(arm.parser)
    panels[0].set_yticks(range(len(groups)), [": ".join(filter(None, group)) for group in groups])
    panels[0].set_ylim(-0.8, len(groups) - 0.2)
    figure.supxlabel(
        "Gain of derived SUD over UD, in LAS. A stroke is a treebank, and a dot their mean.", size=8.5
    )
    return RenderedFigure.of(figure, "families", "").svg
