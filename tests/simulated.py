"""Finished studies made by throwing dice in place of training parsers, so that the truth is known."""

from functools import cache
from itertools import count

import numpy as np

from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.data.scheme import Scheme
from learnability.eval import Evaluation, LabelPolicy
from learnability.harness.measures.measuring import REVISION
from learnability.harness.store import record as stored
from learnability.harness.store.files import write_checksummed
from learnability.harness.store.folder import RECORD, RunFolder
from learnability.harness.study.attribution import attribution_schemes
from learnability.harness.study.contrasts import list_contrasts
from learnability.harness.study.settings import Study
from learnability.harness.study.system import System
from learnability.harness.study.treebank_pairs import list_pairs, source_parts

PAPER_PARSERS = {
    "udpipe": "transition",
    "mate": "graph",
    "uuparser-transition": "transition",
    "uuparser-graph": "graph",
    "combo": "graph",
}
_KEYS = count()


@cache
def sample_trees():
    """The sample's test sentences in two schemes."""
    return [splits["test"] for splits in generate_sample().values()]


def simulated_run(
    folder,
    treebanks=("One",),
    parsers=None,
    *,
    gap=lambda treebank, parser: 0.0,
    seeds=1,
    contrasts=(("ud", "sud"),),
    fractions=(),
    trees=None,
    synthetic=False,
    yardsticks=None,
    steps=None,
    folds=0,
    gains=None,
):
    """`gap` is the true LAS of each contrast's first scheme less that of its second, in points.

    `yardsticks` gives the true gap on each of those that the study is to have, and `steps` the true
    gain of each step that it is to attribute. `gains` adds to the true LAS of the schemes that it names.
    """
    run, rng = RunFolder.create(folder), np.random.default_rng(0)
    parsers = parsers or {"alpha": "transition", "beta": "graph"}
    sides = {scheme: side for pair in contrasts for side, scheme in enumerate(pair)} or {"ud": 0}
    compared = list(sides)
    stepped = {
        scheme: sum(steps.get(step, 0) for step in Scheme.parse(scheme).steps)
        for scheme in attribution_schemes(list(steps or ()))
        if scheme not in sides
    }
    sides |= dict.fromkeys(stepped, 0)
    data, cells = [], []
    for number, name in enumerate(treebanks):
        golds = (trees or (lambda _: sample_trees()))(name)
        files = [run.put(format_conllu(gold)) for gold in golds]
        size = stored.Size(sentences=len(golds[0]), words=sum(map(len, golds[0])))
        schemes = {
            scheme: stored.SchemeData(
                **dict.fromkeys(("train", "dev", "test"), files[side]),
                folds=[dict.fromkeys(("train", "dev", "test"), files[side])] * (folds or 1),
                properties=_properties(rng),
                as_published=_properties(rng),
                baseline=yardsticks and stored.Scores(uas=60, las=50 + 4 * side, words=size.words),
                converted=dict.fromkeys(yardsticks or (), stored.Scores(uas=100, las=100, words=size.words)),
            )
            for scheme, side in sides.items()
        }
        data.append(
            stored.TreebankData(
                name=name,
                group=("Slavic", "Romance", None)[number % 3],
                synthetic=synthetic,
                sizes=dict.fromkeys(("train", "dev", "test"), size),
                schemes=schemes,
                sources={f"{name}.conllu": files[0].sha256},
                folds=[len(part) for part in np.array_split(range(size.sentences), folds or 1)],
            )
        )
        for parser in parsers:
            for scheme, side in sides.items():
                gain = stepped.get(scheme, 0) + (gains or {}).get(scheme, 0)
                dice = _Dice(run, rng, golds[side], 0.78 + ((0.5 - side) * gap(name, parser) + gain) / 100)
                cell = dice.cell(name, scheme, parser, seeds, fractions)
                marks = {
                    yardstick: [dice.throw(las=0.78 + (0.5 - side) * true / 100).marks for _ in cell.outputs]
                    for yardstick, true in (yardsticks or {}).items()
                }
                cells.append(cell.model_copy(update={"yardsticks": marks}))
    record = stored.Record(
        name="simulated",
        study=Study(seeds=seeds, parsers=list(parsers)),
        policy=LabelPolicy(),
        signature=LabelPolicy().signature("drop"),
        as_published=False,
        correlation="spearman",
        seeds=seeds,
        system_contrasts=list_contrasts(compared, contrasts, list(parsers), list(steps or ())),
        treebanks=data,
        parsers=[
            stored.ParserInfo(name=n, family=f, version="1", inputs=["form", "upos"])
            for n, f in parsers.items()
        ],
        cells=cells,
        failed=[],
        warnings=[],
        versions={"python": "3"},
        measures=REVISION,
    )
    return publish(run, record)


