"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from typing import Any, NoReturn


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False, default=str))


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def fail(message: str) -> NoReturn:
    tell(f"Error: {message}")
    sys.exit(2)


def duration(seconds: float) -> str:
    """Rounded to the unit that suits it."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
