import json

from typer.testing import CliRunner

from learnability.data import read_conllu, write_conllu
from learnability.harness.cli.commands import app


def train(toy, *flags):
    return CliRunner().invoke(app, ["train", "--study", str(toy.file), "--scheme", "ud", "--json", *flags])


def test_train_takes_the_one_parser_of_a_study_file_and_asks_which_of_several(toy):
    assert json.loads(train(toy, "--trials", "1").stdout)["parser"] == "toy"
    (toy.out / "study.json").write_text("{")
    assert train(toy, "--trials", "1").exit_code == 0

    toy.file.write_text('parsers = ["toy", "mate"]\n' + toy.file.read_text())
    assert "Choose one with --parser: toy, mate" in str(train(toy).exception)


def test_train_keeps_udpipe_and_one_seed(tmp_path, monkeypatch):
    def stop(study, publish):
        raise LookupError(study.parsers, study.seeds)

    monkeypatch.setattr("learnability.harness.cli.progress.run_with_progress", stop)
    done = CliRunner().invoke(app, ["train", "--scheme", "sud", "--out", str(tmp_path)])
    assert done.exception.args == (["udpipe"], 1)


def test_train_reports_the_overlap_and_keeps_it_on_request(toy):
    for scheme in ("ud", "sud"):
        repeated = read_conllu(toy.split(scheme, "train"))[:2]
        write_conllu(toy.split(scheme, "test"), repeated + read_conllu(toy.split(scheme, "dev"))[:2])
    words = sum(tag != "PUNCT" for sentence in repeated for tag in sentence.upos)
    row = {"treebank": "Toy-One", "test_sentences": 2, "test_words": words}
    for flags, removed in [((), 2), (("--keep-overlap",), 0)]:
        summary = json.loads(train(toy, "--trials", "1", *flags).stdout)
        assert summary["overlap"] == [row | {"removed_from_train": removed}]
        assert len(read_conllu(toy.folder / "seen-train.conllu")) == 30 - removed

    write_conllu(toy.folder / "Toy-One.ud.conllu", read_conllu(toy.split("ud", "test")))
    toy.file.write_text(toy.file.read_text() + "[parser.other]\npredictions = '{treebank}.{scheme}.conllu'")
    warnings = toy.run(schemes="ud", trials=1).warnings
    assert sum("predictions of other may come from models that were trained" in w for w in warnings) == 1
