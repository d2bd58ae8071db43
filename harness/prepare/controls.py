"""Control conditions, which keep an annotation scheme's heads and simplify its labels.

They separate the effect of a scheme's tree shapes from the effect of its label set.

`unlabelled` gives all non-root arcs one label. `merged` merges rare labels until their entropy matches a
target: the lowest among the schemes that are compared.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product

from ...data.errors import InputError
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ...eval.properties import entropy

ENTROPY_TOLERANCE = 0.05
"""The most by which the label entropy of the `merged` control may miss its target."""

Group = tuple[str, ...]
"""Labels that are merged into one."""


def controlled(
    scheme: Scheme, trees: Sequence[Sentence], compared: Collection[Sequence[Sentence]], policy: LabelPolicy
) -> Sequence[Sentence]:
    """Return the trees relabelled for the scheme's control, or unchanged if the scheme has no control.

    `unlabelled` labels every non-root arc `dep`. `merged` merges labels until their entropy matches the
    lowest in `compared`, which holds the trees of each scheme in the comparison.
    """
    if scheme.control == "unlabelled":
        return _relabelled(trees, lambda label: "dep")
    if scheme.control == "merged":
        return with_merged_labels(trees, merged_names(scheme, trees, compared, policy), policy)
    return trees


def merged_names(
    scheme: Scheme, trees: Sequence[Sentence], compared: Collection[Sequence[Sentence]], policy: LabelPolicy
) -> dict[str, str]:
    """Return a new name for each label that must merge, to match the lowest entropy in `compared`."""
    if len(compared) < 2:
        raise InputError(f"{scheme.name} has no second scheme whose label entropy it could match", "Add one.")
    lowest = min(entropy(_label_counts(other, policy).values()) for other in compared)
    return merge_labels(_label_counts(trees, policy), lowest)


def with_merged_labels(
    trees: Iterable[Sentence], new_names: Mapping[str, str], policy: LabelPolicy
) -> list[Sentence]:
    """Return the trees with each label that has a new name, once `policy` has cut its subtype, renamed."""
    return _relabelled(trees, lambda label: new_names.get(policy(label), label))


def merge_labels(counts: Mapping[str, int], target: float) -> dict[str, str]:
    """Return new names for the labels that must merge to bring the label entropy close to `target`.

    The two rarest labels or groups are merged repeatedly, so that no judgement about their meaning enters.
    The last merge is whichever lands nearest to the target. `root` is never merged. A group is named after
    its commonest label and the number of others, as in `xcomp+3`.

    If merging misses the target by more than `ENTROPY_TOLERANCE`, single labels are moved between groups.
    Raise an `InputError` if that misses too.
    """
    groups: dict[Group, int] = {(label,): count for label, count in sorted(counts.items())}

    def merge(pair: tuple[Group, Group]) -> dict[Group, int]:
        rest = {group: count for group, count in groups.items() if group not in pair}
        return rest | {pair[0] + pair[1]: groups[pair[0]] + groups[pair[1]]}

    def excess(candidate: Mapping[Group, int]) -> float:
        return entropy(candidate.values()) - target

    while (before := excess(groups)) > ENTROPY_TOLERANCE / 10:
        mergeable = sorted((group for group in groups if group != ("root",)), key=groups.__getitem__)
        if len(mergeable) < 2:
            break
        if excess(candidate := merge((mergeable[0], mergeable[1]))) < 0:
            candidate = min(map(merge, combinations(mergeable, 2)), key=lambda other: abs(excess(other)))
            groups = candidate if abs(excess(candidate)) < before else groups
            break
        groups = candidate
    # If the groups have grown too large for any merge to land near the target, move single labels.
    while (before := abs(excess(groups))) > ENTROPY_TOLERANCE:
        groups = min([groups, *_moves(groups, counts)], key=lambda other: abs(excess(other)))
        if abs(excess(groups)) > before - 1e-9:
            break
    if abs(excess(groups)) > ENTROPY_TOLERANCE:
        cause = f"merging labels gives an entropy of {entropy(groups.values()):.3f} at best, not {target:.3f}"
        raise InputError(cause, "The scheme has too few labels for this control: use `unlabelled`.")
    new_names = {}
    for group in groups:
        if len(group) > 1:
            commonest = re.sub("[:@$]", "-", max(group, key=counts.__getitem__))
            new_names |= dict.fromkeys(group, f"{commonest}+{len(group) - 1}")
    return new_names


def _moves(groups: Iterable[Group], counts: Mapping[str, int]) -> Iterator[dict[Group, int]]:
    """Yield each grouping, with its counts, that moves one label to another group or to a new one."""
    mergeable = [group for group in groups if group != ("root",)]
    for label, destination in product(chain(*mergeable), [*mergeable, ()]):
        if label in destination:
            continue
        others = [group for group in groups if group != destination]
        regrouped = [tuple(name for name in group if name != label) for group in others]
        regrouped.append((*destination, label))
        yield {group: sum(counts[name] for name in group) for group in regrouped if group}


def _label_counts(trees: Iterable[Sentence], policy: LabelPolicy) -> Counter[str]:
    return Counter(policy(label) for sentence in trees for label in sentence.deprels)


def _relabelled(trees: Iterable[Sentence], rename: Callable[[str], str]) -> list[Sentence]:
    """Return the trees with `rename` applied to every label but the root's."""
    relabelled = []
    for tree in trees:
        arcs = zip(tree.heads, tree.deprels, strict=True)
        relabelled.append(
            tree.with_arcs(tree.heads, [rename(label) if head else label for head, label in arcs])
        )
    return relabelled
