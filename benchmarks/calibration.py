"""Whether the intervals and tests keep their promise, on real trainings and on synthetic results.

Run: python benchmarks/calibration.py DATA --out runs/calibration [--check NAME]
DATA holds English-GUM, Korean-GSD, Marathi-UFAL and Wolof-WTB, in UD and SUD. The trainings are kept
in --out, so a second run is quick. docs/statistics.md says what each check's draws and truth are.
"""

import io
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import calibration_synthetic as synthetic
from built_in_parsers import train
from calibration_transfer import check_transfer
from gate import check_gate
from learnability.data import Sentence, find_treebanks
from learnability.data.prepare import prepare, with_inputs
from learnability.eval import Evaluation, evaluate, mean_difference
from learnability.eval.labels import DEFAULT_POLICY
from learnability.eval.scores import METRICS
from learnability.eval.stats.difference import Difference
from learnability.eval.stats.mcnemar import mcnemar
from learnability.harness import RunFolder
from learnability.parsers import Parsing, Training, load_parser
from measuring import conclude

SYSTEMS = list(product(("fast-transition", "fast-graph"), ("ud", "sud")))
KINDS = {
    "Schemes": lambda between: [between(0, 1), between(2, 3)],
    "Parsers": lambda between: [between(0, 2), between(1, 3)],
    "Interaction": lambda between: [between(0, 1).minus(between(2, 3))],
}
"""The differences of each kind, from the one between two of `SYSTEMS`."""

EPOCHS = 4
SOURCES, DRAWS_A_SOURCE, SENTENCES, FOLDS = ("English-GUM", "Korean-GSD"), 100, 80, 5
FIXED_TRAIN, FIXED_TEST, FIXED_SEEDS, FIXED_DRAWS, TESTED = 100, 800, 25, 2000, 200
POOL, COMPARISONS, MOST_REJECTIONS = 100, 200, 16


@cache
def source(data: Path, name: str) -> dict[str, list[Sentence]]:
    """All of a treebank's sentences, by scheme, as a study prepares them."""
    treebank = next(found for found in find_treebanks(data) if found.name == name and not found.missing())
    return {
        scheme: with_inputs([s for split in splits.values() for s in split], ("form", "upos"))
        for scheme, splits in prepare(treebank.read(), keep_overlap=True).versions.items()
    }


def score_systems(
    text: dict[str, list[Sentence]], known: Sequence[int], test: Sequence[int], seed: int
) -> list[str]:
    """Train each system on the `known` sentences, of which a tenth choose the epoch. Score on `test`."""
    found, dev = [], len(known) // 10
    for name, scheme in SYSTEMS:
        parser = load_parser(name)
        options = parser.schema(epochs=EPOCHS)
        seen, gold = ([text[scheme][index] for index in part] for part in (known, test))
        with TemporaryDirectory() as temporary, redirect_stdout(io.StringIO()):
            folder = Path(temporary)
            parser.train(Training(seen[dev:], seen[:dev], folder, folder, options, seed, DEFAULT_POLICY))
            parsed = parser.parse(Parsing([sentence.blinded() for sentence in gold], folder, folder, options))
        found.append(evaluate(gold, [s.with_arcs(*arcs) for s, arcs in zip(gold, parsed, strict=True)]).marks)
    return found


def kept(path: Path, make: Callable[..., list[str]], *arguments: object) -> list[str]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text("\n".join(make(*arguments)))
        path.with_suffix(".part").replace(path)
    return path.read_text().split()


def cross_validate(text: dict[str, list[Sentence]], drawn: np.ndarray, draw: int) -> list[str]:
    folds = [
        score_systems(text, drawn[~np.isin(drawn, test)], test, seed)
        for seed, test in enumerate(np.split(drawn, FOLDS), 1 + draw * FOLDS)
    ]
    return ["".join(system) for system in zip(*folds, strict=True)]


def differences(
    kind: str, systems: list[list[Evaluation]], metric: str, folds: list[int] | None = None
) -> list[Difference]:
    return KINDS[kind](lambda a, b: mean_difference(systems[a], systems[b], metric, folds))


