"""The record of a study's results, as stored in study.json. Every table and figure is built from it.

A scheme is an annotation scheme, such as UD or SUD: a base scheme plus any steps (tree transformations). A
system is a parser with a scheme, and a cell is one system's results on one treebank. A trial trains one
hyperparameter setting, and an output is one model's parse of the test set. A contrast is a pair of systems to
compare. With `--design`, a system's training scheme is selected on dev from several candidates, and its
parses are converted back to UD. The run folder is the folder (`--out`) that stores a study's data, models and
results. Under transfer, a model is trained on other treebanks (its source) than it is tested on (its target).
"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field, model_validator

from ...data.languages import Clusters, clusters, language_of
from ...data.overlap import Overlap
from ...data.scheme import Scheme
from ...data.transforms.mutable_tree import Rules
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ..study.settings import Study
from ..study.system import SELF, Contrast, Question, System
from ..study.treebank_pairs import TreebankPair
from .migrations import record_from_format_1

if TYPE_CHECKING:
    from ...eval.scores import Evaluation


class Stored(BaseModel):
    """Base class for immutable data that is stored as JSON. Its field names are part of the file format."""

    model_config = ConfigDict(frozen=True)


class StoredFile(Stored):
    """A reference to a file in the run folder, with its checksum."""

    path: str
    """The file's path, relative to the run folder."""
    sha256: str


class Scores(Stored):
    """UAS and LAS in percent, and the number of words that were scored."""

    uas: float
    las: float
    words: int

    @classmethod
    def of(cls, evaluation: "Evaluation") -> Self:
        return cls(uas=evaluation.uas, las=evaluation.las, words=evaluation.words)


class Trial(Stored):
    """One trial of a hyperparameter search: its options, its seed and its dev scores."""

    key: str
    number: int
    options: dict[str, Any]
    seed: int
    dev: Scores
    cpu_seconds: float
    cached: bool
    """Whether the result was already in the run folder, so that this run did not train the trial."""
    fold: int = 1


class Output(Stored):
    """One model's parse of the test set."""

    key: str
    seed: int
    scores: Scores
    marks: str = Field(repr=False)
    """Per-word correctness, a digit for each word: 0 wrong head, 1 right head only, 2 both right."""
    non_trees: int
    """The number of predicted sentences that are not trees."""
    predictions: StoredFile
    uneven_counts: dict[int, int] = Field(default={}, repr=False)
    """`Evaluation.uneven_counts` of imported output with its own tokenisation, whose scores are F1."""
    unusable_words: int = 0
    """The number of words that are missing, altered or unparsed in output that was imported leniently."""


class CurvePoint(Stored):
    """A point of a learning curve: the best trial's options, retrained on a subset of the training set.

    Every scheme gets the same subset.
    """

    fraction: float
    sentences: int
    words: int
    outputs: list[Output]
    """The parse of the test set under each seed."""


class Choice(Stored):
    """The training scheme that `--design` selected on dev, in one fold."""

    scheme: str
    model: str
    """The folder of the selected model, relative to the run folder."""
    dev: dict[str, float]
    """Each candidate scheme's dev LAS, after its parse is converted back to UD."""