def simulated_transfer(
    folder, treebanks, las, sources=("each",), schemes=("ud", "sud"), seeds=3, converted=None
):
    """A study of one parser in which `las(pair, scheme)` is the true LAS, in points.

    `converted(pair, scheme, yardstick)` is the true LAS in a common scheme. By default it is the same.
    """
    contrasts = [tuple(schemes)] if len(schemes) > 1 else []
    yardsticks = dict.fromkeys(schemes, 0) if contrasts else None
    run = simulated_run(
        folder, treebanks, {"alpha": "graph"}, seeds=seeds, contrasts=contrasts, yardsticks=yardsticks
    )
    record, rng = run.record(), np.random.default_rng(1)
    by_name = {data.name: data for data in record.treebanks}
    pairs = list_pairs(list(map(source_parts, sources)), treebanks, treebanks)
    cells, transfers = [], []
    for pair in pairs:
        data = by_name[pair.treebank]
        for side, scheme in enumerate(schemes):
            dice = _Dice(run, rng, sample_trees()[side], las(pair, scheme) / 100)
            cell = dice.cell(pair.treebank, scheme, "alpha", seeds, ())
            true = {
                name: converted(pair, scheme, name) if converted else las(pair, scheme)
                for name in yardsticks or ()
            }
            marks = {name: [dice.throw(las=true[name] / 100).marks for _ in cell.outputs] for name in true}
            cells.append(
                cell.model_copy(
                    update={"system": System(scheme, "alpha", pair.system_source), "yardsticks": marks}
                )
            )
        if not pair.is_self:
            transfers.append(
                stored.TransferData(
                    pair=pair,
                    sizes=data.sizes,
                    gold=data.gold,
                    schemes=data.schemes,
                    sud_rules=data.sud_rules,
                )
            )
    return publish(
        run, record.model_copy(update={"cells": cells, "transfer_pairs": pairs, "transfers": transfers})
    )


def publish(run, record):
    write_checksummed(run.root / RECORD, record)
    return run


def with_settings(record, **settings):
    return record.model_copy(update={"study": record.study.overridden(**settings)})


def change_cells(run, change, **where):
    """Replace fields, by `change(cell)`, in the cells that have the values in `where`."""
    record = run.record()
    cells = [
        cell.model_copy(update=change(cell))
        if all(getattr(cell, key) == where[key] for key in where)
        else cell
        for cell in record.cells
    ]
    return publish(run, record.model_copy(update={"cells": cells}))


def _properties(rng):
    values = rng.uniform([2, 2, 0.1, 2, 0], [3, 4, 0.2, 3, 0.2])
    return stored.PropertyValues(
        labels=30, **dict(zip(("adl", "atd", "ade", "le", "nproj"), values, strict=True))
    )


class _Dice:
    def __init__(self, run, rng, gold, las):
        self.rng, self.las = rng, las
        self.lengths = np.array([len(sentence) for sentence in gold])
        self.winner = self.throw()
        # Only the winner's parse is ever read, so the seeds borrow its file.
        marks = iter(self.winner.marks)
        self.parse = run.put(format_conllu(_spoiled(s, [next(marks) for _ in s.forms]) for s in gold))

    def throw(self, fraction=1.0, las=None):
        luck, las = (
            self.rng.random(self.lengths.sum()),
            (las or self.las) * fraction**0.1 + self.rng.normal(0, 0.002),
        )
        return Evaluation(luck < las + 0.05, luck < las, self.lengths)

    def output(self, found, seed):
        scores = stored.Scores(uas=found.uas, las=found.las, words=found.words)
        return stored.Output(
            key=str(next(_KEYS)),
            seed=seed,
            scores=scores,
            marks=found.marks,
            non_trees=0,
            predictions=self.parse,
        )

    def cell(self, treebank, scheme, parser, seeds, fractions):
        test = self.output(self.winner, 0)
        fresh = [self.output(self.throw(), seed) for seed in range(seeds)] if seeds > 1 else []
        trials = [
            stored.Trial(
                key="k", number=n, options={"rate": n}, seed=0, dev=test.scores, cpu_seconds=1, cached=False
            )
            for n in (1, 2, 3)
        ]
        points = {
            share: [self.output(self.throw(share), seed) for seed in range(seeds)] for share in fractions
        }
        curve = [
            stored.CurvePoint(
                fraction=share, sentences=int(share * 900), words=int(share * 9000), outputs=found
            )
            for share, found in (points and points | {1.0: fresh or [test]}).items()
        ]
        names = {"treebank": treebank, "system": System(scheme, parser), "fold_winners": trials[:1]}
        return stored.Cell(
            **names, budget=3, trials=trials, winner=trials[0], model="m", test=test, seeds=fresh, curve=curve
        )


def _spoiled(sentence, marks):
    """A parse that earns these marks."""
    heads = [
        head if mark != "0" else word - 1 if head != word - 1 else word % len(sentence) + 1
        for word, (head, mark) in enumerate(zip(sentence.heads, marks, strict=True), 1)
    ]
    labels = [label if mark == "2" else "wrong" for label, mark in zip(sentence.deprels, marks, strict=True)]
    return sentence.with_arcs(heads, labels)


def effect_fields(gain, p=0.001):
    """Return the fields of a pooled `Effect` whose first side scores 70, to build a row by hand."""
    return {
        **{"a": 70, "b": 70 + gain, "delta": -gain, "gain": gain, "ci": (-gain - 1, -gain + 0.5)},
        **{"p": p, "p_adjusted": p, "caveat": "", "prediction_interval": None},
        **{"treebank": None, "treebanks": 1, "families": None},
        **{"seed_noise_counted": True, "derived": False, "imported": False},
    }
