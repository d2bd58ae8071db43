"""What a table gets for being registered: its files, its place on the page, and its provenance."""

from dataclasses import dataclass

import pytest

from learnability.harness import write_report
from learnability.harness.analysis.findings import Analysis
from learnability.harness.render.grid import Column
from learnability.harness.report.build import report_on
from learnability.harness.report.tables.base import study_table
from learnability.harness.report.tables.columns import TREEBANK
from learnability.harness.report.tables.registry import TOPICS, register
from simulated import publish, simulated_run


@dataclass(frozen=True)
class LongestSentence:
    treebank: str
    words: int


def test_one_call_adds_a_statistic_to_every_output(tmp_path, blank_figures, request):
    def rows(findings, results):
        return [LongestSentence(result.name, int(result.lengths.max())) for result in results]

    def tables(findings):
        columns = [TREEBANK, Column("words", "Words", "d")]
        yield study_table(findings, "longest", "The longest sentence", columns, findings[longest])

    longest = Analysis("longest", rows)
    register(longest, "scores", study_tables=tables)
    request.addfinalizer(TOPICS.pop)
    report = write_report(simulated_run(tmp_path))
    [row] = report.findings.longest
    assert report.to_json()["longest"] == [{"treebank": "One", "words": row.words}]
    assert f"One,{row.words}" in (tmp_path / "tables/longest.csv").read_text("utf-8")
    assert "The longest sentence" in report.path.read_text("utf-8")
    with pytest.raises(ValueError, match="longest"):
        register(longest)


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
