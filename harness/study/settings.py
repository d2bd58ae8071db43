"""A study: what to train and compare. Its keys are those of a study file; see docs/studies.md."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

from ...data.errors import InputError, unknown
from ...data.prepare import Punct
from ...data.relabelling import Relabelling
from ...data.scheme import CONTROLS, Control, Scheme
from ...data.steps import STEPS, SUD_STEPS
from ...data.transforms.draft import Release
from ...data.transforms.releases import release_named
from ...data.treebanks import SCHEMES
from ...eval.labels import LabelPolicy, PolicyName
from ...parsers.base import Parser
from ...parsers.commands import Commands
from ...parsers.registry import load_parser
from .attribution import PARTS, attribution_schemes
from .contrasts import designed_system, list_contrasts
from .design import CANDIDATES
from .system import Contrast, System
from .values import MANY, Count, Inputs, Label, Location, Locations, Names, Positive, distinct, refusal

BUILT_IN = Path(__file__).with_name("studies")
MAX_TRIALS = MAX_SEEDS = 10_000
MAX_FOLDS = 100

DEFAULT_PARSERS = ("fast-transition", "fast-graph")
DEFAULT_SEEDS = 5

Budget = Annotated[Count, Field(le=MAX_TRIALS)]
Defaults = Literal["0.1", "0.2"]
"""A release whose defaults a study follows. What 0.1 stored keeps 0.1's, so that its numbers repeat."""


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and cls.model_config.get("extra") == "forbid":
            for key in values:
                if key not in cls.model_fields:
                    raise PydanticCustomError(
                        "unknown", "{name}", {"name": key, "known": [*cls.model_fields]}
                    )
        return values


class SchemeFiles(_Table):
    train: Locations = []
    dev: Locations = []
    test: Locations = []


class TreebankSettings(_Table):
    files: dict[str, SchemeFiles] = {}
    """By scheme. They add to, or replace, the schemes found under `data` for a treebank of this name."""
    language: str | None = None
    group: str | None = None


class ParserSettings(_Table):
    """Other keys set the parser up, and it checks them itself: `train` and `parse` commands, say."""

    model_config = ConfigDict(extra="allow")

    trials: Budget | None = None
    inputs: Inputs | None = None
    set: dict[str, Any] = {}
    use: str | None = None
    """The parser that this one is a variant of."""
    predictions: Location | None = None
    """Output made elsewhere, as a path with {treebank}, {scheme} and {seed} in it."""
    jar: Location | None = None
    folder: Location | None = None

    @model_validator(mode="before")
    @classmethod
    def _commands_start_from_the_study_file(cls, values: Any) -> Any:
        return {"folder": ".", **values} if isinstance(values, Mapping) and "train" in values else values

    @property
    def setup(self) -> dict[str, Any]:
        return self.model_dump(
            mode="json", exclude={"trials", "inputs", "set", "use", "predictions"}, exclude_none=True
        )


class StepSettings(_Table):
    """A user's own step: a table of new labels, or a command that turns CoNLL-U into other trees."""

    relabel: Annotated[dict[Label, Label], Field(min_length=1)] | None = None
    command: list[str] | None = None
    back: list[str] | None = None
    version: str | float = ""
    watch: Names = []
    """Patterns for further files that it depends on."""
    description: str = ""
    """What it does, for reports."""
    folder: Location = Field(Path(), validate_default=True)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if (self.command is None) == (self.relabel is None) or (self.relabel and self.back):
            raise PydanticCustomError("step", "Give it either `relabel`, or a `command` with any `back`")
        return self

    @property
    def reversible(self) -> bool:
        return bool(Relabelling(self.relabel).inverse if self.relabel else self.back)

    def load(self) -> Commands | Relabelling:
        if self.relabel:
            return Relabelling(self.relabel)
        commands = {"forward": self.command} | ({"back": self.back} if self.back else {})
        filled = dict.fromkeys(commands, ("input", "output", "scratch", "python"))
        return Commands(commands, filled, self.version, self.folder, self.watch)


def _step_name(name: str) -> str:
    if (
        name in (*SUD_STEPS, *CONTROLS)
        or not re.fullmatch(r"[\w-]+", name)
        or Scheme.parse(f"ud+{name}").control
    ):
        raise PydanticCustomError(
            "step_name", "Name it with letters and digits, and unlike SUD's steps and the controls"
        )
    return name


def default_run_folder(title: str) -> Path:
    return Path("runs", re.sub(r"[^\w-]+", "-", title)).absolute()


def _default_parsers(values: dict[str, Any]) -> list[str]:
    return ["udpipe"] if values.get("defaults") == "0.1" else list(DEFAULT_PARSERS)


