"""A parser's search: the same options and seeds for every treebank and scheme."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Self

from ...data.errors import InputError, unknown
from ...parsers.backend import TorchParser, check_device_name, require_device
from ...parsers.base import Options, Parser
from ...parsers.registry import load_parser
from .settings import MAX_SEEDS, MAX_TRIALS, Study

FOLD_STRIDE, MAX_SEED = 20_000_003, 2**31 - 1


@dataclass(frozen=True)
class TrialConfig:
    number: int
    options: Options
    seed: int


@dataclass(frozen=True)
class ParserSearch:
    name: str
    parser: Parser[Any]
    setup: dict[str, Any]
    inputs: list[str]
    """The columns that the study offers and the parser can use."""
    draws: list[TrialConfig]
    adapter: str
    """The name that its jobs know it by, so that a variant shares them with the parser that it uses."""

    @classmethod
    def single(cls, name: str, inputs: Sequence[str], seed: int, **options: Any) -> Self:
        """Return the search that tries one built-in parser once, with these options."""
        parser = load_parser(name)
        return cls(
            name, parser, {}, list(inputs), [TrialConfig(1, parser.schema.resolve(options), seed)], name
        )

    @property
    def uses_vectors(self) -> bool:
        return "vectors" in self.parser.inputs


def plan_searches(study: Study) -> list[ParserSearch]:
    """One for each parser that trains. A key of `set` goes to all that have such an option, and one must."""
    described = {
        name: study.load_parser(name) for name in [*study.parsers, *study.parser] if not study.imports(name)
    }
    parsers = {name: parser for name, parser in described.items() if name in study.parsers}
    for key in study.set:
        if not any(parser.schema.accepts(key) for parser in parsers.values()):
            raise unknown(
                "parser option", key, {n for parser in parsers.values() for n in parser.schema.names()}
            )
    searches = []
    for name, parser in parsers.items():
        own = study.parser_settings(name)
        fixed = {key: value for key, value in study.set.items() if parser.schema.accepts(key)} | own.set
        try:
            draws = [
                _draw(parser, number, fixed, study.seed)
                for number in range(1, (own.trials or study.trials) + 1)
            ]
        except InputError as error:
            error.cause = f"{name}: {error.cause}"
            raise
        inputs = [column for column in own.inputs or study.inputs if column in parser.inputs]
        if isinstance(parser, TorchParser):
            check_device_name(study.device)
        searches.append(ParserSearch(name, parser, own.setup, inputs, draws, own.use or name))
    if (
        study.vectors
        and "parsers" not in study.model_fields_set
        and not any(s.uses_vectors for s in searches)
    ):
        raise InputError(
            "the default parsers read no word vectors", "Name one that does, as with --parser udpipe."
        )
    return searches


def require_local_device(study: Study, searches: Iterable[ParserSearch]) -> None:
    """On a cluster only the workers need one."""
    if not study.scheduler and any(isinstance(search.parser, TorchParser) for search in searches):
        require_device(study.device)


def fresh_seeds(study: Study) -> list[int]:
    """Seeds for retraining the winners. No search uses them, so selection gives them no luck."""
    first = _first_seed(study.seed) + MAX_TRIALS
    return list(range(first, first + study.seeds)) if study.seeds > 1 else []


def fold_seed(seed: int, fold: int, stride: int = FOLD_STRIDE) -> int:
    """Return a fold's own seed, so that the spread between folds includes the variance across seeds."""
    return (seed + fold * stride - 1) % MAX_SEED + 1


def _first_seed(seed: int) -> int:
    return (seed - 1) * (MAX_TRIALS + MAX_SEEDS) + 1


def _draw(parser: Parser[Any], number: int, fixed: dict[str, Any], seed: int) -> TrialConfig:
    own_seed = _first_seed(seed) + number - 1
    drawn = parser.draw(number, Random(own_seed)) if number > 1 else {}
    return TrialConfig(number, parser.schema.resolve({**drawn, **fixed}), own_seed)
