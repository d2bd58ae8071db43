"""One awkward study, from its record to a browser."""

import json
import re
import subprocess
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from learnability.harness import write_report
from learnability.harness.store.record import Failure
from simulated import change_cells, publish, sample_trees, simulated_run

MARKUP = "<img src=x>&$\\x$_%"
TREEBANKS = [f"={MARKUP}", "B", "C", "D", "E"]
SHOWN = "[...document.images].filter(image => image.checkVisibility())"
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


def awkward_trees(_):
    def renamed(sentence):
        return replace(sentence, forms=(MARKUP, *("漢" for _ in sentence.forms[1:])))

    return [[renamed(sentence) for sentence in trees[:60]] for trees in sample_trees()]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    run = simulated_run(
        tmp_path_factory.mktemp("run"),
        TREEBANKS,
        {"alpha": "transition", "_<b>beta": "graph"},
        seeds=2,
        contrasts=[("ud", "sud"), ("ud", "../<i>")],
        gains={"../<i>": -15},
        fractions=[0.2],
        trees=awkward_trees,
        synthetic=True,
    )
    change_cells(run, lambda cell: {"curve": cell.curve * (cell.treebank == TREEBANKS[0])})
    change_cells(
        run, lambda cell: {"trials": cell.trials[:2]}, treebank=TREEBANKS[0], parser="alpha", scheme="ud"
    )
    change_cells(run, lambda _: {"test": None}, treebank="B", parser="_<b>beta", scheme="sud")
    failure = Failure(
        treebank="B", scheme="sud", parser="_<b>beta", job="test", reason=MARKUP, log="log", log_tail=MARKUP
    )
    return write_report(
        publish(run, run.record().model_copy(update={"failed": [failure], "warnings": [MARKUP]}))
    )


def texts(report, pattern):
    return {path.name: path.read_text(encoding="utf-8") for path in report.path.parent.glob(pattern)}


def test_every_file_says_that_the_data_is_synthetic(report):
    files = texts(report, "tables/*") | texts(report, "figures/*.svg") | texts(report, "report.html")
    assert len(files) > 80
    for name, text in files.items():
        flagged = (
            '"synthetic": true' in text or ",True,labels:sud" in text or "synthetic data" in text.lower()
        )
        assert flagged, name


def test_nothing_shows_an_unequal_comparison_without_saying_so(report):
    comparing_nothing = ("table2", "properties", "treebanks", "trees-", "crossing-ratios", "index")
    for name, text in (texts(report, "tables/*") | texts(report, "figures/*.svg")).items():
        is_on_beta_alone = "beta" in name  # Only alpha lacks a trial.
        assert name.startswith(comparing_nothing) or ("budget" in text) != is_on_beta_alone, name
    assert any("unequal" in line for line in report.to_json()["reservations"])
    assert (
        report.to_json()["comparisons"][0]["caveat"]
        == "Unequal budgets of trials: 2 of 3 for ud, 3 of 3 for sud."
    )


def test_a_missing_result_is_shown_as_missing(report):
    row = next(row for row in report.tables["table1"].records() if row["treebank"] == "B")
    assert row["_<b>beta_delta"] is None and row["alpha_delta"] is not None
    assert row["note"].startswith("No result")
    assert "no result" in texts(report, "figures/forest-las.svg")["forest-las.svg"]
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["missing"] == [
        {"schemes": ["ud", "sud"], "treebank": "B", "parser": "_<b>beta"}
    ]


def test_figures_hold_names_as_text_and_come_as_pdf_too(report):
    figures = texts(report, "figures/*.svg")
    shown = {name: "".join(ElementTree.fromstring(svg).itertext()) for name, svg in figures.items()}
    assert MARKUP in shown["forest-las.svg"] and MARKUP in shown["trees-1.svg"]
    assert "_<b>beta" in shown["breakdown.svg"]
    for name in figures:
        assert (report.path.parent / "figures" / name).with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert "font lacks some of its characters" in report.path.read_text(encoding="utf-8")


def test_every_table_compiles(report, typeset):
    typeset(texts(report, "tables/*.tex").values())


