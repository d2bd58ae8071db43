"""The sentences that sum up some scored outputs, from the side of the one in focus or else the best."""

from collections.abc import Iterator

from ..report.focus_verdict import describe_against, describe_others
from ..report.tables.columns import displayed_gain
from .errors import against_first
from .outputs import ScoredOutputs


def verdict(outputs: ScoredOutputs) -> list[str]:
    """Return the verdict's sentences. The first compares the leading output with the best of the others."""
    return list(_comparison(outputs) if len(outputs.files) > 1 else _single(outputs))


def _single(outputs: ScoredOutputs) -> Iterator[str]:
    [name], [score] = outputs.names, outputs.scores
    low, high = score.las_ci
    yield (
        f"{name} scores {score.las:.2f} LAS (95% interval {low:.2f} to {high:.2f}) and {score.uas:.2f} UAS "
        f"on {outputs.evaluations[0].words:,} words."
    )


def _comparison(outputs: ScoredOutputs) -> Iterator[str]:
    names, order = outputs.names, outputs.ranked
    first, second, *rest = order
    las, uas = (against_first(outputs.evaluations, order, metric) for metric in ("las", "uas"))
    main_pair = names[first], names[second]
    yield (
        f"{describe_against(las[second], main_pair, names[first], ', the best of the others' * bool(rest))}."
    )
    yield from describe_others({names[index]: las[index] for index in rest})
    for index, effect in uas.items():
        pair = names[first], names[index]
        if effect.ahead(pair) not in (None, las[index].ahead(pair)):
            behind = pair[effect.ahead(pair) == pair[0]]
            yield (
                f"In UAS, {effect.ahead(pair)} is significantly ahead of {behind}, by "
                f"{abs(displayed_gain(effect)):.2f}."
            )
    yield (
        "This compares these files, not the parsers that made them, since variance across seeds is not "
        "counted."
    )
