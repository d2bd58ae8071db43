"""Kill a study of real parsers 20 times with SIGKILL, resume it each time, and compare with an unbroken one.

Run: python benchmarks/resilience.py
"""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from measuring import HARNESS, conclude, measure

KILLS = 20
STUDY = """
parsers = ["udpipe", "fast-transition", "fast-graph"]
seeds = 3
parser.udpipe.set = {iterations = 2, hidden_layer = 20}
"""


def contents(folder: Path, pattern: str) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob(pattern)}


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def kill_after(command: list[str], seconds: float) -> float | None:
    """How long the processes that it had started lived on. None if it finished first."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as harness:
        with suppress(subprocess.TimeoutExpired):
            harness.wait(seconds)
            return None
        started = psutil.Process(harness.pid).children(recursive=True)
        harness.kill()
    killed = time.monotonic()
    while any(map(is_alive, started)) and time.monotonic() < killed + 60:
        time.sleep(0.01)
    return time.monotonic() - killed


def main() -> None:
    with TemporaryDirectory() as folder:
        study, unbroken, broken = (Path(folder, name) for name in ("study.toml", "unbroken", "broken"))
        study.write_text(STUDY)
        command = [*HARNESS, "run", str(study), "--jobs", "2", "--out"]
        whole = measure(*command, unbroken)
        rng, finished, lingering, done = Random(1), {}, [], []
        for _ in range(KILLS):
            # Each kill loses the trials under way, so these spans together come to most of the study.
            lingering.append(kill_after([*command, str(broken)], rng.uniform(0, whole.seconds / 8)))
            finished = contents(broken, "t*/*/result.json") | finished
            done.append(len(finished))
        measure(*command, broken)
        final = contents(broken, "t*/*/result.json")
        same = contents(broken, "tables/*") == contents(unbroken, "tables/*")
    kills = [seconds for seconds in lingering if seconds is not None]
    print(f"Jobs finished at each kill, of {len(final)}:", *done)
    conclude(
        {
            f"{len(kills)} of {KILLS} kills met a running study": len(kills) == KILLS,
            "the same tables, byte for byte": same,
            # A result holds its CPU time, so training it again would change the file.
            "no finished trial was trained twice": finished.items() <= final.items(),
            f"no process lived on for 5 s (the longest: {max(kills):.2f} s)": max(kills) < 5,
        }
    )


if __name__ == "__main__":
    main()
