"""Results go to standard output; progress, warnings and errors to standard error."""

import io
import json
import sys
from typing import Any, NoReturn


class _Outlet(io.FileIO):
    """When its reader has gone, as `head` does, the command still ends its work and gives its own status."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def open_streams() -> None:
    for name, errors in (("stdout", "surrogateescape"), ("stderr", "backslashreplace")):
        stream = getattr(sys, name)
        outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
        by_line = stream.line_buffering or stream.write_through
        setattr(sys, name, io.TextIOWrapper(outlet, "utf-8", errors, line_buffering=by_line))


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False, default=str))


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


class WarningLog(list[str]):
    """Prints each warning as it comes, and keeps it for the JSON."""

    def add(self, message: str) -> None:
        self.append(message)
        warn(message)


def fail(message: str) -> NoReturn:
    tell(f"Error: {message}")
    sys.exit(2)
