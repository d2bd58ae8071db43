"""The section of report.html that compares our UD-SUD score differences with Tuora et al.'s (2021).

A gain is the second scheme's score minus the first's.
"""

from functools import partial

from matplotlib.figure import Figure

from ....eval.scores import METRICS
from ...analysis.comparisons import COMPARISONS
from ...analysis.findings import Findings, SchemePair
from ...analysis.published import BESIDE_PAPER, PAPER_AGREEMENT
from ...render.figure import FAINT, INK, FigureSize, add_key, add_notes, series
from ..details import describe_paper
from ..tables.published import CREDIT
from .base import Section
from .forest import caveats, gain_axis


def section(findings: Findings) -> Section | None:
    if not (pair := next((pair for pair in findings.pairs[:1] if pair[BESIDE_PAPER]), None)):
        return None
    text = (
        "The study is that of Tuora, Przepiórkowski and Leczkowski (2021). Spearman's ρ compares how "
        "their differences and ours rank the treebanks."
    )
    question = "Does it agree with the published study?"
    figures = {"beside-paper": partial(_beside_paper, pair)}
    return Section("paper", "Replication", question, describe_paper(pair), [text], figures=figures)


def _beside_paper(pair: SchemePair, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw our gain beside the published gain, with a row for each treebank and a panel for each metric.

    Rows are sorted by the published UAS difference, so that agreement in rank shows as a slope.
    """
    rows = {metric: [row for row in pair[BESIDE_PAPER] if row.measure == metric] for metric in METRICS}
    order = [row.treebank for row in sorted(rows["uas"], key=lambda row: row.published)]
    ranks = {row.measure: row.r for row in pair[PAPER_AGREEMENT] if not row.parser}
    shape = (2, 1) if figure_size.narrow else (1, 2)
    size = min(figure_size.inches, 6.5), 0.8 + shape[0] * (0.5 + 0.16 * len(order))
    figure = Figure(size, layout="constrained")
    grid = figure.subplots(*shape, sharex=True, sharey=True)
    for axes, (metric, metric_rows) in zip(grid, rows.items(), strict=True):
        y = [order.index(row.treebank) for row in metric_rows]
        axes.hlines(
            y, [-row.published for row in metric_rows], [-row.ours for row in metric_rows], color=FAINT, lw=2
        )
        for number, source in enumerate(("ours", "published")):
            axes.plot(
                [-getattr(row, source) for row in metric_rows], y, ls="", ms=4, label=source, **series(number)
            )
        axes.axvline(0, color=INK, linewidth=0.7)
        rank = "" if ranks[metric] is None else f", ρ = {ranks[metric]:.2f}".replace("-", "−")
        axes.set(title=metric.upper() + rank, ylim=(len(order) - 0.4, -0.6))
    grid[0].set_yticks(range(len(order)), order)
    for axes in grid:
        axes.tick_params(labelsize=8, labelbottom=True)
    add_key(figure, *grid[0].get_legend_handles_labels())
    add_notes(figure, [gain_axis(pair, "points"), *caveats(pair[COMPARISONS])])
    caption = f"The gain of {pair.b} over {pair.a} on each treebank, ours beside the published one. {CREDIT}"
    return figure, caption
