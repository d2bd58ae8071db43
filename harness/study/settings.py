"""`Study`, the settings that say what to train and compare.

The fields are the keys of a study file, which is TOML: see docs/studies.md.

A scheme is an annotation scheme: a base and any steps (tree transformations), as in `ud+case`. A control is a
scheme with its labels simplified. A system is a parser trained in a scheme. `attribute` asks for an ablation
of steps. `design` trains in several candidate schemes, and selects the one whose output, converted back to
UD, is best on dev.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from ...data.errors import InputError, unknown
from ...data.prepare import Punct
from ...data.scheme import Control, Scheme
from ...data.steps import STEPS
from ...data.transforms.mutable_tree import Release
from ...data.transforms.releases import release_named
from ...data.treebanks import SCHEMES
from ...eval.labels import LabelPolicy, PolicyName
from ...parsers.base import Parser
from ...parsers.registry import load_parser
from .attribution import PARTS, attribution_schemes
from .contrasts import DESIGN_CANDIDATES, designed_system, list_contrasts
from .nested_tables import ParserSettings, StepSettings, TreebankSettings, check_step_name
from .slice_rules import SliceName, SliceRule
from .system import SELF, Contrast, System
from .values import (
    MANY,
    Budget,
    Count,
    Inputs,
    Location,
    Locations,
    Names,
    Positive,
    SettingsTable,
    as_bad_value,
    distinct,
)

BUILT_IN = Path(__file__).with_name("studies")
"""The folder of the built-in study files."""
MAX_SEEDS = 10_000
MAX_FOLDS = 100

DEFAULT_PARSERS = ("fast-transition", "fast-graph")
DEFAULT_SEEDS = 5

Defaults = Literal["0.1", "0.2"]
"""The version of this package whose default settings a study follows.

