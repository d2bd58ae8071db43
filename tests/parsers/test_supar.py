import pytest

from backend_support import SUPAR_NOTICES, require_backend
from learnability.data import Sentence
from learnability.eval.labels import LabelPolicy
from learnability.parsers import BackendError, Parsing, Training, load_parser

pytestmark = [pytest.mark.extra, pytest.mark.filterwarnings(SUPAR_NOTICES)]

CROSSING = Sentence.of(["a", "b", "c", "New York"], [3, 0, 2, 1], ["x", "root", "y", "z"])


@pytest.fixture
def supar(monkeypatch):
    require_backend("supar")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    return load_parser("supar")


def test_it_learns_crossing_arcs_and_keeps_one_vector_a_word(supar, tmp_path):
    small = dict.fromkeys(["n_lstm_hidden", "n_arc_mlp", "n_rel_mlp", "n_feat_embed", "n_char_hidden"], 16)
    options = supar.schema.resolve(small | {"epochs": 8, "n_lstm_layers": 1, "batch_size": 20, "lr": 0.02})
    (model := tmp_path / "model").mkdir()
    rows = ["4 2", "A 1 2", "a 3 4", "New\u00a0York 5 6", "NEW\u00a0YORK 7 8", ""]
    (vectors := tmp_path / "words.vec").write_text("\n".join(rows), encoding="utf-8")
    supar.train(
        Training([CROSSING] * 20, [CROSSING], model, tmp_path, options, 1, LabelPolicy(), vectors=vectors)
    )
    assert (tmp_path / "vectors.txt").read_text(encoding="utf-8") == "a 3 4\nnew␣york 5 6\n"
    (arcs,) = supar.parse(Parsing([CROSSING.blinded()], model, tmp_path, options))
    assert CROSSING.with_arcs(*arcs) == CROSSING


def test_a_missing_model_starts_no_download(supar, tmp_path):
    with pytest.raises(BackendError, match="the model is missing"):
        supar.parse(Parsing([CROSSING.blinded()], tmp_path, tmp_path, supar.schema.resolve({})))


def test_a_missing_gpu_is_an_error_and_not_the_cpu(supar, tmp_path):
    with pytest.raises(BackendError, match="no device cuda:99"):
        supar.parse(Parsing([], tmp_path, tmp_path, supar.schema.resolve({}), device="cuda:99"))
