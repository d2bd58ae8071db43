"""What a reader of the report must be told of how the study went."""

import re
from itertools import product

from ..analysis.base import grouped
from ..analysis.comparisons import COMPARISONS, MISSING
from ..analysis.findings import Findings
from ..render.wording import listed
from .tables.notes import MOST_NAMED


def warnings(findings: Findings, *, logs: bool = True) -> list[str]:
    """The record's own, then each comparison that is missing or not as asked, then each failed job."""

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
        *(f"{place(c.schemes, c.treebank, c.parser)}: {c.caveat}" for c in findings[COMPARISONS] if c.caveat),
        *(
            f"{place(m.schemes, m.treebank, m.parser)}: not compared, as a result is missing."
            for m in findings[MISSING]
        ),
        *(
            f"{place((f.scheme,), f.treebank, f.parser)}: {f.job} failed: {f.reason.rstrip('.')}."
            + (f" See {f.log}" if logs else "")
            for f in findings.record.failed
        ),
    ]
    return list(dict.fromkeys(lines))


def like_warnings(findings: Findings) -> list[list[str]]:
    """In groups that differ only in names and numbers. What holds of several treebanks is said once."""
    record = findings.record
    treebanks = [treebank.name for treebank in record.treebanks]

    def parts(line: str) -> tuple[str, str]:
        name = next((name for name in treebanks if line.startswith((f"{name}: ", f"{name}, "))), "")
        return name, line.removeprefix(name)

    def merged(same: list[str]) -> str:
        names, rest = [name for line in same if (name := parts(line)[0])], parts(same[0])[1]
        if len(names) == len(treebanks) > MOST_NAMED:
            names = [f"all {len(names)} treebanks"]
        # A terminal's line begins with its place, and a page's is a sentence.
        text = f"On {listed(names)}, {rest[2:]}" if names else rest
        return text if text.endswith(".") else f"{text}."

    lines = map(merged, grouped(warnings(findings, logs=False), lambda line: parts(line)[1]).values())
    names = sorted([*treebanks, *(parser.name for parser in record.parsers)], key=len, reverse=True)
    varying = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)|\d[\d,.]*|s\b")
    return list(grouped(lines, lambda line: varying.sub("", line)).values())
