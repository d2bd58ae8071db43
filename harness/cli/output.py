"""Results go to standard output; progress, warnings and errors to standard error."""

import io
import json
import re
import sys
from typing import Any, NoReturn, TextIO

from ...data.errors import LearnabilityError

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
"""Every C0 and C1 control character except tab and newline."""
_CONTROLS_THAT_JSON_ALLOWS = re.compile(r"[\x7f-\x9f]")


class _TolerantFile(io.FileIO):
    """A standard stream that discards what it cannot write.

    If the pipe's reader has exited, as `head` does, the command still finishes and gives its own status.
    With `must_report_failure`, any other write error is raised, but only once, so that Python's flush at
    exit succeeds.
    """

    must_report_failure = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if isinstance(error, BrokenPipeError) or not self.must_report_failure:
                return len(data)
            self.must_report_failure = False
            cause = f"standard output cannot be written ({error.strerror})"
            raise LearnabilityError(cause, "Make room, or send the output elsewhere.") from None


class _SanitisedStream(io.TextIOWrapper):
    """A text stream that replaces control characters, so that no user's file can steer the terminal."""

    def __init__(self, buffer: io.BufferedWriter, redraws: bool) -> None:
        """Wrap `buffer`. With `redraws`, a write may start with a carriage return, as progress lines do."""
        super().__init__(buffer, "utf-8", "backslashreplace", line_buffering=True)
        self._redraws = redraws
        # Rich writes its styles and progress bars to the stream that this attribute names.
        # Text that is given to Rich must therefore pass through `render.grid.plain`.
        self.rich_proxied_file = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=True)

    def write(self, text: str, /) -> int:
        if self._redraws and text.startswith("\r"):
            return super().write("\r" + _without_controls(text[1:]))
        return super().write(_without_controls(text))


def open_streams() -> None:
    """Replace standard output and standard error by UTF-8 streams that mask control characters.

    Standard output keeps its control characters if it is not a terminal.
    """
    results = _buffer_of(sys.stdout, must_report_failure=True)
    if results.isatty():
        sys.stdout = _SanitisedStream(results, redraws=False)
    else:
        unbuffered = getattr(sys.stdout, "write_through", False)
        sys.stdout = io.TextIOWrapper(results, "utf-8", "surrogateescape", line_buffering=unbuffered)
    sys.stderr = _SanitisedStream(_buffer_of(sys.stderr, must_report_failure=False), redraws=True)


def _buffer_of(stream: TextIO, must_report_failure: bool) -> io.BufferedWriter:
    outlet = _TolerantFile(stream.fileno(), "w", closefd=False)
    outlet.must_report_failure = must_report_failure
    return io.BufferedWriter(outlet)


def _without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def print_json(result: dict[str, Any]) -> None:
    """Print JSON with every control character escaped, so that none is lost or reaches the terminal."""
    text = json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False, default=str)
    print(_CONTROLS_THAT_JSON_ALLOWS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def print_values(
    values: dict[str, Any], headings: dict[str, str], digits: int, signature: str, synthetic: bool
) -> None:
    """Print one line for each of a result's values, followed by its signature.

    Args:
        values: The values, by JSON key.
        headings: The heading of each key to show.
        digits: The decimal places of floats.
        signature: The scoring settings.
        synthetic: Whether the input is the synthetic sample.
    """
    from ..render.grid import SYNTHETIC

    for key, heading in headings.items():
        style = {float: f".{digits}f", int: ","}.get(type(values[key]), "")
        print(f"{heading:10} {values[key]:{style}}")
    print(f"{'Signature':10} {signature}" + (f"\n{SYNTHETIC}" if synthetic else ""))


def tell(message: str) -> None:
    """Print a message to standard error, with control characters replaced."""
    # While Rich shows a progress bar, it puts a stream of its own in place of the sanitised one.
    print(_without_controls(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


class WarningLog(list[str]):
    """A list of warnings for the JSON output, which also prints each warning as it is added."""

    def add(self, message: str) -> None:
        self.append(message)
        warn(message)


def fail(message: str) -> NoReturn:
    """Print an error message, and exit with status 2."""
    tell(f"Error: {message}")
    sys.exit(2)
