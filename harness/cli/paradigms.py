"""`harness align`, `harness profile` and `harness probe`.

They compare two kinds of tree for the same sentences, usually phrase structure and dependency. `align` pairs
the trees and writes them to an aligned folder, one for each language. `profile` compares their shapes, and
`probe` tests how well a language model encodes them.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from .options import Device, Jobs, Json
from .output import print_json, tell, warn

if TYPE_CHECKING:
    from ..paradigms.corpus import MeasuredCorpus
    from ..paradigms.report import ParadigmReport

ERRORS_SHOWN = 5

Folders = Annotated[
    list[Path], Argument(metavar="DIR...", help="Folders made by `harness align`, one a language.")
]
Out = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Where to write the report. [default: inside the aligned folder; under runs/ for several]",
    ),
]
CountTraces = Annotated[bool, Option("--count-traces", help="Count empty elements as words of a phrase.")]
ClauseLength = Annotated[
    str, Option(metavar="mean|ratio", help="The mean words under a clause node, or words ÷ clause nodes.")
]
Clause = Annotated[
    list[str] | None, Option(metavar="LABEL", help="A clause label, in place of the preset's. Repeats.")
]


def align(
    constituency: Annotated[
        Path, Argument(help="Phrase-structure trees, or a .conllu scheme to compare: a file or a folder.")
    ],
    dependency: Annotated[Path, Argument(help="CoNLL-U for the same sentences: a file or a folder.")],
    out: Annotated[Path, Option(metavar="DIR", help="The aligned folder to write.")],
    preset: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The treebank's conventions: penn, catalan, dutch (Alpino), french, icelandic (IcePaHC), "
            "indonesian, italian (TUT), portuguese (Floresta), spanish (AnCora), turkish or vietnamese.",
        ),
    ] = "penn",
    encoding: Annotated[
        str | None,
        Option(
            metavar="NAME", help="The phrase-structure files' encoding, such as latin-1. [default: utf-8]"
        ),
    ] = None,
    scheme: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Give it twice to name two dependency schemes other than UD and SUD."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Pair the trees that two treebanks give to the same sentences.

    Sentences pair by id or by words, in any order, and only when the words agree.

    Example: harness align icepahc/ UD_Icelandic-Modern/ --preset icelandic --out runs/icelandic
    """
    from ..paradigms.aligned import UNMATCHED, align_treebanks
    from ..render.grid import Column
    from ..render.table import Table, print_tables

    record, errors = align_treebanks(
        constituency, dependency, out, preset=preset, encoding=encoding, schemes=scheme or ()
    )
    for error in errors[:ERRORS_SHOWN]:
        warn(str(error))
    if errors:
        warn(f"malformed trees left out: {len(errors):,}. {out / UNMATCHED} lists them all.")
    if not record.pairs:
        warn("no sentences were paired. Check --preset, and that both sides hold the same text.")
    if as_json:
        counts = {"pairs": record.pairs, "by_id": record.by_id, "unmatched": record.unmatched}
        sides = {side.name: side.model_dump(exclude={"name", "files"}) for side in record.sides}
        return print_json(counts | {"malformed": len(errors), "sides": sides, "out": out})
    reasons = ("malformed", "words-differ", "surplus-copy", "no-partner")
    columns = [Column("name", ""), Column("trees", "Well formed", ",")]
    columns += [Column(reason, reason, ",", "Unmatched") for reason in reasons]
    rows = [dict.fromkeys(reasons, 0) | side.unmatched | side.model_dump() for side in record.sides]
    title = f"{record.pairs:,} pairs, {record.by_id:,} of them by id"
    print_tables([Table("alignment", title, columns, rows, [f"Written to {out}; see {UNMATCHED} there."])])


def profile(
    folders: Folders,
    out: Out = None,
    count_traces: CountTraces = False,
    clause_length: ClauseLength = "mean",
    clause: Clause = None,
    as_json: Json = False,
) -> None:
    """Compare the depth and width of paired trees: in all sentences, the shortest and the longest.

    Example: harness profile runs/icelandic runs/english --out runs/profile
    """
    from ...eval.paradigms.profile import profile_measures
    from ..paradigms.profile_report import profile_json, profile_means, profile_report

    corpora = _measure(folders, count_traces, clause_length, clause)
    profiled = [(corpus, profile_measures(corpus.measures)) for corpus in corpora]
    results = {corpus.name: profile_json(corpus, corpus_profile) for corpus, corpus_profile in profiled}
    body = _json_body(results, lambda: profile_means(profiled))
    _publish(profile_report(profiled), out or _default_out(folders, "profile"), body, as_json)


