"""Formatting names and numbers for sentences and file names."""

import re
from collections.abc import Iterable

from ..store.files import content_key


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Join one or more names as in "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def number(value: float, form: str = ".2f") -> str:
    """Format a number with a true minus sign."""
    return format(value, form).replace("-", "−")


def signed(value: float) -> str:
    """Format a number with its sign and two decimals. A value that rounds to zero is "+0.00"."""
    return number(value, "+z.2f")


def rounded_gain(first: float, second: float) -> float:
    """Return `second` minus `first`, each rounded to two decimals, so that it matches the printed scores."""
    return round(second, 2) - round(first, 2)


def span(values: Iterable[float], form: str = ".2f") -> str:
    """Format the range of some values, as in “1.00 to 2.50”, or as one number if the ends are equal."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(number(value, form) for value in (ordered[0], ordered[-1])))


def lowered(text: str) -> str:
    """Lower a sentence's first letter, unless the sentence starts with an acronym."""
    return text if text[:2].isalpha() and text[:2].isupper() else text[0].lower() + text[1:]


def file_stem(name: str) -> str:
    """Return `name` as a safe file name, without an extension.

    If characters must be replaced or the name cut, a short hash is added to keep different names apart.
    """
    safe = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:80]
    return safe if safe == name else f"{safe}-{content_key(name)[:6]}"
