"""The tables of docs/findings.md, as rows of Markdown cells. All show gains."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any

import findings_statistics as tests
from findings_statistics import PAIR, Arm, Test, Yardstick
from learnability.data.scheme import Scheme
from learnability.eval.stats.inference import holm, is_significant
from learnability.harness import Findings
from learnability.harness.render.wording import signed, span
from learnability.harness.report.tables.designs import chosen_cell
from learnability.harness.study.attribution import HEADS

MEASURES: dict[str, tuple[str, Yardstick]] = {
    "LAS": ("las", None),
    "UAS": ("uas", None),
    "LAS, both scored as UD": ("las", "ud"),
    "LAS, both scored as SUD": ("las", "sud"),
}

Rows = Iterator[list[str]]


def shown(value: float, ci: Iterable[float], significant: bool = False) -> str:
    number = f"**{signed(value)}**" if significant else signed(value)
    return f"{number} [{', '.join(map(signed, ci))}]"


def cell(row: Any) -> str:
    """Of a report's own row."""
    text = shown(0 - row.delta, (0 - row.ci[1], 0 - row.ci[0]), row.significant)
    return text if getattr(row, "reliable", True) else f"{text}, unreliable"


def cells(family: Iterable[Test]) -> list[str]:
    """Of this page's own tests, adjusted together."""
    family = list(family)
    adjusted = holm([test.p for test in family])
    return [shown(test.value, test.ci, is_significant(p)) for test, p in zip(family, adjusted, strict=True)]


def one(rows: Iterable[Any], **values: Any) -> Any:
    [row] = (row for row in rows if values.items() <= vars(row).items())
    return row


def names(arms: Iterable[Arm]) -> list[str]:
    return [f"`{arm.parser}`" for arm in arms]


def gap(arm: Arm, metric: str, yardstick: Yardstick, treebank: str | None = None) -> Any:
    """Return the row that the verdict rests on, or a treebank's own."""
    found, where = arm.found, {"schemes": PAIR, "parser": arm.parser, "metric": metric}
    if treebank and yardstick:
        return one(found.yardsticks, **where, treebank=treebank, yardstick=yardstick)
    if treebank:
        return one(found.comparisons, **where, treebank=treebank)
    if yardstick:
        return one(one(found.claims, **where).scored_as, yardstick=yardstick)
    return one(found.pooled_by_family, **where)


def pooled(*arms: Arm) -> Rows:
    yield ["SUD's gain", *names(arms)]
    for title, way in MEASURES.items():
        yield [title, *(cell(gap(arm, *way)) for arm in arms)]
    intervals = (gap(arm, "las", None).prediction_interval for arm in arms)
    yield [
        "LAS in a further family: 95% prediction interval",
        *(f"{signed(-high)} to {signed(-low)}" for low, high in intervals),
    ]


def releases(paper_treebanks: Collection[str], *arms: Arm) -> Rows:
    """Yield the pooled gain on each of the two parts of `world`, which come from different UD releases."""
    yield ["SUD's gain in LAS", *names(arms)]
    for title, is_old in {
        "The 44 treebanks of UD 2.16 to 2.18": False,
        "The 21 treebanks of UD 2.6": True,
    }.items():
        part = [name for name in arms[0].gains if (name in paper_treebanks) == is_old]
        yield [title, *cells(tests.pooled_over(arm, part) for arm in arms)]


def own_tests(*arms: Arm) -> Rows:
    """Yield how many treebanks' own tests favour each scheme, with and without Holm's correction."""
    yield ["Treebanks on which, by their own tests", *names(arms)]
    for title, scorings in {"scores higher": [None], "leads in both common schemes": PAIR}.items():
        for scheme, sign in {"SUD": 1, "UD": -1}.items():
            counts = [[tests.led_by(arm, sign, scorings, p) for p in ("p_adjusted", "p")] for arm in arms]
            yield [
                f"{scheme} {title}",
                *(f"{len(adjusted)} ({len(unadjusted)})" for adjusted, unadjusted in counts),
            ]
    for scheme, sign in {"SUD": 1, "UD": -1}.items():
        leads = (tests.led_by(arm, sign, PAIR, "p_adjusted") for arm in arms)
        yield [f"Where {scheme} leads in both", *(", ".join(treebanks) or "None" for treebanks in leads)]
    leads = (tests.led_by(arm, -1, [None], "p_adjusted") for arm in arms)
    yield ["Where UD scores higher", *(", ".join(treebanks) or "None" for treebanks in leads)]


def constructions(*arms: Arm) -> Rows:
    """Yield the pooled gain on each construction, as the study's report tests it."""
    yield [
        "SUD's gain in LAS",
        "Parser",
        "% of words",
        "Each in its own scheme",
        "Both scored as UD",
        "Both scored as SUD",
    ]
    rows = [
        row
        for row in arms[0].found.scheme_slices
        if (row.key, row.metric, row.treebank) == ("construction", "las", None)
    ]
    for value, arm in product(dict.fromkeys(row.value for row in rows), arms):
        native, *common = (
            one(rows, value=value, parser=arm.parser, scored_as=scheme) for scheme in (None, *PAIR)
        )
        title = "No construction" if value == "(none)" else value.capitalize()
        yield [title, *names([arm]), f"{native.share:.0f}", *map(cell, (native, *common))]


def european(*arms: Arm) -> Rows:
    yield ["SUD's gain in LAS", *names(arms)]
    titles = ("Indo-European genera", "The other families", "The difference")
    for title, *row in zip(titles, *(tests.indo_european(arm.gains) for arm in arms), strict=True):
        yield [title, *cells(row)]


