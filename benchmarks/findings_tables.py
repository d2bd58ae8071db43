"""The tables of docs/findings.md, as rows of Markdown cells."""

from collections.abc import Iterable, Iterator
from typing import Any

from findings_statistics import Arm, Yardstick, change, heads_less_labels, less_baseline
from learnability.eval.stats.inference import ALPHA, holm
from learnability.harness import Findings
from learnability.harness.analysis.base import adjusted
from learnability.harness.render.wording import signed
from learnability.harness.store.record import NUCLEUS, rewritten
from learnability.harness.study.attribution import HEADS, alone

PAIR = ("ud", "sud")
BEYOND = (rewritten("sud"), NUCLEUS)
MEASURES: dict[str, tuple[str, Yardstick]] = {
    "LAS, each in its own terms": ("las", None),
    "UAS, each in its own terms": ("uas", None),
    "LAS, both scored in UD": ("las", "ud"),
    "UAS, both scored in UD": ("uas", "ud"),
    "LAS, both scored in SUD": ("las", "sud"),
    "UAS, both scored in SUD": ("uas", "sud"),
    "Nucleus attachment": ("uas", NUCLEUS),
    "The same, beyond rewriting": ("uas", BEYOND),
}
IN_BRIEF = {title: way for title, way in MEASURES.items() if not title.startswith("UAS")}

Rows = Iterator[list[str]]


def _one_family(row: Any) -> None:
    return None


def shown(value: float, ci: Iterable[float], p: float) -> str:
    number = f"**{signed(value)}**" if p < ALPHA else signed(value)
    return f"{number} [{', '.join(map(signed, ci))}]"


def cell(row: Any, sign: int = 1) -> str:
    text = shown(0 + sign * row.delta, sorted(0 + sign * end for end in row.ci), row.p_adjusted)
    return text if getattr(row, "reliable", True) else f"{text}, unreliable"


def one(rows: Iterable[Any], **values: Any) -> Any:
    [row] = (row for row in rows if values.items() <= vars(row).items())
    return row


def own(found: Findings, parser: str, metric: str = "las") -> Any:
    return one(found.pooled, by="parser", name=parser, metric=metric)


def gap(arm: Arm, metric: str, yardstick: Yardstick, treebank: str | None = None) -> Any:
    """The report's own row for UD less SUD."""
    found, where = arm.found, {"schemes": PAIR, "parser": arm.parser, "metric": metric, "treebank": treebank}
    if yardstick == BEYOND:
        return one(found.rewriting, **where).beyond
    if yardstick:
        return one(found.yardsticks, **where, yardstick=yardstick)
    return one(found.comparisons, **where) if treebank else own(found, arm.parser, metric)


def yardsticks(*arms: Arm) -> Rows:
    yield ["UD − SUD", *(f"`{arm.parser}`" for arm in arms)]
    for title, way in MEASURES.items():
        yield [title, *(cell(gap(arm, *way)) for arm in arms)]
    leans = (one(arm.found.rewriting, parser=arm.parser, treebank=None).lean for arm in arms)
    yield ["The same, from rewriting alone", *map(cell, leans)]


def baseline(*arms: Arm) -> Rows:
    yield ["UD − SUD", "The counting baseline", *(f"`{arm.parser}` less the baseline" for arm in arms)]
    for metric in ("las", "uas"):
        counting = one(arms[0].found.baselines, treebank=None, metric=metric)
        values, intervals, ps = zip(*(less_baseline(arm, metric) for arm in arms), strict=True)
        yield [metric.upper(), signed(counting.delta), *map(shown, values, intervals, holm(ps))]


def by_treebank(*arms: Arm) -> Rows:
    columns = [(arm, treebank.name) for treebank in arms[0].found.record.treebanks for arm in arms]
    yield ["UD − SUD", *(f"{name.removeprefix('French-')}, `{arm.parser}`" for arm, name in columns)]
    for title, way in IN_BRIEF.items():
        yield [title, *(cell(gap(arm, *way, name)) for arm, name in columns)]


