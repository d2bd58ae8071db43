import pytest

from backend_support import require_backend
from learnability.data import Sentence
from learnability.data.trees import is_tree
from learnability.eval.labels import LabelPolicy
from learnability.parsers import Parsing, Training, load_parser

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"


def test_an_encoder_folder_is_found_from_any_working_directory(tmp_path, monkeypatch):
    (tmp_path / "bert").mkdir()
    monkeypatch.chdir(tmp_path)
    schema = load_parser("combo").schema
    assert schema.resolve({"encoder": "bert"}).base_model == str(tmp_path / "bert")
    assert schema.resolve({"encoder": PRETRAINED}).base_model == PRETRAINED


@pytest.mark.extra
def test_a_pretrained_encoder_takes_sentences_past_its_length_limit(tmp_path, monkeypatch):
    require_backend("combo")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    # Its tokeniser makes 600 subwords of these 30 words, and none of a zero-width space.
    long = Sentence.of(["." * 20] * 30, range(30), ["root"] + ["dep"] * 29)
    short = Sentence.of(["Dogs", "\u200b", "bark"], [3, 1, 0], ["subj", "dep", "root"])
    parser = load_parser("combo")
    options = parser.schema.resolve({"encoder": PRETRAINED, "epochs": 1})
    (model := tmp_path / "model").mkdir()
    # Training refuses to go on if COMBO leaves a sentence out.
    parser.train(Training([long, short], [short], model, tmp_path, options, 1, LabelPolicy()))

    gone = options.model_copy(update={"base_model": "/the/model/holds/its/own/encoder"})
    parsed = parser.parse(Parsing([short.blinded(), long.blinded()], model, tmp_path, gone))
    assert [len(arcs.heads) for arcs in parsed] == [3, 30]
    assert all(is_tree(arcs.heads) for arcs in parsed)
    assert sum(path.stat().st_size for path in model.rglob("*")) < 100e6
