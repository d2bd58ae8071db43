"""The whole path, with a small real encoder from Hugging Face."""

import json
import shutil
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from typer.testing import CliRunner

from learnability.data import InputError, LearnabilityError
from learnability.harness import ProbeOptions, RunFolder, align_treebanks, measure_folders, probe_corpus
from learnability.harness.cli.commands import app
from learnability.harness.paradigms import embeddings, probe
from learnability.harness.paradigms.embeddings import EncoderWeights, embed
from learnability.harness.prepare.encodings import model_revision
from parallel_support import SMALL_ENCODER, require_probe_extra, without_figures, write_chains

pytestmark = pytest.mark.extra

OPTIONS = ProbeOptions(SMALL_ENCODER, layers=(1, 6))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    require_probe_extra()
    folder = tmp_path_factory.mktemp("probe")
    align_treebanks(*write_chains(folder, 80), folder / "<b>chains")
    return measure_folders([folder / "<b>chains"])[0]


def fitting_here():
    """With one job, this saves the seconds that a child spends on imports."""
    return patch("learnability.harness.paradigms.fits.FitProbe.needs_child", False)


def probe_in_process(corpus, options):
    with fitting_here():
        return probe_corpus(corpus, options, jobs=1)


@pytest.fixture(scope="module")
def probed(corpus):
    return probe_in_process(corpus, OPTIONS)


@pytest.fixture(scope="module")
def saved_model(corpus, tmp_path_factory):
    """Save a tiny BERT with the real tokenizer and room for 8 tokens."""
    from transformers import AutoTokenizer, BertConfig, BertModel

    folder = tmp_path_factory.mktemp("model")
    shape = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    BertModel(BertConfig(max_position_embeddings=8, **shape)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(SMALL_ENCODER).save_pretrained(folder)
    return folder


def vectors_of(texts, model, folder, pooling="cls", seed=None, progress=lambda *_: None, device="cpu"):
    weights = EncoderWeights(str(model), model_revision(str(model)), pooling, seed)
    return embed(texts, weights, RunFolder.create(folder), device=device, jobs=2, progress=progress)


def test_the_command(corpus, probed):
    arguments = ["probe", str(corpus.run.root), "--model", SMALL_ENCODER, "--probe", "ridge", "--jobs", "1"]
    with fitting_here(), without_figures():
        result = json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)
    assert (result["layers"], result["truncated"]) == ([1, 2, 3, 4, 5, 6], 0)
    assert result["duplicates"] == 80 - len(set(corpus.texts)) > 0
    rho = {
        (row["source"], row["layer"]): row["rho"]
        for row in result["scores"]
        if (row["setting"], row["side"], row["feature"]) == ("all", "constituency", "max-depth")
    }
    # In these chains, depth follows from length.
    assert rho["length", None] == pytest.approx(1)
    assert rho["pretrained", 1] > 0.7
    assert any(rho["pretrained", layer] != rho["random", layer] for layer in result["layers"])
    report = corpus.run.root / "probe-ridge"
    assert "<b>chains" not in (report / "report.html").read_text("utf-8")
    assert len((report / "tables/scores.csv").read_text("utf-8").splitlines()) == 1 + (2 * 6 + 1) * 3 * 8


def test_a_rerun_remakes_only_what_is_missing_and_jobs_change_nothing(corpus, probed):
    for path in sorted(corpus.run.root.glob("fits/*"))[::2]:
        path.write_text(path.read_text().replace('"unconverged": ', '"unconverged": 1'))
    part = min(corpus.run.root.glob("embeddings/*.npz"))
    whole = part.read_bytes()
    part.write_bytes(whole[:5000] + bytes(8) + whole[5008:])
    steps = []
    again = probe_corpus(corpus, OPTIONS, jobs=2, progress=lambda *step: steps.append(step))
    assert part.read_bytes() == whole
    assert len({step for step, _, _ in steps if "encoded" in step}) == 1
    assert 0 < next(done for step, done, _ in steps if "fitted" in step) < steps[-1][2]
    np.testing.assert_equal(again.replicates, probed.replicates)
    assert again.unconverged == probed.unconverged
    steps.clear()
    probe_corpus(corpus, OPTIONS, progress=lambda *step: steps.append(step))
    assert steps == []