def _default_seeds(values: dict[str, Any]) -> int:
    """Return five, unless folds already vary the seed or the study trains nothing."""
    tables = values.get("parser", {})
    trains = any(name not in tables or not tables[name].predictions for name in values.get("parsers", ()))
    return DEFAULT_SEEDS if trains and not values.get("folds") and values.get("defaults") != "0.1" else 1


class _Refusing(type(BaseModel)):
    """Makes `Study(...)` raise our error. An `__init__` could not: pydantic would call it without context."""

    def __call__(cls, **values: Any) -> Any:
        try:
            return super().__call__(**values)
        except ValidationError as error:
            raise refusal(error) from None


class Study(_Table, metaclass=_Refusing):
    """What to train and compare. Its arguments are the keys of a study file: see docs/studies.md."""

    name: str | None = None
    defaults: Defaults = "0.2"
    data: Locations = []
    treebanks: Names = []
    skip_absent: bool = False
    treebank: dict[str, TreebankSettings] = {}
    schemes: Annotated[Names, Field(min_length=1)] = list(SCHEMES)
    controls: Annotated[list[Control], *MANY] = []
    step: dict[Annotated[str, AfterValidator(_step_name)], StepSettings] = {}
    derive: bool = False
    sud: Annotated[Release, BeforeValidator(release_named)] | None = None
    attribute: bool | list[str] = False
    design: bool | Names = False
    parsers: Annotated[Names, Field(min_length=1)] = Field(default_factory=_default_parsers)
    parser: dict[str, ParserSettings] = {}
    set: dict[str, Any] = {}
    trials: Budget = 3
    folds: Annotated[Count, Field(ge=2, le=MAX_FOLDS)] | None = None
    seeds: Annotated[Count, Field(le=MAX_SEEDS)] = Field(default_factory=_default_seeds)
    seed: Annotated[Count, Field(le=100_000)] = 1
    limit: Count | None = None
    tags: Literal["gold", "predicted"] = "gold"
    curve: Annotated[list[Annotated[Positive, Field(le=1)]], *MANY] = []
    inputs: Inputs = ["form", "upos"]
    vectors: Location | dict[str, Location] | None = None
    labels: PolicyName = "sud"
    keep: Names = []
    punct: Punct = "drop"
    intersect: bool = False
    keep_overlap: bool = Field(default_factory=lambda values: values.get("defaults") == "0.1")
    dev_fraction: Annotated[Positive, Field(lt=1)] | None = None
    as_published: bool = False
    beside_paper: bool = False
    correlation: Literal["spearman", "pearson"] = "spearman"
    # The rest say where and how it runs, and change no result.
    out: Location | None = None
    jobs: Count | None = None
    timeout: Positive | None = None
    device: str = "cpu"
    scheduler: str | None = None
    keep_models: bool = False

    @model_validator(mode="before")
    @classmethod
    def _described_parsers_take_part(cls, values: Any) -> Any:
        described = values.get("parser") if isinstance(values, Mapping) else None
        return (
            {"parsers": list(described), **values} if described and isinstance(described, Mapping) else values
        )

    @model_validator(mode="before")
    @classmethod
    def _a_design_needs_no_sud(cls, values: Any) -> Any:
        return (
            {"schemes": ["ud"], **values} if isinstance(values, Mapping) and values.get("design") else values
        )

    @model_validator(mode="after")
    def _steps_are_known(self) -> Self:
        for step in self.attributed:
            if step not in (known := [*PARTS, *STEPS, *self.step]):
                raise unknown("step", step, known)
        for name in self.design if isinstance(self.design, list) else ():
            if not self._comes_back(name):
                cause = f"{name} cannot be a candidate of a design"
                raise InputError(cause, "Name ud with steps that are known, and that each have a way back.")
        return self

    @classmethod
    def of(cls, values: Mapping[str, Any], path: Path | None = None) -> Self:
        """As `Study(**values)`. `path` is the file that the values came from, where their paths start."""
        folder = path.parent if path and path.parent != BUILT_IN else Path()
        try:
            return cls.model_validate(values, context={"folder": folder})
        except ValidationError as error:
            raise refusal(error, path) from None

    def overridden(self, **flags: Any) -> Self:
        """With these values in place of its own, even those given for one parser. None changes nothing."""
        flags = {key: value for key, value in flags.items() if value is not None}
        # Keys that were never set stay unset, because their defaults depend on other keys.
        values = self.model_dump(include=self.model_fields_set | {"parser"})
        for name, parser in values["parser"].items():
            parser.update({key: None for key in ("trials", "inputs") if key in flags})
            if parser["set"] and "set" in flags:
                aliases = self.load_parser(name).schema.aliases
                replaced = {aliases.get(key, key) for key in flags["set"]}
                parser["set"] = {k: v for k, v in parser["set"].items() if aliases.get(k, k) not in replaced}
        return self.of(values | flags | {"set": self.set | flags.get("set", {})})

    @property
    def uses_sample(self) -> bool:
        return not self.data and not any(settings.files for settings in self.treebank.values())

    @property
    def title(self) -> str:
        return self.name or ("sample" if self.uses_sample else "study")

    @property
    def run_folder(self) -> Path:
        return self.out or default_run_folder(self.title)

    @property
    def policy(self) -> LabelPolicy:
        return LabelPolicy(self.labels, tuple(self.keep))

    def parser_settings(self, name: str) -> ParserSettings:
        """A variant's own over those of the parser that it uses. `use` then names the adapter."""
        own, passed = self.parser.get(name, ParserSettings()), [name]
        while own.use and own.use != passed[-1]:
            if own.use in passed or (base := self.parser.get(own.use, ParserSettings())).predictions:
                raise InputError(
                    f"parser.{name}.use leads to no parser that can be trained", "Name one that can."
                )
            passed.append(own.use)
            values = base.model_dump(exclude_none=True) | own.model_dump(exclude_none=True)
            own = ParserSettings(**values | {"set": base.set | own.set, "use": base.use})
        return own.model_copy(update={"use": passed[-1]})

    def load_parser(self, name: str) -> Parser[Any]:
        own = self.parser_settings(name)
        return load_parser(own.use or name, own.setup)

    def imports(self, name: str) -> bool:
        return name in self.parser and self.parser[name].predictions is not None

    def scheme(self, name: str) -> Scheme:
        return Scheme.parse(name, self.step)

    @property
    def contrasts(self) -> list[tuple[str, str]]:
        """The first scheme against each other one, and then the same pairs under each control."""
        first, *others = map(self.scheme, self.schemes)
        controlled = [
            (first.then(control).name, other.then(control).name)
            for control in self.controls
            for other in others
            if not first.control and not other.control
        ]
        return [(first.name, other.name) for other in others] + controlled

    @property
    def systems(self) -> list[System]:
        """All that is applied to each treebank's test set."""
        plain = [System(scheme, parser) for parser in self.parsers for scheme in self.all_schemes]
        return plain + [designed_system(parser, self.candidates) for parser in self.parsers if self.design]

    @property
    def system_contrasts(self) -> list[Contrast]:
        compared = distinct([scheme for pair in self.contrasts for scheme in pair]) or self.schemes
        return list_contrasts(compared, self.contrasts, self.parsers, self.attributed, self.candidates)

    @property
    def trained_schemes(self) -> list[str]:
        compared = (scheme for pair in self.contrasts for scheme in pair)
        return distinct([*self.schemes, *compared, *self.candidates[:1]])

    @property
    def attributed(self) -> list[str]:
        named = self.attribute if isinstance(self.attribute, list) else list(PARTS) * self.attribute
        return distinct([*(step for step in PARTS if step in named), *named])

    @property
    def candidates(self) -> list[str]:
        """For a design: UD, then those listed, or else ours and the study's own that have a way back."""
        if not self.design:
            return []
        own = filter(self._comes_back, [*self.schemes, *(f"ud+{step}" for step in self.step)])
        names = ["ud", *self.design] if isinstance(self.design, list) else [*CANDIDATES, *own]
        first: dict[Scheme, str] = {}
        for name in names:
            first.setdefault(self.scheme(name), name)
        return list(first.values())

    def _comes_back(self, name: str) -> bool:
        scheme = self.scheme(name)
        own = [self.step[step] for step in scheme.steps if step in self.step]
        return scheme.base == "ud" and not scheme.control and all(step.reversible for step in own)

    @property
    def prepared_schemes(self) -> list[str]:
        """Also the candidates of a design, which are tested only where they are chosen."""
        return distinct([*self.all_schemes, *self.candidates])

    @property
    def all_schemes(self) -> list[str]:
        """Also those that only attribution needs, which get no learning curve and no chapter."""
        return distinct([*self.trained_schemes, *attribution_schemes(self.attributed)])

    @property
    def base_schemes(self) -> list[str]:
        """Those that have files, as against the schemes that steps make from them."""
        return distinct([self.scheme(name).base for name in self.all_schemes])

    @property
    def fractions(self) -> list[float]:
        """The learning curve's points short of the whole training set."""
        return sorted(fraction for fraction in self.curve if fraction < 1)
