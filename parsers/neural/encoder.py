"""Loads and runs a Hugging Face encoder, for the neural parsers and the probe. This module imports torch."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ...data.errors import InputError
from .source import first_line, pools_subwords, unloadable

DEFAULT_POSITIONS = 512

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class FrozenEncoder:
    """A pretrained encoder and its tokenizer, for inference. `limit` is the most subwords per input."""

    def __init__(self, model: str, device: str = "cpu", random_seed: int | None = None) -> None:
        """Load `model`, a Hugging Face name or a folder. With `random_seed`, the weights are random."""
        self.model, self.device = model, _usable(device)
        self.tokenizer = load_tokenizer(model)
        with _loading(model):
            config = AutoConfig.from_pretrained(model, trust_remote_code=False)
            network = _pretrained(model, config) if random_seed is None else _random(config, random_seed)
        network = network.get_encoder() if network.config.is_encoder_decoder else network
        self.network: Any = network.float().eval().to(self.device)
        # RoBERTa and its kin number positions from after the padding index.
        unused = 1 + (getattr(getattr(network, "embeddings", None), "padding_idx", None) or -1)
        # With relative positions there is no limit: T5 states none, and XLNet states -1.
        stated = getattr(network.config, "max_position_embeddings", None) or -1
        positions = stated if stated > 0 else DEFAULT_POSITIONS
        self.limit: int = min(self.tokenizer.model_max_length, positions - unused)

    def fingerprint(self) -> str:
        """Return a hash of the weights and vocabulary, whatever their name, folder or file format."""
        weights = [
            hashlib.sha256(tensor.detach().cpu().contiguous().numpy()).hexdigest()
            for name, tensor in self.network.named_parameters()
            if not _is_unused(name)
        ]
        vocabulary = sorted(self.tokenizer.get_vocab().items())
        return hashlib.sha256(json.dumps([sorted(weights), vocabulary]).encode()).hexdigest()

    @torch.inference_mode()
    def layers(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Return each layer's hidden states, as sentences × subwords × width. Layer 0 is the embeddings."""
        try:
            return self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        except torch.OutOfMemoryError:
            raise
        except Exception as error:  # Each model family raises its own kind.
            cause = f"the model {self.model!r} cannot encode the text ({first_line(error)})"
            raise InputError(cause, "Check that it is a text encoder, with its own tokenizer.") from None

    def require_every_subword(self, layers: Sequence[torch.Tensor], ids: torch.Tensor) -> None:
        """Raise `InputError` if a layer has fewer vectors than there are subwords in `ids`."""
        if any(layer.shape[1] < ids.shape[1] for layer in layers):
            raise pools_subwords(self.model)

    def drop_layers_above(self, layer: int) -> None:
        """Remove the layers above `layer`, to save time.

        The layers are kept if removing them would change the output of `layer`, as a final layer norm does.
        """
        ids = torch.tensor([self.tokenizer("a")["input_ids"]], device=self.device)
        whole = self.layers(ids, torch.ones_like(ids))
        stacks = (module for module in self.network.modules() if isinstance(module, torch.nn.ModuleList))
        blocks = next((stack for stack in stacks if len(stack) == len(whole) - 1), None)
        if blocks is None:
            return
        dropped = blocks[max(layer, 1) :]
        del blocks[max(layer, 1) :]
        with suppress(IndexError, InputError):
            if torch.equal(self.layers(ids, torch.ones_like(ids))[layer], whole[layer]):
                return
        blocks.extend(dropped)

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch], jobs: int) -> Iterator[Result]:
        """Yield `work(batch)` for each batch in order, running up to `jobs` batches at once on a CPU.

        Each batch runs on a single thread, so the results do not depend on `jobs`.
        """
        jobs = jobs if self.device.type == "cpu" else 1
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        pool = ThreadPoolExecutor(jobs)
        running: deque[Future[Result]] = deque()
        try:
            for batch in batches:
                running.append(pool.submit(work, batch))
                if len(running) > 2 * jobs:
                    yield running.popleft().result()
            yield from (future.result() for future in running)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def load_tokenizer(model: str) -> Any:
    with _loading(model):
        tokenizer: Any = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"the model {model!r} has no vocabulary", "Save its tokenizer beside it.")
    return tokenizer


def _is_unused(weight: str) -> bool:
    """Return whether the named weight belongs to the pooler, which does not affect the hidden states."""
    return "pooler" in weight


def _encoder_class(config: Any) -> Any:
    """Return the class of an encoder that was saved without its decoder, such as T5EncoderModel, or None."""
    names = [name for name in config.architectures or () if name.endswith("EncoderModel")]
    return getattr(transformers, names[0], None) if names else None


def _pretrained(model: str, config: Any) -> Any:
    loader = _encoder_class(config) or AutoModel
    network, loading = loader.from_pretrained(model, output_loading_info=True, trust_remote_code=False)
    # The library fills missing weights at random, which would silently distort the results.
    if missing := sorted(key for key in loading["missing_keys"] if not _is_unused(key)):
        cause = f"the model {model!r} lacks {len(missing)} of its weights, such as {missing[0]}"
        raise InputError(cause, "Check that its weights and its config.json belong together.")
    return network


def _random(config: Any, seed: int) -> Any:
    build = _encoder_class(config) or AutoModel.from_config
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return build(config)


def _usable(name: str) -> torch.device:
    """Return the torch device called `name`, or raise `InputError` if no tensor can be made on it."""
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = f"the device {name!r} cannot be used ({first_line(error)})"
        raise InputError(cause, "Leave out --device to use the CPU.") from None
    return torch.device(name)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    """Turn failures to load `model` into `InputError`, and silence transformers' warnings meanwhile.

    Every encoder that was saved with a task head triggers a warning about unused weights.
    """
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Each file format and model family raises its own kind.
        raise unloadable(model, error) from None
    finally:
        logging.set_verbosity(level)
