"""What a study found, as it is stored in `study.json`. Every table and figure is rebuilt from this."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field, model_validator

from ...data.languages import Clusters, clusters, language_of
from ...data.overlap import Overlap
from ...data.scheme import Scheme
from ...data.transforms.draft import Rules
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ..study.settings import Study
from ..study.system import Contrast, Question, System
from .migrations import record_from_format_1

if TYPE_CHECKING:
    from ...eval.scores import Evaluation


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class StoredFile(Stored):
    path: str
    """Relative to the run folder."""
    sha256: str


class Scores(Stored):
    uas: float
    las: float
    words: int

    @classmethod
    def of(cls, evaluation: "Evaluation") -> Self:
        return cls(uas=evaluation.uas, las=evaluation.las, words=evaluation.words)


class Trial(Stored):
    """One point of a search."""

    key: str
    number: int
    options: dict[str, Any]
    seed: int
    dev: Scores
    cpu_seconds: float
    cached: bool
    fold: int = 1


class Output(Stored):
    """One model's parse of the test set."""

    key: str
    seed: int
    scores: Scores
    marks: str = Field(repr=False)
    """Each word's result: see `Evaluation.from_marks`."""
    non_trees: int
    predictions: StoredFile


class CurvePoint(Stored):
    """The winner's options retrained on a sample of the training set, the same in every scheme."""

    fraction: float
    sentences: int
    words: int
    outputs: list[Output]
    """One a seed."""


class Choice(Stored):
    """The scheme that a system chose to train in, in one fold."""

    scheme: str
    model: str
    dev: dict[str, float]
    """By candidate, the LAS of its parse of dev once that is converted back."""


class Cell(Stored):
    """One system applied to one treebank's test set."""

    treebank: str
    system: System
    budget: int
    """Trials asked for, in all folds together. `trials` is shorter when some failed."""
    trials: list[Trial]
    winner: Trial | None
    model: str | None
    test: Output | None
    """The winner's; None when no trial, or the parse itself, succeeded."""
    seeds: list[Output] = []
    """The winner's options retrained under fresh seeds. Empty with one seed; short when some failed."""
    curve: list[CurvePoint] = []
    """By rising fraction, ending at the whole training set."""
    fold_winners: list[Trial] = []
    """`winner` and `model` are the first fold's, and each output covers all folds."""
    displacements: Displacements | None = Field(default=None, repr=False)
    """Of all of `outputs` together."""
    yardsticks: dict[str, list[str]] = Field(default={}, repr=False)
    """On each yardstick that can be had, the marks of each of `outputs`."""
    imported: bool = False
    """Whether its outputs were made elsewhere."""
    choices: list[Choice] = []
    """One for each fold, if the system chooses among schemes to train in."""

    @computed_field
    @property
    def scheme(self) -> str:
        """The scheme of the system, or `designed` if it chooses one."""
        return self.system.scheme_label

    @computed_field
    @property
    def parser(self) -> str:
        return self.system.parser

    @property
    def outputs(self) -> list[Output]:
        """What its score is the mean of. Fresh seeds leave out the winner, which was picked for its luck."""
        return [] if self.test is None else self.seeds or [self.test]


class PropertyValues(Stored):
    labels: int
    adl: float
    atd: float
    ade: float
    le: float
    nproj: float


class Fold(Stored):
    """What a model learns from, is chosen on and is tested on. The released split is one fold."""

    train: StoredFile
    dev: StoredFile
    test: StoredFile


class SchemeData(Fold):
    """One scheme of a treebank, as prepared: gold trees, with the columns that a parser may be given."""

    properties: PropertyValues
    as_published: PropertyValues
    folds: list[Fold]
    """What jobs read, with the tags that they get.

    The three files above have gold tags. `test` has each fold's in turn, and the others are the first's.
    """
    heads_moved: float | None = None
    """For a scheme that steps make: the percentage of the treebank's words whose head they change."""
    baseline: Scores | None = None
    """What the parser that only counts scores on test."""
    displacements: Displacements | None = Field(default=None, repr=False)
    """Of the gold test trees."""
    converted: dict[str, Scores] = {}
    """What the gold test trees themselves score on each yardstick that can be had."""
    converted_marks: dict[str, str] = Field(default={}, repr=False)
    """The same word by word, which shows the words that convert exactly."""

    @property
    def trees(self) -> Fold:
        return Fold(train=self.train, dev=self.dev, test=self.test)


