"""Loading and running a Hugging Face encoder, for the parsers and the probe. Importing this imports torch."""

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
    def __init__(self, model: str, device: str = "cpu", random_seed: int | None = None) -> None:
        """With a seed, the model has the same architecture and random weights."""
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
        """Of the weights and the vocabulary, whichever name, folder or file format they came from."""
        weights = [
            hashlib.sha256(tensor.detach().cpu().contiguous().numpy()).hexdigest()
            for name, tensor in self.network.named_parameters()
            if not _is_unused(name)
        ]
        vocabulary = sorted(self.tokenizer.get_vocab().items())
        return hashlib.sha256(json.dumps([sorted(weights), vocabulary]).encode()).hexdigest()

    @torch.inference_mode()
    def layers(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Each is sentences × subwords × width. Layer 0 is the embedding table."""
        try:
            return self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        except torch.OutOfMemoryError:
            raise
        except Exception as error:  # Each model family raises its own kind.
            cause = f"the model {self.model!r} cannot encode the text ({first_line(error)})"
            raise InputError(cause, "Check that it is a text encoder, with its own tokenizer.") from None

    def require_every_subword(self, layers: Sequence[torch.Tensor], ids: torch.Tensor) -> None:
        if any(layer.shape[1] < ids.shape[1] for layer in layers):
            raise pools_subwords(self.model)

    def drop_layers_above(self, layer: int) -> None:
        """Saves their time. A model whose output that would change, as a final norm does, keeps them."""
        ids = torch.tensor([self.tokenizer("a")["input_ids"]], device=self.device)
        whole = self.layers(ids, torch.ones_like(ids))
        stacks = (module for module in self.network.modules() if isinstance(module, torch.nn.ModuleList))
        if (blocks := next((stack for stack in stacks if len(stack) == len(whole) - 1), None)) is None:
            return
        dropped = blocks[max(layer, 1) :]
        del blocks[max(layer, 1) :]
        with suppress(IndexError, InputError):
            if torch.equal(self.layers(ids, torch.ones_like(ids))[layer], whole[layer]):
                return
        blocks.extend(dropped)

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch], jobs: int) -> Iterator[Result]:
        """Batches run side by side on one thread each, so the results don't depend on `jobs`."""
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
    return "pooler" in weight


def _encoder_class(config: Any) -> Any:
    """That of an encoder saved without its decoder, such as T5EncoderModel, or None."""
    names = [name for name in config.architectures or () if name.endswith("EncoderModel")]
    return getattr(transformers, names[0], None) if names else None


def _pretrained(model: str, config: Any) -> Any:
    loader = _encoder_class(config) or AutoModel
    network, loading = loader.from_pretrained(model, output_loading_info=True, trust_remote_code=False)
    # The library fills missing weights at random, which would pass for a finding.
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
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = f"the device {name!r} cannot be used ({first_line(error)})"
        raise InputError(cause, "Leave out --device to use the CPU.") from None
    return torch.device(name)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    """Silences the report on unused weights, which every encoder saved with a task head draws."""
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
