"""What opens each section, on studies whose truth is known."""

from dataclasses import replace

import pytest

from learnability.harness import analyse
from learnability.harness.report.page import sections
from learnability.harness.report.tables.registry import tables_of
from simulated import simulated_run


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    run = simulated_run(
        tmp_path_factory.mktemp("run"),
        seeds=5,
        gap=lambda _, parser: -12 * (parser == "beta"),
        yardsticks={"ud": 12, "sud": 0},
        steps={"case": 12, "aux": -22, "cop": 0},
        fractions=[0.3],
    )
    return analyse(run)


def answer(section, found, **changes):
    return next(
        each.answer for each in sections(replace(found, others=found.others | changes)) if each.id == section
    )


def test_a_lead_is_named_only_with_the_parsers_that_show_it(found):
    text = answer("size", found)
    assert text.startswith("In LAS, SUD is significantly ahead by 1")
    assert text.endswith("points with beta; there is no significant difference with alpha.")
    assert answer("parsers", found).endswith("LAS more over UD with beta than with alpha.")


def test_learning_has_its_own_answer(found):
    claim = next(claim for claim in found.claims if claim.parser == "beta")
    native, as_ud = (round(row.b, 2) - round(row.a, 2) for row in (claim, claim.column("ud")))
    text = answer("learning", found)
    assert native > 9 and f"+{native:.2f}" in text
    assert as_ud < -9 and f"SUD gains −{-as_ud:.2f}" in text


def test_steps_that_help_are_told_from_those_that_hurt(found):
    text = answer("steps", found)
    assert "rises significantly with “case”" in text and "falls significantly with “aux”" in text


def test_the_breakdown_names_the_scheme_that_gains(found):
    for row in found.breakdown:
        if (row.metric, row.part) == ("las", "attachment"):
            change = f"{'loses' if row.contribution > 0 else 'gains'} {abs(row.contribution):.2f}"
            assert f"With {row.parser}, SUD {change} in attachment" in answer("breakdown", found)
    assert "With beta, SUD gains 1" in answer("breakdown", found)
    table = next(table for _, table in tables_of(found.pairs[0]) if table.name == "breakdown")
    assert [entry.text for entry in table.formatted_rows()[0][:2]] == ["Heads or labels", "attachment"]
    first = next(table.records())
    assert (first["split"], first["part"]) == ("Kind of error", "attachment")


def test_a_lead_changes_hands_only_by_its_intervals(found):
    assert answer("curves", found).endswith(
        "On no curve do the intervals put each scheme ahead at some size."
    )
    for interval, crosses in (((1, 9), True), ((-1, 9), False)):
        gaps = [replace(g, delta=4, ci=interval) if g.fraction < 1 else g for g in found.curve_gaps]
        text = answer("curves", found, curve_gaps=gaps)
        assert ("On 1 curve, the intervals put each scheme ahead" in text) == crosses


def test_a_property_is_named_only_after_adjustment(tmp_path):
    found = analyse(simulated_run(tmp_path, "ABCDE", {"alpha": "graph"}))
    row = next(row for row in found.correlations if (row.metric, row.property) == ("las", "le"))

    def said(p_adjusted):
        return answer("properties", found, correlations=[replace(row, r=-0.9, p=0.01, p_adjusted=p_adjusted)])

    assert said(0.2).startswith("No property correlates significantly")
    assert "better in LAS the lower its label entropy is" in said(0.01)
