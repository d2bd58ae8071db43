"""Each parser's hyperparameter search. Every treebank and scheme gets the same options and seeds.

A trial is one training with one set of options (hyperparameters) and one seed. A study's `set` fixes options
to given values in every trial. A scheme is an annotation scheme.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Self

from ...data.errors import InputError, unknown
from ...parsers.backend import TorchParser, check_device_name, require_device
from ...parsers.base import Options, Parser
from ...parsers.registry import load_parser
from .settings import MAX_SEEDS, Study
from .values import MAX_TRIALS

FOLD_STRIDE = 20_000_003
"""The amount by which a training seed grows from one cross-validation fold to the next."""
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class TrialConfig:
    """The hyperparameters and the seed of one trial. Trial 1 has the defaults, except for fixed options."""

    number: int
    options: Options
    seed: int


@dataclass(frozen=True)
class ParserSearch:
    """One of a study's parsers, with the trials of its hyperparameter search."""

    name: str
    parser: Parser[Any]
    setup: dict[str, Any]
    """The parser's settings other than its options, such as its commands or its jar."""
    inputs: list[str]
    """The input columns that the study offers and the parser can use."""
    configs: list[TrialConfig]
    adapter: str
    """The name of the underlying parser, which differs from `name` for a variant (`use = ...`).

    A variant is a study's renamed copy of a parser, with other settings. Cache keys hold this name, so a
    variant shares stored results with the parser that it uses.
    """

    @classmethod
    def single(cls, name: str, inputs: Sequence[str], seed: int, **options: Any) -> Self:
        """Return the search that tries one built-in parser once, with these options."""
        parser = load_parser(name)
        config = TrialConfig(1, parser.schema.resolve(options), seed)
        return cls(name, parser, {}, list(inputs), [config], name)

    @property
    def uses_vectors(self) -> bool:
        """Whether the parser looks up word vectors. A delexicalised parser has no words to look up."""
        return "vectors" in self.parser.inputs and "form" in self.inputs


def plan_searches(study: Study) -> list[ParserSearch]:
    """Return a search for each parser that the study trains.

    An option in `study.set` goes to every parser that has it. It is an error if no parser does.
    """
    # Load the parsers that are described but not used too, so that errors in their tables show.
    loaded = {
        name: study.load_parser(name) for name in [*study.parsers, *study.parser] if not study.imports(name)
    }
    parsers = {name: parser for name, parser in loaded.items() if name in study.parsers}
    for key in study.set:
        if not any(parser.schema.accepts(key) for parser in parsers.values()):
            known = {option for parser in parsers.values() for option in parser.schema.names()}
            raise unknown("parser option", key, known)
    searches = []
    for name, parser in parsers.items():
        settings = study.parser_settings(name)
        fixed = {key: value for key, value in study.set.items() if parser.schema.accepts(key)} | settings.set
        trials = settings.trials or study.trials
        try:
            configs = [_trial_config(parser, number, fixed, study.seed) for number in range(1, trials + 1)]
        except InputError as error:
            error.cause = f"{name}: {error.cause}"
            raise
        inputs = [column for column in settings.inputs or study.inputs if column in parser.inputs]
        if not inputs:
            offered = ", ".join(settings.inputs or study.inputs)
            cause = f"{name} can read none of the inputs that the study gives it: {offered}"
            raise InputError(cause, f"Leave out that parser, or give it {' or '.join(parser.inputs)}.")
        if isinstance(parser, TorchParser):
            check_device_name(study.device)
        searches.append(ParserSearch(name, parser, settings.setup, inputs, configs, settings.use or name))
    if study.vectors and searches and not any("form" in search.inputs for search in searches):
        raise InputError("word vectors need the input `form`", "Add it to --inputs, or leave out --vectors.")
    has_default_parsers = "parsers" not in study.model_fields_set
    if study.vectors and has_default_parsers and not any(search.uses_vectors for search in searches):
        raise InputError(
            "the default parsers read no word vectors", "Name one that does, as with --parser udpipe."
        )
    return searches


def require_local_device(study: Study, searches: Iterable[ParserSearch]) -> None:
    """Raise an error if neural parsers are to train on this machine and it lacks the study's device.

    With a Dask scheduler nothing is checked, since only the workers need the device.
    """
    if not study.scheduler and any(isinstance(search.parser, TorchParser) for search in searches):
        require_device(study.device)


def fresh_seeds(study: Study) -> list[int]:
    """Return the seeds under which each search's best options are retrained, or [] for a one-seed study.

    No trial uses these seeds, so their scores are free of selection bias.
    """
    first = _first_seed(study.seed) + MAX_TRIALS
    return list(range(first, first + study.seeds)) if study.seeds > 1 else []


def fold_seed(seed: int, fold: int, stride: int = FOLD_STRIDE) -> int:
    """Return the seed for fold number `fold`, counted from 0.

    Each fold gets a different seed, so that the spread between folds includes the variance across seeds.
    """
    return (seed + fold * stride - 1) % MAX_SEED + 1


def _first_seed(seed: int) -> int:
    """Return the first of the block of training seeds that belongs to the study's `seed` setting."""
    return (seed - 1) * (MAX_TRIALS + MAX_SEEDS) + 1


def _trial_config(parser: Parser[Any], number: int, fixed: dict[str, Any], seed: int) -> TrialConfig:
    """Return trial `number`, with sampled options (the defaults in trial 1) that `fixed` overrides."""
    trial_seed = _first_seed(seed) + number - 1
    sampled = parser.draw(number, Random(trial_seed)) if number > 1 else {}
    return TrialConfig(number, parser.schema.resolve({**sampled, **fixed}), trial_seed)
