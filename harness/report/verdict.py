"""The findings in plain sentences, which claim only what the adjusted tests support."""

from dataclasses import dataclass

from ...eval.inference import ALPHA
from ..analysis import grouped
from ..findings import Comparison, Findings, Pooled
from .contrast import ONE_SEED, Contrast, counted, listed, scheme_name
from .table import SYNTHETIC, p_value


@dataclass(frozen=True)
class Verdict:
    sentence: str
    """The answer to the main question. It holds every reservation, so it can be quoted alone."""
    details: list[str]


def verdict(found: Findings) -> Verdict:
    if not (contrasts := Contrast.all_of(found)):
        return Verdict("This study compares no schemes.", [SYNTHETIC] * found.synthetic)
    main, *others = contrasts
    answers = _answers(main, "las")
    details = [_detail(main, las, uas) for las, uas in zip(answers, _answers(main, "uas"), strict=True)]
    if any(not _leader(main, answer) for answer in answers):
        details += ["An undetected difference may still exist: the interval shows how large it could be."]
    if any(row.p < ALPHA <= row.p_adjusted for row in main.found.pooled if row.by == "parser"):
        details += ["Intervals are not adjusted for the number of tests, so one can exclude zero by chance."]
    details += [f"{other.title}: {_lowered(sentence(other))}" for other in others]
    return Verdict(sentence(main), details)


def sentence(contrast: Contrast) -> str:
    if not (answers := _answers(contrast, "las")):
        return f"No parser has results on both {contrast.a} and {contrast.b}, so nothing is compared."
    found = contrast.found
    clauses = []
    for leader, rows in sorted(grouped(answers, lambda row: _leader(contrast, row)).items(), reverse=True):
        if not leader:
            what = (
                "no difference" if clauses else f"no difference in LAS between {contrast.a} and {contrast.b}"
            )
            clauses.append(f"{what} is detected with {listed(row.name for row in rows)}")
            continue
        # One model a scheme shows which model is better, not which scheme is easier to learn.
        other = contrast.b if leader == contrast.a else contrast.a
        seeded = all(row.seed_noise_counted for row in rows)
        claim = f"is learned better than {other} by" if seeded else f"scores higher than {other} with"
        clauses.append(
            f"{leader} {claim} {listed(f'{row.name} ({abs(row.delta):.2f} LAS points)' for row in rows)}"
        )
    reservations = {
        "The direction depends on the treebank.": any(_tally(contrast, row.name)[2] for row in answers),
        ONE_SEED: contrast.seed_notes,
        "Some budgets of trials or seeds are unequal or incomplete.": any(
            row.caveat for row in found.comparisons
        ),
        "Some results are missing.": found.missing,
        "The data is synthetic.": found.synthetic,
    }
    text = f"{_scope(contrast, answers)}, {'; '.join(clauses)}."
    return " ".join([text, *(words for words, holds in reservations.items() if holds)])


def warnings(found: Findings) -> list[str]:
    """The record's own, then each comparison that is missing or not as asked, then each failed job."""

    def place(schemes: tuple[str, ...], treebank: str, parser: str) -> str:
        return f"{treebank}, {parser}, {' against '.join(map(scheme_name, schemes))}"

    lines = [
        *found.record.warnings,
        *(f"{place(c.schemes, c.treebank, c.parser)}: {c.caveat}" for c in found.comparisons if c.caveat),
        *(
            f"{place(m.schemes, m.treebank, m.parser)}: not compared, as a result is missing."
            for m in found.missing
        ),
        *(
            f"{place((f.scheme,), f.treebank, f.parser)}: {f.job} failed: {f.reason.rstrip('.')}. See {f.log}"
            for f in found.record.failed
        ),
    ]
    return list(dict.fromkeys(lines))


def _answers(contrast: Contrast, metric: str) -> list[Pooled]:
    return [row for row in contrast.found.pooled if (row.by, row.metric) == ("parser", metric)]


def _leader(contrast: Contrast, row: Pooled | Comparison) -> str:
    """The scheme that is significantly ahead, if either is."""
    return "" if row.p_adjusted >= ALPHA else contrast.a if row.delta > 0 else contrast.b


def _scope(contrast: Contrast, answers: list[Pooled]) -> str:
    names = {row.treebank for row in contrast.found.comparisons}
    if len(names) == 1:
        return f"On {min(names)}"
    fewest = min(row.treebanks for row in answers)
    return f"On average over {'up to ' * (fewest < len(names))}{len(names)} treebanks"


def _tally(contrast: Contrast, parser: str) -> tuple[int, int, bool]:
    """On how many treebanks each scheme leads in LAS, and whether both do somewhere."""
    leaders = [
        _leader(contrast, c) for c in contrast.found.comparisons if (c.parser, c.metric) == (parser, "las")
    ]
    ours, theirs = leaders.count(contrast.a), leaders.count(contrast.b)
    return ours, theirs, bool(ours and theirs)


def _detail(contrast: Contrast, las: Pooled, uas: Pooled) -> str:
    def figures(row: Pooled) -> str:
        p = p_value(row.p_adjusted)
        text = f"{row.delta:+.2f} {row.metric.upper()} (95% interval {row.ci[0]:+.2f} to {row.ci[1]:+.2f}"
        return f"{text.replace('-', '−')}, adjusted p {p.replace('<', '< ') if '<' in p else f'= {p}'})"

    text = f"{las.name}: {contrast.minus} is {figures(las)} and {figures(uas)}."
    if las.heterogeneity:
        ours, theirs, _ = _tally(contrast, las.name)
        text += (
            f" Of {counted(las.treebanks, 'treebank')}, {contrast.a} has a significantly higher LAS on {ours}"
            f" and {contrast.b} on {theirs}."
        )
    return text


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
