from learnability.harness import analyse, load_study, run_study
from learnability.harness.report.details import summary_tables


def test_quick_shows_a_difference_a_step_that_helps_and_one_that_hurts(tmp_path):
    run_study(load_study("quick").overridden(out=tmp_path))
    found = analyse(tmp_path)
    assert [claim.leader for claim in found.claims] == ["sud"]
    steps = {row.step: row.alone for row in found.attribution if (row.treebank, row.metric) == (None, "las")}
    assert [(step, effect.gain > 0) for step, effect in steps.items() if effect.significant] == [
        ("case", True),
        ("aux", False),
    ]
    assert "SUD takes 7 steps, and this table leaves out 5." in summary_tables(found.scope)[-1].notes
