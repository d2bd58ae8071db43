"""Computing all the statistics of a study, by running each analysis in `tables.registry.TOPICS`.

A run folder is the directory that holds a study's files. The record is the stored account of a study's
settings and results.
"""

from pathlib import Path

from ..analysis.findings import Findings
from ..analysis.results import Results
from ..measures.measuring import rescored
from ..store.folder import RunFolder
from ..store.record import Record
from .tables.registry import TOPICS


def analyse(run: RunFolder | Path | str, record: Record | None = None) -> Findings:
    """Compute every statistic of the study that last finished in a run folder, or of `record`.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> with TemporaryDirectory() as folder:
    ...     _ = run_study(Study(parsers="fast-graph", trials=1, seeds=1, limit=300, out=folder))
    ...     findings = analyse(folder)
    >>> [(claim.parser, claim.schemes) for claim in findings.claims]
    [('fast-graph', ('ud', 'sud'))]

    Args:
        run: A run folder, or its path.
        record: A record to use in place of the folder's own.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = record or run.record()
    current = rescored(run, record)
    tested = {pair.treebank for pair in current.treebank_pairs}
    results = {data.name: Results(run, current, data) for data in current.treebanks if data.name in tested}
    within = [results[data.name] for data in current.self_trained]
    rows = {}
    for analysis in (topic.analysis for topic in TOPICS):
        analysed = list(results.values()) if analysis.covers_transfer else within
        rows[analysis.name] = analysis.compute(Findings(current, rows), analysed) if analysed else []
    return Findings(record, rows)
