"""How long `harness run` takes over a finished study of 2,000 trials, and of 20,000.

Run: python benchmarks/resuming.py
Only the first trial of each scheme is really trained. The others are copies of its result under their own
keys, which is all that resuming reads of a trial that lost.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from learnability.harness import RunFolder, Study, run_study
from learnability.harness.store.files import read_checksummed, write_checksummed
from learnability.harness.store.jobs import RESULT, Result
from learnability.harness.study.search import plan_searches
from measuring import HARNESS, conclude, measure

PARSER = "fast-transition"


def fill(study: Study) -> None:
    record, run = run_study(study.overridden(trials=1)), RunFolder.open(study.run_folder)
    [search] = plan_searches(study)
    for cell in record.cells:
        first = read_checksummed(run.root / "trials" / cell.trials[0].key / RESULT, Result)
        for draw in search.configs[1:]:
            changes = {"options": draw.options.model_dump(mode="json"), "seed": draw.seed}
            recipe = first.job.recipe.model_copy(update=changes)
            job = type(first.job)(recipe=recipe, train=first.job.train, dev=first.job.dev)
            write_checksummed(run.root / job.folder / RESULT, first.model_copy(update={"job": job}))


def main() -> None:
    seconds = {}
    for trials in (2000, 20_000):
        with TemporaryDirectory() as out:
            fill(Study(parsers=[PARSER], trials=trials // 2, out=Path(out)))
            cost = measure(*HARNESS, "run", "--parser", PARSER, "--trials", trials // 2, "--out", out)
            cells = json.loads(Path(out, "study.json").read_bytes())["cells"]
        assert sum(trial["cached"] for cell in cells for trial in cell["trials"]) == trials
        print(f"{trials:,} trials, the report included: {cost}")
        seconds[trials] = cost.seconds
    conclude(
        {
            "2,000 trials in under 10 s": seconds[2000] < 10,
            "20,000 in at most twelve times that": seconds[20_000] <= 12 * seconds[2000],
        }
    )


if __name__ == "__main__":
    main()
