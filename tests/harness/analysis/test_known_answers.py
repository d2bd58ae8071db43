"""One whole study, whose every published number is worked out again from the files of its run folder.

The oracle is the library's own functions on single files, which tests/eval holds to outside ones. What is
tested here is the wiring: which files, folds and families of tests each row is made of.
"""

from functools import cache
from itertools import islice, product
from statistics import fmean

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from learnability.data import Sentence, write_conllu
from learnability.data.steps import SUD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.transforms.mutable_tree import Rules
from learnability.eval import Evaluation, evaluate, mean_difference, pool
from learnability.eval.counting import CountingBaseline
from learnability.harness import RunFolder, analyse
from learnability.harness.report.build import report_on
from toy_study import Toy, write_treebank

TREEBANKS, PARSERS, METRICS = ("Toy-One", "Toy-Two"), ("toy", "rough"), ("uas", "las")
PLACES = (*TREEBANKS, None)
ALL = "ud+case+mark+aux+cop+conj+flat+labels"
ALL_BUT_CASE = ALL.replace("+case", "")

STEPS = {"ud": (), "ud+case": ("case",), "sud": SUD_STEPS}


class Oracle:
    def __init__(self, folder):
        self.run = RunFolder.open(folder)
        self.record = self.run.record()
        self.read = cache(self.run.sentences)

    def folds(self, treebank, scheme):
        return self.record.treebanks[TREEBANKS.index(treebank)].schemes[scheme].folds

    def gold(self, treebank, scheme):
        return [sentence for fold in self.folds(treebank, scheme) for sentence in self.read(fold.test)]

    def parsed(self, treebank, scheme, parser):
        [cell] = (
            c for c in self.record.cells if (c.treebank, c.scheme, c.parser) == (treebank, scheme, parser)
        )
        pairs = zip(self.gold(treebank, scheme), self.read(cell.test.predictions), strict=True)
        return [gold.with_arcs(parse.heads, parse.deprels) for gold, parse in pairs]

    def converted(self, treebank, trees, scheme, to):
        """Fold by fold, each with the counts of its own training set. The parses need not be trees."""
        left, made = iter(trees), []
        for fold in self.folds(treebank, "ud"):
            part = list(islice(left, len(self.read(fold.test))))
            made += convert_parses(part, scheme, to, self.read(fold.train))
        return made

    @cache  # noqa: B019
    def scored(self, treebank, scheme, parser, yardstick=None):
        trees = self.parsed(treebank, scheme, parser)
        to = yardstick or scheme
        whole = evaluate(self.gold(treebank, to), self.converted(treebank, trees, scheme, to))
        if not yardstick:
            return whole
        exact = self.exact(treebank)
        lengths = [int(part.sum()) for part in np.split(exact, whole.lengths.cumsum()[:-1])]
        return Evaluation(whole.attached[exact], whole.labelled[exact], np.array(lengths))

    @cache  # noqa: B019
    def exact(self, treebank):
        """The words whose gold arc converts from UD to SUD, and from SUD to UD."""
        there, back = (
            evaluate(self.gold(treebank, b), self.converted(treebank, self.gold(treebank, a), a, b)).labelled
            for a, b in (("ud", "sud"), ("sud", "ud"))
        )
        return there & back

    def heads_moved(self, treebank, scheme):
        pairs = zip(self.gold(treebank, "ud"), self.gold(treebank, scheme), strict=True)
        return 100 * fmean(a != b for ud, other in pairs for a, b in zip(ud.heads, other.heads, strict=True))

    def difference(self, treebank, first, second, metric):
        sizes = [len(self.read(fold.test)) for fold in self.folds(treebank, "ud")]
        return mean_difference(self.scored(treebank, *first), self.scored(treebank, *second), metric, sizes)

    def gap(self, schemes, parser, metric, *measure):
        sides = [(scheme, parser, *measure) for scheme in schemes]
        return lambda treebank: self.difference(treebank, *sides, metric)


def convert_parses(trees, scheme, to, train):
    if scheme == to:
        return trees
    back = BackConversion(STEPS[scheme], train, Rules("2.6"))
    return [take_steps(back(tree), STEPS[to], Rules("2.6")) for tree in trees]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("known") / "study")
    write_treebank(toy.folder / "treebanks", "Toy-Two", start=30, size=15)
    variant = "set = {noise = 0.05}\n[parser.rough]\nuse = 'toy'\ntrials = 1\nset = {noise = 0.1}\n"
    toy.file.write_text(toy.file.read_text().replace("trials = 2", "trials = 1") + variant)
    toy.run(folds=3, attribute=["case"])
    return report_on(RunFolder.open(toy.out))


@pytest.fixture(scope="module")
def oracle(report):
    return Oracle(report.path.parent)


@pytest.fixture(scope="module")
def published(report):
    return report.to_json()


def one(rows, **values):
    [row] = (row for row in rows if values.items() <= row.items())
    return row


