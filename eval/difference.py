"""The difference in mean attachment score between two systems on the same sentences.

A system is, for example, a parser trained on one annotation scheme. It has one output, or parse of the test
set, for each random seed, and an `Evaluation` records which words of an output are correct.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ..data.errors import InputError, wrong_type
from .scores import Evaluation
from .stats.difference import Counts, Difference


def mean_difference(
    a: Sequence[Evaluation] | Evaluation,
    b: Sequence[Evaluation] | Evaluation,
    metric: str = "las",
    folds: Sequence[int] | None = None,
    *,
    paired: bool = False,
) -> Difference:
    """Return the difference in mean score, `a` minus `b`, between two systems on the same sentences.

    The result's `estimate` has the interval and p-value. If the gold text has enough documents, the interval
    allows for correlation between the sentences of a document. For output with its own tokenisation, the
    scores are F1, and the interval counts the variance of the number of predicted words too.

    >>> from learnability.data import Sentence
    >>> from learnability.eval import evaluate
    >>> gold = [Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])]
    >>> parse = [Sentence.of(["Dogs", "bark"], [2, 0], ["obj", "root"])]
    >>> mean_difference(evaluate(gold, gold), evaluate(gold, parse)).estimate.delta
    50.0

    Args:
        a: The first system's evaluations, one for each seed.
        b: The second system's evaluations.
        metric: `las` or `uas`.
        folds: The number of sentences in each fold, if each output holds the folds' test sets in turn.
        paired: Whether `a[i]` and `b[i]` come from the same trained model, and so share its seed.
    """
    a, b = _as_list(a), _as_list(b)
    lengths = a[0].lengths
    outputs = a + b
    digests = {output.words_digest for output in outputs if output.words_digest}
    if len(digests) > 1 or not all(np.array_equal(output.lengths, lengths) for output in outputs):
        raise InputError("the outputs are not of the same sentences", "Evaluate them on one test set.")
    policies = {output.signature.partition("|punct:")[0] for output in outputs if output.signature}
    if len(policies) > 1:
        cause = f"the outputs were scored under different label policies, {' and '.join(sorted(policies))}"
        raise InputError(cause, "Evaluate them all under one.")
    if paired and len(a) != len(b):
        raise InputError(f"{len(a)} outputs cannot be paired with {len(b)}")
    if not lengths.any():
        raise InputError("there are no words to score")
    if folds is None:
        folds = [len(lengths)]
    elif sum(folds) != len(lengths) or min(folds) < 0:
        raise InputError(
            f"folds of {', '.join(map(str, folds))} sentences do not divide the {len(lengths)} scored"
        )
    documents = next((output.documents for output in outputs if output.documents is not None), None)
    correct = _correct_counts(a, metric), _correct_counts(b, metric)
    predicted = _predicted_counts(a), _predicted_counts(b)
    return Difference.between(*correct, lengths, folds, paired, documents, predicted)


def _as_list(side: Iterable[Evaluation] | Evaluation) -> list[Evaluation]:
    """Return one system's evaluations as a list, after checking their types and that there are some."""
    outputs = list(side) if isinstance(side, Iterable) else [side]
    if not outputs:
        raise InputError("each side needs at least one output")
    for output in outputs:
        if not isinstance(output, Evaluation):
            raise wrong_type(output, "an Evaluation")
    return outputs


def _correct_counts(outputs: Sequence[Evaluation], metric: str) -> Counts:
    """Count the correct words, with a row for each output and a column for each sentence.

    A sentence with no scored word still gets a column, of zeros.
    """
    count = len(outputs[0].lengths)
    sentence_of_word = np.repeat(np.arange(count), outputs[0].lengths)
    return np.array(
        [np.bincount(sentence_of_word[output.correct(metric)], minlength=count) for output in outputs]
    )


def _predicted_counts(outputs: Sequence[Evaluation]) -> Counts:
    """Count the predicted words, with a row for each output and a column for each sentence."""
    lengths = outputs[0].lengths
    counts = np.tile(lengths, (len(outputs), 1))
    for row, output in zip(counts, outputs, strict=True):
        if output.predicted_counts is not None:
            sentence_of_word = np.repeat(np.arange(len(lengths)), lengths)
            row[:] = np.bincount(sentence_of_word, output.predicted_counts, len(lengths))
    return counts
