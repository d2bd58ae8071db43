"""The answers that open the page's sections. They claim what a test shows, and otherwise only describe."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from ...data.errors import counted
from ...eval.stats.correlations import FEWEST
from ...eval.stats.inference import ALPHA
from ..analysis.findings import PROPERTIES, CurveGap, Effect, Findings, Pooled
from ..analysis.results import properties_of
from ..analysis.rows import grouped
from ..store.record import NUCLEUS
from ..study.attribution import HEADS
from . import parser_tables
from .attribution import pooled_rows
from .rewriting import REWRITING, pooled_rewriting
from .scheme_pair import PROPERTY_NAMES, SchemePair, listed, scheme_name, signed
from .yardstick_tables import pooled_gaps

MOST_SENTENCES = 3


def on_size(contrast: SchemePair) -> str:
    return _own_leads(contrast, "In LAS")


def on_yardsticks(contrast: SchemePair) -> str:
    gaps = {gap.parser: gap for gap in pooled_gaps(contrast) if gap.yardstick == NUCLEUS and gap.reliable}
    if not gaps:
        return "This study cannot tell, as it has no reliable score by nucleus attachment."
    answer = _leads(contrast, gaps, "By nucleus attachment")
    if beyond := {parser: row.beyond for parser, row in pooled_rewriting(contrast).items()}:
        answer += " " + _leads(contrast, beyond, f"Beyond what {REWRITING} gives")
    return answer


def on_steps(found: Findings) -> str:
    """Grouped by what each step does alone, and with which parsers."""
    rows = pooled_rows(found.attribution, "las")
    everyone = list(grouped(rows, lambda row: row.parser))
    sure = [row for row in rows if row.alone.p_adjusted < ALPHA]
    clauses = []
    for helps, verb in ((True, "rises"), (False, "falls")):
        by_step = grouped((row for row in sure if (row.alone.delta < 0) == helps), lambda row: row.step)
        names = [
            ("the six head steps together" if step == HEADS else f"“{step}”")
            + ("" if len(same) == len(everyone) else f" (for {listed(row.parser for row in same)})")
            for step, same in by_step.items()
        ]
        clauses += [f"{verb} with {listed(names)}"] if names else []
    if not clauses:
        return "No step, taken alone, is found to change LAS."
    return f"When one step at a time is taken from UD, LAS {', and '.join(clauses)}."


def on_parsers(contrast: SchemePair) -> str:
    rows = [row for row in parser_tables.telling(contrast) if (row.treebank, row.metric) == (None, "las")]
    if len(lines := parser_tables.sentences(contrast)) <= MOST_SENTENCES:
        return " ".join(lines)
    pairs = [row for row in rows if row.by == "parser"]
    families = parser_tables.sentences(contrast, by="family")
    differing = sum(row.p_adjusted < ALPHA for row in pairs)
    return " ".join(
        [f"Yes: the scheme's effect differs in {differing} of {len(pairs)} pairs of parsers.", *families]
    )


def on_scores(found: Findings) -> str:
    by_scheme = grouped((cell for cell in found.record.cells if cell.outputs), lambda cell: cell.scheme)
    shown = found.record.contrasts[0] if found.record.contrasts else by_scheme
    scores = {
        scheme_name(name): [fmean(out.scores.las for out in cell.outputs) for cell in by_scheme[name]]
        for name in shown
        if name in by_scheme
    }
    spans = [f"{_span(values)} in {name}" for name, values in scores.items()]
    return f"Test LAS is {listed(spans)}." if spans else "No model has a test score."


def on_properties(contrast: SchemePair) -> str:
    if not (rows := [row for row in contrast.found.correlations if row.metric == "las"]):
        return _shapes(contrast)
    links = grouped((row for row in rows if row.p_adjusted < ALPHA), lambda row: (row.property, row.r > 0))
    if not links:
        return "No property is found to go with the LAS difference, once the number of tests is allowed for."
    clauses = (
        f"the {'higher' if rises else 'lower'} its {PROPERTY_NAMES[name]} is beside the other's "
        f"(with {listed(row.parser for row in same)})"
        for (name, rises), same in links.items()
    )
    return f"Across treebanks, a scheme does better in LAS {listed(clauses)}. That does not show a cause."


def _shapes(contrast: SchemePair) -> str:
    record = contrast.found.record
    treebanks = [treebank for treebank in record.treebanks if set(contrast.schemes) <= set(treebank.schemes)]
    pairs = [
        [properties_of(record, treebank, scheme) for scheme in contrast.schemes] for treebank in treebanks
    ]
    if not pairs:
        return "No treebank has both schemes."
    changes = {name: sum(getattr(b, name) - getattr(a, name) for a, b in pairs) for name in PROPERTIES}
    clauses = [
        f"a {'higher' if higher else 'lower'} {listed(PROPERTY_NAMES[name] for name in names)}"
        for higher, names in grouped(filter(changes.get, changes), lambda name: changes[name] > 0).items()
    ]
    if not clauses:
        return "The schemes differ in none of the five properties."
    return (
        f"{'On average, beside' if pairs[1:] else 'Beside'} {contrast.a}, "
        f"{contrast.b} has {'; and '.join(clauses)}. "
        f"To test whether that goes with the scores takes {FEWEST} treebanks whose differences vary."
    )


def on_breakdown(contrast: SchemePair) -> str:
    rows = [row for row in contrast.found.breakdown if row.metric == "las"]
    parsers = len({row.parser for row in rows})

    def points(split: str) -> dict[str, float]:
        parts = grouped((row for row in rows if row.split == split), lambda row: row.part)
        means = {part: sum(row.contribution for row in same) / parsers for part, same in parts.items()}
        return defaultdict(float, means)

    def lead(value: float) -> str:
        return f"{contrast.a if value > 0 else contrast.b} gains {abs(value):.2f}"

    tasks, classes = points("error"), points("upos")
    if not any(tasks.values()):
        return "There is no difference to divide."
    largest = max(classes, key=lambda tag: abs(classes[tag]))
    return (
        f"{'On average over the parsers, ' if parsers > 1 else ''}"
        f"{lead(tasks['attachment'])} LAS points in finding heads, "
        f"and {lead(tasks['labelling'])} in choosing labels. "
        f"The part of speech that weighs most is {largest}, where {lead(classes[largest])}. "
        "These are descriptions, not tests."
    )


def on_controls(others: Sequence[SchemePair]) -> str:
    return " ".join(_own_leads(other, f"In {other.title}") for other in others)


def on_curves(found: Findings) -> str:
    gaps = [
        gap for main in SchemePair.all_of(found)[:1] for gap in main.found.curve_gaps if gap.metric == "las"
    ]
    if not gaps:
        lines = grouped(found.curves, lambda point: (point.treebank, point.scheme, point.parser)).values()
        gains = [line[-1].las - line[0].las for line in lines]
        return f"From the smallest training set to the whole, LAS changes by {_span(gains, signed)} points."
    lines = list(grouped(gaps, lambda gap: (gap.treebank, gap.parser)).values())
    first, last = (signed(fmean(line[end].delta for line in lines)) for end in (0, -1))
    changing = sum(map(_changes_hands, lines))
    return (
        f"The LAS difference, {SchemePair.all_of(found)[0].minus}, is {first} "
        f"with the least training data and {last} with all of it"
        f"{f', as a mean over {len(lines)} curves' if lines[1:] else ''}. That change is not tested. "
        + (
            f"On {counted(changing, 'curve')}, the intervals put each scheme ahead at some size."
            if changing
            else "Nowhere do the intervals show the lead changing hands."
        )
    )


def _changes_hands(line: Sequence[CurveGap]) -> bool:
    return any(gap.ci[0] > 0 for gap in line) and any(gap.ci[1] < 0 for gap in line)


def _own_leads(contrast: SchemePair, opening: str) -> str:
    return _leads(contrast, {row.name: row for row in contrast.answers("las")}, opening)


def _leads(contrast: SchemePair, by_parser: Mapping[str, Pooled | Effect], opening: str) -> str:
    by_leader = grouped(by_parser, lambda parser: contrast.leader(by_parser[parser]))
    clauses = [
        f"{leader} is ahead by {_span([abs(by_parser[parser].delta) for parser in parsers])} points "
        f"with {listed(parsers)}"
        for leader, parsers in by_leader.items()
        if leader
    ]
    if undecided := by_leader.get(""):
        clauses.append(f"no difference is detected with {listed(undecided, 'or')}")
    return f"{opening}, {'; '.join(clauses) or 'nothing could be compared'}."


def _span(values: Sequence[float], show: Callable[[float], str] = "{:.2f}".format) -> str:
    return " to ".join(dict.fromkeys([show(min(values)), show(max(values))]))
