import subprocess
import sys


def test_scoring_and_trials_do_not_wait_for_the_statistical_libraries():
    code = (
        "import sys, learnability.harness.run.worker, learnability.harness.cli.evaluating;"
        "from learnability.eval import compare, evaluate, holm, mean_difference; print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True)
    assert not {"statsmodels", "scipy.stats"} & set(done.stdout.split())
