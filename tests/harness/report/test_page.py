import re

from learnability.harness import write_report
from learnability.harness.store.record import Failure
from simulated import change_cells, publish, simulated_run

HOME = "/home/secret name/secret"


def test_the_page_names_no_folder_of_the_users(tmp_path):
    run = simulated_run(tmp_path, contrasts=(), parsers={"alpha": "graph"})
    change_cells(
        run, lambda c: {"winner": c.winner.model_copy(update={"options": {"encoder": f"{HOME}/bert"}})}
    )
    record = run.record()
    command = ["sh", "-c", "python /opt/secret/bin/train.py | sed '/^#/d'"]
    settings = {
        "treebank": {"One": {"files": {"ud": {"test": [f"{HOME}/data/one.conllu"]}}}},
        "vectors": {"English": f"{HOME}/cc.en.vec"},
        "parser": {
            "alpha": {"folder": HOME, "train": command},
            "beta": {"predictions": f"{HOME}/{{scheme}}.out"},
        },
    }
    log = 'File "/usr/secret/lib/site.py", line 1'
    changes = {
        "study": record.study.overridden(**settings),
        "warnings": [f"One: {HOME}/data/one.conllu:7: a word has no tag"],
        "parsers": [record.parsers[0].model_copy(update={"note": f"The encoder is {HOME}/bert."})],
        "failed": [
            Failure(
                treebank="One", scheme="ud", parser="alpha", job="test", reason="", log=HOME, log_tail=log
            )
        ],
    }
    page = write_report(publish(run, record.model_copy(update=changes))).path.read_text(encoding="utf-8")
    assert "secret" not in page and "/home" not in page
    for kept in ("one.conllu:7: a word", "cc.en.vec", "python train.py", "/^#/d", "is bert.", "site.py"):
        assert kept in page


def test_doubts_about_imported_output_are_in_the_verdict(tmp_path):
    record = (run := simulated_run(tmp_path, contrasts=(), parsers={"alpha": "graph"})).record()
    doubt = "out.conllu is a copy of the gold trees."
    parsers = [record.parsers[0].model_copy(update={"doubts": [doubt]})]
    report = write_report(publish(run, record.model_copy(update={"parsers": parsers})))
    assert doubt in str(report.verdict) and doubt in report.warnings


def test_the_page_defines_las_once_and_uses_the_fields_terms(tmp_path):
    run = simulated_run(tmp_path, parsers={"alpha": "graph"}, yardsticks={"ud": -12, "sud": -12})
    page = write_report(run).path.read_text(encoding="utf-8")
    prose = re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)
    assert prose.count("percentage of words with the correct head and label") == 1
    assert "gold POS tags" in prose and "variance across seeds" in prose
    assert not re.findall(r"yardstick|word class|chance|luck|way back|own terms", prose, re.IGNORECASE)
