"""How each dependency relation is parsed: its precision and recall, and the labels that it is taken for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ...eval.relations import RelationScore, RelationTally
from ...eval.scores import Evaluation
from .base import grouped
from .contrasts import shortfall
from .findings import Analysis, Findings
from .results import Results

MOST_CONFUSIONS = 3


@dataclass(frozen=True)
class RelationErrors(RelationScore):
    """One relation's scores, and how the rest of its gold words go wrong."""

    wrong_head: float
    """The percentage of its gold words that get its label, but the wrong head."""
    confusions: dict[str, float]
    """The commonest labels that its gold words get instead, each with the percentage of those words."""


@dataclass(frozen=True)
class SystemRelation(RelationErrors):
    """One relation's scores for one parser and scheme on one treebank, over the outputs of all seeds."""

    treebank: str
    scheme: str
    parser: str
    caveat: str
    """A warning that the system got fewer trials or seeds than were asked for, or ""."""


def tally_labels(
    tally: RelationTally,
    gold: Sequence[Sentence],
    labels: Iterable[str],
    scored: Evaluation,
    policy: LabelPolicy,
) -> None:
    """Add one output to `tally`, given its label for each gold word, and the words that it has right."""
    gold_labels = (label for tree in gold for label in tree.deprels)
    counts = Counter(zip(gold_labels, labels, scored.labelled.tolist(), strict=True))
    for (gold_label, label, is_right), words in counts.items():
        tally.add(policy(gold_label), policy(label), is_right, words)


def relation_errors(tally: RelationTally, outputs: int = 1) -> Iterator[RelationErrors]:
    """Yield a row for each gold relation, from a tally of `outputs` parses of one test set."""
    confusions = grouped(tally.confusions(), lambda confusion: confusion.relation)
    for score in tally.relations():
        mislabelled = confusions.get(score.relation, [])
        labelled = score.words - sum(confusion.words for confusion in mislabelled)
        yield RelationErrors(
            score.relation,
            score.words // outputs,
            score.precision,
            score.recall,
            wrong_head=100 * labelled / score.words - score.recall,
            confusions={
                row.taken_for: 100 * row.words / score.words for row in mislabelled[:MOST_CONFUSIONS]
            },
        )


def _relations(findings: Findings, results: Sequence[Results]) -> Iterator[SystemRelation]:
    """Yield the relations of every system under `--by relation`.

    Without `--by`, a study of one treebank gets those of its first scheme. Relations are never pooled, since
    treebanks use them differently.
    """
    record = findings.record
    if record.slice_by:
        schemes = record.compared if "relation" in record.slice_by else []
    else:
        schemes = [] if findings.several_treebanks else record.compared[:1]
    for result in results:
        gold_in = cache(result.gold)
        cells = [cell for cell in record.self_cells if cell.treebank == result.name and cell.test]
        for cell in cells:
            if cell.scheme not in schemes or cell.is_scored_by_f1:
                continue
            gold, tally = gold_in(cell.scheme), RelationTally()
            for output, scored in zip(cell.outputs, result.scored.evaluations(cell.outputs), strict=True):
                parse = result.run.with_parse(gold, output.predictions)
                tally_labels(
                    tally, gold, (label for tree in parse for label in tree.deprels), scored, record.policy
                )
            caveat = shortfall(record.seeds, [cell])
            for row in relation_errors(tally, len(cell.outputs)):
                yield SystemRelation(
                    **vars(row), treebank=result.name, scheme=cell.scheme, parser=cell.parser, caveat=caveat
                )


RELATIONS = Analysis("relations", _relations)
