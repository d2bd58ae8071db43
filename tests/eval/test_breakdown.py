import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import Sentence
from learnability.eval import Evaluation, mean_difference
from learnability.eval.breakdown import SPLITS, WordClasses, breakdown
from support import heads, sentences


def test_a_sentence_worked_out_on_paper():
    forms, upos = ["she", "has", "slept", "well"], ["PRON", "AUX", "VERB", "ADV"]
    first = Sentence.of(forms, [3, 3, 0, 3], ["nsubj:pass", "aux", "root", "advmod"], upos=upos)
    second = Sentence.of(forms, [3, 0, 2, 3], ["subj", "root", "comp:aux", "mod"])
    a, b = ([Evaluation.from_marks(marks, np.array([4]))] for marks in ("2221", "2002"))
    parts = breakdown(WordClasses.of([first], [second]), a, b)
    assert {(part.split, part.part): (part.share, part.contribution) for part in parts} == {
        ("error", "attachment"): (100, 50),
        ("error", "labelling"): (100, -25),
        ("head", "differs"): (50, 50),
        ("head", "same"): (50, -25),
        ("length", "1"): (25, -25),
        ("length", "2"): (25, 0),
        ("length", "root"): (50, 50),
        ("crossing", "neither"): (50, 0),
        ("crossing", "second"): (50, 25),
        ("upos", "PRON"): (25, 0),
        ("upos", "AUX"): (25, 25),
        ("upos", "VERB"): (25, 25),
        ("upos", "ADV"): (25, -25),
        ("relation", "nsubj"): (25, 0),
        ("relation", "aux"): (25, 25),
        ("relation", "root"): (25, 25),
        ("relation", "advmod"): (25, -25),
    }


@given(st.lists(sentences(), min_size=1, max_size=4), st.sampled_from(["uas", "las"]), st.data())
def test_the_parts_of_every_split_add_up_to_the_whole(first, metric, data):
    second = [s.with_arcs(data.draw(heads(len(s), len(s))), s.deprels) for s in first]
    lengths = np.array([len(sentence) for sentence in first])
    marks = st.lists(
        st.text("012", min_size=int(sum(lengths)), max_size=int(sum(lengths))), min_size=1, max_size=3
    )
    a, b = ([Evaluation.from_marks(seed, lengths) for seed in data.draw(marks)] for _ in "ab")
    parts, whole = breakdown(WordClasses.of(first, second), a, b, metric), mean_difference(a, b, metric)
    for split in SPLITS if metric == "las" else SPLITS[1:]:
        total = sum(part.contribution for part in parts if part.split == split)
        assert total == pytest.approx(whole.a - whole.b, abs=1e-9)
