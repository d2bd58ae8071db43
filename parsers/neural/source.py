"""Locates an encoder's files and reads its depth and width, without loading or downloading its weights."""

from pathlib import Path
from typing import NamedTuple

from ...data.errors import InputError

LOCAL_FOLDER = (
    "Check the name and the network, or name a local folder that holds it: --set encoder=DIR in a study, "
    "--encoder DIR to parse, --model DIR to probe. `hf download NAME --local-dir DIR` makes one."
)
# The names under which transformers saves and reads a model and its tokenizer.
MODEL_FILES = """
    config.json generation_config.json adapter_config.json adapter_model.bin
    *.safetensors *.safetensors.index.json pytorch_model*.bin pytorch_model.bin.index.json
    tokenizer.json tokenizer.*.json tokenizer_config.json special_tokens_map.json added_tokens.json
    chat_template.jinja vocab.txt vocab.json vocab-src.json vocab-tgt.json entity_vocab.json target_vocab.json
    merges.txt bpe.codes dict.txt *.model tokenizer.model.v* *.spm *.tokenizer tekken.json
    byte_maps.json emoji.json normalizer.json word_pronunciation.json word_shape.json
"""
# Where either is present, transformers reads it in place of a pickled pytorch_model.bin.
SAFETENSORS_FILES = ("model.safetensors", "model.safetensors.index.json")
# These model types pool subwords, so the sequence is shorter in their middle layers.
POOLING_FAMILIES = ("canine", "funnel")


class Shape(NamedTuple):
    """An encoder's number of layers, and the size of its hidden states."""

    depth: int
    width: int

    def layer(self, chosen: int | None) -> int:
        """Return the layer `chosen` after checking that it exists, or by default the one two thirds up."""
        if chosen is None:
            return round(2 * self.depth / 3)
        if chosen > self.depth:
            raise InputError(f"the encoder has no layer {chosen}", f"Choose from 0 to {self.depth}.")
        return chosen


DEFAULT_ENCODER, DEFAULT_SHAPE = "FacebookAI/xlm-roberta-base", Shape(depth=12, width=768)


def find_config(model: str) -> Path:
    """Return the path of the config.json of a local folder or of a model on Hugging Face.

    A Hugging Face model's file is downloaded into the cache, in a folder named for the model's commit.
    """
    if (folder := Path(model)).is_dir():
        if not (folder / "config.json").is_file():
            raise InputError("there is no config.json", "Name a folder made by save_pretrained.", path=folder)
        return folder / "config.json"
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, "config.json"))
    except Exception as error:  # The hub's own errors, and those of whichever HTTP library it uses.
        reason = type(error).__name__
        cause = f"the model {model!r} is neither a folder nor available from Hugging Face ({reason})"
        raise InputError(cause, LOCAL_FOLDER) from None


def model_files(folder: Path) -> set[Path]:
    """Return the files in a model's folder that can affect its vectors.

    A README, a licence and weights for other libraries are left out.
    """
    return {file for pattern in MODEL_FILES.split() for file in folder.glob(pattern) if file.is_file()}


def may_load_pickle(model: str) -> bool:
    """Return whether an encoder's weights may be a pickle, going by local files alone."""
    if model == DEFAULT_ENCODER:
        return False
    folder = Path(model)
    if folder.is_dir() or folder.is_absolute():
        has_safetensors = any((folder / name).is_file() for name in SAFETENSORS_FILES)
        return not has_safetensors and any(folder.glob("*.bin"))
    try:
        from huggingface_hub import try_to_load_from_cache

        return not any(isinstance(try_to_load_from_cache(model, name), str) for name in SAFETENSORS_FILES)
    except (ImportError, ValueError):  # Without the library, or under an invalid name, nothing is loaded.
        return False


def shape_of(model: str) -> Shape:
    """Return an encoder's depth and width from its config, or raise `InputError` if it is unsuitable.

    The default encoder's shape is a constant, so that a dry run needs no network, and no run has to import
    torch for it.
    """
    if model == DEFAULT_ENCODER:
        return DEFAULT_SHAPE
    path = find_config(model)
    from transformers import AutoConfig

    try:
        config = AutoConfig.from_pretrained(path.parent, trust_remote_code=False)
        shape = Shape(config.num_hidden_layers, config.hidden_size)
    except Exception as error:  # Each model family raises its own kind.
        raise unloadable(model, error) from None
    if config.model_type in POOLING_FAMILIES:
        raise pools_subwords(model)
    if config.model_type == "xmod" and not config.default_language:
        hint = 'Save it in a folder, and set "default_language" in its config.json to one of "languages".'
        raise InputError(f"the model {model!r} has an adapter for each language, and none is chosen", hint)
    return shape


def pools_subwords(model: str) -> InputError:
    """Build the error for an encoder that does not keep one vector per subword."""
    cause = f"the model {model!r} pools its subwords, so its layers have no vector for each"
    return InputError(cause, "Choose an encoder that keeps them apart, as BERT, XLM-R and T5 do.")


def unloadable(model: str, error: Exception) -> InputError:
    """Build the error for an encoder whose loading raised `error`."""
    return InputError(f"the model {model!r} cannot be loaded ({first_line(error)})", LOCAL_FOLDER)


def first_line(error: Exception) -> str:
    """Return the first line of an exception's message, or its class name if the message is empty."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
