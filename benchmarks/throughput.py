"""UDPipe trials on the sample with one job and with two. It needs two idle cores.

Run: python benchmarks/throughput.py
"""

from tempfile import TemporaryDirectory

from measuring import HARNESS, conclude, measure

OPTIONS = ("transition_system=projective", "structured_interval=8", "iterations=5")
"""Fixed, so that the trials cost alike and neither core waits for the other at the end."""


def main() -> None:
    seconds = {}
    for jobs in (1, 2):
        with TemporaryDirectory() as out:
            flags = "--parser", "udpipe", "--scheme", "sud", "--trials", 8, "--jobs", jobs, "--out", out
            cost = measure(*HARNESS, "train", *flags, *(f"--set={option}" for option in OPTIONS))
        print(f"--jobs {jobs}: {cost}")
        seconds[jobs] = cost.seconds
    gain = seconds[1] / seconds[2]
    conclude({f"two cores give {gain:.2f} times the throughput, at least 1.8": gain >= 1.8})


if __name__ == "__main__":
    main()
