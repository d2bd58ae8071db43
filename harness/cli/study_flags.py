"""The flags that `run`, `train` and `check` turn into a study.

A study is an experiment's settings. The flags override the keys of its TOML file.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ...data.errors import InputError
from .help import COMMON, DATA, RUNNING, SCHEMES, SCORING, TRAINING
from .options import AsPublished, Data, Device, Jobs, Keep, Labels, Punct, Scheduler, Sud, option

if TYPE_CHECKING:
    from ..study.settings import Study

Command = Callable[..., None]


@dataclass(frozen=True)
class StudyFlags:
    """The command-line flags that override a study. Each field is named for the study key that it sets."""

    data: Data = None
    treebanks: Annotated[
        list[str] | None,
        option(
            "--treebank",
            metavar="NAME",
            group=COMMON,
            help="Such as English-GUM. Repeats.",
            default="every complete one",
        ),
    ] = None
    train_on: Annotated[
        list[str] | None,
        option(
            "--train-on",
            metavar="SOURCE",
            group=COMMON,
            help="Train on a treebank, self, each, others or A+B, and test on each --treebank. Repeats.",
            default="self",
        ),
    ] = None
    parsers: Annotated[
        list[str] | None,
        option(
            "--parser",
            metavar="NAME",
            group=COMMON,
            help="See `harness parsers`. Repeats.",
            default="fast-transition and fast-graph",
        ),
    ] = None
    schemes: Annotated[
        list[str] | None,
        option(
            "--scheme",
            metavar="NAME",
            group=COMMON,
            help="Such as ud+case. The first is compared with the rest. Repeats.",
            default="ud and sud",
        ),
    ] = None
    derive: Annotated[
        bool, option("--derive", group=COMMON, help="Convert UD to SUD where a treebank has no SUD files.")
    ] = False
    folds: Annotated[
        int | None,
        option(
            metavar="K",
            group=COMMON,
            help="Cross-validate over all of a treebank's sentences.",
            default="the released split",
        ),
    ] = None
    seeds: Annotated[
        int | None,
        option(
            metavar="N",
            group=COMMON,
            help="Retrain the best trial with this many seeds.",
            default="5; 1 with --folds or in `train`",
        ),
    ] = None
    out: Annotated[
        Path | None, option(metavar="DIR", group=COMMON, help="The run folder.", default="runs/NAME")
    ] = None
    limit: Annotated[
        int | None,
        option(
            metavar="WORDS",
            group=DATA,
            help="Sample each training set, or with --folds each treebank, to this size.",
            default="no limit",
        ),
    ] = None
    tags: Annotated[
        str | None,
        option(metavar="gold|predicted", group=DATA, help="The POS tags that parsers get.", default="gold"),
    ] = None
    inputs: Annotated[
        str | None,
        option(
            metavar="COLUMNS",
            group=DATA,
            help="The columns that parsers read, from form,lemma,upos,xpos,feats. "
            "Without form, parsing is delexicalised.",
            default="form,upos",
        ),
    ] = None
    vectors: Annotated[
        Path | None,
        option(metavar="FILE", group=DATA, help="Word vectors: .vec, .gz or .xz.", default="none"),
    ] = None
    punct: Punct = None
    dev_fraction: Annotated[
        float | None,
        option(
            metavar="SHARE",
            group=DATA,
            help="Where there is no dev split, hold out this share of train.",
            default="none; 0.1 with --folds",
        ),
    ] = None
    intersect: Annotated[
        bool,
        option("--intersect", group=DATA, help="Keep only the sentences that every scheme has, well formed."),
    ] = False
    keep_overlap: Annotated[
        bool,
        option(
            "--keep-overlap",
            group=DATA,
            help="Train on the released split, even if test sentences are in it.",
        ),
    ] = False
    sud: Sud = None
    attribute: Annotated[
        bool,
        option(
            "--attribute", group=SCHEMES, help="Ablate each step from UD to SUD: add-one and leave-one-out."
        ),
    ] = False
    design: Annotated[
        bool,
        option(
            "--design",
            group=SCHEMES,
            help="Select on dev the steps under which a parser gives the best UD trees.",
        ),
    ] = False
    controls: Annotated[
        list[str] | None,
        option(
            "--control",
            metavar="unlabelled|merged",
            group=SCHEMES,
            help="Also compare under simplified labels. Repeats.",
            default="none",
        ),
    ] = None
    trials: Annotated[
        int | None,
        option(metavar="N", group=TRAINING, help="Trials in each hyperparameter search.", default="3"),
    ] = None
    set: Annotated[
        list[str] | None,
        option(metavar="KEY=VALUE", group=TRAINING, help="Fix a parser option. Repeats.", default="none"),
    ] = None
    curve: Annotated[
        str | None,
        option(
            metavar="SHARES",
            group=TRAINING,
            help="Learning curves at these shares of train, as in 0.1,0.25,0.5.",
            default="none",
        ),
    ] = None
    seed: Annotated[
        int | None,
        option(
            metavar="N",
            group=TRAINING,
            help="The seed from which hyperparameters and training seeds are sampled.",
            default="1",
        ),
    ] = None
    labels: Labels = None
    keep: Keep = None
    as_published: AsPublished = False
    correlation: Annotated[
        str | None,
        option(
            metavar="spearman|pearson",
            group=SCORING,
            help="The coefficient for treebank properties.",
            default="spearman",
        ),
    ] = None
    focus: Annotated[
        str | None,
        option(
            metavar="NAME",
            group=SCORING,
            help="The scheme or parser that the verdict and the page are about, whether or not it wins.",
            default="the best",
        ),
    ] = None
    jobs: Jobs = None
    timeout: Annotated[
        float | None,
        option(metavar="SECONDS", group=RUNNING, help="Fail a job that runs for longer.", default="no limit"),
    ] = None
    device: Device = None
    scheduler: Scheduler = None
    keep_models: Annotated[
        bool,
        option("--keep-models", group=RUNNING, help="Keep every trial's model, not only the selected ones."),
    ] = False

    def applied_to(self, study: "Study") -> "Study":
        """Return `study` with these flags applied. A False flag counts as unset."""
        parser_options = {}
        for assignment in self.set or ():
            key, equals, value = assignment.partition("=")
            if not key or not equals:
                raise InputError(f"--set {assignment} is not KEY=VALUE", "Write it as in --set iterations=5.")
            parser_options[key] = value
        settings = {key: value for key, value in asdict(self).items() if value is not False}
        settings["set"] = parser_options or None
        settings["curve"] = self.curve.split(",") if self.curve else None
        return study.overridden(**settings)


STUDY_FLAGS = signature(StudyFlags).parameters


def takes_study_flags(*names: str) -> Callable[[Command], Command]:
    """Return a decorator that gives a command these study flags.

    Typer sees the flags in place of the command's parameter `flags`, which receives them as one `StudyFlags`.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**values: Any) -> None:
            flags = StudyFlags(**{name: values.pop(name) for name in names})
            command(**values, flags=flags)

        shown: list[Parameter] = []
        for name, parameter in signature(command).parameters.items():
            shown += [STUDY_FLAGS[flag] for flag in names] if name == "flags" else [parameter]
        keyword_only = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in shown]
        with_flags.__signature__ = Signature(keyword_only)  # pyright: ignore[reportAttributeAccessIssue]
        return with_flags

    return decorate
