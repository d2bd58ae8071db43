"""Warnings about a study's data, and about its missing, incomplete or failed results.

The record is the stored account of a study's settings and results. A scheme is an annotation scheme, such as
UD or SUD. A job is one task of the study, such as training a model. The page is report.html.
"""

import re
from itertools import product

from ..analysis.base import grouped
from ..analysis.comparisons import COMPARISONS, MISSING
from ..analysis.findings import Findings
from ..render.wording import listed
from .tables.notes import MOST_NAMED


def warnings(findings: Findings, *, logs: bool = True) -> list[str]:
    """Return the study's warnings, without duplicates.

    Those stored in the record come first, then identical schemes, incomplete or missing comparisons, and
    failed jobs. With `logs`, a failed job's warning ends with the path of its log.
    """

    def place(schemes: tuple[str, ...], treebank: str | None, parser: str) -> str:
        return f"{treebank}, with {parser} in {' against '.join(map(findings.record.title_of, schemes))}"

    lines = [
        *findings.record.warnings,
        *findings.record.doubts,
        *(
            f"{treebank.name}: {listed(map(findings.record.title_of, pair))} are the same annotation, "
            "word for word"
            for treebank, pair in product(findings.record.treebanks, findings.record.contrasts)
            if treebank.alike(pair)
        ),
        *(
            f"{place(row.schemes, row.treebank, row.parser)}: {row.caveat}"
            for row in findings[COMPARISONS]
            if row.caveat
        ),
        *(
            f"{place(row.schemes, row.treebank, row.parser)}: not compared, as a result is missing."
            for row in findings[MISSING]
        ),
        *(
            f"{place((failure.scheme,), failure.treebank, failure.parser)}: "
            f"{failure.job} failed: {failure.reason.rstrip('.')}." + (f" See {failure.log}" if logs else "")
            for failure in findings.record.failed
        ),
    ]
    return list(dict.fromkeys(lines))


def like_warnings(findings: Findings) -> list[list[str]]:
    """Return the warnings as sentences for the page, in groups that differ only in names and numbers.

    A warning that is identical for several treebanks becomes one sentence, as in "On A and C, no dev
    file."
    """
    record = findings.record
    treebanks = [treebank.name for treebank in record.treebanks]

    def split_treebank(line: str) -> tuple[str, str]:
        name = next((name for name in treebanks if line.startswith((f"{name}: ", f"{name}, "))), "")
        return name, line.removeprefix(name)

    def merged(duplicates: list[str]) -> str:
        names = [name for name, _ in map(split_treebank, duplicates) if name]
        _, rest = split_treebank(duplicates[0])
        if len(names) == len(treebanks) > MOST_NAMED:
            names = [f"all {len(names)} treebanks"]
        # Turn the terminal's "A: message" into the sentence "On A, message."
        text = f"On {listed(names)}, {rest[2:]}" if names else rest
        return text if text.endswith(".") else f"{text}."

    by_message = grouped(warnings(findings, logs=False), lambda line: split_treebank(line)[1])
    lines = map(merged, by_message.values())
    names = sorted([*treebanks, *(parser.name for parser in record.parsers)], key=len, reverse=True)
    varying = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)|\d[\d,.]*|s\b")
    return list(grouped(lines, lambda line: varying.sub("", line)).values())
