"""Scores that do not lean on a scheme's own terms: common yardsticks, and what mere counting achieves."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import Any

from ...data.scheme import FLIPS, HEAD_FLIPS, Scheme
from ...data.sources import stream
from ...data.transforms.flips import flip
from ...eval.counting import counting_baseline
from ...eval.labels import LabelPolicy
from ...eval.nucleus import Nuclei
from ...eval.scores import Evaluation, evaluate
from ..prepare.converter import Converter, steps_from_ud
from ..prepare.materials import Materials
from ..prepare.splits import Preparation
from ..store.folder import RunFolder
from ..store.record import NUCLEUS, Cell, Fold, Scores, Stored, StoredFile, TreebankData, rewritten
from ..store.shared_work import Obtain, SharedWork
from ..study.attribution import alone
from ..study.settings import Study

# Raise this when nucleus attachment or the counting parser changes, so that stored scores are not reused.
REVISION = 1


class Rescored(Stored):
    gold: dict[str, Scores]
    marks: dict[str, list[str]]
    """By yardstick, for each output."""
    content_words: list[int]


@dataclass(frozen=True)
class Rescore(SharedWork[Rescored]):
    """One scheme's test outputs on one treebank, and first of all its gold trees, on some yardsticks."""

    routes: dict[str, tuple[str, ...] | None]
    """By yardstick: the steps to undo on the way there, or None to score the trees as they are."""
    rewritings: dict[str, tuple[str, ...]]
    """By yardstick: the steps to take before scoring by nucleus."""
    trees: list[StoredFile]
    references: dict[str, list[Fold]]
    converter: Converter
    policy: LabelPolicy

    folder, makes = "yardsticks", Rescored

    def depends_on(self) -> Any:
        steps = self.converter.depends_on(step for route in self.routes.values() for step in route or ())
        golds = {name: [fold.model_dump() for fold in folds] for name, folds in self.references.items()}
        return [
            REVISION,
            self.routes | self.rewritings,
            steps,
            [file.sha256 for file in self.trees],
            golds,
            asdict(self.policy),
        ]

    @property
    def needs_child(self) -> bool:
        return bool(self.converter.own)

    def make(self, run: RunFolder, scratch: Path) -> Rescored:
        tests = {
            name: [run.sentences(fold.test) for fold in folds] for name, folds in self.references.items()
        }
        golds = {name: list(chain(*parts)) for name, parts in tests.items()}
        nuclei, bounds = Nuclei(golds["ud"]), list(pairwise(accumulate(map(len, tests["ud"]), initial=0)))
        # Each fold's way back counts in that fold's training trees, and never in its test.
        ways = [
            self.converter.way_back(self.routes.get("ud") or (), stream(run.path(fold.train)), scratch)
            for fold in self.references["ud"]
        ]
        found: dict[str, list[Evaluation]] = {yardstick: [] for yardstick in self.routes | self.rewritings}
        for file in self.trees:
            parses = zip(golds["ud"], stream(run.path(file)), strict=True)
            own = [gold.with_arcs(parse.heads, parse.deprels) for gold, parse in parses]
            in_ud = [s for back, (start, end) in zip(ways, bounds, strict=True) for s in back(own[start:end])]
            for yardstick, route in self.routes.items():
                if yardstick == NUCLEUS:
                    found[yardstick].append(nuclei.evaluate(own))
                else:
                    forward = FLIPS if yardstick == "sud" else ()
                    trees = own if route is None else [flip(sentence, forward) for sentence in in_ud]
                    found[yardstick].append(evaluate(golds[yardstick], trees, self.policy))
            for yardstick, steps in self.rewritings.items():
                found[yardstick].append(nuclei.evaluate(flip(sentence, steps) for sentence in own))
        return Rescored(
            gold={yardstick: Scores.of(each[0]) for yardstick, each in found.items()},
            marks={yardstick: [output.marks for output in each[1:]] for yardstick, each in found.items()},
            content_words=found[NUCLEUS][0].lengths.tolist(),
        )