def check(row, difference, treebank, scores=True):
    """That a row holds the difference on its treebank, or pooled over both."""
    parts = [difference(name) for name in ([treebank] if treebank else TREEBANKS)]
    estimate = pool([part.estimate for part in parts])[0]
    assert (row["delta"], *row["ci"], row["p"]) == pytest.approx((estimate.delta, *estimate.ci, estimate.p))
    if scores:
        assert (row["a"], row["b"]) == pytest.approx((fmean(p.a for p in parts), fmean(p.b for p in parts)))
    assert row["seed_noise_counted"] and not (row["caveat"] or row["derived"] or row["imported"])


def check_adjusted(rows, *keys, test=None):
    """That the rows which agree in these keys, and in being pooled, are one family for Holm."""
    families = {}
    for row in rows:
        place = row.get("treebank") is None, *(row[key] for key in keys)
        families.setdefault(place, []).append(row[test] if test else row)
    for family in families.values():
        expected = multipletests([row["p"] for row in family], method="holm")[1]
        assert [row["p_adjusted"] for row in family] == pytest.approx(expected)
    assert any(row["p_adjusted"] > 1.01 * row["p"] for family in families.values() for row in family)


def test_comparisons_and_their_pooled_rows(published, oracle):
    assert len(published["comparisons"]) == 8
    for parser, metric in product(PARSERS, METRICS):
        gap = oracle.gap(("ud", "sud"), parser, metric)
        for treebank in TREEBANKS:
            row = one(published["comparisons"], treebank=treebank, parser=parser, metric=metric)
            check(row, gap, treebank)
            assert (row["se"], row["folds"]) == (pytest.approx(gap(treebank).estimate.se), 3)
        check(one(published["pooled"], name=parser, metric=metric), gap, None, scores=False)
    check_adjusted(published["comparisons"], "metric")
    check_adjusted(published["pooled"], "metric", "by")


@pytest.mark.parametrize("yardstick", ["ud", "sud"])
def test_yardsticks(published, oracle, yardstick):
    rows = [row for row in published["yardsticks"] if row["yardstick"] == yardstick]
    assert len(rows) == 6 * len(METRICS)
    for treebank, parser, metric in product(PLACES, PARSERS, METRICS):
        row = one(rows, treebank=treebank, parser=parser, metric=metric)
        check(row, oracle.gap(("ud", "sud"), parser, metric, yardstick), treebank)
    check_adjusted(rows, "metric")


def test_what_gold_trees_lose_in_conversion(published, oracle):
    for treebank in TREEBANKS:
        in_ud = oracle.converted(treebank, oracle.gold(treebank, "sud"), "sud", "ud")
        loss = 100 - evaluate(oracle.gold(treebank, "ud"), in_ud).las
        row = one(published["yardsticks"], treebank=treebank, parser="toy", metric="las", yardstick="ud")
        assert row["loss"] == pytest.approx((0, loss))
        assert (
            80 < row["coverage"] == pytest.approx(100 * oracle.exact(treebank).mean())
            and row["coverage"] < 100
        )


def test_claims_and_their_tables(report, published, oracle):
    assert [(claim["schemes"], claim["parser"]) for claim in published["claims"]] == [
        (("ud", "sud"), p) for p in PARSERS
    ]
    for claim in published["claims"]:
        check(claim, oracle.gap(("ud", "sud"), claim["parser"], "las"), None)
        row = one(report.tables["contrasts"].records(), parser=claim["parser"])
        assert (row["a"], row["b"], row["gain"]) == (claim["a"], claim["b"], -claim["delta"])
        for side, scheme, gap in zip("ab", ("ud", "sud"), claim["scored_as"], strict=True):
            check(gap, oracle.gap(("ud", "sud"), claim["parser"], "las", scheme), None)
            shown = one(report.tables["scored-as"].records(), parser=claim["parser"], yardstick=scheme)
            assert (shown["a"], shown["b"], row[f"gain_as_{side}"]) == (gap["a"], gap["b"], -gap["delta"])


def test_the_counting_baseline(published, oracle):
    def score(treebank, scheme):
        folds = oracle.folds(treebank, scheme)
        guessed = [
            s for f in folds for s in CountingBaseline(oracle.read(f.train)).parse(oracle.read(f.test))
        ]
        return evaluate(oracle.gold(treebank, scheme), guessed).las

    for treebank in PLACES:
        names = [treebank] if treebank else TREEBANKS
        a, b = (fmean(score(name, scheme) for name in names) for scheme in ("ud", "sud"))
        row = one(published["baselines"], treebank=treebank, metric="las")
        assert (row["a"], row["b"], row["delta"]) == pytest.approx((a, b, a - b))
        assert row["heads_differ"] == pytest.approx(fmean(oracle.heads_moved(name, "sud") for name in names))


def test_attribution(published, oracle):
    for treebank, parser, metric in product(PLACES, PARSERS, METRICS):
        row = one(published["attribution"], treebank=treebank, parser=parser, metric=metric)
        check(row["alone"], oracle.gap(("ud", "ud+case"), parser, metric), treebank)
        check(row["last"], oracle.gap((ALL_BUT_CASE, ALL), parser, metric), treebank)
    for way in ("alone", "last"):
        check_adjusted(published["attribution"], "metric", test=way)


