"""Names and numbers as sentences and file names give them."""

import re
from collections.abc import Iterable

from ..store.files import content_key


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def number(value: float, form: str = ".2f") -> str:
    """With a true minus sign."""
    return format(value, form).replace("-", "−")


def signed(value: float) -> str:
    return number(value, "+z.2f")


def rounded_gain(first: float, second: float) -> float:
    """Return second minus first as a reader works it out from the two scores, shown with two decimals."""
    return round(second, 2) - round(first, 2)


def span(values: Iterable[float], form: str = ".2f") -> str:
    """One number, or the least and the greatest."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(number(value, form) for value in (ordered[0], ordered[-1])))


def lowered(text: str) -> str:
    """A sentence, to go on inside another. An acronym keeps its capitals."""
    return text if text[:2].isalpha() and text[:2].isupper() else text[0].lower() + text[1:]


def file_stem(name: str) -> str:
    """Safe on any file system, and different for different names."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:80]
    return safe if safe == name else f"{safe}-{content_key(name)[:6]}"