def misses(found: Difference, truth: float) -> bool:
    """Return whether the interval lacks the truth, so that the test rejects a true hypothesis."""
    low, high = found.estimate.ci
    return not low <= truth <= high


def check_folds(data: Path, out: Path) -> dict[str, bool]:
    """Test on fresh little treebanks. The truth for each is the result of the others from its source."""
    draws: dict[str, list[list[list[Evaluation]]]] = {name: [] for name in SOURCES}
    for draw, (number, name) in product(range(DRAWS_A_SOURCE), enumerate(SOURCES)):
        text = source(data, name)
        drawn = np.random.default_rng([number, draw]).choice(len(text["ud"]), SENTENCES, replace=False)
        lengths = np.array([len(text["ud"][index]) for index in drawn])
        systems = kept(out / "folds" / f"{name}-{draw}.txt", cross_validate, text, drawn, draw)
        draws[name].append([[Evaluation.from_marks(system, lengths)] for system in systems])

    def missed(kind: str, metric: str, folds: list[int] | None) -> float:
        outcomes = []
        for group in draws.values():
            for same in zip(*(differences(kind, systems, metric, folds) for systems in group), strict=True):
                deltas, words = np.array([(found.estimate.delta, found.words) for found in same]).T
                truths = (deltas @ words - deltas * words) / (words.sum() - words)
                outcomes += map(misses, same, truths)
        return 100 * float(np.mean(outcomes))

    folds = [SENTENCES // FOLDS] * FOLDS
    print(f"{FOLDS} folds of {len(SOURCES) * DRAWS_A_SOURCE} treebanks: % of intervals that miss the truth")
    for kind, metric in product(KINDS, METRICS):
        ours, plain = missed(kind, metric, folds), missed(kind, metric, None)
        print(f"  {kind:<12} {metric.upper()} {ours:5.2f}; by sentences alone {plain:5.2f}")
    return {
        "the folds' interval covers the schemes' LAS difference 93 to 97% of the time": (
            3 <= missed("Schemes", "las", folds) <= 7
        ),
        "with folds, the parser test rejects at most 7%": missed("Parsers", "las", folds) <= 7,
        "with folds, the interaction test rejects at most 7%": missed("Interaction", "las", folds) <= 7,
    }


def check_parsers(data: Path, out: Path) -> dict[str, bool]:
    """Test on seeds and sentences that are sampled from a stock. The truth is the whole stock's result."""
    text, rng = source(data, SOURCES[0]), np.random.default_rng(2)
    known, test = np.split(
        rng.choice(len(text["ud"]), FIXED_TRAIN + FIXED_TEST, replace=False), [FIXED_TRAIN]
    )
    lengths = np.array([len(text["ud"][index]) for index in test])
    by_seed = [
        kept(out / "parsers" / f"{seed}.txt", score_systems, text, known, test, seed)
        for seed in range(1, FIXED_SEEDS + 1)
    ]
    stock = [[Evaluation.from_marks(m, lengths) for m in system] for system in zip(*by_seed, strict=True)]
    places = np.split(np.arange(lengths.sum()), lengths.cumsum()[:-1])
    truths = {
        (kind, metric): [found.estimate.delta for found in differences(kind, stock, metric)]
        for kind, metric in product(KINDS, METRICS)
    }
    outcomes: dict[tuple[str, str, int], list[bool]] = {}
    for _ in range(FIXED_DRAWS):
        sentences = rng.integers(FIXED_TEST, size=TESTED)
        words = np.concatenate([places[index] for index in sentences])
        # A study gives every system the same seeds.
        seeds = rng.integers(FIXED_SEEDS, size=5)
        systems = [
            [
                Evaluation(system[s].attached[words], system[s].labelled[words], lengths[sentences])
                for s in seeds
            ]
            for system in stock
        ]
        for (kind, metric), count in product(truths, (1, 5)):
            found = differences(kind, [system[:count] for system in systems], metric)
            outcomes.setdefault((kind, metric, count), []).extend(map(misses, found, truths[kind, metric]))
    missed = {key: 100 * float(np.mean(values)) for key, values in outcomes.items()}
    print(f"A fixed split, {FIXED_DRAWS:,} draws: % of intervals that miss the truth")
    for kind, metric in truths:
        five, one = missed[kind, metric, 5], missed[kind, metric, 1]
        print(f"  {kind:<12} {metric.upper()} {five:5.2f} with five seeds; with one {one:5.2f}")
    return {
        "with five seeds, the parser test rejects at most 7%": missed["Parsers", "las", 5] <= 7,
        "with five seeds, the interaction test rejects at most 7%": missed["Interaction", "las", 5] <= 7,
    }


def train_pool(data: Path, out: Path, jobs: int) -> list[Evaluation]:
    what = {"treebanks": ["Wolof-WTB"], "schemes": ["ud"], "parsers": ["fast-transition"]}
    record = train(**what, data=data, out=out, jobs=jobs, seeds=POOL)
    gold = RunFolder.open(out).sentences(record.treebanks[0].schemes["ud"].test)
    lengths = np.array([len(sentence) for sentence in gold])
    return [Evaluation.from_marks(output.marks, lengths) for output in record.cells[0].seeds]


def p_values(ours: list[Evaluation], theirs: list[Evaluation], metric: str) -> dict[str, float]:
    """Run the tests over seeds. Those that take fewer than five seeds get the first of each five."""
    return {
        "McNemar, 1 seed": mcnemar(ours[0].correct(metric), theirs[0].correct(metric)).p,
        "Sentences, 1 seed": mean_difference(ours[:1], theirs[:1], metric).estimate.p,
        **{
            f"Sentences and {seeds} seeds": mean_difference(ours[:seeds], theirs[:seeds], metric).estimate.p
            for seeds in (2, 3, 5)
        },
    }


def check_seeds(data: Path, out: Path, jobs: int) -> dict[str, bool]:
    """Test a parser against itself, where only the seeds differ."""
    trained = train_pool(data, out / "seeds", jobs)
    rng = np.random.default_rng(1)
    draws = [[trained[index] for index in rng.choice(POOL, 10, replace=False)] for _ in range(COMPARISONS)]
    passed = True
    for metric in METRICS:
        scores = [getattr(output, metric) for output in trained]
        print(f"{metric.upper()}: mean {np.mean(scores):.2f}, SD over seeds {np.std(scores, ddof=1):.2f}")
        print(f"  {f'Rejections in {COMPARISONS}':<24} p < 0.05  p < 0.001")
        results = [p_values(draw[:5], draw[5:], metric) for draw in draws]
        for test in results[0]:
            loose, strict = (sum(result[test] < level for result in results) for level in (0.05, 0.001))
            print(f"  {test:<24} {loose:>8}  {strict:>9}")
        passed &= sum(result["Sentences and 5 seeds"] < 0.05 for result in results) <= MOST_REJECTIONS
    return {f"five seeds reject at most {MOST_REJECTIONS} times": passed}


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/calibration"))
    options.add_argument("--jobs", type=int, default=1, help="for the check of seeds")
    checks = {
        "folds": lambda: check_folds(given.data, given.out),
        "parsers": lambda: check_parsers(given.data, given.out),
        "seeds": lambda: check_seeds(given.data, given.out, given.jobs),
        "gate": lambda: {"the gate's false alarms and power": check_gate(given.data, given.out / "gate")},
        "pooling": synthetic.check_pooling,
        "families": synthetic.check_families,
        "ranking": synthetic.check_ranking,
        "documents": synthetic.check_documents,
        "transfer": check_transfer,
    }
    options.add_argument("--check", choices=checks, action="append", help="only this one; repeats")
    given = options.parse_args()
    targets = {}
    for name in given.check or checks:
        targets |= checks[name]()
    conclude(targets)


if __name__ == "__main__":
    main()
