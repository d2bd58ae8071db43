"""What a table gets for being registered: its files, its place on the page, and its provenance."""

import re
from pathlib import Path

import pytest

from learnability.harness import words, write_report
from learnability.harness.report.build import report_on
from learnability.harness.report.tables.registry import TOPICS, register
from simulated import publish, simulated_run


@pytest.mark.filterwarnings("ignore:An earlier release")
def test_the_manuals_statistic_reaches_every_output(tmp_path, blank_figures, request):
    manual = (Path(__file__).parents[3] / "docs/development.md").read_text("utf-8")
    [source] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    module = {"__name__": __name__, "__package__": "learnability.harness.report.tables"}
    exec(source, module)
    request.addfinalizer(TOPICS.pop)

    run = simulated_run(tmp_path)
    report = write_report(run)
    first = report.findings.exact_match[0]
    scored = words(run).query("scheme == @first.scheme and parser == @first.parser")
    assert first.rate == pytest.approx(100 * scored.groupby("sentence").label_right.all().mean())
    assert report.to_json()["exact_match"][0]["rate"] == first.rate
    assert f"One,{first.scheme},{first.parser}," in (tmp_path / "tables/exact-match.csv").read_text("utf-8")
    assert "Exact match" in report.path.read_text("utf-8")
    with pytest.raises(ValueError, match="exact_match"):
        register(module["EXACT_MATCH"])


def test_a_row_is_flagged_by_its_own_treebank_scheme_and_parser(tmp_path):
    run = simulated_run(tmp_path, "ABCDE")
    record = run.record()
    treebanks = [record.treebanks[0].model_copy(update={"derived": ["sud"]}), *record.treebanks[1:]]
    parsers = [record.parsers[0], record.parsers[1].model_copy(update={"imported": True})]
    tables = report_on(
        publish(run, record.model_copy(update={"treebanks": treebanks, "parsers": parsers}))
    ).tables

    def flagged(table, flag, *keys):
        return {tuple(row[key] for key in keys) for row in tables[table].records() if row[flag]}

    for table in ("scores", "properties"):
        assert flagged(table, "derived", "treebank", "scheme") == {("A", "sud")}
    assert flagged("table1", "derived", "treebank") == {("A",)}
    for table in ("scores", "table3"):
        assert flagged(table, "imported", "parser") == {("beta",)}
    wins = flagged("wins", "imported", "name")
    assert ("alpha",) not in wins and wins >= {("beta",), ("all",)}
