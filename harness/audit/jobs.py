"""An audit's trainings, as jobs of a run folder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...data.conllu import format_sentence
from ...data.errors import LearnabilityError
from ...data.sentence import Sentence, blank_column
from ...eval.labels import DEFAULT_POLICY
from ...parsers.registry import load_parser
from ..run.execution import Execution
from ..run.plan import JobName, Task
from ..store.folder import RunFolder
from ..store.jobs import Job, Recipe
from ..store.record import Fold, Output

PARSERS = ("fast-graph", "fast-transition")


class Split(NamedTuple):
    """Positions in a text."""

    train: Sequence[int]
    test: Sequence[int]


class StoredSplit(NamedTuple):
    files: Fold
    words: int
    """To train on."""


def store_splits(run: RunFolder, trees: Sequence[Sentence], splits: Sequence[Split]) -> list[StoredSplit]:
    """Without comments and MISC, so that editing those trains nothing again.

    An audit chooses nothing on dev, so one sentence of train stands in for it.
    """
    blocks = [
        format_sentence(replace(s, deps=blank_column(len(s)), misc=blank_column(len(s)), extras=())).encode()
        for s in trees
    ]
    stored = []
    for train, test in splits:
        parts = {"train": train, "dev": train[:1], "test": test}
        files = {split: run.put(b"".join(blocks[p] for p in part)) for split, part in parts.items()}
        stored.append(StoredSplit(Fold(**files), sum(len(trees[p]) for p in train)))
    return stored


def training(label: JobName, split: StoredSplit, seed: int, inputs: Sequence[str], **options: int) -> Task:
    parser = load_parser(label.parser)
    resolved = parser.schema.resolve(options)
    recipe = Recipe(
        parser=label.parser,
        setup={},
        version=parser.version(),
        options=resolved.model_dump(mode="json"),
        seed=seed,
        inputs=list(inputs),
        policy=DEFAULT_POLICY,
        punct="keep",
        vectors=None,
    )
    return Task(Job(recipe=recipe, **dict(split.files)), label, parser.cost(split.words, resolved))


def output_of(execution: Execution, task: Task) -> Output:
    """An audit needs every training, since its ranking counts their votes."""
    if output := execution.output(task):
        return output
    reason = fault.reason if (fault := execution.outcomes[task.key].fault) else "it gave no output"
    raise LearnabilityError(f"{task.label} failed: {reason}", "The same command does only what is missing.")
