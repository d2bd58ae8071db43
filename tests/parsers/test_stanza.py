import re
from dataclasses import replace

import pytest

from backend_support import SMALL_STANZA, require_backend
from learnability.data.sample import generate_sample
from learnability.eval.labels import LabelPolicy
from learnability.eval.scores import evaluate
from learnability.parsers import Parsing, Training, load_parser


@pytest.mark.parametrize(
    ("chosen", "rate"),
    [({}, 2.0), ({"optim": "adam"}, 0.003), ({"optim": "adamw"}, 0.003), ({"optim": "adam", "lr": "2"}, 2.0)],
)
def test_the_default_rate_suits_the_optimiser(chosen, rate):
    assert load_parser("stanza").schema.resolve(chosen).model_dump()["lr"] == rate


@pytest.mark.extra
def test_the_checkpoint_is_chosen_by_the_label_policy_through_both_optimisers(tmp_path, capsys):
    """Dev's labels are right only once cut at the colon, as Stanza would cut them, and its heads are wrong.

    So Stanza's own scorer and the policy disagree, and dev soon stops improving.
    """
    require_backend("stanza")
    parser, sample = load_parser("stanza"), generate_sample()["sud"]
    train = [
        replace(s, deprels=tuple("comp:obj" if h else "root" for h in s.heads)) for s in sample["train"][:30]
    ]
    dev = [s.with_arcs([*range(2, len(s) + 1), 0], ["comp:obl"] * (len(s) - 1) + ["root"]) for s in train]
    options = parser.schema.resolve(SMALL_STANZA | {"epochs": 40, "patience": 1})
    (model := tmp_path / "model").mkdir()
    parser.train(Training(train, dev, model, tmp_path, options, 1, LabelPolicy()))
    epochs = [(las, uas) for uas, las in re.findall(r"UAS (\S+), LAS ([\d.]+)", capsys.readouterr().out)]
    arcs = parser.parse(Parsing([s.blinded() for s in dev], model, tmp_path, options))
    kept = evaluate(dev, [s.with_arcs(*found) for s, found in zip(dev, arcs, strict=True)], LabelPolicy())
    assert 3 <= len(epochs) < 40
    assert (f"{kept.las:.2f}", f"{kept.uas:.2f}") == max(epochs, key=lambda pair: tuple(map(float, pair)))
