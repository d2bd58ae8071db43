"""What reaches a terminal, a pipe and a full disk."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support import HARNESS, harness

ESCAPES = "\x1b[31m\x9b2J\x07"
TEXT = (
    f"# sent_id = s{ESCAPES}\n1\tw{ESCAPES}\t_\tX\t_\t_\t0\troot\t_\t_\n2\tb\t_\tX\t_\t_\t1\tlist\t_\t_\n\n"
)
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def on_terminal(*command):
    """Return all that the command writes to a terminal, on both streams."""
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    shown = b""
    with subprocess.Popen(list(map(str, command)), stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError):  # Linux signals the end of a terminal's output as an error.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / f"a{ESCAPES}.conllu").write_text(TEXT, encoding="utf-8")
    return path


def test_conllu_is_harmless_on_a_terminal_and_exact_in_a_pipe(file):
    assert on_terminal(*HARNESS, "convert", file, "--to", "sud") == CONTROLS.sub("\ufffd", TEXT)
    assert harness("convert", file, "--to", "sud").stdout == TEXT


def test_json_on_a_terminal_is_harmless_and_exact(file):
    shown = on_terminal(*HARNESS, "convert", file, "--to", "sud", "--json")
    assert not CONTROLS.search(shown) and json.loads(shown)["conllu"] == TEXT


def test_errors_are_harmless_on_a_terminal_and_in_a_log(file):
    file.write_text(TEXT.replace("\t0\t", "\tx\t"), encoding="utf-8")
    for shown in (on_terminal(*HARNESS, "stats", file), harness("stats", file, expect=2).stderr):
        assert "(sentence s\ufffd[31m" in shown and not CONTROLS.search(shown)


def test_bold_text_and_progress_lines_still_work():
    code = """
import sys
from rich.console import Console
from learnability.harness.cli.output import open_streams, tell
open_streams()
print("before")
Console().print("answer", style="bold")
print("\\rcounting\\x1b", end="", file=sys.stderr, flush=True)
tell("\\rforged")
"""
    expected = "before\n\x1b[1manswer\x1b[0m\n\rcounting\ufffd\ufffdforged\n"
    assert on_terminal(sys.executable, "-P", "-c", code) == expected


def test_file_names_in_a_table_are_harmless(file):
    (other := file.with_name("b.conllu")).write_text(TEXT, encoding="utf-8")
    shown = on_terminal(*HARNESS, "eval", other, file, other)
    assert "a\ufffd[31m" in shown and "\x1b[1m" in shown
    assert not CONTROLS.search(re.sub(r"\x1b\[[0-3]m", "", shown))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("arguments", "sentences"),
    [
        ("--help", 1),
        ("stats {}", 1),
        ("eval {0} {0} {0}", 3),
        ("convert {} --to sud", 1),
        ("convert {} --to sud --json", 500),
    ],
)
def test_a_full_standard_output_gives_one_line_and_status_2(file, arguments, sentences):
    file.write_text(TEXT * sentences, encoding="utf-8")
    command = [*HARNESS, *(argument.format(file) for argument in arguments.split())]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and line.startswith("Error: standard output cannot be written (No space")