class Size(Stored):
    sentences: int
    words: int


class TreebankData(Stored):
    name: str
    group: str | None
    synthetic: bool
    sizes: dict[str, Size]
    """By split, after preparation. Train and dev are means over the folds."""
    schemes: dict[str, SchemeData]
    sources: dict[str, str]
    """The SHA-256 of each file that was read, by its path."""
    vectors: StoredFile | None = None
    """As cut to this treebank."""
    folds: list[int]
    """The number of test sentences in each fold."""
    tagging: dict[str, float] = {}
    """With predicted tags, the percentage that are right in each split."""
    derived: list[str] = []
    """Schemes, and yardsticks, that rest on SUD made by conversion and not on SUD's files."""
    references: dict[str, list[Fold]] = {}
    """Gold UD and SUD, which outputs are scored against even where no parser was trained on them."""
    columns_differ: dict[str, int] = {}
    """For `upos` and `feats`, the words on which the schemes' files differ. Parsers get the first's."""
    lacks_train: bool = False
    """Its folds were made of dev and test files alone."""
    candidates: dict[str, list[Fold]] = {}
    """Those of a design that are no scheme of the study otherwise."""
    origins: StoredFile | None = None
    """JSON: each test sentence's number, word ids and comments in the user's files."""
    sud_rules: Rules = Rules("2.6")  # Files that lack this field were made under 2.6.
    """Those that the steps followed."""
    sud_agreement: float | None = None
    """The percentage of words, in a sample, on which those rules give what the SUD files have."""
    overlap: Overlap | None = None
    """None if no test sentence is in train, and in records of release 0.1."""

    @property
    def gold(self) -> dict[str, list[Fold]]:
        """By scheme, with the tags that parsers get: converting a parse must not bring in better ones."""
        return self.candidates | self.references | {name: data.folds for name, data in self.schemes.items()}

    @property
    def trains_on_derived(self) -> bool:
        return any(scheme in self.schemes for scheme in self.derived)

    def alike(self, schemes: tuple[str, str]) -> bool:
        """Whether two schemes give every word the same head and label."""
        first, second = (self.schemes.get(scheme) for scheme in schemes)
        return bool(first and second and first.trees == second.trees)


class ParserInfo(Stored):
    name: str
    family: Literal["transition", "graph"] | None
    """Imported output need not state one."""
    version: str
    inputs: list[str]
    """What it was given and can use."""
    note: str = ""
    imported: bool = False
    doubts: list[str] = []
    """Signs that imported output is not what it is filed as, a sentence for each."""


class Failure(Stored):
    treebank: str
    scheme: str
    parser: str
    job: str
    """Such as `trial 2`, `seed 3` or `test`."""
    reason: str
    log: str
    log_tail: str


