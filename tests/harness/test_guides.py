"""The guides' commands run as written, and the README shows what they print."""

import os
import re
import subprocess
import sys
from pathlib import Path

from learnability.harness import analyse
from learnability.harness.report.details import summary_tables

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def shell(script, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "80"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def follow(guide, folder):
    return shell("".join(blocks(f"docs/{guide}.md", "sh")), folder)


def assert_the_readme_shows(command, folder):
    """There, the command's block is followed by one of its output, which may leave lines out."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    line, shown = re.search(rf"```sh\n({command}.*)\n```\n\n```text\n((?s:.*?))```", readme).groups()
    printed = [text.rstrip() for text in shell(line, folder).stdout.splitlines()]
    assert [text for text in shown.splitlines() if text not in printed] == []


def test_comparing_schemes(tmp_path, program):
    program("pdflatex")
    done = follow("tutorial", tmp_path)
    assert "warning" not in done.stderr.lower()
    for row in ("Gain if both scored as", "\ncase ", "\nUD+dp", "\nUD+case+dp+np", "Chosen on dev"):
        assert row in done.stdout
    gaps = analyse(tmp_path / "runs/study").yardsticks
    assert {gap.loss for gap in gaps if (gap.yardstick, gap.schemes[1]) == ("ud", "ud+case+dp+np")} == {
        (0, 0)
    }
    paper = tmp_path / "runs/study/paper"
    assert "step np" in (paper / "methods.tex").read_text()
    assert "undefined" not in (paper / "main.log").read_text(errors="replace")


def test_quick_shows_a_difference_a_step_that_helps_and_one_that_hurts(tmp_path):
    assert_the_readme_shows("harness run", tmp_path)
    found = analyse(tmp_path / "runs/quick")
    assert [claim.leader for claim in found.claims] == ["sud"]
    steps = {row.step: row.alone for row in found.attribution if (row.treebank, row.metric) == (None, "las")}
    assert [(step, effect.gain > 0) for step, effect in steps.items() if effect.significant] == [
        ("case", True),
        ("aux", False),
    ]
    assert "SUD takes 7 steps, and this table leaves out 5." in summary_tables(found.scope)[-1].notes


def test_auditing(tmp_path):
    first, accepted, against = follow("audit", tmp_path).stdout.split("Report: ")[:3]
    suspect = re.search(r"\S+\.conllu:\d+:", first)[0]
    assert suspect not in accepted and "258 stayed" in against
    assert_the_readme_shows("harness audit", tmp_path)


def test_testing_a_parser(tmp_path):
    assert "same" in follow("test-a-parser", tmp_path).stdout
    assert_the_readme_shows("harness eval", tmp_path)