class Cell(Stored):
    """The results of one system (a parser and a scheme) on one treebank's test set."""

    treebank: str
    system: System
    budget: int
    """The number of trials requested, summed over folds. `trials` is shorter if some failed."""
    trials: list[Trial]
    winner: Trial | None
    """The trial with the best dev score, or None if no trial succeeded."""
    model: str | None
    """The folder of the best trial's model, relative to the run folder."""
    test: Output | None
    """The best trial's parse of the test set. None if every trial failed, or the parse did."""
    seeds: list[Output] = []
    """The test parses of the best trial's options, retrained under fresh seeds.

    The list is empty in a one-seed study, and lacks any seed that failed.
    """
    curve: list[CurvePoint] = []
    """The learning curve, by rising fraction of the training set and ending at the whole set."""
    fold_winners: list[Trial] = []
    """The best trial of each cross-validation fold that has one.

    The cell's `winner` and `model` are the first of these, whereas each output covers all folds.
    """
    displacements: Displacements | None = Field(default=None, repr=False)
    """The counts of signed head-dependent distances, summed over the cell's test parses (`outputs`)."""
    yardsticks: dict[str, list[str]] = Field(default={}, repr=False)
    """The per-word correctness of the outputs after conversion to a common scheme, by that scheme's name.

    Each list has a string for each of `outputs`, with a digit for each word: 0 wrong head, 1 right head only,
    2 head and label right.
    """
    imported: bool = False
    """Whether the outputs were read from files, and not produced by the harness."""
    has_whole_parses: bool = True
    """Whether all of the parser's outputs give heads to exactly the gold words, as conversion requires."""
    is_scored_by_f1: bool = False
    """Whether any output of the parser has `uneven_counts`, so that its score is no mean over gold words."""
    choices: list[Choice] = []
    """The training scheme that was selected in each fold. Empty unless the system selects one (`--design`).
    """

    @computed_field
    @property
    def scheme(self) -> str:
        """The system's scheme, or `designed` if the system selects its training scheme on dev."""
        return self.system.scheme_label

    @computed_field
    @property
    def parser(self) -> str:
        return self.system.parser

    @property
    def outputs(self) -> list[Output]:
        """The parses whose mean is the cell's score: `seeds` if there are any, or else `test`.

        With fresh seeds the best trial's parse is left out, since selection on dev biases its score upwards.
        """
        return [] if self.test is None else self.seeds or [self.test]


class PropertyValues(Stored):
    """Statistics of one scheme's trees.

    They are the number of distinct labels, the average dependency length (`adl`), the average token depth
    (`atd`), the arc direction entropy (`ade`), the label entropy (`le`) and the share of sentences with
    crossing arcs (`nproj`).
    """

    labels: int
    adl: float
    atd: float
    ade: float
    le: float
    nproj: float


class Fold(Stored):
    """The train, dev and test files of one fold. A treebank's released split counts as a single fold."""

    train: StoredFile
    dev: StoredFile
    test: StoredFile


class GoldResults(Stored):
    """What the measures give for one scheme's gold test trees, given some training data."""

    baseline: Scores | None = None
    """The test scores of the counting baseline, a parser that only counts arcs in the training set."""
    displacements: Displacements | None = Field(default=None, repr=False)
    """The counts of signed arc lengths in the gold test trees."""
    converted: dict[str, Scores] = {}
    """The scores of the gold test trees after conversion to each evaluation scheme, by that scheme's name."""
    converted_marks: dict[str, str] = Field(default={}, repr=False)
    """The per-word correctness of the gold test trees after conversion, by the scheme converted to.

    Each word has a digit: 0 wrong head, 1 right head only, 2 head and label right.
    """


class SchemeData(GoldResults, Fold):
    """One scheme of a prepared treebank: its gold trees, and statistics about them.

    The inherited `train`, `dev` and `test` have gold POS tags. `test` joins the test sets of all folds, while
    `train` and `dev` are the first fold's.
    """

    properties: PropertyValues
    as_published: PropertyValues
    """The tree statistics of `properties`, but computed as the code of Tuora et al. (2021) does."""
    folds: list[Fold]
    """The files that jobs read in each fold. They have predicted POS tags if the study asks for those."""
    heads_moved: float | None = None
    """The percentage of the treebank's words whose head the scheme's steps change. None without steps."""

    @property
    def trees(self) -> Fold:
        """The train, dev and test files with gold POS tags, as a plain `Fold`."""
        return Fold(train=self.train, dev=self.dev, test=self.test)


class Size(Stored):
    sentences: int
    words: int