def test_other_targets_are_fitted_anew(corpus, probed):
    swapped = replace(corpus, measures=replace(corpus.measures, values=corpus.measures.values[:, ::-1]))
    other = probe_in_process(swapped, replace(OPTIONS, layers=(1,)))
    np.testing.assert_equal(other.rho["pretrained", 1, "all"], probed.rho["pretrained", 1, "all"][:, ::-1])


@pytest.mark.parametrize("pooling", probe.POOLINGS)
def test_batched_vectors_are_those_of_each_sentence_alone(corpus, tmp_path, pooling):
    import torch
    from transformers import AutoModel, AutoTokenizer

    texts = ["a much longer sentence comes first here", "short", "of middling length", "short"]
    vectors = vectors_of(texts, SMALL_ENCODER, tmp_path, pooling).layer(3)
    model, tokenizer = AutoModel.from_pretrained(SMALL_ENCODER), AutoTokenizer.from_pretrained(SMALL_ENCODER)
    for text, vector in zip(texts, vectors, strict=True):
        with torch.no_grad():
            (states,) = model(
                **tokenizer(text, return_tensors="pt"), output_hidden_states=True
            ).hidden_states[3]
        assert vector == pytest.approx((states[0] if pooling == "cls" else states.mean(0)).numpy(), abs=1e-4)


def test_an_interrupted_encoding_resumes_with_the_same_random_weights(saved_model, tmp_path, monkeypatch):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(embeddings, "PART_SENTENCES", 2)
    texts, steps = ["dog " * count for count in range(1, 9)], []
    with pytest.raises(KeyboardInterrupt):
        vectors_of(texts, saved_model, tmp_path / "a", seed=1, progress=interrupt)
    resumed = vectors_of(
        texts, saved_model, tmp_path / "a", seed=1, progress=lambda done, _: steps.append(done)
    )
    assert (steps, resumed.truncated) == ([2, 4, 6, 8], 2)
    assert (resumed.layer(2) == vectors_of(texts, saved_model, tmp_path / "b", seed=1).layer(2)).all()
    assert (resumed.layer(2) != vectors_of(texts, saved_model, tmp_path / "a", seed=2).layer(2)).any()


def test_a_part_with_other_vectors_than_were_listed_is_encoded_again(saved_model, tmp_path):
    first, second = (vectors_of([text], saved_model, tmp_path) for text in ("dog", "cat"))
    expected = first.layer(1)
    shutil.copy(second.parts[0], first.parts[0])
    assert (vectors_of(["dog"], saved_model, tmp_path).layer(1) == expected).all()
    assert (second.layer(1) != expected).any()


def test_a_model_that_cannot_serve_is_refused(saved_model, tmp_path):
    with pytest.raises(InputError, match="device 'abacus'"):
        vectors_of(["a"], saved_model, tmp_path, device="abacus")
    with pytest.raises(InputError, match=r"no config\.json"):
        vectors_of(["a"], tmp_path, tmp_path)
    model = shutil.copytree(saved_model, tmp_path / "model")
    config = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 3}))
    assert model_revision(str(model)) != model_revision(str(saved_model))
    with pytest.raises(InputError, match=r"lacks \d+ of its weights"):
        vectors_of(["a"], model, tmp_path)
    (model / "model.safetensors").unlink()
    with pytest.raises(InputError, match="cannot be loaded"):
        vectors_of(["a"], model, tmp_path)


def test_bad_requests_are_refused(corpus, probed, monkeypatch):
    with pytest.raises(InputError, match="no layer 7"):
        probe_corpus(corpus, replace(OPTIONS, layers=(7,)))
    with pytest.raises(InputError, match="needs 30 different sentences"):
        probe_corpus(replace(corpus, texts=corpus.texts[:5] * 16), OPTIONS)
    with pytest.raises(InputError, match="Did you mean 'ridge'"):
        ProbeOptions(probe="rige")
    monkeypatch.setattr(probe, "find_spec", lambda name: name != "torch")
    with pytest.raises(LearnabilityError, match=r"needs torch.*pip install scikit-learn 'torch>=2.6'"):
        probe_corpus(corpus, OPTIONS)
