import lzma
import subprocess
import sys

import pytest

from backend_support import require_backend
from learnability.data import Sentence
from learnability.data.trees import crossing_arcs
from learnability.eval.labels import LabelPolicy
from learnability.parsers import Parsing, Training, load_parser

pytestmark = pytest.mark.extra

CROSSING = Sentence.of("abcd", [3, 0, 2, 1], ["x", "root", "y", "z"])


def test_eisner_with_vectors_keeps_one_epoch(tmp_path):
    require_backend("uuparser-graph")
    parser = load_parser("uuparser-graph")
    small = {"epochs": 3, "char_emb_size": 0, "char_lstm_output_size": 2, "lstm_output_size": 8}
    options = parser.schema.resolve(small | {"projective": True})
    (model := tmp_path / "model").mkdir()
    (vectors := tmp_path / "words.vec").write_text("3 2\na 1 2\n\u00a0 3 4\nunseen 5 6\n", encoding="utf-8")
    parser.train(
        Training([CROSSING] * 5, [CROSSING], model, tmp_path, options, 1, LabelPolicy(), vectors=vectors)
    )
    assert len(list(tmp_path.glob("barchybrid.model[0-9]"))) == 1
    with lzma.open(model / "vectors.xz", "rt", encoding="utf-8") as kept:
        assert kept.readlines()[1:] == ["a 1 2\n", "unseen 5 6\n"]

    vectors.unlink()
    (arcs,) = parser.parse(Parsing([CROSSING.blinded()], model, tmp_path, options))
    assert any(crossing_arcs(CROSSING.heads)) and not any(crossing_arcs(arcs.heads))


def test_the_trials_seed_reaches_pythons_generator():
    require_backend("uuparser-graph")
    # UUParser shuffles the sentences and drops words with it.
    code = """if True:
        import random, sys, types
        from learnability.parsers import uuparser_driver as driver
        for seed in (1, 2):
            options = types.SimpleNamespace(predict=False, dynet_seed=seed)
            driver.parser.main = lambda: driver.utils.set_seeds(options)
            sys.argv = ["", "{}"]
            driver.main()
            assert random.random() == random.Random(seed).random()
    """
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
    assert load_parser("uuparser-graph").version() != "2.4 (DyNet 2.2)"
