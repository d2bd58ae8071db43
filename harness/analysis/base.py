"""Grouping rows, and applying Holm's correction to the p-values of each group."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from ...eval.stats.inference import holm

Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row")


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """Group rows by a key function, in the order in which the keys first appear."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def adjusted(rows: Sequence[Row], family: Callable[[Row], Hashable], test: str = "p") -> list[Row]:
    """Return the rows in their order, with the field `<test>_adjusted` set by Holm's method.

    Args:
        rows: Dataclasses with p-values.
        family: Key function. Rows with the same key are adjusted together.
        test: The field that holds the p-value, such as `p` or `alone.p`.
    """
    p_value_of = attrgetter(test)
    adjusted_by_family = {}
    for key, members in grouped(rows, family).items():
        adjusted_by_family[key] = iter(holm([p_value_of(row) for row in members]))
    return [_with_field(row, f"{test}_adjusted", next(adjusted_by_family[family(row)])) for row in rows]


def _with_field(row: Any, path: str, value: float) -> Any:
    """Return a copy of a dataclass with one field replaced. A dotted path names a nested field."""
    name, _, rest = path.partition(".")
    return replace(row, **{name: _with_field(getattr(row, name), rest, value) if rest else value})
