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
