from learnability.harness import analyse
from learnability.harness.report.warnings import like_warnings
from simulated import simulated_run


def test_like_warnings_are_grouped_and_none_is_lost(tmp_path):
    run = simulated_run(tmp_path, "ABCD", {"alpha": "graph"})
    warnings = [
        *(f"{name}: FEATS is blank" for name in "ABCD"),
        *(f"{name}: no dev file" for name in "AC"),
        "A: 1 sentence left out",
        "B: 1,200 sentences left out",
        "alpha makes no use of vectors",
    ]
    assert like_warnings(analyse(run, run.record().model_copy(update={"warnings": warnings}))) == [
        ["On all 4 treebanks, FEATS is blank."],
        ["On A and C, no dev file."],
        ["On A, 1 sentence left out.", "On B, 1,200 sentences left out."],
        ["alpha makes no use of vectors."],
    ]
