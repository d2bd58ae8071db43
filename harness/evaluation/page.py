"""Writing the page of `harness eval --out`, with its tables and its figure.

An output is a CoNLL-U file of one parser's predictions. A slice is a group of gold words, such as those in
relative clauses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ...eval.scores import METRICS
from ..analysis.slice_rows import Sliced
from ..render.document import Document
from ..report.slice_examples import Parses, SliceExamples, find_examples
from ..report.slice_findings import (
    HOW_TESTED,
    SlicedPair,
    against_reference_figure,
    describe_slices,
    describe_weakest,
    slice_terms,
    weakest_slices,
)
from ..store.outputs import Written, write_outputs
from .error_tables import RECALL_NOTE, error_tables, slices_against_first
from .errors import ErrorAnalysis, against_first
from .score_tables import score_tables
from .verdict import verdict

MOST_COMPARED = 4
"""How many other outputs get an answer, a panel and examples, from the best down. The tables have all."""


def write_page(analysis: ErrorAnalysis, gold: Path, warnings: Sequence[str], out: Path) -> Written:
    """Write report.html, tables/ and figures/ into the folder `out`.

    Args:
        analysis: The error analysis to show.
        gold: The gold file. The page gives only its name.
        warnings: The warnings that scoring gave.
        out: The folder to write into. The user's files in it are left as they are.
    """
    outputs = analysis.outputs
    names, first = outputs.names, outputs.ranked[0]
    pairs = _sliced_pairs(analysis)
    figures = {}
    if pairs:
        answer = " ".join(map(describe_slices, pairs.values()))
        illustrated = [
            (row, row.lower_first((first, other))) for other, pair in pairs.items() for row in pair.named
        ]
        panels = {names[other]: pair for other, pair in pairs.items()}
        figures["slices"] = partial(against_reference_figure, panels, "output")
    else:
        scores, whole = [row for row in analysis.scores if row.metric == "las"], analysis.on_gold_words[0].las
        answer = describe_weakest(names[first], scores, whole)
        illustrated = [(row, (first,)) for row in weakest_slices(scores, whole)]
    totals = score_tables(outputs, names)
    context = {
        "gold": gold.name,
        "verdict": verdict(outputs),
        "warnings": [
            _without_folders(warning, [gold, *outputs.files], [gold.name, *names]) for warning in warnings
        ],
        "score_tables": [replace(table, signature="") for table in totals],
        "compares": bool(pairs),
        "answer": answer,
        "text": [HOW_TESTED] * bool(pairs) + [RECALL_NOTE] * outputs.is_scored_by_f1,
        "terms": slice_terms([*analysis.scores, *analysis.differences]),
        "examples": list(_examples(analysis, illustrated)),
        "error_tables": [replace(table, signature="") for table in error_tables(analysis, ["las"])],
        "signature": outputs.signature,
    }
    others = names[outputs.ranked[1]] if len(names) == 2 else f"{len(names) - 1} other outputs"
    document = Document(
        f"{names[first]} against {others}" if pairs else f"The errors of {names[first]}",
        Path(__file__).with_name("templates") / "evaluation.html",
        context,
        [*totals, *error_tables(analysis, METRICS)],
        figures,
        outputs.synthetic,
    )
    return write_outputs(out, document.files(), "eval")


def _sliced_pairs(analysis: ErrorAnalysis) -> dict[int, SlicedPair]:
    """Return the slices of the output in focus, or else the best, against the best few others, by index."""
    names, (first, *others) = analysis.outputs.names, analysis.outputs.ranked
    whole = against_first(analysis.on_gold_words, analysis.outputs.ranked)
    rows = [row for row in slices_against_first(analysis) if row.metric == "las"]
    return {
        other: SlicedPair(
            (names[first], names[other]), whole[other], [row for row in rows if row.outputs[1] == other]
        )
        for other in others[:MOST_COMPARED]
    }


def _examples(
    analysis: ErrorAnalysis, illustrated: Sequence[tuple[Sliced, Sequence[int]]]
) -> Iterator[SliceExamples]:
    """Yield the examples of each slice, given the indices of the worse output there and of any better one."""
    gold = analysis.text.golds[0]

    @cache
    def parses(index: int) -> Parses:
        output = analysis.outputs.evaluations[index]
        assert output.parse
        trees = list(output.parse.trees(gold))
        return Parses(
            analysis.outputs.names[index], gold, trees, analysis.text.policy, output.labelled.astype(float)
        )

    for row, indices in illustrated:
        systems = list(map(parses, indices))
        if examples := list(find_examples(analysis.words[row.key, row.value], *systems)):
            yield SliceExamples.of(row, [system.name for system in systems], examples)


def _without_folders(message: str, files: Sequence[Path], names: Sequence[str]) -> str:
    """Replace each file's path in a message by its short name, so that the page can be shared."""
    for file, name in sorted(zip(map(str, files), names, strict=True), key=lambda pair: -len(pair[0])):
        message = message.replace(file, name)
    return message
