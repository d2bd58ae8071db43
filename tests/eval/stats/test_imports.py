import subprocess
import sys


def test_scoring_and_trials_do_not_wait_for_the_statistical_libraries():
    code = (
        "import sys, learnability.harness.run.worker, learnability.harness.cli.evaluating;"
        "from learnability.eval import compare, evaluate, holm, mean_difference; print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True)
    assert not {"statsmodels", "scipy.stats"} & set(done.stdout.split())


def test_plain_eval_loads_no_statistics_and_no_figures(tmp_path):
    (tmp_path / "gold").write_text("1\tYes\t_\tX\t_\t_\t0\troot\t_\t_\n\n")
    code = (
        "import sys; from learnability.harness.cli.commands import app;"
        "app(['eval', 'gold', 'gold'], standalone_mode=False); print(*sys.modules)"
    )
    command = [sys.executable, "-P", "-c", code]
    loaded = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()
    assert "LAS" in loaded and not {"scipy", "matplotlib"} & set(loaded)