class TreebankData(Stored):
    """A prepared treebank: its sizes, its files in each scheme, and how they were made."""

    name: str
    group: str | None
    synthetic: bool
    sizes: dict[str, Size]
    """The size of each split after preparation. Those of train and dev are means over the folds."""
    schemes: dict[str, SchemeData]
    sources: dict[str, str]
    """The SHA-256 of each file that was read, by its path."""
    vectors: StoredFile | None = None
    """The word vectors, cut down to this treebank's vocabulary."""
    folds: list[int]
    """The number of test sentences in each fold."""
    tagging: dict[str, float] = {}
    """The tagger's UPOS accuracy on each split, in percent. Empty with gold POS tags."""
    derived: list[str] = []
    """The training and evaluation schemes whose SUD trees were converted from UD, not read from SUD's files.
    """
    references: dict[str, list[Fold]] = {}
    """The folds of gold UD and SUD. Outputs are scored against them even if no parser was trained on them."""
    columns_differ: dict[str, int] = {}
    """For `upos` and `feats`, the number of words on which the schemes' files disagree.

    Parsers get the first scheme's values.
    """
    lacks_train: bool = False
    """Whether the treebank has no train file, so that its folds were made from dev and test alone."""
    candidates: dict[str, list[Fold]] = {}
    """The folds of the candidate schemes of `--design` that are not in `schemes`."""
    origins: StoredFile | None = None
    """A JSON file with each test sentence's number, word IDs and comments in the user's original files."""
    sud_rules: Rules = Rules("2.6")  # Files that lack this field were made under 2.6.
    """The version of SUD's conversion rules that the steps followed."""
    sud_agreement: float | None = None
    """The percentage of words, in a sample, on which converting UD by `sud_rules` reproduces the SUD files.
    """
    overlap: Overlap | None = None
    """How far the test sentences also occur in train.

    None if none does, and in records written by version 0.1 of this package.
    """

    @property
    def gold(self) -> dict[str, list[Fold]]:
        """The folds of every scheme that has gold trees, by scheme.

        They have the POS tags that the parsers got, so that converting a parse cannot use better tags.
        """
        return self.candidates | self.references | {name: data.folds for name, data in self.schemes.items()}

    @property
    def trains_on_derived(self) -> bool:
        return any(scheme in self.schemes for scheme in self.derived)

    def alike(self, schemes: tuple[str, str]) -> bool:
        """Return whether two schemes give every word the same head and label."""
        first, second = (self.schemes.get(scheme) for scheme in schemes)
        return bool(first and second and first.trees == second.trees)


class TransferData(Stored):
    """The data of the models that are tested on one treebank, and trained on others or on others too."""

    pair: TreebankPair
    sizes: dict[str, Size]
    """The sizes of train and dev, as means over the folds."""
    gold: dict[str, list[Fold]]
    """The folds of every scheme with gold trees: the source's train and dev, and the target's test.

    They have the POS tags that the parsers got.
    """
    schemes: dict[str, GoldResults]
    """The counting baseline and the conversions of the test trees, both with the source's statistics."""
    sud_rules: Rules
    vectors: StoredFile | None = None
    tagging: float | None = None
    """The UPOS accuracy of the source's tagger on the target's test words. None with gold POS tags."""
    overlap: Overlap | None = None
    """How far the target's test sentences also occur in the other treebanks' train and dev."""


class ParserInfo(Stored):
    """The description of a parser that reports give."""

    name: str
    family: Literal["transition", "graph"] | None
    """The parsing algorithm's family. It may be None for imported predictions."""
    version: str
    inputs: list[str]
    """The inputs that the study offered and the parser can use: CoNLL-U columns, and perhaps `vectors`."""
    note: str = ""
    imported: bool = False
    doubts: list[str] = []
    """Warnings that imported predictions look like a copy of gold, or like a parse in the wrong scheme."""


