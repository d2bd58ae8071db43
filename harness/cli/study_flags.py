"""The flags that `run`, `train` and `check` turn into a study."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ...data.errors import InputError
from .options import AsPublished, Data, Device, Jobs, Keep, Labels, Punct, Scheduler, Sud

if TYPE_CHECKING:
    from ..study.settings import Study

Command = Callable[..., None]


@dataclass(frozen=True)
class StudyFlags:
    """Each is named for the study's key that it sets."""

    data: Data = None
    treebanks: Annotated[
        list[str] | None, Option("--treebank", metavar="NAME", help="Repeats. [default: every complete pair]")
    ] = None
    parsers: Annotated[
        list[str] | None,
        Option("--parser", metavar="NAME", help="Repeats. [default: fast-transition and fast-graph]"),
    ] = None
    schemes: Annotated[
        list[str] | None,
        Option(
            "--scheme",
            metavar="NAME",
            help="Such as ud+case. The first is compared with the rest. Repeats. [default: ud, sud]",
        ),
    ] = None
    controls: Annotated[
        list[str] | None,
        Option(
            "--control", metavar="unlabelled|merged", help="Also compare under simplified labels. Repeats."
        ),
    ] = None
    derive: Annotated[
        bool, Option("--derive", help="Where a treebank has no SUD files, make SUD by conversion.")
    ] = False
    sud: Sud = None
    attribute: Annotated[
        bool, Option("--attribute", help="Also train each step from UD to SUD alone, and added last.")
    ] = False
    design: Annotated[
        bool, Option("--design", help="Choose on dev the steps under which a parser gives the best UD trees.")
    ] = False
    curve: Annotated[
        str | None,
        Option(metavar="SHARES", help="Learning curves at these shares of train, as in 0.1,0.25,0.5."),
    ] = None
    folds: Annotated[
        int | None, Option(metavar="K", help="Cross-validate over all of a treebank's sentences.")
    ] = None
    limit: Annotated[
        int | None,
        Option(
            metavar="WORDS", help="Sample each training set, or with --folds each treebank, to this size."
        ),
    ] = None
    tags: Annotated[
        str | None, Option(metavar="gold|predicted", help="The UPOS that parsers get. [default: gold]")
    ] = None
    trials: Annotated[
        int | None, Option(help="Trials in each search; UDPipe's 21 are the paper's. [default: 3]")
    ] = None
    seeds: Annotated[
        int | None,
        Option(
            help="Above 1, retrain each winner under so many fresh seeds. "
            "[default: 5; 1 with --folds, and in `train`]"
        ),
    ] = None
    seed: Annotated[int | None, Option(help="Another number gives other draws and seeds. [default: 1]")] = (
        None
    )
    set: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Fix a parser option. Repeats.")] = None
    inputs: Annotated[
        str | None,
        Option(
            metavar="COLUMNS", help="What parsers see, of form,lemma,upos,xpos,feats. [default: form,upos]"
        ),
    ] = None
    vectors: Annotated[Path | None, Option(metavar="FILE", help="Word vectors: .vec, .gz or .xz.")] = None
    labels: Labels = None
    keep: Keep = None
    punct: Punct = None
    intersect: Annotated[
        bool,
        Option("--intersect", help="Keep only sentences that are common and well formed in every scheme."),
    ] = False
    keep_overlap: Annotated[
        bool, Option("--keep-overlap", help="Train on the released split, even if test sentences are in it.")
    ] = False
    dev_fraction: Annotated[
        float | None, Option(help="Where there is no dev split, hold out this share of train.")
    ] = None
    as_published: AsPublished = False
    correlation: Annotated[str | None, Option(metavar="spearman|pearson", help="[default: spearman]")] = None
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder. [default: runs/NAME]")] = None
    jobs: Jobs = None
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="Fail a trial that runs for longer.")] = (
        None
    )
    device: Device = None
    scheduler: Scheduler = None
    keep_models: Annotated[
        bool, Option("--keep-models", help="Keep every trial's model, not only the winners'.")
    ] = False

    def applied_to(self, study: "Study") -> "Study":
        """A switch that is off was not given, and so leaves the study's value."""
        options = {}
        for assignment in self.set or ():
            key, equals, value = assignment.partition("=")
            if not key or not equals:
                raise InputError(f"--set {assignment} is not KEY=VALUE", "Write it as in --set iterations=5.")
            options[key] = value
        given = {key: value for key, value in asdict(self).items() if value is not False}
        parsed = {"set": options or None, "curve": self.curve.split(",") if self.curve else None}
        return study.overridden(**given | parsed)


STUDY_FLAGS = signature(StudyFlags).parameters


def takes_study_flags(*names: str) -> Callable[[Command], Command]:
    """Shows Typer these flags in place of a command's parameter `flags`, which gets their values."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**values: Any) -> None:
            flags = StudyFlags(**{name: values.pop(name) for name in names})
            command(**values, flags=flags)

        shown: list[Parameter] = []
        for name, parameter in signature(command).parameters.items():
            shown += [STUDY_FLAGS[flag] for flag in names] if name == "flags" else [parameter]
        with_flags.__signature__ = Signature([p.replace(kind=p.KEYWORD_ONLY) for p in shown])  # pyright: ignore[reportAttributeAccessIssue]
        return with_flags

    return decorate
