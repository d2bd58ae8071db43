"""Warnings that imported predictions look like gold or another scheme, or are not of the gold words.

Imported predictions are parser output that was made outside the harness. A scheme is an annotation scheme,
and a step is a tree transformation that makes one scheme from another. SUD's rules are the conversion from UD
as one release of SUD defines it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import eq
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ...data.scheme import Scheme
from ...data.sentence import BLANK, Sentence
from ...data.steps import SUD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.mutable_tree import RELEASES, Release, Rules
from ...eval.labels import DEFAULT_POLICY
from ..store.cached_task import CachedTask, GetOrCompute
from ..store.folder import RunFolder
from ..store.record import Cell, Stored, StoredFile
from ..study.imports import ImportedParser
from ..study.settings import Study
from .converter import steps_from_ud
from .treebanks import PreparedTreebank

REVISION = 3

COPY_THRESHOLD = 0.995
"""Output with at least this share of correct heads is reported as a copy of gold."""
FOREIGN_LABEL_THRESHOLD = 0.1
"""Output is reported as another scheme's if this share of its words have labels that its scheme lacks."""
AGREEMENT_RATIO, AGREEMENT_MARGIN = 3, 5
"""Output is reported as another scheme's if it agrees much more often with that scheme than with its own.

On the words where the two schemes differ, the rule is: other >= ratio * own + margin, in which `other` and
`own` count the words whose predicted head and label match each scheme's gold tree.
"""

Arc = tuple[int, str]


class OutputWarning(Stored):
    """The stored result of checking one file of predictions."""

    text: str
    """The warning, as a phrase to follow the file's name. It is empty if nothing is wrong."""
    release: Release | None = None
    """The release of SUD's rules that the predictions follow, or None unless it differs from gold's."""


@dataclass(frozen=True)
class CheckOutput(CachedTask[OutputWarning]):
    """Compare one file of predictions with the gold test trees of every scheme."""

    predictions: StoredFile
    scheme: str
    """The title of the scheme that the predictions are said to be in."""
    train: StoredFile
    tests: dict[str, StoredFile]
    """The gold test trees of every scheme that the study knows, by the scheme's title."""
    steps: tuple[str, ...]
    """SUD's steps that lead from UD to the scheme, or () if the scheme is not made by those alone."""
    other_rules: tuple[Rules, ...]
    """The releases of SUD's rules that the gold trees do not follow."""

    folder, result_type = "imported", OutputWarning

    def depends_on(self) -> Any:
        tests = [[name, file.sha256] for name, file in self.tests.items()]
        files = [self.predictions.sha256, self.train.sha256, tests]
        return [REVISION, files, self.scheme, self.steps, self.other_rules]

    def compute(self, run: RunFolder, scratch: Path) -> OutputWarning:
        golds = {name: _arcs(run.stream(file)) for name, file in self.tests.items()}
        releases: dict[str, Release] = {}
        if self.steps and "UD" in self.tests:
            for rules in self.other_rules:
                title = f"{self.scheme} by the rules of release {rules.release}"
                in_ud = run.stream(self.tests["UD"])
                golds[title] = _arcs(take_steps(tree, self.steps, rules) for tree in in_ud)
                releases[title] = rules.release
        parsed = _arcs(run.stream(self.predictions))
        gold = golds[self.scheme]
        foreign_labels = self._describe_foreign_labels(parsed, gold + _arcs(run.stream(self.train)))

        nearest = max(golds, key=lambda name: sum(map(eq, parsed, golds[name])))
        with_stated = with_nearest = 0
        for arc, stated_arc, nearest_arc in zip(parsed, gold, golds[nearest], strict=True):
            if stated_arc != nearest_arc:
                with_stated += arc == stated_arc
                with_nearest += arc == nearest_arc
        if with_nearest >= AGREEMENT_RATIO * with_stated + AGREEMENT_MARGIN:
            agreement = (
                f"where the two differ in head or label, it agrees with {nearest} on {with_nearest:,} words "
                f"and with {self.scheme} on {with_stated:,}"
            )
            evidence = ", and ".join(filter(None, (agreement, foreign_labels)))
            return OutputWarning(text=f"looks like {nearest}: {evidence}", release=releases.get(nearest))
        if foreign_labels:
            return OutputWarning(text=f"looks like another scheme: {foreign_labels}")
        right = sum(head == gold_head for (head, _), (gold_head, _) in zip(parsed, gold, strict=True))
        if right >= COPY_THRESHOLD * len(gold):
            return OutputWarning(
                text=f"looks like a copy of gold: it has gold's head on {right:,} of {len(gold):,} words"
            )
        return OutputWarning(text="")

    def _describe_foreign_labels(self, parsed: Sequence[Arc], gold: Sequence[Arc]) -> str:
        """Return a phrase about the predicted labels that never occur in `gold`, or "" if they are rare."""
        known = {label for _, label in gold} | {BLANK}  # A word that is not aligned has no label.
        foreign = Counter(label for _, label in parsed if label not in known)
        if foreign.total() < FOREIGN_LABEL_THRESHOLD * len(parsed):
            return ""
        examples = ", ".join(label for label, _ in foreign.most_common(3))
        share = foreign.total() / len(parsed)
        return f"{share:.0%} of its words have labels that {self.scheme} lacks, such as {examples}"


