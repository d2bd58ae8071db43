"""Linear probes: how well a sentence's vector predicts the features of its trees.

The vector comes from a pretrained encoder. A target is one feature to predict, such as a tree's depth, and a
split is one division of the sentences into a training and a test set.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..stats.correlations import spearman_and_partial
from .profile import TENTHS, Measures

PROBES = ("svr", "ridge")
FOLDS = 5
GROUPS = 30
"""The most groups into which test sentences are divided for the jackknife intervals."""


class ProbeSplit(NamedTuple):
    """The indices of a probe's training and test sentences."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]


class Fit(NamedTuple):
    """The result of fitting a probe on one split."""

    predictions: NDArray[np.float64]
    """The predicted values, with a row for each test sentence and a column for each target."""
    unconverged: int
    """The number of targets for which LinearSVR reached its iteration limit."""


def make_splits(texts: Sequence[str], measures: Measures, seed: int) -> dict[str, list[ProbeSplit]]:
    """Return the splits by name: five folds for `all`, and one split each for `min` and `max`.

    `min` tests on the shortest tenth of the sentences, and `max` on the longest.

    No sentence is ever in both the training and the test set, however many copies of it there are.
    """
    numbers = _numbered(texts)
    copies = np.bincount(numbers)
    fold_of, sizes = np.empty_like(copies), [0] * FOLDS
    for number in np.random.default_rng(seed).permutation(len(copies)):
        fold_of[number] = fold = sizes.index(min(sizes))
        sizes[fold] += int(copies[number])
    tests = {"all": [np.flatnonzero(fold_of[numbers] == fold) for fold in range(FOLDS)]}
    tests |= {name: [measures.members(name)] for name in TENTHS}
    return {
        name: [ProbeSplit(np.flatnonzero(~np.isin(numbers, numbers[test])), test) for test in sets]
        for name, sets in tests.items()
    }


def deal_groups(texts: Sequence[str], splits: Sequence[ProbeSplit], seed: int) -> list[NDArray[np.intp]]:
    """Return, for each split, the random jackknife group of each of its test sentences.

    All splits get the same number of groups, and copies of a sentence share a group.
    """
    numbers = _numbered(texts)
    shuffled = np.random.default_rng(seed).permutation(len(texts))[numbers]
    distinct = [np.unique(shuffled[split.test], return_inverse=True)[1] for split in splits]
    count = min(GROUPS, *(int(ranks.max()) + 1 for ranks in distinct))
    return [ranks % count for ranks in distinct]


def _numbered(texts: Sequence[str]) -> NDArray[np.intp]:
    """Return an integer ID for each text, with the same ID for identical texts."""
    numbers = {text: number for number, text in enumerate(sorted(set(texts)))}
    return np.array([numbers[text] for text in texts])


def fit_probe(
    vectors: NDArray[np.floating],
    targets: NDArray[np.float64],
    split: ProbeSplit,
    probe: str,
    scale: bool,
    seed: int,
) -> Fit:
    """Fit a probe for each column of `targets` on the split's training set, and predict its test set.

    `probe` is `svr` or `ridge`: scikit-learn's LinearSVR or Ridge, with default settings. If the training set
    is empty, every prediction is 0.

    Scaling standardises each dimension on the training set and makes the mean squared norm 1. Layers vary
    a hundredfold in spread, so without it each would be regularised differently, and LinearSVR seldom
    converges. LinearSVR shares one random generator among threads: run one fit at a time in a process.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVR

    if not len(split.train):  # Every sentence has a copy in the test set.
        return Fit(np.zeros_like(targets[split.test]), 0)
    train, test = (vectors[rows].astype(np.float64) for rows in split)
    train_targets = targets[split.train]
    if scale:
        scaler = StandardScaler().fit(train)
        train, test = (
            np.asarray(scaler.transform(matrix)) / np.sqrt(matrix.shape[1]) for matrix in (train, test)
        )
        train_targets = train_targets - np.median(train_targets, axis=0)  # LinearSVR penalises its intercept.
    unconverged = 0
    if probe == "ridge":
        predictions = Ridge().fit(train, train_targets).predict(test).reshape(len(test), -1)
    else:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            models = [LinearSVR(random_state=seed).fit(train, column) for column in train_targets.T]
        predictions = np.column_stack([model.predict(test) for model in models])
        unconverged = sum(int(model.n_iter_ >= model.max_iter) for model in models)
    # Copies of a sentence must tie, though a matrix product may round their rows differently.
    return Fit(predictions.round(10), unconverged)


def replicate_scores(
    predictions: NDArray[np.float64],
    gold: NDArray[np.float64],
    lengths: NDArray[np.intp],
    groups: NDArray[np.intp],
) -> NDArray[np.float64]:
    """Return jackknife replicates of Spearman's ρ between predicted and gold values.

    The shape is (replicates, 2, targets). Replicate 0 uses all sentences, and each later one leaves out one
    of the `groups`. The middle axis holds ρ, and ρ with sentence length partialled out.
    """
    kept = [slice(None), *(groups != group for group in range(groups.max() + 1))]
    return np.array([spearman_and_partial(predictions[rows], gold[rows], lengths[rows]) for rows in kept])
