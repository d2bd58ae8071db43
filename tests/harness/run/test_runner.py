import json
from dataclasses import replace

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.data.conllu import parse_conllu
from learnability.eval import evaluate
from learnability.harness import Observer, RunFolder, Study, estimate_study, run_study
from learnability.parsers import MissingBackend
from toy_study import command, command_json, results, write_treebank


def arcs(sentences):
    return [(sentence.forms, sentence.heads, sentence.deprels) for sentence in sentences]


def models(toy):
    return len(list(toy.out.glob("trials/*/model")))


def test_only_what_is_missing_is_trained(toy):
    first = toy.run()
    assert toy.trained() == ["sud 1 30 0.5", "sud 2 30 0.2", "ud 1 30 0.5", "ud 2 30 0.2"]

    again = toy.run()
    assert toy.trained() == []
    assert results(again) == results(first)
    assert all(trial.cached for cell in again.cells for trial in cell.trials)

    toy.run(trials=3)
    assert toy.trained() == ["sud 3 30 0.8", "ud 3 30 0.8"]

    for scheme in ("ud", "sud"):
        file = toy.split(scheme, "train")
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    toy.run()
    assert toy.trained() == []

    for scheme in ("ud", "sud"):
        file = toy.split(scheme, "train")
        file.write_bytes(file.read_bytes().replace(b"\tthe\t", b"\tthy\t", 1))
    toy.run(trials=1)
    assert toy.trained() == ["sud 1 30 0.5", "ud 1 30 0.5"]


def test_the_best_dev_score_wins_and_only_its_model_is_kept_and_tested(toy):
    [cell] = toy.run(schemes="sud", trials=4).cells
    assert cell.winner.number == 4
    assert cell.winner.dev.las == max(trial.dev.las for trial in cell.trials)
    assert models(toy) == len(list(toy.out.glob("tests/*"))) == 1
    toy.trained()

    [cell] = toy.run(schemes="sud", trials=3).cells
    assert toy.trained() == ["sud 2 30 0.2"]
    assert cell.winner.number == 2
    assert (toy.out / cell.model).is_dir()


@pytest.mark.parametrize("parsers", [["toy", "short"], ["short", "toy"]])
def test_a_trial_that_loses_in_one_cell_keeps_its_model_if_it_wins_in_another(toy, parsers):
    toy.file.write_text(toy.file.read_text() + "[parser.short]\nuse = 'toy'\ntrials = 1\n")
    record = toy.run(schemes="ud", parsers=parsers, jobs=1)
    assert record.failed == []
    assert {cell.parser: cell.winner.number for cell in record.cells} == {"toy": 2, "short": 1}
    assert toy.trained() == ["ud 1 30 0.5", "ud 2 30 0.2"]
    assert models(toy) == 2


def test_a_tie_goes_to_the_earlier_trial_and_models_can_be_kept(toy):
    [cell] = toy.run(schemes="ud", set={"noise": "0"}, keep_models=True).cells
    assert cell.trials[0].dev == cell.trials[1].dev
    assert cell.winner.number == 1
    assert models(toy) == 2


def test_parsers_see_the_first_schemes_inputs_and_no_test_trees(toy):
    for scheme, feats in (("ud", "Case=Nom"), ("sud", "Shared=Yes")):
        for split in ("train", "dev", "test"):
            trees = read_conllu(file := toy.split(scheme, split))
            write_conllu(file, (replace(s, xpos=s.upos, feats=(feats,) * len(s)) for s in trees))

    def seen(name, column):
        return {
            value for s in read_conllu(toy.folder / f"seen-{name}.conllu") for value in getattr(s, column)
        }

    toy.run(schemes="sud", trials=1)
    assert seen("train", "feats") == seen("train", "lemmas") == seen("train", "xpos") == {"_"}
    assert "NOUN" in seen("input", "upos")
    assert (seen("input", "heads"), seen("input", "deprels")) == ({-1}, {"_"})

    record = toy.run(schemes="sud", trials=1, inputs="form,upos,feats")
    assert seen("train", "feats") == seen("input", "feats") == {"Case=Nom"}
    assert any("FEATS" in warning for warning in record.warnings)


def test_seeds_controls_and_curves_retrain_the_winner(toy):
    record = toy.run(trials=1, seeds=2, curve=[0.2], controls=["merged"], set={"noise": "0.3"})
    assert record.contrasts == [("ud", "sud"), ("ud-merged", "sud-merged")]
    ud, sud, _, merged = record.cells
    assert [output.seed for output in ud.seeds] == [output.seed for output in sud.seeds] == [10001, 10002]
    assert ud.seeds[0].marks != ud.seeds[1].marks
    assert [(point.sentences, len(point.outputs)) for point in ud.curve] == [(6, 2), (30, 2)]
    assert ud.curve[0].words == sud.curve[0].words
    # SUD has the lower entropy, so its control is itself and costs nothing.
    assert merged.seeds == sud.seeds
    assert len(toy.trained()) == 3 * (1 + 2 + 2)
    assert models(toy) == 3

    run = RunFolder.open(toy.out)
    gold = run.path(record.treebanks[0].schemes["sud"].test)
    scored = evaluate(gold, run.path(sud.seeds[1].predictions))
    assert (scored.las, scored.marks) == (sud.seeds[1].scores.las, sud.seeds[1].marks)


