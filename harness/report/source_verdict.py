"""The sentences on which treebank is the best to train on, and on whether adding it helps.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. A
source is zero-shot if it does not include the target, and joint if it has the target and other treebanks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...data.errors import counted
from ..analysis.base import grouped
from ..analysis.findings import Findings
from ..analysis.headline import main_parser
from ..analysis.sources import ADDED_SOURCES, BEST_SOURCES, AddedSource, BestSource
from ..analysis.transfer import (
    TRANSFER_SCORES,
)
from ..render.wording import listed, lowered
from .claim_wording import format_gain, with_data_notes
from .counter_evidence import NAMED_BELOW

MOST_TARGETS = 4
"""The most test treebanks that get sentences of their own in a verdict on sources."""


def describe_sources(findings: Findings) -> list[str]:
    """Return sentences on each target's best source, and on whether adding a source to its own data helps."""
    record, parser = findings.record, main_parser(findings)
    best = {row.treebank: row for row in findings[BEST_SOURCES] if row.parser == parser}
    added = grouped(
        (row for row in findings[ADDED_SOURCES] if row.parser == parser), lambda row: row.treebank
    )
    targets = [data.name for data in record.treebanks if data.name in best or data.name in added]
    opening = with_data_notes(f"With {parser} in {record.title_of(record.compared[0])}", record)
    if not targets:
        scores = [
            f"{row.las:.2f} on {row.treebank} when trained on {row.train_on}"
            for row in findings[TRANSFER_SCORES]
            if (row.parser, row.scheme) == (parser, record.compared[0]) and row.las is not None
        ]
        more = f", and the table has {len(scores) - MOST_TARGETS} more" if len(scores) > MOST_TARGETS else ""
        return [
            f"{opening}, LAS is {listed(scores[:MOST_TARGETS])}{more}."
            if scores
            else "No model has a test score."
        ]
    if len(targets) > MOST_TARGETS:
        sentences = list(
            _summarise_sources(list(best.values()), [row for rows in added.values() for row in rows])
        )
    else:
        sentences = []
        for target in targets:
            sentences += [_describe_best(best[target])] if target in best else []
            sentences += _describe_added(added.get(target, []), best.get(target))
        if any(len(rows) > 1 for rows in added.values()):
            sentences += _summarise_sources([], [row for rows in added.values() for row in rows])
    untested = [
        row
        for row in best.values()
        if not any(row.train_on == "+".join(joint.added) for joint in added.get(row.treebank, ()))
    ]
    if untested:
        source = (
            "self+each" if len({row.train_on for row in untested}) > 1 else f"self+{untested[0].train_on}"
        )
        sentences.append(
            "Whether adding the best source beats a treebank's own data alone was not tested: "
            f"`--train-on self --train-on {source}` would test it, where there is training data."
        )
    return [f"{opening}, {lowered(sentences[0])}", *sentences[1:]]


def _describe_best(row: BestSource) -> str:
    own = f", against {row.own_las:.2f} from its own training data" if row.own_las is not None else ""
    if row.sources == 1:
        return f"Training on {row.train_on} gives {row.las:.2f} LAS on {row.treebank}{own}."
    best = (
        f"The best of {row.sources} other sources for {row.treebank} is {row.train_on}, with {row.las:.2f} "
        f"LAS{own}"
    )
    if not row.seed_noise_counted:
        return f"{best}."
    if not row.tied:
        return f"{best}; it is significantly better than the rest."
    tied = listed(row.tied, "or") if len(row.tied) < NAMED_BELOW else f"{len(row.tied)} of the rest"
    return f"{best}; it is not shown to be better than {tied}."


def _describe_added(rows: Sequence[AddedSource], best: BestSource | None) -> list[str]:
    """Return sentences on adding the best zero-shot source to a target, and on the best addition."""
    highest = max(rows, key=lambda row: row.gain, default=None)
    sentences = []
    for row in rows:
        if row is highest or (best and "+".join(row.added) == best.train_on):
            outcome = {"joint": "beats", "own": "is worse than", None: "is not shown to beat"}[
                row.ahead(("own", "joint"))
            ]
            added = listed(row.added) if len(row.added) < NAMED_BELOW else f"{len(row.added)} treebanks"
            sentences.append(
                f"Adding {added} {outcome} {row.treebank}'s own data alone: {row.b:.2f} LAS against "
                f"{row.a:.2f}, a gain of {format_gain(row, 'joint', ('own', 'joint'))}."
            )
    return sentences


def _summarise_sources(best: Sequence[BestSource], added: Sequence[AddedSource]) -> Iterator[str]:
    """Yield sentences for more targets than a paragraph can describe one by one."""
    if best:
        by_source = grouped(best, lambda row: row.train_on)
        ordered = sorted(by_source.items(), key=lambda item: -len(item[1]))
        named = "; ".join(f"{source} for {listed(row.treebank for row in rows)}" for source, rows in ordered)
        if len(ordered[0][1]) > 1 and len(ordered) > 1:
            yield (
                f"The best other source is most often {ordered[0][0]}, for {len(ordered[0][1])} of "
                f"{len(best)} treebanks."
            )
        yield f"The best other source is {named}."
        if any(row.sources > 1 and row.seed_noise_counted for row in best):
            clear = sum(row.sources > 1 and not row.tied for row in best)
            yield (
                f"It is significantly better than all other sources for {clear or 'none'} of the {len(best)}."
            )
    if added:
        outcomes = Counter(row.ahead(("own", "joint")) for row in added)
        yield (
            f"Adding a source beats the test treebank's own data alone in {outcomes['joint'] or 'none'} of "
            f"{counted(len(added), 'case')}, and is significantly worse in {outcomes['own'] or 'none'}."
        )
