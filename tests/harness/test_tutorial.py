import os
import re
import subprocess
import sys
from pathlib import Path

from learnability.harness import analyse

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


def test_the_tutorial_runs_as_written(tmp_path, program):
    program("pdflatex")
    script = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "warning" not in done.stderr.lower()
    for row in ("Gain of SUD over UD", "Gain if both scored as", "\ncase ", "\nUD+det ", "\nUD+case+det"):
        assert row in done.stdout
    found = analyse(tmp_path / "runs/study")
    assert {gap.loss for gap in found.yardsticks if (gap.yardstick, gap.schemes[1]) == ("ud", "ud+det")} == {
        (0, 0)
    }
    paper = tmp_path / "runs/study/paper"
    assert "We wrote the step det ourselves" in (paper / "methods.tex").read_text()
    assert "undefined" not in (paper / "main.log").read_text(errors="replace")
