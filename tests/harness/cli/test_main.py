import os
import signal
import subprocess
import sys

import pytest
from typer.main import get_command

from learnability.harness.cli.commands import app
from support import HARNESS, in_process

# It is interrupted just as it imports the named module.
INTERRUPTED = """
import os, signal, sys, time

class Interrupter:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            os.kill(os.getpid(), signal.SIGINT)
            try:
                time.sleep(10)
            except KeyboardInterrupt:
                raise {error}

sys.meta_path.insert(0, Interrupter())
from learnability.harness.cli import main
main()
"""


@pytest.mark.parametrize(("module", "error"), [("typer", ""), ("pydantic", "ImportError('half loaded')")])
def test_ctrl_c_while_it_loads_gives_no_traceback(module, error):
    code = INTERRUPTED.format(module=module, error=error)
    done = subprocess.run([sys.executable, "-P", "-c", code, "parsers"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, "")


@pytest.mark.parametrize(("arguments", "status"), [("--help", 0), ("stats", 0), ("status", 2)])
def test_a_reader_that_stops_early_changes_no_exit_status(toy, arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*HARNESS, arguments, toy.split("ud", "dev")]
    assert subprocess.run(command, stdout=writing, stderr=writing).returncode == status
    os.close(writing)


def test_help_groups_the_flags_of_run_with_the_common_ones_first_and_shows_each_default():
    text = in_process("run", "--help").stdout
    assert (
        text.index("Common options:")
        < text.index("--treebank NAME")
        < text.index("Training:")
        < text.index("--trials N")
    )
    options = [p for p in get_command(app).commands["run"].params if p.param_type_name == "option"]
    assert [option.name for option in options if not option.is_flag and "[default: " not in option.help] == []
