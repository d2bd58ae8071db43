"""Pooling by language family, on simulated studies whose truth is known."""

from decimal import Decimal
from statistics import fmean

import numpy as np
import pytest

from calibration_synthetic import FAMILY_SIZES, family_false_alarms
from learnability.harness.report.build import report_on
from simulated import sample_trees, simulated_run

ALPHA = {"alpha": "graph"}
SLAVIC = [f"{language}-A" for language in ("Czech", "Polish", "Russian", "Slovak", "Serbian", "Croatian")]


def report(folder, treebanks, gap, **options):
    return report_on(
        simulated_run(folder, treebanks, ALPHA, seeds=5, gap=lambda name, _: gap(name), **options)
    )


def test_one_family_with_many_treebanks_earns_no_claim(tmp_path):
    gaps = dict.fromkeys(SLAVIC, -12) | {"Finnish-A": 1, "Basque-A": -1, "Quenya-A": 0}
    found = report(tmp_path, list(gaps), gaps.get)
    [pooled] = (row for row in found.findings.pooled if (row.by, row.metric) == ("parser", "las"))
    [row] = (row for row in found.to_json()["pooled_by_family"] if row["metric"] == "las")
    [claim] = found.findings.claims
    assert claim.kind == "undetected" and (pooled.delta, pooled.ci) == (claim.delta, claim.ci)
    assert (row["families"], row["treebanks"], row["level"]) == (4, 9, "family")
    assert (claim.delta, claim.ci, claim.families) == (row["delta"], row["ci"], 4)
    deltas = {row.treebank: row.delta for row in found.findings.comparisons if row.metric == "las"}
    means = [fmean(deltas.pop(name) for name in SLAVIC), *deltas.values()]
    assert row["delta"] == pytest.approx(fmean(means))
    assert found.verdict.answer.startswith(
        "On average over 4 language families, from 9 treebanks, there is no significant difference"
    )
    assert "Quenya" in {row.name for row in found.findings.wins if row.by == "group"}


def test_a_lead_in_every_genus_is_claimed_and_tested_both_ways_by_genus(tmp_path):
    names = [*SLAVIC[:3], "English-A", "German-A", "French-A", "Welsh-A"]
    found = report(tmp_path, names, lambda _: -12, yardsticks={"ud": -12, "sud": -12})
    [claim] = found.findings.claims
    assert (claim.kind, claim.leader, claim.families) == ("learned_better", "sud", 4)
    assert found.verdict.answer.startswith("On average over 4 language genera, from 7 treebanks")
    assert [gap.families for gap in claim.scored_as] == [4, 4]


@pytest.fixture(scope="module")
def related(tmp_path_factory):
    """Three Slavic treebanks and two others, each of another size and with another gap."""
    gaps = {"Czech-A": -12, "Polish-A": -9, "Russian-A": -3, "Finnish-A": 4, "Basque-A": 0}
    sizes = dict(zip(gaps, (20, 100, 40, 60, 10), strict=True))
    run = simulated_run(
        tmp_path_factory.mktemp("related"),
        list(gaps),
        gap=lambda name, _: gaps[name],
        seeds=2,
        trees=lambda name: [trees[: sizes[name]] for trees in sample_trees()],
        yardsticks={"ud": 0, "sud": -3},
        steps={"case": 2},
    )
    return report_on(run, run.record().model_copy(update={"slice_by": ["length", "relation"]}))


def macro_average(by_treebank):
    slavic = fmean(by_treebank[name] for name in SLAVIC[:3])
    return fmean([slavic, by_treebank["Finnish-A"], by_treebank["Basque-A"]])


@pytest.mark.parametrize(
    "key", ["yardsticks", "parser_comparisons", "interactions", "attribution", "baselines"]
)
def test_every_kind_of_row_is_pooled_by_the_same_rule(related, key):
    rows = [getattr(row, "alone", row) for row in getattr(related.findings, key)]
    if key == "baselines":
        rows = [row for row in rows if row.metric == "las"]
    pooled_places = [place for place, row in enumerate(rows) if row.treebank is None]
    assert pooled_places
    for place in pooled_places:
        pooled, parts = rows[place], rows[place - 5 : place]
        for field in ("a", "b", "delta"):
            expected = macro_average({part.treebank: getattr(part, field) for part in parts})
            assert getattr(pooled, field) == pytest.approx(expected)
        assert pooled.gain == pytest.approx(pooled.b - pooled.a)


def test_the_breakdown_and_the_slices_add_up_to_the_claim(related):
    for claim in related.findings.claims:
        parts = [
            row for row in related.findings.breakdown if (row.parser, row.metric) == (claim.parser, "las")
        ]
        assert sum(part.contribution for part in parts if part.split == "upos") == pytest.approx(claim.delta)
        for key in ("length", "relation"):
            where = claim.parser, "las", None, key, None
            slices = [
                row
                for row in related.findings.slices
                if (row.parser, row.metric, row.treebank, row.key, row.scored_as) == where
            ]
            assert sum(row.share for row in slices) == pytest.approx(100)
            for field in ("a", "b", "gain"):
                weighted = sum(row.share * getattr(row, field) for row in slices) / 100
                assert weighted == pytest.approx(getattr(claim, field))


def test_a_displayed_gain_is_the_difference_of_the_displayed_scores(related):
    for name in ("contrasts", "scored-as", "pooled", "yardsticks", "parsers", "slices-relation"):
        table = related.tables[name]
        keys = [column.key for column in table.shown]
        for entries in table.formatted_rows():
            a, b, gain = (
                Decimal(entries[keys.index(key)].text.split()[0].replace("−", "-"))
                for key in ("a", "b", "gain")
            )
            assert b - a == gain


def test_every_estimate_has_a_gain_beside_its_delta(related):
    def estimates(value):
        if isinstance(value, dict) and "delta" in value and "ci" in value:
            yield value
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from estimates(item)

    in_tables = [row for table in related.tables.values() for row in table.records() if "delta" in row]
    in_json = list(estimates(related.to_json()))
    assert in_json and in_tables
    assert all(row["gain"] == pytest.approx(-row["delta"]) for row in in_json + in_tables)


def test_with_under_three_families_there_is_no_such_row_and_the_verdict_says_how_narrow_it_is(tmp_path):
    found = report(tmp_path, SLAVIC[:4], lambda _: -12)
    assert "The treebanks are all Slavic" in " ".join([found.verdict.answer, *found.verdict.reservations])
    assert not found.findings.pooled_by_family and found.findings.claims[0].families is None


@pytest.mark.parametrize("design", FAMILY_SIZES)
def test_false_alarms_stay_near_five_percent_where_plain_pooling_has_many(design):
    plain, by_family = family_false_alarms(FAMILY_SIZES[design], 0.8, 400, np.random.default_rng(1))
    assert by_family <= 8 < plain