def test_the_attribution_table_gives_what_the_step_adds(report, oracle):
    for parser, treebank in product(PARSERS, TREEBANKS):
        rows = report.tables["attribution-by-treebank"].records()
        row = one(rows, treebank=treebank, parser=parser, score="LAS")
        for way, schemes in (("alone", ("ud+case", "ud")), ("last", (ALL, ALL_BUT_CASE))):
            gain = oracle.gap(schemes, parser, "las")(treebank).estimate
            shown = [row[f"{way}_gain{end}"] for end in ("", "_ci_low", "_ci_high")]
            assert shown == pytest.approx([gain.delta, *gain.ci]) and gain.delta
        assert row["heads_moved"] == pytest.approx(oracle.heads_moved(treebank, "ud+case"))


def test_parsers_and_interactions(published, oracle):
    for treebank, metric in product(PLACES, METRICS):
        for scheme in ("ud", "sud"):
            row = one(published["parser_comparisons"], treebank=treebank, scheme=scheme, metric=metric)
            sides = *((scheme, parser) for parser in PARSERS), metric
            check(row, lambda name, sides=sides: oracle.difference(name, *sides), treebank)
        gaps = [oracle.gap(("ud", "sud"), parser, metric) for parser in PARSERS]
        row = one(published["interactions"], treebank=treebank, metric=metric)
        check(row, lambda name, gaps=gaps: gaps[0](name).minus(gaps[1](name)), treebank)
    check_adjusted(published["parser_comparisons"], "metric")
    check_adjusted(published["interactions"], "metric")


@pytest.mark.parametrize(
    ("table", "key", "names"),
    [
        ("comparisons", "comparisons", ["treebank", "parser"]),
        ("pooled", "pooled", ["name"]),
        ("yardsticks", "yardsticks", ["parser", "yardstick"]),
        ("yardsticks-by-treebank", "yardsticks", ["treebank", "parser", "yardstick"]),
        ("parsers", "parser_comparisons", ["scheme"]),
        ("parsers-by-treebank", "parser_comparisons", ["treebank", "scheme"]),
        ("interactions", "interactions", []),
        ("interactions-by-treebank", "interactions", ["treebank"]),
    ],
)
def test_a_table_holds_its_rows_numbers_and_is_bold_by_their_adjusted_p(report, published, table, key, names):
    rows = [row for row in published[key] if bool(row.get("treebank")) == ("treebank" in names)]
    table = report.tables[table]
    assert len(table.rows) == len(rows) > 0
    for shown, entries in zip(table.records(), table.formatted_rows(), strict=True):
        row = one(rows, metric=shown["metric"].lower(), **{name: shown[name] for name in names})
        numbers = [name for name in ("a", "b", "delta", "p", "p_adjusted") if name in shown]
        assert [shown[name] for name in numbers] == [row[name] for name in numbers]
        assert (shown["ci_low"], shown["ci_high"]) == row["ci"]
        sign = 1 if key == "interactions" else -1
        low, high = (f"{0 + end:+.2f}".replace("-", "−") for end in sorted(sign * end for end in row["ci"]))
        texts = [entry.text for entry in entries]
        displayed = float(texts[texts.index(f"[{low}, {high}]") - 1].replace("−", "-"))
        assert displayed == pytest.approx(sign * (round(row["a"], 2) - round(row["b"], 2)))
        assert any(entry.bold for entry in entries) == (row["p_adjusted"] < 0.05)


def test_the_tables_of_scores(report, oracle):
    for treebank, parser, metric in product(TREEBANKS, PARSERS, METRICS):
        a, b = (getattr(oracle.scored(treebank, scheme, parser), metric) for scheme in ("ud", "sud"))
        row = one(report.tables["table1"].records(), treebank=treebank, metric=metric.upper())
        assert [row[f"{parser}_{key}"] for key in ("a", "b", "delta")] == pytest.approx([a, b, a - b])
        row = one(report.tables["scores"].records(), treebank=treebank, scheme="sud", parser=parser)
        [cell] = (
            c for c in oracle.record.cells if (c.treebank, c.scheme, c.parser) == (treebank, "sud", parser)
        )
        dev = fmean(getattr(trial.dev, metric) for trial in cell.trials)
        assert (row[metric], row[f"dev_{metric}"]) == pytest.approx((b, dev))


def test_no_folds_way_back_has_seen_its_own_test(tmp_path):
    """SUD calls both labels `mod`, and only a word's own sentence tells that it has the rarer one."""
    toy = Toy(tmp_path / "study")
    labels = ["advmod"] * 24 + ["advcl"] * 6
    trees = [
        Sentence.of(["go", f"w{number}"], [0, 1], ["root", label], upos=["VERB", "ADV"])
        for number, label in enumerate(labels)
    ]
    write_conllu(text := tmp_path / "text.conllu", trees)
    own = {"treebanks": "Rare", "treebank": {"Rare": {"files": {"ud": {"test": text}}}}}
    toy.run(**own, derive=True, folds=3, trials=1)
    as_ud = analyse(toy.out).claims[0].column("ud")
    assert (*as_ud.loss, as_ud.coverage) == pytest.approx((0, 10, 90))
