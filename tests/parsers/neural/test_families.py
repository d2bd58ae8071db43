"""Encoders of families that differ from BERT's, each tiny and untrained."""

import pytest

from learnability.data import InputError
from learnability.parsers.neural.source import shape_of

pytestmark = pytest.mark.extra

BERT = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
T5 = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 3, "num_heads": 2}
FUNNEL = {"block_sizes": [1, 1], "d_model": 16, "n_head": 2, "d_head": 8, "d_inner": 16}


@pytest.fixture
def save(encoder, tmp_path):
    """Saves a model of the named class beside the tiny encoder's tokenizer."""
    import transformers

    def saved(name, **shape):
        tokenizer, kind = transformers.AutoTokenizer.from_pretrained(encoder), getattr(transformers, name)
        model = kind(kind.config_class(**{"vocab_size": len(tokenizer)} | shape)).eval()
        model.save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
        return str(tmp_path / name), model

    return saved


def encode(model, words, folder):
    from learnability.parsers.neural.words import WordEncoder

    return WordEncoder(model, 2, "float32").write([words], folder)[words]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("XLNetModel", {"d_model": 16, "n_layer": 3, "n_head": 2, "d_inner": 16}),
        ("XmodModel", BERT | {"default_language": "en_XX"}),
        ("T5EncoderModel", T5),
        ("MT5EncoderModel", T5),
        ("UMT5EncoderModel", T5),
    ],
)
def test_the_vectors_are_the_models_own(save, sample, tmp_path, name, shape):
    from transformers import AutoTokenizer

    from learnability.parsers.neural.encoder import FrozenEncoder

    (folder, model), words = save(name, **shape), sample["train"][0].words[:3]
    ids = AutoTokenizer.from_pretrained(folder)(" ".join(words), return_tensors="pt")["input_ids"]
    expected = model(input_ids=ids, output_hidden_states=True).hidden_states[2][0, 1:-1]
    assert encode(folder, words, tmp_path) == pytest.approx(expected.detach().numpy(), rel=2e-3, abs=2e-3)
    random = FrozenEncoder(folder, random_seed=1)
    assert [layer.shape for layer in random.layers(ids, ids.clamp(max=1))] == [(1, 5, 16)] * 4
    assert random.limit >= 510


@pytest.mark.parametrize(
    ("name", "shape", "message"),
    [
        ("CanineModel", BERT | {"num_hash_buckets": 64}, "pools its subwords"),
        ("FunnelModel", FUNNEL, "pools its subwords"),
        ("XmodModel", BERT, "none is chosen.*default_language"),
    ],
)
def test_a_family_that_cannot_serve_is_refused_by_its_configuration(save, name, shape, message):
    with pytest.raises(InputError, match=message):
        shape_of(save(name, **shape)[0])


def test_any_other_model_that_pools_is_refused_as_it_encodes(save, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("learnability.parsers.neural.source.POOLING_FAMILIES", ())
    with pytest.raises(InputError, match="pools its subwords"):
        encode(save("FunnelModel", **FUNNEL)[0], sample["train"][0].words, tmp_path)


@pytest.mark.parametrize(("name", "shape"), [("ViTModel", BERT), ("BertModel", BERT | {"vocab_size": 5})])
def test_a_model_that_fails_on_text_is_named(save, sample, tmp_path, name, shape):
    with pytest.raises(InputError, match=f"{name}' cannot encode the text"):
        encode(save(name, **shape)[0], sample["train"][0].words, tmp_path)


def test_a_word_is_unknown_if_any_of_it_is(encoder, sample):
    from learnability.parsers.neural.words import unknown_share

    word = sample["train"][0].words[0]
    assert unknown_share(encoder, [word] * 5 + [word + word, f"{word}-अ", "अ", "अ", "\u200b"]) == 40
