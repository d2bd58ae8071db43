import csv
import io
import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from learnability.harness.render.grid import Column, StyledCell, p_value
from learnability.harness.render.table import Table, table_files

AWKWARD = [
    "=1+1", "+x", "-x", "@x", " =x", "<b>x</b>", "&amp;", "a_b_c", "5% $x$ #1", "[red]x[/red]",
    "[x](y)", "*x*", "a|b", r"\input{x}", "a,\"b\"", "~x^", "`x`", ":smile:",
    "Bokmål č ð", "ж 漢",
]  # fmt: skip
NAMES = Table("names", "Names", [Column("name", "Name")], [{"name": name} for name in AWKWARD])
SCORES = Table(
    "scores",
    "Scores",
    [
        Column("name", "Name"),
        Column("delta", "Δ", "+.2f", "Test"),
        Column("ci", "Interval", "+.1f", "Test", interval=True),
        Column("p", "p", p_value),
        Column("hidden"),
    ],
    [
        {
            "name": "a",
            "delta": StyledCell(-1.23456, True, "Unfair."),
            "ci": (-2.0, 0.5),
            "p": 1e-9,
            "hidden": np.int64(7),
        },
        {"name": "b", "delta": float("nan")},
    ],
    ["Bold: sure."],
    synthetic=True,
    signature="labels:sud",
)
WIDE = Table(
    "wide",
    "Wide and long",
    [
        Column("name", "Treebank"),
        *(Column(f"{g}{c}", c, "+.2f", f"parser number {g}") for g in range(5) for c in "abc"),
    ],
    [
        {"name": "Norwegian-NynorskLIA"}
        | {f"{g}{c}": StyledCell(-10 - g, True, "x") for g in range(5) for c in "abc"}
    ]
    * 90,
)


def printed(table, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(table)
    return console.file.getvalue()


def cells(html):
    class Reader(HTMLParser):
        in_body = False

        def handle_starttag(self, tag, attrs):
            self.in_body |= tag == "tbody"

        def handle_data(self, data):
            if self.lasttag in ("td", "span") and self.in_body and data.strip():
                found.append(data.strip())

    found = []
    Reader().feed(html)
    return found


def test_people_get_rounded_numbers_and_marks():
    assert "a     −1.23*†  [−2.0, +0.5]  <0.001\nb       n/a             n/a     n/a\n" in printed(SCORES)
    assert "| a | **−1.23**† |" in SCORES.render("md")
    assert r"\textbf{\boldmath $-$1.23}\textsuperscript{\dag{}}" in SCORES.render("tex")
    assert "<b>−1.23</b><sup>†</sup>" in SCORES.render("html")


def test_programs_get_whole_numbers():
    first, second = json.loads(SCORES.render("json"))["rows"]
    assert first == {
        "name": "a", "delta": -1.23456, "ci_low": -2, "ci_high": 0.5, "p": 1e-9, "hidden": 7,
        "note": "Unfair.", "synthetic": True, "signature": "labels:sud",
    }  # fmt: skip
    assert second["delta"] is second["ci_low"] is None
    assert SCORES.render("csv").splitlines()[1:] == [
        "a,-1.23456,-2.0,0.5,1e-09,7,Unfair.,True,labels:sud",
        "b,,,,,,,True,labels:sud",
    ]
    assert SCORES.to_frame().delta[0] == -1.23456


def test_no_format_drops_a_caveat():
    texts = table_files([SCORES]).values()
    assert len(texts) == 4
    for text in (*texts, printed(SCORES), SCORES.render("html"), SCORES.to_frame().to_csv()):
        assert "Unfair." in text and "synthetic" in text and "labels:sud" in text


def test_a_csv_without_rows_still_says_why():
    text = replace(SCORES, rows=[], notes=["Too few."]).render("csv")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["name"], row["note"], row["synthetic"]) == ("", "Too few.", "True")


def test_names_stay_text():
    stripped = [name.strip() for name in AWKWARD]
    assert cells(NAMES.render("html")) == stripped
    assert cells(MarkdownIt("gfm-like", {"linkify": False}).render(NAMES.render("md"))) == stripped
    assert printed(NAMES).splitlines()[3:] == AWKWARD
    rows = [row["name"] for row in csv.DictReader(io.StringIO(NAMES.render("csv")))]
    assert rows == [f"'{name}" for name in AWKWARD[:5]] + AWKWARD[5:]


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in printed(
        replace(NAMES, title="\x1b[2J", rows=[{"name": "\x1b[2J"}], notes=["\x1b[2J"])
    )


@pytest.mark.parametrize("width", [60, 80, 120, 200])
def test_a_wide_table_is_split_and_loses_nothing(width):
    lines = [line for line in printed(replace(WIDE, rows=WIDE.rows[:1]), width).splitlines() if "−1" in line]
    assert all(line.startswith("Norwegian") and len(line) <= width for line in lines)
    assert sum(line.count(".00*†") for line in lines) == 15


def test_latex_compiles_and_stays_on_the_page(typeset):
    typeset(table.render("tex") for table in (NAMES, SCORES, WIDE, replace(SCORES, name="empty", rows=[])))