A study that version 0.1 stored keeps the defaults of 0.1, so that its scores can be reproduced.
"""


def default_run_folder(title: str) -> Path:
    return Path("runs", re.sub(r"[^\w-]+", "-", title)).absolute()


def _default_parsers(values: dict[str, Any]) -> list[str]:
    return ["udpipe"] if values.get("defaults") == "0.1" else list(DEFAULT_PARSERS)


def _default_seeds(values: dict[str, Any]) -> int:
    """Return the default number of training seeds, given the study's fields that precede `seeds`.

    It is five. It is one under cross-validation (where each fold has its own seed), if no parser is trained,
    or if the study follows the defaults of version 0.1 of this package.
    """
    tables = values.get("parser", {})
    trains = any(name not in tables or not tables[name].predictions for name in values.get("parsers", ()))
    return DEFAULT_SEEDS if trains and not values.get("folds") and values.get("defaults") != "0.1" else 1


class _RaisingBadValue(type(BaseModel)):
    """A metaclass that makes `Study(...)` raise `BadValue` in place of pydantic's `ValidationError`.

    Overriding `__init__` would not work: `model_validate` would then call it, and lose its context.
    """

    def __call__(cls, **values: Any) -> Any:
        try:
            return super().__call__(**values)
        except ValidationError as error:
            raise as_bad_value(error) from None


class Study(SettingsTable, metaclass=_RaisingBadValue):
    """The settings of an experiment: which parsers to train on which treebanks and annotation schemes.

    The arguments are the keys of a study file: see docs/studies.md.

    >>> Study(schemes=["ud", "sud", "ud+case"]).contrasts
    [('ud', 'sud'), ('ud', 'ud+case')]
    """

    name: str | None = None
    defaults: Defaults = "0.2"
    data: Locations = []
    treebanks: Names = []
    train_on: Annotated[Names, Field(min_length=1)] = [SELF]
    skip_absent: bool = False
    treebank: dict[str, TreebankSettings] = {}
    schemes: Annotated[Names, Field(min_length=1)] = list(SCHEMES)
    controls: Annotated[list[Control], *MANY] = []
    step: dict[Annotated[str, AfterValidator(check_step_name)], StepSettings] = {}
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
    focus: str = ""
    slice: dict[SliceName, SliceRule] = {}
    # The remaining fields say where and how the study runs, and change no result.
    out: Location | None = None
    jobs: Count | None = None
    timeout: Positive | None = None
    device: str = "cpu"
    scheduler: str | None = None
    keep_models: bool = False

    @model_validator(mode="before")
    @classmethod
    def _described_parsers_take_part(cls, values: Any) -> Any:
        """Default `parsers` to those that have a `[parser.NAME]` table."""
        tables = values.get("parser") if isinstance(values, Mapping) else None
        if tables and isinstance(tables, Mapping):
            return {"parsers": list(tables), **values}
        return values

    @model_validator(mode="before")
    @classmethod
    def _a_design_needs_no_sud(cls, values: Any) -> Any:
        """Default `schemes` to UD alone if the study sets `design`."""
        if isinstance(values, Mapping) and values.get("design"):
            return {"schemes": ["ud"], **values}
        return values

    @model_validator(mode="after")
    def _steps_are_known(self) -> Self:
        known = [*PARTS, *STEPS, *self.step]
        for step in self.attributed:
            if step not in known:
                raise unknown("step", step, known)
        for name in self.design if isinstance(self.design, list) else ():
            if not self._converts_back(name):
                cause = f"{name} cannot be a candidate of a design"
                raise InputError(cause, "Name ud with steps that are known, and that each have an inverse.")
        return self

    @classmethod
    def of(cls, values: Mapping[str, Any], path: Path | None = None) -> Self:
        """Build a study from a mapping, as `Study(**values)` does.

        `path` is the file that the values came from. Relative paths in them start from its folder.
        """
        folder = path.parent if path and path.parent != BUILT_IN else Path()
        try:
            return cls.model_validate(values, context={"folder": folder})
        except ValidationError as error:
            raise as_bad_value(error, path) from None

    def overridden(self, **flags: Any) -> Self:
        """Return a copy with these settings replaced, even where a parser's table sets them.

        A value of None leaves its setting as it is.
        """
        flags = {key: value for key, value in flags.items() if value is not None}
        # Keys that were never set stay unset, because their defaults depend on other keys.
        values = self.model_dump(include=self.model_fields_set | {"parser"})
        for name, parser in values["parser"].items():
            parser.update({key: None for key in ("trials", "inputs") if key in flags})
            if parser["set"] and "set" in flags:
                aliases = self.load_parser(name).schema.aliases
                replaced = {aliases.get(key, key) for key in flags["set"]}
                parser["set"] = {
                    key: value
                    for key, value in parser["set"].items()
                    if aliases.get(key, key) not in replaced
                }
        return self.of(values | flags | {"set": self.set | flags.get("set", {})})

    @property
    def uses_sample(self) -> bool:
        """Whether the study names no data, and so runs on the bundled synthetic treebank."""
        return not self.data and not any(settings.files for settings in self.treebank.values())

    @property
    def transfers(self) -> bool:
        """Whether the study names any source of training data other than each test treebank's own."""
        return self.train_on != [SELF]

    @property
    def title(self) -> str:
        return self.name or ("sample" if self.uses_sample else "study")

    def require_focus(self) -> None:
        """Raise an error if `focus` names neither one of the study's schemes nor one of its parsers."""
        known = [*self.trained_schemes, *self.parsers]
        if self.focus and self.focus not in known:
            raise unknown("scheme or parser to focus on", self.focus, known)

    @property
    def run_folder(self) -> Path:
        return self.out or default_run_folder(self.title)

    @property
    def policy(self) -> LabelPolicy:
        return LabelPolicy(self.labels, tuple(self.keep))

    def parser_settings(self, name: str) -> ParserSettings:
        """Return a parser's settings, merged over those of the parser that its `use` names, if any.

        In the result, `use` is the name of the underlying parser at the end of that chain.
        """
        settings = self.parser.get(name, ParserSettings())
        visited = [name]
        while settings.use and settings.use != visited[-1]:
            base = self.parser.get(settings.use, ParserSettings())
            if settings.use in visited or base.predictions:
                raise InputError(
                    f"parser.{name}.use leads to no parser that can be trained", "Name one that can."
                )
            visited.append(settings.use)
            values = base.model_dump(exclude_none=True) | settings.model_dump(exclude_none=True)
            settings = ParserSettings(**values | {"set": base.set | settings.set, "use": base.use})
        return settings.model_copy(update={"use": visited[-1]})

    def load_parser(self, name: str) -> Parser[Any]:
        settings = self.parser_settings(name)
        return load_parser(settings.use or name, settings.setup)

    def imports(self, name: str) -> bool:
        """Return whether the parser's predictions are read from files, so that it is not trained."""
        return name in self.parser and self.parser[name].predictions is not None

    def scheme(self, name: str) -> Scheme:
        """Parse a scheme's name, which may include the study's user-defined steps."""
        return Scheme.parse(name, self.step)

    @property
    def contrasts(self) -> list[tuple[str, str]]:
        """The scheme pairs to compare: the first of `schemes` with each later one.

        Each pair in which neither is a control already is repeated under each of `controls`.
        """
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
        """The systems to evaluate on each treebank: each parser in each scheme, and those of `design`."""
        plain = [System(scheme, parser) for parser in self.parsers for scheme in self.all_schemes]
        return plain + [designed_system(parser, self.candidates) for parser in self.parsers if self.design]

    @property
    def system_contrasts(self) -> list[Contrast]:
        """The pairs of systems to compare on each treebank."""
        compared = distinct([scheme for pair in self.contrasts for scheme in pair]) or self.schemes
        return list_contrasts(compared, self.contrasts, self.parsers, self.attributed, self.candidates)

    @property
    def attributed(self) -> list[str]:
        """The steps, or groups of steps, that `attribute` asks to ablate. SUD's come first, in order."""
        if isinstance(self.attribute, bool):
            return list(PARTS) if self.attribute else []
        return distinct([*(step for step in PARTS if step in self.attribute), *self.attribute])

    @property
    def candidates(self) -> list[str]:
        """The training schemes among which `design` selects on dev. Plain UD is the first.

        If `design` lists none, they are the built-in candidates and the study's reversible schemes and steps.
        The list is empty if `design` is off.
        """
        if not self.design:
            return []
        if isinstance(self.design, list):
            names = ["ud", *self.design]
        else:
            from_study = [*self.schemes, *(f"ud+{step}" for step in self.step)]
            names = [*DESIGN_CANDIDATES, *filter(self._converts_back, from_study)]
        first_names: dict[Scheme, str] = {}
        for name in names:
            first_names.setdefault(self.scheme(name), name)
        return list(first_names.values())

    def _converts_back(self, name: str) -> bool:
        """Return whether the scheme is UD after steps that all have an inverse."""
        scheme = self.scheme(name)
        user_steps = [self.step[step] for step in scheme.steps if step in self.step]
        return scheme.base == "ud" and not scheme.control and all(step.reversible for step in user_steps)

    # Each of these lists contains the one before it: schemes, trained_schemes, all_schemes, prepared_schemes.

    @property
    def trained_schemes(self) -> list[str]:
        """The schemes that are reported in full: `schemes`, their controls, and UD under `design`."""
        compared = (scheme for pair in self.contrasts for scheme in pair)
        return distinct([*self.schemes, *compared, *self.candidates[:1]])

    @property
    def all_schemes(self) -> list[str]:
        """Every scheme that is tested: `trained_schemes`, plus those that only the ablation needs.

        The ablation's schemes get no learning curve, and no chapter in the report.
        """
        return distinct([*self.trained_schemes, *attribution_schemes(self.attributed)])

    @property
    def prepared_schemes(self) -> list[str]:
        """Every scheme whose trees are needed: `all_schemes`, plus the candidates of `design`.

        A candidate is tested only where it is selected.
        """
        return distinct([*self.all_schemes, *self.candidates])

    @property
    def base_schemes(self) -> list[str]:
        """The annotations that the study's schemes start from before any step, such as `ud` for `ud+case`."""
        return distinct([self.scheme(name).base for name in self.all_schemes])

    @property
    def fractions(self) -> list[float]:
        """The learning curve's fractions of the training set, in rising order and without 1."""
        return sorted(fraction for fraction in self.curve if fraction < 1)
