"""Helpers that tests in every folder share."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path
from unittest.mock import patch

from hypothesis import strategies as st

from learnability.data import Sentence
from learnability.harness.cli import main, output

HARNESS = [sys.executable, "-P", "-m", "learnability.harness.cli"]


def harness(*arguments, expect=0, env=None, cwd=None):
    """Run the command as a user would, and check its exit status."""
    done = subprocess.run(
        [*HARNESS, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    assert expect != 2 or "Traceback" not in done.stderr, done.stderr
    return done


def harness_json(*arguments, **options):
    return json.loads(harness(*arguments, "--json", **options).stdout)


def in_process(*arguments, expect=0):
    """As `harness`, with the same messages and exit status, but without the seconds that imports take."""
    out, err = (TextIOWrapper(BytesIO(), encoding="utf-8") for _ in range(2))
    argv, status = ["harness", *map(str, arguments)], 0
    with (
        patch.object(sys, "argv", argv),
        patch.object(signal, "signal"),
        patch.object(output, "open_streams"),
    ):
        try:
            with redirect_stdout(out), redirect_stderr(err):
                main()
        except SystemExit as stop:
            status = stop.code
    out.seek(0), err.seek(0)
    done = subprocess.CompletedProcess(argv, status, out.read(), err.read())
    assert status == expect, done.stdout + done.stderr
    return done


@st.composite
def heads(draw, min_size=1, max_size=12):
    """Any tree with one root, crossing arcs included."""
    order = draw(st.permutations(range(1, draw(st.integers(min_size, max_size)) + 1)))
    head_of = {word: draw(st.sampled_from(order[:rank])) if rank else 0 for rank, word in enumerate(order)}
    return tuple(head_of[word] for word in sorted(order))


@st.composite
def sentences(draw, min_size=1, max_size=12, labels=("nsubj", "obl:tmod", "obl", "comp:aux", "comp:obj@x")):
    tree = draw(heads(min_size, max_size))
    deprels = [draw(st.sampled_from(labels)) if head else "root" for head in tree]
    upos = [draw(st.sampled_from(["NOUN", "VERB", "PUNCT"])) for _ in tree]
    return Sentence.of([f"w{number}" for number in range(len(tree))], tree, deprels, upos=upos)


def examples(page, language):
    """Return the code blocks in one language of a page, which is given by its path in the repository."""
    text = (Path(__file__).parents[1] / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
