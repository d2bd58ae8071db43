"""The time left, by a clock that the test turns."""

from types import SimpleNamespace

from learnability.harness.run.plan import JobName
from learnability.harness.run.progress import ProgressLines


def task(parser, number):
    label = JobName(treebank="A", scheme="ud", parser=parser, job=str(number))
    return SimpleNamespace(key=str(label), label=label, cost=100, job=SimpleNamespace(test=None, dev="dev"))


def lines_of(tasks, cpu_seconds, share_of_a_core=1, afterwards=0):
    lines, now = [], 0
    progress = ProgressLines(lines.append, lines.append, lambda: now)
    progress.afterwards(afterwards)
    progress.planned(tasks, 1)
    for each in tasks:
        spent = cpu_seconds[each.label.parser]
        now += spent / share_of_a_core
        result = SimpleNamespace(cpu_seconds=spent, output=None, dev=SimpleNamespace(las=80))
        progress.finished(each, SimpleNamespace(error=None, cached=False, result=result))
    return lines


def test_no_time_is_named_before_a_pace_is_seen():
    assert "about" not in lines_of([task("a", 1)], {"a": 1})[0]


def test_each_parser_goes_at_its_own_pace_and_the_report_counts():
    tasks = [task("a", 1), task("b", 1), task("b", 2), task("b", 3), task("a", 2)]
    assert lines_of(tasks, {"a": 2, "b": 10}, afterwards=8)[2].endswith("about 30 s left")


def test_a_busy_machine_lengthens_it():
    tasks = [task("a", number) for number in range(9)]
    assert lines_of(tasks, {"a": 5}, share_of_a_core=0.5)[5].endswith("about 40 s left")


def test_jobs_that_ran_side_by_side_do_not_shorten_it():
    tasks = [task("a", number) for number in range(9)]
    assert lines_of(tasks, {"a": 5}, share_of_a_core=10)[5].endswith("about 20 s left")
