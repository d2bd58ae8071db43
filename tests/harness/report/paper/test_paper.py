import json
import re

from learnability.harness import write_paper
from learnability.harness.analysis.published import published
from learnability.harness.cli.reporting import report
from paper_support import smallest_type, typeset_paper
from simulated import PAPER_PARSERS, publish, sample_trees, simulated_run

YARDSTICKS = {"ud": 0, "sud": -1}


def few(_):
    return [trees[:20] for trees in sample_trees()]


def test_a_paper_on_21_treebanks_fits_its_pages(tmp_path, program):
    parsers = {name.replace("combo", "supar"): family for name, family in PAPER_PARSERS.items()}
    run = simulated_run(tmp_path, list(published()), parsers, seeds=2, yardsticks=YARDSTICKS, trees=few)
    publish(run, run.record().model_copy(update={"beside_paper": True}))
    folder = write_paper(run).path.parent
    text = typeset_paper(folder, program)
    assert not re.search(r"Table \d+: Table", text)
    assert "Romanian-Nonstandard" in text and "Holm" in text
    assert smallest_type(folder, program) >= 7


def test_users_names_stay_text_in_a_paper_on_one_treebank(tmp_path, program, capsys):
    name = r"A_b&c%d#\input{x}\citep{qi-2020}$^~Жé" + "long" * 15
    run = simulated_run(tmp_path, [name], {"p_1 $x": "graph"}, contrasts=[("ud", "m&m")], fractions=[0.5])
    report(run.root, as_json=True, paper=True)
    assert json.loads(capsys.readouterr().out)["paper"] == str(tmp_path / "paper/main.tex")
    text = typeset_paper(tmp_path / "paper", program)
    assert "b&c%d#\\input{x}" in re.sub(r"\s", "", text)
    assert "qi-2020" not in (tmp_path / "paper/references.bib").read_text()


def test_an_edited_file_is_kept(tmp_path):
    run = simulated_run(tmp_path, contrasts=())
    write_paper(run).path.write_text("My draft.")
    again = write_paper(run)
    assert (again.path.name, (tmp_path / "paper/main.tex").read_text()) == ("main.new.tex", "My draft.")
    assert "main.new.tex" in again.warnings[0]