def changes(before: tuple[str, Arm], after: tuple[str, Arm]) -> Rows:
    titles, arms = zip(before, after, strict=True)
    yield ["UD − SUD", *titles, "Change"]
    tests = adjusted([change(*reversed(arms), *way) for way in IN_BRIEF.values()], _one_family)
    for (title, way), test in zip(IN_BRIEF.items(), tests, strict=True):
        yield [title, *(cell(gap(arm, *way)) for arm in arms), cell(test)]


def steps(arm: Arm) -> Rows:
    found = arm.found
    yield ["Gain", "Heads moved", "LAS, alone", "LAS, added last", "By nucleus, alone, beyond rewriting"]
    for step in found.record.attributed:
        las = one(found.attribution, step=step, treebank=None, metric="las")
        beyond = one(found.rewriting, schemes=alone(step), treebank=None).beyond
        gains = (cell(effect, -1) for effect in (las.alone, las.last, beyond))
        yield ["All six head steps" if step == HEADS else f"`{step}`", f"{las.heads_moved:.1f}%", *gains]


def heads_or_labels(arm: Arm) -> Rows:
    yield ["", "LAS", "UAS"]
    tests = adjusted([heads_less_labels(arm, metric, None) for metric in ("las", "uas")], _one_family)
    yield ["SUD's heads alone, less its labels alone", *map(cell, tests)]


def families(the_21: Findings, french: Findings) -> Rows:
    yield ["`fast-transition`'s UD − SUD less `fast-graph`'s", "LAS", "UAS"]
    for found, treebank in [(the_21, None), *((french, each.name) for each in french.record.treebanks)]:
        where = {"parsers": ("fast-transition", "fast-graph"), "treebank": treebank}
        rows = (one(found.interactions, **where, metric=metric) for metric in ("las", "uas"))
        yield [treebank or "The 21", *map(cell, rows)]


def spread(found: Findings) -> Rows:
    yield ["LAS", "A further treebank", "SUD significantly ahead on", "UD significantly ahead on"]
    for parser in found.record.parsers:
        rows = [row for row in found.comparisons if (row.parser, row.metric) == (parser.name, "las")]
        leads = [
            [row.treebank for row in rows if row.p_adjusted < ALPHA and sign * row.delta > 0]
            for sign in (-1, 1)
        ]
        further = " to ".join(map(signed, own(found, parser.name).prediction_interval))
        yield [f"`{parser.name}`", further, f"{len(leads[0])} of {len(rows)}", ", ".join(leads[1]) or "none"]


def paper(found: Findings) -> Rows:
    yield ["UD − SUD", "Our mean", "The paper's", "Mean distance", "Spearman's ρ"]
    for row in found.paper_agreement:
        if not row.parser:
            rank = f"{row.r:.2f} [{row.ci[0]:.2f}, {row.ci[1]:.2f}]"
            yield [
                row.measure.upper(),
                signed(row.ours),
                signed(row.published),
                f"{row.mean_distance:.3f}",
                rank,
            ]


def correlates(found: Findings) -> Rows:
    parsers = [parser.name for parser in found.record.parsers]
    yield ["LAS difference against that in", *(f"`{p}`, {what}" for p in parsers for what in ("ρ", "slope"))]
    rows = [row for row in found.correlations + found.displacement_correlations if row.metric == "las"]
    terms = {(row.parser, row.property): row for row in found.regressions if row.metric == "las"}
    for name in dict.fromkeys(row.property for row in rows if row.property != "from_output"):
        cells = ["Distance from random transitions" if name == "from_inherent" else name.upper()]
        for parser in parsers:
            single, term = one(rows, parser=parser, property=name), terms.get((parser, name))
            cells += [
                shown(single.r, single.ci, single.p_permutation_adjusted),
                shown(term.beta, term.ci, term.p_adjusted) if term else "",
            ]
        yield cells