class Failure(Stored):
    """A job that failed, with the reason and the path of its log."""

    treebank: str
    scheme: str
    parser: str
    job: str
    """The job's name within its cell, such as `trial 2`, `seed 3` or `test`."""
    tested_on: str = ""
    """Under transfer, the treebank that the job parsed, if any. `treebank` then names the training data."""
    reason: str
    log: str
    log_tail: str


class Record(Stored):
    """The results of a study: its settings, its data, and each system's scores on each treebank."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    name: str
    study: Study = Field(validation_alias="settings", serialization_alias="settings")
    """The study's settings, with command-line flags applied."""
    policy: LabelPolicy
    signature: str
    as_published: bool
    correlation: Literal["spearman", "pearson"]
    seeds: int
    system_contrasts: list[Contrast]
    """The pairs of systems to compare. Each pair is compared on every treebank, and with every source."""
    treebanks: list[TreebankData]
    """Every treebank that was trained on or tested on."""
    transfer_pairs: list[TreebankPair] = []
    """Each source with each treebank that it was tested on. Empty if each treebank was its only source."""
    transfers: list[TransferData] = []
    """The data of those of `transfer_pairs` whose source is not just the test treebank."""
    parsers: list[ParserInfo]
    cells: list[Cell]
    failed: list[Failure]
    warnings: list[str]
    versions: dict[str, str]
    """The versions of this package, Python and the numerical libraries."""
    beside_paper: bool = False
    """Whether reports show the UD-SUD score differences beside those of Tuora et al. (2021)."""
    schemes: dict[str, Scheme] = {}
    """The base and steps of each scheme, by name, as they were when the study ran."""
    measures: int = 1
    """The revision number of this package's scoring code at the time that the record was made."""
    slice_by: list[str] = Field(default=[], exclude=True)
    """The keys of `--by`, such as `upos`, by which a report is to divide the test words into slices.

    This field is not stored in study.json.
    """

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields if "system_contrasts" in fields else record_from_format_1(fields)

    @property
    def settings(self) -> dict[str, Any]:
        """`study` as JSON data, with the keys of a study file."""
        return self.study.model_dump(mode="json")

    @property
    def treebank_pairs(self) -> list[TreebankPair]:
        """Each source with each treebank that it was tested on, whether or not the study has transfer."""
        return self.transfer_pairs or [TreebankPair.within(treebank.name) for treebank in self.treebanks]

    @property
    def self_trained(self) -> list[TreebankData]:
        """The treebanks that were tested with models trained on themselves. Without transfer, that is all."""
        names = {pair.treebank for pair in self.treebank_pairs if pair.is_self}
        return [treebank for treebank in self.treebanks if treebank.name in names]

    @property
    def self_cells(self) -> list[Cell]:
        """The cells whose models were trained on the treebank that they were tested on, and on no other."""
        return [cell for cell in self.cells if cell.system.train_on == SELF]

    def data_of(self, treebank: str, train_on: str = SELF) -> TreebankData | TransferData:
        """Return the data of the systems that were trained on `train_on` and tested on `treebank`."""
        if train_on == SELF:
            return next(data for data in self.treebanks if data.name == treebank)
        return next(
            data
            for data in self.transfers
            if data.pair.treebank == treebank and data.pair.train_on == train_on
        )

    def split_words(self, split: str) -> list[int]:
        """Return the size in words of `train` for each source and target, or of `test` for each target."""
        if split == "test":
            tested = {pair.treebank for pair in self.treebank_pairs}
            return [data.sizes[split].words for data in self.treebanks if data.name in tested]
        return [data.sizes[split].words for data in (*self.self_trained, *self.transfers)]

    def gold_test(self, cell: Cell) -> list[StoredFile]:
        """Return the files that together hold the gold trees that a cell is scored against.

        They are the test treebank's own, except under transfer with the `merged` control, where the source
        decides which labels are merged.
        """
        scheme, train_on = cell.system.scheme, cell.system.train_on
        if train_on != SELF and self.scheme(scheme).control == "merged":
            return [fold.test for fold in self.data_of(cell.treebank, train_on).gold[scheme]]
        return [next(data for data in self.treebanks if data.name == cell.treebank).schemes[scheme].test]

    def contrasts_on(self, question: Question) -> list[Contrast]:
        """Return the pairs of systems that answer one kind of question.

        For example, the pairs for `scheme` compare annotation schemes, and those for `parser` compare
        parsers.
        """
        return [contrast for contrast in self.system_contrasts if contrast.question == question]

    @computed_field
    @property
    def contrasts(self) -> list[tuple[str, str]]:
        """Pairs of schemes to compare, first minus second. The first pair is the study's main question."""
        return list(dict.fromkeys(contrast.schemes for contrast in self.contrasts_on("scheme")))

    @property
    def attributed(self) -> list[str]:
        """The ablated steps, each of which was added to plain UD and left out of full SUD."""
        return list(dict.fromkeys(contrast.step for contrast in self.contrasts_on("step alone")))

    @property
    def designs(self) -> list[Cell]:
        """The cells whose training scheme was selected on dev (`--design`), without transfer."""
        return [cell for cell in self.self_cells if cell.choices]

    def scheme(self, name: str) -> Scheme:
        """Return the base and steps of a scheme, as the study understood its name."""
        return self.schemes.get(name) or self.study.scheme(name)

    def title_of(self, scheme: str) -> str:
        """Return a scheme's name for display, such as `UD+case`."""
        return self.scheme(scheme).title

    def language_of(self, treebank: str) -> str:
        """Return a treebank's language, from the study file or else from the treebank's name."""
        settings = self.study.treebank.get(treebank)
        return language_of((settings and settings.language) or treebank)

    @property
    def clusters(self) -> Clusters:
        return clusters({treebank.name: self.language_of(treebank.name) for treebank in self.treebanks})

    @property
    def sud_rules(self) -> dict[str, str]:
        """The release of SUD whose conversion rules the steps followed, by treebank."""
        return {treebank.name: treebank.sud_rules.release for treebank in self.treebanks}

    @property
    def compared(self) -> list[str]:
        """The schemes that the study compares with each other or, in a study of one scheme, that scheme."""
        schemes = [scheme for pair in self.contrasts for scheme in pair]
        return list(dict.fromkeys(schemes)) or [cell.scheme for cell in self.cells[:1]]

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
        """The treebanks whose SUD training trees were converted from UD, not read from SUD's files."""
        return [treebank.name for treebank in self.treebanks if treebank.trains_on_derived]

    @property
    def imported(self) -> list[str]:
        """The names of the parsers whose predictions were read from files."""
        return [parser.name for parser in self.parsers if parser.imported]

    @property
    def doubts(self) -> list[str]:
        """The warnings that imported predictions look like a copy of gold, or a parse in the wrong scheme."""
        return [doubt for parser in self.parsers for doubt in parser.doubts]

    def overlap_rows(self) -> list[dict[str, Any]]:
        """Return, as JSON data, the overlap of each test set whose sentences were also in training data.

        A row on training data from another treebank has the key `train_on`.
        """
        within = [{"treebank": data.name, **asdict(data.overlap)} for data in self.treebanks if data.overlap]
        return within + [
            {"treebank": data.pair.treebank, "train_on": data.pair.train_on, **asdict(data.overlap)}
            for data in self.transfers
            if data.overlap
        ]

    @property
    def removed_from_train(self) -> int:
        """The total number of training sentences that were removed because they are also in a test set."""
        return sum(row["removed_from_train"] for row in self.overlap_rows())

    def __repr__(self) -> str:
        counts = (
            f"{name}={len(getattr(self, name))}" for name in ("treebanks", "parsers", "cells", "failed")
        )
        return f"<Record {self.name!r}: {', '.join(counts)}>"
