"""Applying and inverting a scheme's steps (tree transformations), whether built in or user-defined.

A scheme is an annotation scheme: a base, such as UD, and the steps that are applied to it. A user-defined
step is a table of new labels or an external command. A control is a final step that only simplifies labels.
SUD's rules are the conversion from UD as one release of SUD defines it.
"""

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
from ...data.transforms.mutable_tree import DEFAULT_RULES, Rules
from ...data.transforms.ud_repair import report_violations
from ...data.trees import is_tree, missing_head, piece_tops, require_trees, tree_error
from ...parsers.commands import Commands
from ..store.files import writing
from ..study.nested_tables import StepSettings
from ..study.settings import Study
from .rules import rules_without_sud_files

Conversion = Callable[[Sequence[Sentence]], Sequence[Sentence]]
SHOWN_LINES = 10
"""The number of lines of a failed command's output to show."""


@dataclass(frozen=True)
class Converter:
    """A converter between schemes, which knows the built-in steps and a study's user-defined steps."""

    user_steps: dict[str, Commands | Relabelling]
    versions: dict[str, str]
    """The version of each user-defined step when the study began."""
    rules: Rules = DEFAULT_RULES
    """The version of SUD's conversion rules that the built-in steps follow."""

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls.with_steps(study.step, map(study.scheme, study.prepared_schemes))

    @classmethod
    def with_steps(cls, described: Mapping[str, StepSettings], schemes: Iterable[Scheme]) -> Self:
        """Return a converter with those of the `described` user-defined steps that the schemes use."""
        used = {step for scheme in schemes for step in scheme.steps}
        user_steps = {name: settings.load() for name, settings in described.items() if name in used}
        return cls(user_steps, {name: step.version() for name, step in user_steps.items()})

    @property
    def runs_commands(self) -> bool:
        return any(isinstance(step, Commands) for step in self.user_steps.values())

    def under(self, rules: Rules) -> Self:
        """Return a copy of the converter that follows these rules."""
        return replace(self, rules=rules)

    def depends_on(self, steps: Iterable[str]) -> Any:
        """Return, as JSON data for a cache key, everything that can change what these steps do."""
        return [REVISION, self.rules, {step: self.versions.get(step) for step in steps}]

    def forward(
        self, steps: Sequence[str], sentences: Sequence[Sentence], scratch: Path
    ) -> Sequence[Sentence]:
        """Return the sentences after the steps, skipping any control, which `controls.controlled` applies."""
        for stage in stages(steps, self.user_steps):
            if stage[0] in self.user_steps:
                sentences = self._run(stage[0], "forward", scratch, sentences)
            elif stage[0] in STEPS:
                sentences = [take_steps(sentence, stage, self.rules) for sentence in sentences]
        return sentences

    def reversible(self, steps: Sequence[str]) -> bool:
        """Return whether every one of the steps has an inverse."""
        return all(
            _has_inverse(self.user_steps[step]) if step in self.user_steps else step in STEPS
            for step in steps
        )

    def back_conversion(
        self, steps: Sequence[str], train: Iterable[Sentence], scratch: Path, observed: Observed | None = None
    ) -> Conversion:
        """Return a function that inverts the steps on any parse.

        Args:
            steps: The steps to invert, in the order in which they were applied.
            train: UD trees, whose label statistics guide the inverse of the built-in steps.
            scratch: A folder for the files of user-defined commands.
            observed: A cache of the statistics of each training sentence, for folds to share.
        """
        inverses: list[tuple[str, BackConversion | None]] = []
        for stage in stages(steps, self.user_steps):
            if stage[0] in self.user_steps:
                inverses.append((stage[0], None))
            else:
                cache = observed if stage == tuple(steps) else None
                inverses.append((stage[0], BackConversion(stage, train, self.rules, cache)))

        def convert_back(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
            for step, built_in in reversed(inverses):
                if built_in:
                    sentences = list(map(built_in, sentences))
                else:
                    sentences = self._run(step, "back", scratch, sentences)
            return sentences

        return convert_back

    def between(
        self,
        start: Scheme,
        end: Scheme,
        sentences: Sequence[Sentence],
        train: Iterable[Sentence] = (),
        warn: Callable[[str], None] = lambda _: None,
    ) -> Sequence[Sentence]:
        """Convert any parse from `start` to `end` by way of UD, and warn of labels that UD does not allow.

        `train` holds UD trees, whose label statistics guide the conversion back to UD. Raise an `InputError`
        if `start` cannot be converted to UD, or UD to `end`.
        """
        inverted, applied = steps_from_ud(start), steps_from_ud(end)
        if inverted == applied and inverted is not None:
            return sentences
        if inverted is None or not self.reversible(inverted):
            raise InputError(
                f"no back-conversion is known from {start.name}", "A step of your own needs a `back`."
            )
        if applied is None or end.control:
            raise InputError(f"no conversion is known to {end.name!r}", "Name ud, sud, or ud with steps.")
        if not sentences:
            return sentences
        with TemporaryDirectory() as scratch:
            # Labels are reported and not repaired, so that a model gives the parse that its study scored.
            in_ud = self.back_conversion(inverted, train, Path(scratch))(sentences)
            if inverted and "labels" not in applied:
                in_ud = list(report_violations(in_ud, warn))
            return self.forward(applied, in_ud, Path(scratch))

    def _run(self, name: str, direction: str, scratch: Path, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Run a user-defined step in the direction `forward` or `back`.

        A command is given only well-formed trees. A parse that is not a tree is repaired for the command,
        and its invalid arcs are then restored, as they would remain under a built-in step.
        """
        step = self.user_steps[name]
        is_forward = direction == "forward"
        if isinstance(step, Relabelling):
            return list(map(step if is_forward else step.inverse or step, sentences))
        trees = list(map(_as_tree, sentences))
        log = scratch / "log.txt"
        try:
            with log.open("wb") as output:
                parses = step.filter(direction, trees, {"scratch": scratch}, stdout=output, stderr=output)
            converted = [tree.with_arcs(*arcs) for tree, arcs in zip(trees, parses, strict=True)]
            # Back-converted output is scored word by word, so it need not be a tree.
            find_error = tree_error if is_forward else missing_head
            for sentence in converted:
                if invalid := find_error(sentence):
                    raise invalid
        except LearnabilityError as error:
            printed = log.read_text(encoding="utf-8", errors="replace").splitlines()[-SHOWN_LINES:]
            _check_room(scratch, "\n".join(printed))
            advice = f"Correct [step.{name}]: it must give trees over the words that it gets."
            cause = f"the step {name} failed{'' if is_forward else ' in back-conversion'}: {error.cause}"
            raise InputError(cause, "\n".join([advice, *printed]), sentence=error.sentence) from None
        if step.version() != self.versions[name]:
            raise InputError(f"the step {name} changed while the study ran", "Run the study again.")
        converted = list(map(_restore_invalid_arcs, converted, sentences))
        return list(map(_with_root_label, converted, sentences)) if is_forward else converted


def _has_inverse(step: Commands | Relabelling) -> bool:
    return "back" in step.commands if isinstance(step, Commands) else step.inverse is not None


def _as_tree(parse: Sentence) -> Sentence:
    """Return the parse as a tree, by attaching the top word of each disconnected piece to a single root.

    The root is the parse's first root if it has any, or else the top of the first piece.
    """
    if is_tree(parse.heads):
        return parse
    heads, tops = list(parse.heads), piece_tops(parse.heads)
    root = heads.index(0) + 1 if 0 in heads else tops[0]
    for top in tops:
        heads[top - 1] = 0 if top == root else root
    return parse.with_arcs(heads, parse.deprels)


def _restore_invalid_arcs(converted: Sentence, parse: Sentence) -> Sentence:
    """Reverse the repair that `_as_tree` made to `parse`, in the tree that a step then converted.

    Each arc that leaves one of the parse's pieces gets the head that the top of that piece had in `parse`.
    """
    if is_tree(parse.heads):
        return converted
    tops = dict(enumerate(piece_tops(parse.heads), 1))
    heads = [
        head if tops.get(head) == top else parse.heads[top - 1]
        for head, top in zip(converted.heads, tops.values(), strict=True)
    ]
    return converted.with_arcs(heads, converted.deprels)


def _check_room(scratch: Path, printed: str) -> None:
    """Raise a `StorageError` if a command's failure was due to a full disk.

    The disk counts as full if the command's output `printed` says so, or if its output file cannot grow.
    """
    with writing(scratch), (scratch / "output.conllu").open("ab") as output:
        for code in (errno.ENOSPC, errno.EDQUOT):
            if os.strerror(code) in printed:
                raise OSError(code, os.strerror(code))
        output.write(bytes(1 << 16))


def _with_root_label(converted: Sentence, original: Sentence) -> Sentence:
    """Label the converted tree's root `root`, as in all prepared trees.

    The exception is a word that was already the root in `original` under another label: that is a
    parser's error, which a conversion must not correct.
    """
    labels = list(converted.deprels)
    for word, head in enumerate(converted.heads):
        was_mislabelled_root = original.heads[word] == 0 and original.deprels[word] != "root"
        if head == 0 and not was_mislabelled_root:
            labels[word] = "root"
    return converted.with_arcs(converted.heads, labels)


def steps_from_ud(scheme: Scheme) -> tuple[str, ...] | None:
    """Return the steps that lead from UD to the scheme, or None if it is based on neither UD nor SUD."""
    return {"ud": scheme.steps, "sud": (*SUD_STEPS, *scheme.steps)}.get(scheme.base)


def convert_by_study(
    study: Study, file: Path, to: str, from_: str, train: Path | None, warn: Callable[[str], None]
) -> Iterable[Sentence]:
    """Convert a CoNLL-U file from the scheme `from_` to `to`, with the study's SUD rules and its own steps.

    `train` is a file of UD trees, whose label statistics guide a conversion back to UD. If a user-defined
    step is involved, the whole file is held in memory.
    """
    start, end = study.scheme(from_), study.scheme(to)
    converter = Converter.with_steps(study.step, [start, end])
    rules = rules_without_sud_files(study)
    if not converter.user_steps:
        # Naming a release also stops the back-conversion from detecting it, so name it only for new trees.
        takes_steps = start != end and steps_from_ud(end)
        release = rules.release if takes_steps else study.sud
        return convert(file, to, from_=from_, train=train, warn=warn, sud=release)
    trees = list(require_trees(stream(file)))
    return converter.under(rules).between(start, end, trees, stream(train) if train else (), warn)
