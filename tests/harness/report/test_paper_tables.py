import pytest

from learnability.harness.render.wording import file_stem
from learnability.harness.report.build import report_on
from simulated import PAPER_PARSERS, change_cells, simulated_run


def tables_of(run):
    return report_on(run).chapters[0].tables


def test_bold_follows_the_test_on_the_numbers_shown(tmp_path):
    run = simulated_run(tmp_path, parsers={"alpha": "graph"}, seeds=3)

    def lucky(cell):
        return {"test": cell.test.model_copy(update={"marks": "2" * len(cell.test.marks)})}

    tables = tables_of(change_cells(run, lucky, scheme="ud"))
    means, winners = tables["table1"].rows[1], tables["table1-winners"].rows[1]
    assert (winners["alpha_a"], winners["alpha_gain"].bold) == (100, True)
    assert (means["alpha_a"], means["alpha_gain"].bold) == (pytest.approx(78, abs=3), False)


def test_table_2_is_first_minus_second(tmp_path):
    run = simulated_run(tmp_path)
    ud, sud = (scheme.properties.atd for scheme in run.record().treebanks[0].schemes.values())
    [row] = tables_of(run)["table2"].records()
    assert (row["atd_a"], row["atd_b"], row["atd_delta"], row["scheme_a"]) == (ud, sud, ud - sud, "ud")


@pytest.mark.parametrize("kind", ["csv", "json", "md", "tex", "html"])
def test_too_few_treebanks_get_a_plain_message(tmp_path, kind):
    text = tables_of(simulated_run(tmp_path, "AB", {"alpha": "graph"}))["table3"].render(kind)
    assert "Too few treebanks for correlations: they need 5, and this study compares 2." in text


def test_five_parsers_fit_a_latex_page(tmp_path, typeset):
    names = ["Norwegian-NynorskLIA", "French-ParisStories", *"ABC"]
    run = simulated_run(tmp_path / "run", names, PAPER_PARSERS, seeds=2, fractions=[0.5], gap=lambda *_: -25)
    typeset(table.render("tex") for table in tables_of(run).values() if table.shown)


def test_file_names_are_safe_and_distinct():
    assert file_stem("English-GUM") == "English-GUM"
    stems = {file_stem(name) for name in ("../a", "..\\a", "é", "è")}
    assert len(stems) == 4
    assert not set("".join(stems)) & set("./\\")


def test_each_change_in_table_2_is_the_difference_of_the_printed_values(tmp_path):
    for row in report_on(simulated_run(tmp_path, "ABC")).tables["table2"].formatted_rows():
        values = [float(cell.text.replace("−", "-")) for cell in row[1:]]
        assert values[2::3] == pytest.approx([b - a for a, b in zip(values[::3], values[1::3], strict=True)])
