import json

from typer.testing import CliRunner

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