class Record(Stored):
    """What a study found: its settings, its data, and each parser's results on each scheme."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    name: str
    study: Study = Field(validation_alias="settings", serialization_alias="settings")
    """The whole study, with flags applied."""
    policy: LabelPolicy
    signature: str
    as_published: bool
    correlation: Literal["spearman", "pearson"]
    seeds: int
    system_contrasts: list[Contrast]
    """Each is measured on every treebank."""
    treebanks: list[TreebankData]
    parsers: list[ParserInfo]
    cells: list[Cell]
    failed: list[Failure]
    warnings: list[str]
    versions: dict[str, str]
    """Of this package, Python and the libraries that compute."""
    beside_paper: bool = False
    """Whether the differences are to be set beside those that Tuora et al. published."""
    schemes: dict[str, Scheme] = {}
    """By name, as the study understood them."""
    measures: int = 1
    """The revision of the measures whose results it holds."""
    slice_by: list[str] = Field(default=[], exclude=True)
    """What one report is to divide the difference by. It is not stored."""

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields if "system_contrasts" in fields else record_from_format_1(fields)

    @property
    def settings(self) -> dict[str, Any]:
        """The whole study, with flags applied, in the keys of a study file."""
        return self.study.model_dump(mode="json")

    def contrasts_on(self, question: Question) -> list[Contrast]:
        return [contrast for contrast in self.system_contrasts if contrast.question == question]

    @computed_field
    @property
    def contrasts(self) -> list[tuple[str, str]]:
        """Pairs of schemes to compare, first minus second. The first pair is the study's main question."""
        return list(dict.fromkeys(contrast.schemes for contrast in self.contrasts_on("scheme")))

    @property
    def attributed(self) -> list[str]:
        """The steps that were also trained alone and added last."""
        return list(dict.fromkeys(contrast.step for contrast in self.contrasts_on("step alone")))

    @property
    def designs(self) -> list[Cell]:
        """The cells whose system chose a scheme to train in."""
        return [cell for cell in self.cells if cell.choices]

    def scheme(self, name: str) -> Scheme:
        """Return the base and steps of a scheme, as the study understood its name."""
        return self.schemes.get(name) or self.study.scheme(name)

    def title_of(self, scheme: str) -> str:
        return self.scheme(scheme).title

    def language_of(self, treebank: str) -> str:
        described = self.study.treebank.get(treebank)
        return language_of((described and described.language) or treebank)

    @property
    def clusters(self) -> Clusters:
        return clusters({treebank.name: self.language_of(treebank.name) for treebank in self.treebanks})

    @property
    def sud_rules(self) -> dict[str, str]:
        """By treebank, the release whose rules the steps followed."""
        return {treebank.name: treebank.sud_rules.release for treebank in self.treebanks}

    @property
    def compared(self) -> list[str]:
        """The schemes of its contrasts, or else its one scheme."""
        schemes = [scheme for pair in self.contrasts for scheme in pair] or [c.scheme for c in self.cells[:1]]
        return list(dict.fromkeys(schemes))

    @property
    def folds(self) -> int:
        return len(self.treebanks[0].folds)

    @property
    def cross_validated(self) -> bool:
        return self.folds > 1

    @property
    def searched(self) -> bool:
        """Whether any model was chosen from several trials."""
        return any(cell.budget > self.folds for cell in self.cells)

    @property
    def synthetic(self) -> bool:
        return any(treebank.synthetic for treebank in self.treebanks)

    @property
    def predicts_tags(self) -> bool:
        return any(treebank.tagging for treebank in self.treebanks)

    @property
    def derived(self) -> list[str]:
        """The treebanks on which a parser learned SUD that was made by conversion."""
        return [treebank.name for treebank in self.treebanks if treebank.trains_on_derived]

    @property
    def imported(self) -> list[str]:
        return [parser.name for parser in self.parsers if parser.imported]

    @property
    def doubts(self) -> list[str]:
        return [doubt for parser in self.parsers for doubt in parser.doubts]

    def overlap_rows(self) -> list[dict[str, Any]]:
        """Return, as JSON data, the overlap of each treebank whose train split had test sentences."""
        return [{"treebank": each.name, **asdict(each.overlap)} for each in self.treebanks if each.overlap]

    @property
    def removed_from_train(self) -> int:
        """How many training sentences were removed in all, for being in a test set too."""
        return sum(treebank.overlap.removed_from_train for treebank in self.treebanks if treebank.overlap)

    def __repr__(self) -> str:
        counts = (
            f"{name}={len(getattr(self, name))}" for name in ("treebanks", "parsers", "cells", "failed")
        )
        return f"<Record {self.name!r}: {', '.join(counts)}>"