def opened(browser, report, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto(report.path.as_uri())
    return page


def test_the_page_opens_without_errors_or_requests(report, browser):
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.path.as_uri())
    page.evaluate(UNFOLD)
    widths = page.evaluate(SHOWN + ".map(image => image.naturalWidth)")
    assert len(widths) == len(texts(report, "figures/*.svg")) and all(widths)
    assert page.inner_text(".verdict b") == report.verdict.answer
    assert MARKUP in page.inner_text("section.caveat")
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    for width in (1280, 800, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [report.path.as_uri()]


def test_each_section_opens_with_its_answer_and_is_always_within_reach(report, browser):
    page = opened(browser, report, 390)
    sections = page.locator("h2[id]").count()
    assert sections > 8
    assert page.locator("h2[id] + .answer").count() == page.locator("nav a").count() - 1 == sections
    page.click("nav a[href='#curves']")
    bar, heading = (page.locator(name).bounding_box() for name in ("nav", "#curves"))
    assert bar["y"] == 0 and bar["height"] <= heading["y"] < 100


def luminance(colour):
    """As WCAG defines it, for a colour such as `rgb(20, 20, 20)`."""
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(("theme", "media"), [("light", "screen"), ("dark", "screen"), ("dark", "print")])
def test_the_page_follows_the_systems_theme_but_prints_light(report, browser, theme, media):
    page = opened(browser, report, 1280)
    page.emulate_media(color_scheme=theme, media=media)

    def style(selector, name):
        return page.evaluate(
            "([tag, name]) => getComputedStyle(document.querySelector(tag))[name]", [selector, name]
        )

    is_dark = (theme, media) == ("dark", "screen")
    assert (
        (luminance(style("body", "backgroundColor")) < 0.1) == is_dark == ("invert" in style("img", "filter"))
    )
    for text, box in [
        ("p", "body"),
        ("summary", "body"),
        (".verdict .gloss", ".verdict"),
        ("td", "tbody tr"),
    ]:
        darker, lighter = sorted(map(luminance, (style(text, "color"), style(box, "backgroundColor"))))
        assert (lighter + 0.05) / (darker + 0.05) > 4.5


def test_the_page_speaks_of_this_study_alone(report):
    page = report.path.read_text(encoding="utf-8")
    for absent in ("figures/", "tables/", "See log", "merged", "unlabelled", "Folds"):
        assert absent not in page
    assert any(warning.endswith("See log") for warning in report.warnings)


def test_on_a_phone_the_type_in_figures_can_be_read(report, browser):
    page = opened(browser, report, 390)
    page.evaluate(UNFOLD)
    for source, width in page.evaluate(SHOWN + ".map(image => [image.src, image.width])"):
        svg = b64decode(source.partition(",")[2]).decode()
        points = float(ElementTree.fromstring(svg).get("width").removesuffix("pt"))
        smallest = min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg)))
        assert smallest * width / points > 9.5


def test_on_a_phone_it_is_plain_when_there_is_more(report, browser):
    page = opened(browser, report, 390)
    page.evaluate(UNFOLD)
    boxes = page.evaluate("""[...document.querySelectorAll('.scroll')].map(box =>
        [box.scrollWidth > box.clientWidth + 1, box.querySelector('.more').offsetHeight > 0])""")
    assert {tuple(box) for box in boxes} == {(True, True), (False, False)}


def test_on_a_phone_no_table_starts_with_digits_under_its_row_labels(report, browser):
    page = opened(browser, report, 390)
    page.evaluate(UNFOLD)
    shifts = page.locator(".table .scroll").evaluate_all("boxes => boxes.map(box => box.scrollLeft)")
    assert set(shifts) == {0}


@pytest.mark.parametrize("distance", [25, 140, 9999])
def test_scrolling_a_table_keeps_its_row_labels_and_cuts_no_number(report, browser, distance):
    table = opened(browser, report, 390).locator(".table", has_text="Table 1. ").locator(".scroll").first
    table.evaluate("(box, distance) => box.scrollTo(distance, 0)", distance)
    row = table.locator("tbody tr").nth(5)
    label = row.locator("th").bounding_box()
    assert label["x"] == pytest.approx(table.bounding_box()["x"], abs=1)
    assert (
        row.locator("th span").evaluate("span => getComputedStyle(span, '::after').content").endswith('LAS"')
    )
    edge = label["x"] + label["width"]
    cells = [cell.bounding_box() for cell in row.locator(".number").all()]
    assert min(abs(cell["x"] - edge) for cell in cells) < 2


def test_a_print_holds_everything(report, browser, program, tmp_path):
    page = opened(browser, report, 703)  # An A4 page between its margins.
    page.emulate_media(media="print")
    assert page.evaluate(
        "[...document.querySelectorAll('table, img:not(.phone), pre')].every(each => each.checkVisibility())"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 703
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator(".phone:visible").count() == 0
    page.pdf(path=tmp_path / "print.pdf", format="A4")
    command = [program("pdftotext"), "-layout", tmp_path / "print.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert next(iter(report.findings.record.treebanks[0].sources.values())) in printed
    assert "not compared" in printed and "Every comparison" in printed
    headings = page.locator("h2, h3, summary, .table figcaption").all_text_contents()
    last_lines = [sheet.strip().rpartition("\n")[2].strip() for sheet in printed.split("\f")]
    assert not set(last_lines) & set(headings)


def test_a_study_without_results_has_a_page_that_says_so(tmp_path):
    run = change_cells(simulated_run(tmp_path, folds=3), lambda _: {"test": None, "budget": 3})
    page = write_report(run).path.read_text(encoding="utf-8")
    assert "nothing is compared" in page and "No model has a test score." in page
    assert "Table 3" not in page and "selected on dev" not in page and "best trial" not in page