def test_a_third_scheme_and_files_under_any_names(toy):
    toy.split("sud", "test").rename(toy.folder / "held out.txt")
    files = {"train": [str(toy.split("sud", "train"))], "test": "held out.txt"}
    listed = "\n".join(f"{split} = {json.dumps(paths, ensure_ascii=False)}" for split, paths in files.items())
    toy.file.write_text(
        f"{toy.file.read_text()}\n[treebank.Toy-One]\ngroup = 'Toys'\n[treebank.Toy-One.files.mine]\n{listed}"
    )
    with pytest.raises(InputError, match=r"no mine dev.*--dev-fraction"):
        toy.run(schemes=["ud", "mine"])
    record = toy.run(schemes=["ud", "mine"], dev_fraction=0.2, trials=1)
    assert record.contrasts == [("ud", "mine")]
    assert record.treebanks[0].group == "Toys"
    assert toy.trained() == ["sud 1 24 0.5", "ud 1 24 0.5"]


def test_long_trials_start_first(toy):
    write_treebank(toy.folder / "treebanks", "Toy-Two", size=60)
    order = []

    class Listener(Observer):
        def finished(self, task, outcome):
            order.append(task.label.treebank)

    toy.run(Listener(), schemes="ud", trials=1, jobs=1)
    assert order[:2] == ["Toy-Two", "Toy-One"]


@pytest.mark.parametrize(
    ("flags", "error", "message"),
    [
        ({"parsers": ["toy", "udpip"]}, InputError, "Did you mean 'udpipe'"),
        ({"parsers": ["toy", "mate"]}, MissingBackend, "MATE_JAR"),
        ({"treebanks": "toy_on"}, InputError, "Did you mean 'toy_one'"),
        ({"schemes": ["ud", "sudd"]}, InputError, "Did you mean 'sud'"),
        ({"set": {"nois": 1}}, InputError, "Did you mean 'noise'"),
        ({"keep": "nsubjj"}, InputError, "Did you mean 'nsubj'"),
    ],
)
def test_mistakes_show_before_anything_trains(toy, monkeypatch, flags, error, message):
    monkeypatch.delenv("MATE_JAR", raising=False)
    with pytest.raises(error, match=message):
        toy.run(**flags)
    assert toy.trained() == []


def test_vectors_reach_the_parser_and_parse_warns_of_words_outside_the_cut(toy, tmp_path):
    vectors = tmp_path / "tiny.vec"
    vectors.write_text("3 2\nthe 0.1 0.2\nzebra 0.3 0.4\na 0.5 0.1\n")
    options = {"epochs": 1, "hidden_layer": 5, "embedding_form": 2}
    study = Study(data=toy.folder, schemes="ud", parsers="udpipe", trials=1, seeds=1, out=toy.out)
    record = run_study(study.overridden(set=options, vectors={"Toy": vectors}))
    assert (toy.out / record.treebanks[0].vectors.path).read_text().split() == [
        "2",
        "2",
        "the",
        "0.1",
        "0.2",
        "a",
        "0.5",
        "0.1",
    ]
    assert "precomputed form embeddings=vectors" in next(toy.out.glob("trials/*/log.txt")).read_text()

    text = tmp_path / "new.conllu"
    text.write_text("1\tthe\t_\tDET\t_\t_\t_\t_\t_\t_\n2\tzebra\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n")
    assert "1 of these 2 words" in command("parse", toy.out / record.cells[0].model, text).stderr


def test_train_then_run_then_parse_on_the_command_line(toy):
    trained = command_json("train", "--study", toy.file, "--scheme", "sud", "--parser", "toy")
    assert [(trial["options"], trial["cached"]) for trial in trained["trials"]] == [
        ({"noise": "0.5"}, False),
        ({"noise": "0.2"}, False),
    ]
    assert trained["dev"] == trained["trials"][1]["dev"]
    assert trained["synthetic"]
    assert all(trial["cpu_seconds"] > 0 for trial in trained["trials"])
    assert command_json("eval", trained["gold"], trained["predictions"])["las"] == trained["test"]["las"]
    toy.trained()

    ran = command_json("run", toy.file)
    assert toy.trained() == ["ud 1 30 0.5", "ud 2 30 0.2"]
    assert ran["failed"] == []
    assert [c["b"] for c in ran["comparisons"]] == [trained["test"]["uas"], trained["test"]["las"]]

    command("train", "--study", toy.file, "--scheme", "ud", "--parser", "toy")
    assert RunFolder.open(toy.out).record().contrasts == [("ud", "sud")]
    parsed = command("parse", trained["model"], trained["gold"], "--trust-model").stdout
    assert arcs(parse_conllu(parsed.split("\n"))) == arcs(read_conllu(trained["predictions"]))


def test_missing_vectors_show_before_anything_is_prepared(toy):
    study = Study(
        data=toy.folder / "treebanks", parsers="udpipe", vectors=toy.folder / "absent.vec", out=toy.out
    )
    with pytest.raises(InputError, match=r"absent\.vec.*harness fetch"):
        run_study(study)
    assert not toy.out.exists()
    estimate_study(study, (warnings := []).append)
    assert "absent.vec" in warnings[0]