def correlates(*arms: Arm) -> Rows:
    yield ["ρ of SUD's gain in LAS with the share of", *names(arms)]
    shares = {
        "Function words that follow their head": tests.function_words_after(arms[0]),
        "Heads that SUD moves": tests.heads_moved(arms[0]),
    }
    for title, values in shares.items():
        yield [title, *cells(tests.goes_with(arm.gains, values) for arm in arms)]


def sizes(*arms: Arm) -> Rows:
    found = arms[0].found
    [treebank] = found.record.treebanks
    yield ["SUD's gain", *names(arms)]
    points = [row for row in found.curve_gaps if row.metric == "las"]
    for words in sorted({row.words for row in points})[:-1]:
        rows = (one(points, words=words, parser=arm.parser) for arm in arms)
        yield [f"LAS, at {words:,} words", *(shown(-row.delta, (-row.ci[1], -row.ci[0])) for row in rows)]
    for title, way in MEASURES.items():
        yield [title, *(cell(gap(arm, *way, treebank.name)) for arm in arms)]
    yield ["LAS, less `fast-graph`'s gain", "", "", *cells([tests.change(*arms[1:], "las", None)])]
    yield ["UD's own LAS", *(f"{gap(arm, 'las', None, treebank.name).a:.2f}" for arm in arms)]


def designs(found: Findings) -> Rows:
    yield ["Treebank", "Chosen most often", "Gain in LAS, as UD"]
    rows = [row for row in found.designs if row.metric == "las"]
    for row in sorted(rows, key=lambda row: (row.treebank is None, row.delta)):
        yield [row.treebank or "Pooled", chosen_cell(row).words or "", cell(row)]


def chosen_steps(found: Findings) -> Rows:
    """Yield how often each step is part of the scheme that a fold chose."""
    choices = [
        scheme for row in found.designs if row.treebank and row.metric == "las" for scheme in row.by_fold
    ]
    counts = Counter(step for scheme in choices for step in Scheme.parse(scheme).steps).most_common()
    yield ["Step", *(f"`{step}`" for step, _ in counts)]
    yield [f"Folds that chose it, of {len(choices)}", *(str(count) for _, count in counts)]


def steps(arm: Arm) -> Rows:
    found = arm.found
    yield ["Gain in LAS", "Add-one", "Leave-one-out", "Add-one, scored as UD"]
    for step in found.record.attributed:
        own, as_ud = (
            one(rows, step=step, treebank=None, metric="las")
            for rows in (found.attribution, found.attribution_as_ud)
        )
        yield [
            "The six head steps" if step == HEADS else f"`{step}`",
            *map(cell, (own.alone, own.last, as_ud)),
        ]
    yield ["The six, less `labels`", *cells([tests.heads_less_labels(arm)]), "", ""]


def changes(before: tuple[str, Arm], after: tuple[str, Arm]) -> Rows:
    """With other tags, other words convert exactly, so the yardsticks have no paired test."""
    titles, arms = zip(before, after, strict=True)
    yield ["SUD's gain", *titles, "The difference"]
    same_tags = len({arm.found.record.predicts_tags for arm in arms}) == 1
    tested = [way for way in MEASURES.values() if same_tags or not way[1]]
    differences = dict(zip(tested, cells(tests.change(*arms, *way) for way in tested), strict=True))
    for title, way in MEASURES.items():
        yield [title, *(cell(gap(arm, *way)) for arm in arms), differences.get(way, "")]


def tags(gold: Arm, predicted: Arm) -> Rows:
    yield from changes(("Gold tags", gold), ("Predicted tags", predicted))
    accuracies = (row.accuracy for row in predicted.found.tagging if row.split == "test")
    yield ["The tagger's accuracy on test, in %", "", span(accuracies, ".0f"), ""]


def the_21(*arms: Arm) -> Rows:
    yield from changes(*zip(names(arms), arms, strict=True))
    yield ["LAS, less the counting baseline's gain", *cells(map(tests.less_baseline, arms)), ""]
    sizes = (treebank.sizes["train"].words for treebank in arms[0].found.record.treebanks)
    yield ["Training words in a fold", span(sizes, ",d"), "The same", ""]


def by_treebank(*arms: Arm) -> Rows:
    yield [
        "SUD's gain in LAS",
        "Each in its own scheme",
        "Both scored as UD",
        "Both scored as SUD",
        "% of words that convert exactly",
    ]
    for treebank in arms[0].found.record.treebanks:
        for arm in arms:
            rows = [gap(arm, "las", yardstick, treebank.name) for yardstick in (None, *PAIR)]
            yield [f"{treebank.name}, `{arm.parser}`", *map(cell, rows), f"{rows[-1].coverage:.0f}"]


def paper(found: Findings) -> Rows:
    yield ["SUD minus UD", "Our mean", "The paper's", "Spearman's ρ"]
    for row in found.paper_agreement:
        if not row.parser:
            yield [row.measure.upper(), signed(0 - row.ours), signed(0 - row.published), shown(row.r, row.ci)]


def properties(found: Findings) -> Rows:
    """Yield how SUD's gain goes with its change in each tree property, as the study's report tests it."""
    columns = list(product((parser.name for parser in found.record.parsers), ("uas", "las")))
    yield ["SUD's gain and its change in", *(f"`{parser}`, {metric.upper()}" for parser, metric in columns)]
    kinds = [(name, found.correlations, "r", "ρ") for name in ("adl", "atd", "ade", "le", "nproj")]
    for name, rows, field, title in [*kinds, ("le", found.regressions, "beta", "regression coefficient")]:
        chosen = (one(rows, parser=parser, metric=metric, property=name) for parser, metric in columns)
        yield [
            f"{name.upper()}: {title}",
            *(shown(getattr(row, field), row.ci, is_significant(row.p_adjusted)) for row in chosen),
        ]
