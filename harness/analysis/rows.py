"""Grouping rows of findings, and adjusting their p-values by family."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

from ...eval.stats.inference import Estimate, holm

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row", bound=Any)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def adjusted(rows: Iterable[Row], family: Callable[[Row], Hashable], p: str = "p") -> list[Row]:
    """The rows in their order, with p-values adjusted within each family of tests."""
    rows = list(rows)
    holms = {
        key: iter(holm([getattr(row, p) for row in group])) for key, group in grouped(rows, family).items()
    }
    return [replace(row, **{f"{p}_adjusted": next(holms[family(row)])}) for row in rows]


def adjusted_within(rows: Iterable[Row], family: Callable[[Row], Hashable], *fields: str) -> list[Row]:
    """The same for rows that hold a test in each of these fields. Each field has families of its own."""
    rows = list(rows)
    for field, numbers in product(fields, grouped(range(len(rows)), lambda n: family(rows[n])).values()):
        for n, test in zip(numbers, adjusted((getattr(rows[n], field) for n in numbers), type), strict=True):
            rows[n] = replace(rows[n], **{field: test})
    return rows


def tested(estimate: Estimate) -> dict[str, Any]:
    """The fields that every tested row has. `adjusted` fills in the last."""
    return {"delta": estimate.delta, "ci": estimate.ci, "p": estimate.p, "p_adjusted": 1.0}