@dataclass(frozen=True)
class CountBaseline(SharedWork[Scores]):
    folds: list[Fold]
    policy: LabelPolicy

    folder, makes = "baselines", Scores

    def depends_on(self) -> Any:
        return [REVISION, [[fold.train.sha256, fold.test.sha256] for fold in self.folds], asdict(self.policy)]

    def make(self, run: RunFolder, scratch: Path) -> Scores:
        gold, guessed = [], []
        for fold in self.folds:
            gold += (test := run.sentences(fold.test))
            guessed += counting_baseline(run.sentences(fold.train), test)
        return Scores.of(evaluate(gold, guessed, self.policy))


def measure_in_common(
    study: Study, treebanks: Sequence[Materials], cells: Sequence[Cell], converter: Converter, obtain: Obtain
) -> tuple[list[TreebankData], list[Cell]]:
    """The treebanks with their baselines, and the cells with their marks on each yardstick there is."""
    compared = {scheme for pair in study.contrasts for scheme in pair}
    steps: dict[tuple[str, str, str], SharedWork[Any]] = {}
    for treebank in treebanks:
        for name, data in treebank.data.schemes.items():
            place = treebank.data.name, name
            routes = _routes(study.scheme(name), treebank.preparation, converter)
            if name in compared:
                steps[*place, "baseline"] = CountBaseline(data.job_folds, study.policy)
            elif routes:
                routes = {NUCLEUS: routes[NUCLEUS]}
            if routes:
                outputs = [o.predictions for c in cells if (c.treebank, c.scheme) == place for o in c.outputs]
                steps[*place, "rescored"] = Rescore(
                    routes,
                    _rewritings(study, treebank.preparation, converter) if name == "ud" else {},
                    [data.test, *outputs],
                    treebank.references,
                    converter,
                    study.policy,
                )
    made = dict(zip(steps, obtain(list(steps.values()), "Scoring on common yardsticks"), strict=True))

    def completed(treebank: TreebankData) -> TreebankData:
        schemes, content_words = {}, []
        for name, data in treebank.schemes.items():
            rescored = made.get((treebank.name, name, "rescored"))
            added = {
                "baseline": made.get((treebank.name, name, "baseline")),
                "converted": rescored.gold if rescored else {},
            }
            schemes[name] = data.model_copy(update=added)
            content_words = rescored.content_words if rescored else content_words
        return treebank.model_copy(update={"schemes": schemes, "content_words": content_words})

    # Each scheme's marks come in the order of its cells.
    unclaimed = {
        (treebank, scheme): {yardstick: iter(marks) for yardstick, marks in result.marks.items()}
        for (treebank, scheme, kind), result in made.items()
        if kind == "rescored"
    }

    def marked(cell: Cell) -> Cell:
        left = unclaimed.get((cell.treebank, cell.scheme), {})
        own = {yardstick: list(islice(marks, len(cell.outputs))) for yardstick, marks in left.items()}
        return cell.model_copy(update={"yardsticks": own})

    return [completed(treebank.data) for treebank in treebanks], list(map(marked, cells))


def _alike(scheme: Scheme, prepared: Preparation) -> list[Scheme]:
    """Whatever its name, a scheme with UD's or SUD's trees is that one."""
    own = prepared.data.schemes[scheme.name].job_folds
    return [Scheme(name) for name, folds in prepared.references.items() if folds == own] or [scheme]


def _rewritings(study: Study, prepared: Preparation, converter: Converter) -> dict[str, tuple[str, ...]]:
    """For each scheme that is set against UD. A user's own step is never given a parse to take forward."""
    pairs = [*study.contrasts, *map(alone, study.attributed)]
    others = [name for pair in pairs if "ud" in pair for name in pair if name != "ud"]
    ways = {name: steps_from_ud(_alike(study.scheme(name), prepared)[0]) for name in others}
    return {
        rewritten(name): tuple(step for step in steps if step in HEAD_FLIPS)
        for name, steps in ways.items()
        if steps is not None and converter.own.keys().isdisjoint(steps)
    }


def _routes(scheme: Scheme, prepared: Preparation, converter: Converter) -> dict[str, tuple[str, ...] | None]:
    """The yardsticks that can be had."""
    alike = _alike(scheme, prepared)
    steps = steps_from_ud(alike[0])
    if steps is None or not prepared.references:
        return {}
    routes: dict[str, tuple[str, ...] | None] = {NUCLEUS: None}
    if converter.reversible(steps):
        routes["ud"] = steps
        if "sud" in prepared.references:
            routes["sud"] = None if Scheme("sud") in alike or steps == FLIPS else steps
    return routes
