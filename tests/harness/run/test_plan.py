"""The planner, on files that need not exist."""

from dataclasses import replace

from learnability.harness.run.plan import CellRequest, FoldData, Trainer, TrainingSet, plan_cell
from learnability.harness.store.record import Size, StoredFile
from learnability.harness.study.search import ParserSearch
from learnability.harness.study.system import System

TRAINER = Trainer(ParserSearch.single("fast-graph", ["form"], seed=7), "3", fresh_seeds=[100, 101])


def file(name):
    return StoredFile(path=name, sha256=name)


def request(source, target, trainer=TRAINER, trained_as=(), folds=1):
    system = System("ud", "fast-graph", train_on=source, trained_as=trained_as)

    def data(scheme, fold):
        train, dev = (file(f"{source} {scheme} {split} {fold}") for split in ("train", "dev"))
        return FoldData(scheme, TrainingSet(train, dev, Size(sentences=1, words=9)), file(f"{target} {fold}"))

    by_fold = [[data(scheme, fold) for scheme in system.training_schemes] for fold in range(folds)]
    return CellRequest(system, target, 9, trainer, by_fold)


def test_one_system_on_two_test_sets_shares_its_trials_and_no_trial_sees_either():
    [on_b], [on_c] = (plan_cell(request("A", target)).searches for target in "BC")
    assert [task.key for task in on_b.trials] == [task.key for task in on_c.trials]
    assert [(task.job.train.path, task.job.test) for task in on_b.trials] == [("A ud train 0", None)]
    jobs = on_b.follow_up(on_b.trials[0], lambda _: file("model"))
    assert [(task.job.test.path, task.job.recipe.seed, bool(task.job.model)) for task in jobs.tasks] == [
        ("B 0", 7, True),
        ("B 0", 100, False),
        ("B 0", 101, False),
    ]


def test_candidates_are_searched_in_each_fold_and_parse_only_dev_until_one_is_chosen():
    plan = plan_cell(request("A", "A", trained_as=("ud", "ud+case"), folds=2))
    assert [task.job.test.path for search in plan.searches for task in search.expected_follow_up()] == [
        "A ud dev 0",
        "A ud+case dev 0",
        "A ud dev 1",
        "A ud+case dev 1",
    ]


def test_without_selection_each_fold_is_one_job_with_its_own_seed():
    plan = plan_cell(request("A", "A", replace(TRAINER, selects=False, fold_stride=1), folds=2))
    jobs = [task.job for search in plan.searches for task in (*search.trials, *search.expected_follow_up())]
    assert [(job.test.path, job.recipe.seed, job.model) for job in jobs] == [
        ("A 0", 7, None),
        ("A 1", 8, None),
    ]
