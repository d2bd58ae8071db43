"""The sentence on how much of the training data the better annotation scheme needs to match the other."""

from ..analysis.claims import Claim
from ..analysis.data_efficiency import DATA_EFFICIENCY
from ..analysis.findings import Findings
from .tables.curves import matched_share, share_interval


def describe_data_efficiency(findings: Findings, claim: Claim) -> list[str]:
    """Return one sentence on the schemes and the parser of `claim`, or none if the study has no curves."""
    for row in findings[DATA_EFFICIENCY]:
        is_pooled_las = (row.treebank, row.metric, row.parser) == (None, "las", claim.parser)
        if is_pooled_las and set(row.schemes) == set(claim.schemes) and row.outside != "above":
            other, better = map(findings.record.title_of, row.schemes)
            return [
                f"With {row.parser}, {better} needs {matched_share(row)} of the training data to reach the "
                f"LAS that {other} has with all of it (95% interval {share_interval(row)})."
            ]
    return []
