import shutil

import numpy as np
import pytest

from learnability.data import InputError
from learnability.parsers.neural.adapter import EncoderOptions
from learnability.parsers.neural.encoding import INDEX, VECTORS


def open_encoder(model, layer=2, precision="float32", device="cpu"):
    from learnability.parsers.neural.words import WordEncoder

    return WordEncoder(str(model), layer, precision, device)


def written(folder, encoder, sentences, jobs=1):
    folder.mkdir(exist_ok=True)
    return encoder.write(sentences, folder, jobs)


def by_the_library(model, words, layer, **settings):
    """With the whole model, and the tokenizer's own account of which subwords are whose."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model, **settings)
    tokens = tokenizer(list(words), is_split_into_words=True, return_tensors="pt")
    with torch.no_grad():
        (states,) = AutoModel.from_pretrained(model)(**tokens, output_hidden_states=True).hidden_states[layer]
    owners = np.array(tokens.word_ids())
    return np.stack([states.numpy()[owners == word].mean(0) for word in range(len(words))])


@pytest.fixture(scope="module")
def text(sample):
    return [sentence.words for sentence in sample["train"][:120]]


@pytest.mark.extra
@pytest.mark.parametrize("layer", [0, 2, 3])
def test_a_words_vector_is_the_mean_of_its_subwords(encoder, text, tmp_path, layer):
    words = (text[0][0], text[1][0] + text[1][0][:3], text[2][-1])
    opened = open_encoder(encoder, layer)
    assert len(opened.encoder.network.encoder.layer) == max(layer, 1)
    found = written(tmp_path, opened, [words, *text[:9]])[words]
    assert found == pytest.approx(by_the_library(encoder, words, layer), abs=2e-3)


@pytest.mark.extra
def test_a_byte_level_model_with_a_final_norm(encoder, tmp_path):
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import GPT2Config, GPT2Model, GPT2Tokenizer

    vocabulary = {piece: n for n, piece in enumerate(["<|endoftext|>", *sorted(ByteLevel.alphabet()), "Ġt"])}
    GPT2Tokenizer(vocabulary, [("Ġ", "t")]).save_pretrained(tmp_path)
    shape = {"n_embd": 8, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    GPT2Model(GPT2Config(vocab_size=len(vocabulary), **shape)).save_pretrained(tmp_path)
    words = ("the", "été", "too")
    found = written(tmp_path / "out", open_encoder(tmp_path, 1), [words])[words]
    assert found == pytest.approx(by_the_library(tmp_path, words, 1, add_prefix_space=True), abs=1e-4)


@pytest.mark.extra
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_vectors_are_the_same_in_any_company(encoder, text, tmp_path, precision):
    opened = open_encoder(encoder, precision=precision)
    together = written(tmp_path / "all", opened, text, jobs=2)
    for number, words in enumerate(text[::20]):
        assert (written(tmp_path / str(number), opened, [words])[words] == together[words]).all()


@pytest.mark.extra
def test_no_word_is_lost(encoder, text, tmp_path):
    word = text[0][0]
    long, odd = (word,) * 42, ("\u200b", "[SEP]", word * 10, " ", word)
    encoding = written(tmp_path, open_encoder(encoder), [long, odd, long[:14]])
    assert encoding[odd].shape == (5, 48) and encoding[odd].any(axis=1).all()
    assert encoding[long] == pytest.approx(np.tile(encoding[long[:14]], (3, 1)), abs=2e-3)


@pytest.mark.extra
def test_an_encoding_goes_on_from_any_byte(encoder, text, tmp_path, monkeypatch):
    opened = open_encoder(encoder)
    written(tmp_path, opened, text)
    whole, encode, encoded = (tmp_path / VECTORS).read_bytes(), opened._encode, []
    monkeypatch.setattr(opened, "_encode", lambda batch: encoded.extend(batch) or encode(batch))

    def sentences_redone(kept):
        encoded.clear()
        (tmp_path / VECTORS).write_bytes(whole[:kept])
        written(tmp_path, opened, text)
        assert (tmp_path / VECTORS).read_bytes() == whole
        return len(encoded)

    assert [sentences_redone(kept) for kept in (1, len(whole) - 1, len(whole))] == [len(set(text)), 1, 0]
    (tmp_path / INDEX).write_text("{")
    assert sentences_redone(len(whole)) == len(set(text))


@pytest.mark.extra
def test_the_fingerprint_is_of_the_weights_and_not_their_place(encoder, tmp_path):
    from transformers import AutoModel

    fingerprint = open_encoder(encoder).origin.fingerprint
    copy = shutil.copytree(encoder, tmp_path / "copy")
    assert open_encoder(copy, 1, "bfloat16").origin.fingerprint == fingerprint
    model = AutoModel.from_pretrained(encoder)
    model.embeddings.word_embeddings.weight.data[9, 0] += 1e-3
    model.save_pretrained(copy)
    assert open_encoder(copy).origin.fingerprint != fingerprint


@pytest.mark.extra
def test_bad_requests_are_refused(encoder, tmp_path):
    with pytest.raises(InputError, match=r"no layer 4.*0 to 3"):
        open_encoder(encoder, 4)
    with pytest.raises(InputError, match="device 'abacus'"):
        open_encoder(encoder, device="abacus")
    with pytest.raises(InputError, match=r"is neither a folder nor available.*name a local folder"):
        open_encoder(tmp_path / "absent")


@pytest.mark.parametrize(
    ("features", "device", "precision"),
    [
        ({"avx512bf16": True}, "cpu", "bfloat16"),
        ({"avx512bf16": False, "avx512f": True}, "cpu", "float32"),
        ({"avx512bf16": True}, "cuda", "float32"),
    ],
)
def test_bfloat16_is_for_processors_that_have_it(monkeypatch, features, device, precision):
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", lambda: features)
    assert EncoderOptions().precision_on(device) == precision
    assert EncoderOptions(precision="float32").precision_on(device) == "float32"