def probe(
    folders: Folders,
    model: Annotated[
        str, Option(metavar="NAME|DIR", help="A Hugging Face encoder.")
    ] = "google-bert/bert-base-multilingual-cased",
    kind: Annotated[
        str, Option("--probe", metavar="svr|ridge", help="LinearSVR or ridge regression.")
    ] = "svr",
    pooling: Annotated[
        str, Option(metavar="cls|mean", help="The first token's vector, or the mean of all tokens.")
    ] = "cls",
    unscaled: Annotated[
        bool, Option("--unscaled", help="Give the probe the vectors as they are. LinearSVR is far slower.")
    ] = False,
    layer: Annotated[
        list[int] | None, Option(min=1, metavar="N", help="Probe this layer. Repeats. [default: all]")
    ] = None,
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, help="The seed of the folds and the random weights.")
    ] = 1,
    out: Out = None,
    count_traces: CountTraces = False,
    clause_length: ClauseLength = "mean",
    clause: Clause = None,
    device: Device = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Ask how well each layer of a language model encodes the two kinds of tree.

    Random weights and sentence length alone are the baselines. Vectors and fits are kept in the aligned
    folder, so an interrupted run resumes. It needs the `probe` extra.

    Example: harness probe runs/icelandic --probe ridge
    """
    from ..paradigms.probe import ProbeOptions, probe_corpus, require_enough, require_extra
    from ..paradigms.probe_report import probe_json, probe_means, probe_report, probe_warnings

    options = ProbeOptions(model, kind, pooling, not unscaled, tuple(layer or ()), seed)
    require_extra()
    corpora = _measure(folders, count_traces, clause_length, clause)
    for corpus in corpora:
        require_enough(corpus)
    probed_corpora = [
        probe_corpus(corpus, options, device=device or "cpu", jobs=jobs, progress=_Progress())
        for corpus in corpora
    ]
    for probed in probed_corpora:
        for warning in probe_warnings(probed):
            warn(warning)
    results = {probed.corpus.name: probe_json(probed) for probed in probed_corpora}
    body = _json_body(results, lambda: probe_means(probed_corpora))
    _publish(probe_report(probed_corpora), out or _default_out(folders, f"probe-{kind}"), body, as_json)


def _measure(
    folders: list[Path], traces: bool, length: str, clauses: list[str] | None
) -> "list[MeasuredCorpus]":
    """Compute the tree features of each aligned folder, and print any warnings."""
    from ..paradigms.corpus import measure_folders

    corpora = measure_folders(folders, count_traces=traces, clause_length=length, clauses=clauses or ())
    for corpus in corpora:
        for warning in corpus.warnings:
            warn(warning)
    return corpora


def _default_out(folders: list[Path], name: str) -> Path:
    """Return the report folder `name`: inside the aligned folder, or under runs/ if there are several."""
    return (folders[0] if len(folders) == 1 else Path("runs")) / name


class _Progress:
    """A progress callback that redraws one line on a terminal, and otherwise prints a line every 10%."""

    last: tuple[str, int] | None = None

    def __call__(self, task: str, done: int, total: int) -> None:
        line = f"{task}: {done:,} of {total:,}"
        tenth = task, 10 * done // total
        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
        elif tenth != self.last:
            tell(line)
        self.last = tenth


def _json_body(results: dict[str, dict[str, Any]], means: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Return the JSON to print: one language's results or, for several, each one's and their `means()`."""
    return next(iter(results.values())) if len(results) == 1 else {"languages": results, "means": means()}


def _publish(report: "ParadigmReport", out: Path, body: dict[str, Any], as_json: bool) -> None:
    """Write the report to `out`, and print either `body` as JSON or the report's tables and summary."""
    from ..paradigms.report import coverage
    from ..render.table import print_tables

    page = report.write(out, warn)
    if as_json:
        return print_json(body | {"report": page})
    print_tables(report.tables)
    print(*map(coverage, report.corpora), *report.summary, f"Report: {page}", sep="\n")