def check_imported_outputs(
    study: Study,
    parser: ImportedParser,
    treebanks: Sequence[PreparedTreebank],
    cells: Sequence[Cell],
    get_or_compute: GetOrCompute,
) -> list[str]:
    """Return a warning for each of the parser's files that looks like gold, or like another scheme.

    Raises:
        InputError: A file follows another release of SUD's rules than gold trees that the study derived by
            default. Its scores would be wrong, and the study only has to name the release.
    """
    by_name = {treebank.data.name: treebank for treebank in treebanks}
    checks = {}
    must_match = set()
    for cell in cells:
        data = by_name[cell.treebank].data
        scheme = study.scheme(cell.scheme)
        golds = {name: folds[0] for name, folds in data.references.items()} | data.schemes
        tests = {Scheme(name).title: gold.test for name, gold in golds.items()}
        steps = steps_from_ud(scheme) or ()
        if not all(step in SUD_STEPS and step not in study.step for step in steps):
            steps = ()
        other_rules = tuple(
            data.sud_rules._replace(release=release)
            for release in RELEASES
            if release != data.sud_rules.release
        )
        # `sud_agreement` is None unless SUD files decided the rules.
        has_default_rules = not study.sud and data.sud_agreement is None and study.defaults != "0.1"
        for output in cell.outputs:
            file = parser.files[cell.treebank, cell.scheme][output.seed].relative_to(parser.folder)
            subject = f"{file}, the output of {parser.name} for {scheme.title},"
            train = golds[cell.scheme].train
            checks[subject] = CheckOutput(output.predictions, scheme.title, train, tests, steps, other_rules)
            if has_default_rules:
                must_match.add(subject)
    results = get_or_compute(list(checks.values()), f"Comparing the output of {parser.name} with gold")
    warnings = []
    for subject, result in zip(checks, results, strict=True):
        if result.release and subject in must_match:
            raise InputError(
                f"{subject} {result.text}",
                f"Derive the gold trees by the same rules, with --sud {result.release}.",
            )
        if result.text:
            warnings.append(f"{subject} {result.text}.")
    return warnings


def describe_other_words(parser: ImportedParser, cells: Sequence[Cell]) -> list[str]:
    """Return a warning if the parser's outputs are not parses of exactly the gold words, or else nothing.

    It says what that means for the scores, and which analyses leave the parser out.
    """
    if all(cell.has_whole_parses for cell in cells):
        return []
    outputs = [output for cell in cells for output in cell.outputs]
    unusable = sum(output.unusable_words for output in outputs)
    findings, left_out = [], "score in a common scheme, which needs whole trees over gold's words"
    if unusable:
        words = sum(output.scores.words for output in outputs)
        findings.append(
            f"has {unusable:,} of {words:,} words missing, altered or unparsed, which count as wrong"
        )
    if any(cell.is_scored_by_f1 for cell in cells):
        findings.append("has words that are not gold's, so its scores are F1 and count those errors too")
        left_out = "breakdown, slices, McNemar's test or score in a common scheme, which need gold's words"
    what = ", and ".join(findings) or "has words that are not gold's, which count as wrong"
    return [f"The output of {parser.name} {what}; it has no {left_out}."]


def _arcs(sentences: Iterable[Sentence]) -> list[Arc]:
    """Return each word's head and label. Subtypes are cut, since they vary between a scheme's releases."""
    return [
        (head, DEFAULT_POLICY(label))
        for sentence in sentences
        for head, label in zip(sentence.heads, sentence.deprels, strict=True)
    ]
