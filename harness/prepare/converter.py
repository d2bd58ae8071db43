"""Taking a scheme's steps, forward and back: the built-in ones and the user's own commands."""

import errno
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from ...data.errors import InputError, LearnabilityError
from ...data.relabelling import Relabelling
from ...data.scheme import Scheme, stages
from ...data.sentence import Sentence
from ...data.sources import stream
from ...data.steps import STEPS, SUD_STEPS
from ...data.transforms.conversion import REVISION, BackConversion, Observed, convert, take_steps
from ...data.transforms.draft import DEFAULT_RULES, Rules
from ...data.transforms.ud_repair import report_violations
from ...data.trees import is_tree, missing_head, piece_tops, require_trees, tree_fault
from ...parsers.commands import Commands
from ..store.files import writing
from ..study.settings import StepSettings, Study
from .rules import rules_without_sud_files

Conversion = Callable[[Sequence[Sentence]], Sequence[Sentence]]
SHOWN_LINES = 10


@dataclass(frozen=True)
class Converter:
    own: dict[str, Commands | Relabelling]
    versions: dict[str, str]
    """Of the user's steps, as they were when the study began."""
    rules: Rules = DEFAULT_RULES

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls.with_steps(study.step, map(study.scheme, study.prepared_schemes))

    @classmethod
    def with_steps(cls, described: Mapping[str, StepSettings], schemes: Iterable[Scheme]) -> Self:
        used = {step for scheme in schemes for step in scheme.steps}
        own = {name: settings.load() for name, settings in described.items() if name in used}
        return cls(own, {name: step.version() for name, step in own.items()})

    @property
    def runs_commands(self) -> bool:
        return any(isinstance(step, Commands) for step in self.own.values())

    def under(self, rules: Rules) -> Self:
        return replace(self, rules=rules)

    def depends_on(self, steps: Iterable[str]) -> Any:
        return [REVISION, self.rules, {step: self.versions.get(step) for step in steps}]

    def forward(
        self, steps: Sequence[str], sentences: Sequence[Sentence], scratch: Path
    ) -> Sequence[Sentence]:
        """Gold trees after these steps. A control is left to `controlled`."""
        for stage in stages(steps, self.own):
            if stage[0] in self.own:
                sentences = self._run(stage[0], "forward", scratch, sentences)
            elif stage[0] in STEPS:
                sentences = [take_steps(sentence, stage, self.rules) for sentence in sentences]
        return sentences

    def reversible(self, steps: Sequence[str]) -> bool:
        return all(_has_way_back(self.own[step]) if step in self.own else step in STEPS for step in steps)

    def back_conversion(
        self, steps: Sequence[str], train: Iterable[Sentence], scratch: Path, observed: Observed | None = None
    ) -> Conversion:
        """It undoes the steps on any parse. `train` has the UD trees whose counts may guide it."""
        ways = [
            (
                stage[0],
                None
                if stage[0] in self.own
                else BackConversion(stage, train, self.rules, observed if stage == tuple(steps) else None),
            )
            for stage in stages(steps, self.own)
        ]

        def undo(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
            for step, built_in in reversed(ways):
                if built_in:
                    sentences = list(map(built_in, sentences))
                else:
                    sentences = self._run(step, "back", scratch, sentences)
            return sentences

        return undo

    def between(
        self,
        start: Scheme,
        end: Scheme,
        sentences: Sequence[Sentence],
        train: Iterable[Sentence] = (),
        warn: Callable[[str], None] = lambda _: None,
    ) -> Sequence[Sentence]:
        """Convert any parse from `start` to `end` by way of UD, and warn of labels that UD does not allow."""
        undone, taken = steps_from_ud(start), steps_from_ud(end)
        if undone == taken and undone is not None:
            return sentences
        if undone is None or not self.reversible(undone):
            raise InputError(f"no way back is known from {start.name}", "A step of your own needs a `back`.")
        if taken is None or end.control:
            raise InputError(f"no conversion is known to {end.name!r}", "Name ud, sud, or ud with steps.")
        if not sentences:
            return sentences
        with TemporaryDirectory() as scratch:
            # Labels are reported and not repaired, so that a model gives the parse that its study scored.
            in_ud = self.back_conversion(undone, train, Path(scratch))(sentences)
            if undone and "labels" not in taken:
                in_ud = list(report_violations(in_ud, warn))
            return self.forward(taken, in_ud, Path(scratch))

    def _run(self, step: str, way: str, scratch: Path, sentences: Sequence[Sentence]) -> list[Sentence]:
        """A user's command gets only trees. As under the built-in steps, faulty arcs stay faulty."""
        if isinstance(own := self.own[step], Relabelling):
            return list(map(own if way == "forward" else own.inverse or own, sentences))
        trees = list(map(_as_tree, sentences))
        log = scratch / "log.txt"
        try:
            with log.open("wb") as output:
                arcs = own.filter(way, trees, {"scratch": scratch}, stdout=output, stderr=output)
            made = [sentence.with_arcs(*each) for sentence, each in zip(trees, arcs, strict=True)]
            # What comes back is scored word by word, and so need not be a tree.
            if fault := next(filter(None, map(tree_fault if way == "forward" else missing_head, made)), None):
                raise fault
        except LearnabilityError as error:
            printed = log.read_text(encoding="utf-8", errors="replace").splitlines()[-SHOWN_LINES:]
            _check_room(scratch, "\n".join(printed))
            remedy = "\n".join(
                [f"Correct [step.{step}]: it must give trees over the words that it gets.", *printed]
            )
            cause = f"the step {step}{' on its way back' if way == 'back' else ''} failed: {error.cause}"
            raise InputError(cause, remedy, sentence=error.sentence) from None
        if own.version() != self.versions[step]:
            raise InputError(f"the step {step} changed while the study ran", "Run the study again.")
        made = list(map(_with_faults, made, sentences))
        return list(map(_rooted, made, sentences)) if way == "forward" else made


def _has_way_back(step: Commands | Relabelling) -> bool:
    return "back" in step.commands if isinstance(step, Commands) else step.inverse is not None


def _as_tree(parse: Sentence) -> Sentence:
    """A parse that is no tree, with its other pieces hung on the top of one, which is a root if any is."""
    if is_tree(parse.heads):
        return parse
    heads, tops = list(parse.heads), piece_tops(parse.heads)
    root = heads.index(0) + 1 if 0 in heads else tops[0]
    for top in tops:
        heads[top - 1] = 0 if top == root else root
    return parse.with_arcs(heads, parse.deprels)


def _with_faults(made: Sentence, parse: Sentence) -> Sentence:
    """Undo `_as_tree` in what a step made of it: an arc that leaves a piece gets that piece's old head."""
    if is_tree(parse.heads):
        return made
    tops = dict(enumerate(piece_tops(parse.heads), 1))
    heads = [
        head if tops.get(head) == top else parse.heads[top - 1]
        for head, top in zip(made.heads, tops.values(), strict=True)
    ]
    return made.with_arcs(heads, made.deprels)


def _check_room(scratch: Path, printed: str) -> None:
    """Blame the disk for a failure if the command said that it is full, or if the output cannot grow."""
    with writing(scratch), (scratch / "output.conllu").open("ab") as output:
        for code in (errno.ENOSPC, errno.EDQUOT):
            if os.strerror(code) in printed:
                raise OSError(code, os.strerror(code))
        output.write(bytes(1 << 16))


def _rooted(made: Sentence, given: Sentence) -> Sentence:
    """As in all prepared trees, the root's label is `root`, unless a parser gave it a wrong one."""
    arcs = zip(made.heads, made.deprels, given.heads, given.deprels, strict=True)
    labels = [label if head or (not was and old != "root") else "root" for head, label, was, old in arcs]
    return made.with_arcs(made.heads, labels)


def steps_from_ud(scheme: Scheme) -> tuple[str, ...] | None:
    """None for a scheme that no known conversion leads to."""
    return {"ud": scheme.steps, "sud": (*SUD_STEPS, *scheme.steps)}.get(scheme.base)


def convert_by_study(
    study: Study, file: Path, to: str, from_: str, train: Path | None, warn: Callable[[str], None]
) -> Iterable[Sentence]:
    """As `convert`, with the study's rules and its own steps. With those, the whole text is held at once."""
    start, end = study.scheme(from_), study.scheme(to)
    converter = Converter.with_steps(study.step, [start, end])
    rules = rules_without_sud_files(study)
    if not converter.own:
        # Naming a release also stops the back-conversion from detecting it, so name it only for new trees.
        takes_steps = start != end and steps_from_ud(end)
        release = rules.release if takes_steps else study.sud
        return convert(file, to, from_=from_, train=train, warn=warn, sud=release)
    trees = list(require_trees(stream(file)))
    return converter.under(rules).between(start, end, trees, stream(train) if train else (), warn)
