"""The difference between two sets of outputs on the same sentences."""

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
    """Compare two sets of outputs, one a seed, on the same sentences.

    Under cross-validation an output holds each fold's test sentences in turn, and `folds` says how many.
    Where the gold text has enough documents, the interval allows for their sentences being alike.

    Args:
        a: The first side's evaluations.
        b: The second side's.
        metric: `las` or `uas`.
        folds: The number of sentences in each fold.
        paired: Both sides come from the same trainings, in the same order, so their seeds' luck is shared.
    """
    a, b = _outputs(a), _outputs(b)
    lengths, every = a[0].lengths, a + b
    digests = {output.words_digest for output in every if output.words_digest}
    if len(digests) > 1 or not all(np.array_equal(output.lengths, lengths) for output in every):
        raise InputError("the outputs are not of the same sentences", "Evaluate them on one test set.")
    policies = {output.signature.partition("|punct:")[0] for output in every if output.signature}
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
    documents = next((output.documents for output in every if output.documents is not None), None)
    return Difference.between(_right(a, metric), _right(b, metric), lengths, folds, paired, documents)


def _outputs(side: Iterable[Evaluation] | Evaluation) -> list[Evaluation]:
    if not (outputs := list(side) if isinstance(side, Iterable) else [side]):
        raise InputError("each side needs at least one output")
    for output in outputs:
        if not isinstance(output, Evaluation):
            raise wrong_type(output, "an Evaluation")
    return outputs


def _right(outputs: Sequence[Evaluation], metric: str) -> Counts:
    """Each output's right words in each sentence, which may have no scored word at all."""
    count = len(outputs[0].lengths)
    sentence = np.repeat(np.arange(count), outputs[0].lengths)
    return np.array([np.bincount(sentence[output.correct(metric)], minlength=count) for output in outputs])
