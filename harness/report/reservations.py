"""The verdict's caveats: what a reader must know before quoting a study's result.

The verdict is the paragraph that states the study's result. A claim is the conclusion on one pair of schemes
with one parser. A scheme is an annotation scheme, such as UD or SUD. Derived SUD is converted from UD by
rule, not read from SUD's release. Imported output is that of a parser that was run outside the study.
"""

from collections.abc import Iterator, Sequence

from ...data.errors import counted
from ...data.folds import ADVISED_FOLDS
from ..analysis.attribution import ATTRIBUTION
from ..analysis.claims import Claim
from ..analysis.comparisons import COMPARISONS, MISSING
from ..analysis.findings import Findings, SchemePair
from ..analysis.pooling import FEWEST_FAMILIES
from ..analysis.ranking import RANKING
from ..analysis.scores import SCORES
from ..analysis.sources import BEST_SOURCES
from ..analysis.transfer import TRANSFER_POOLED, TRANSFER_SCORES, TransferClaim, setting_of
from ..render.wording import listed, span
from ..store.record import Record
from ..study.foreign_files import sharing_a_test_file
from .tables.notes import MOST_NAMED

_COLUMNS = {"upos": "POS tags", "feats": "morphological features"}


def reservations(findings: Findings, claim: Claim | None) -> list[str]:
    """Return the caveats as one sentence each, with the most important first.

    `claim` is the conclusion that the verdict opens with, if it has one.
    """
    pair = next((pair for pair in findings.pairs if claim and pair.schemes == claim.schemes), None)
    lines = [
        *findings.record.doubts,
        *_describe_evidence(findings, claim),
        *(_describe_transfer(findings, claim) if findings.record.transfers else ()),
        *(_describe_generality(pair, claim) if pair and claim and not findings.record.transfers else ()),
        *_describe_data(findings.record),
        *_describe_inputs(findings.record),
    ]
    return list(dict.fromkeys(lines))


def seed_remedy(findings: Findings) -> str:
    """Return a noun phrase that tells the user how to get results from several random seeds.

    It is "--seeds 5" or, if every parser's output is imported, a request for output from several seeds.
    """
    imported = len(findings.record.imported) == len(findings.parsers)
    return (
        "output from several seeds ({seed} in `predictions`, as with --seeds 5)" if imported else "--seeds 5"
    )


def _describe_evidence(findings: Findings, claim: Claim | None) -> Iterator[str]:
    """Yield caveats on a single seed, too few folds, missing results and failed training runs."""
    record = findings.record
    if sharing := sharing_a_test_file(record.study, [treebank.name for treebank in record.treebanks]):
        yield (
            f"{_which(sharing, record)} share a test file, so they are not independent evidence, and pooled "
            "intervals are too narrow: --train-on compares sources of training data on one test set."
        )
    scores = findings[TRANSFER_SCORES] or findings[SCORES]
    single_seed = not record.cross_validated and any(row.seeds == 1 for row in scores)
    # The verdict already mentions the single seed if that is why it draws no conclusion.
    if claim:
        already_said = claim.unmet[:1] == ["one_seed"]
    else:
        already_said = len(findings.parsers) > 1 and not (
            findings[ATTRIBUTION] or record.designs or record.transfers
        )
    if single_seed and not already_said:
        yield (
            f"Each score is from a single seed, which ignores variance across seeds: "
            f"{seed_remedy(findings)} would measure it."
        )
    if record.cross_validated and record.folds < ADVISED_FOLDS:
        yield (
            f"With only {record.folds} folds, the variance is poorly estimated: use --folds {ADVISED_FOLDS}."
        )
    if findings[MISSING] or any(row.las is None for row in scores):
        yield "Some results are missing, and are left out."
    if any(row.caveat for row in findings[COMPARISONS]) or any(row.caveat and row.las for row in scores):
        yield "Some training runs failed, so the budgets behind the scores are unequal or incomplete."


def _describe_generality(pair: SchemePair, claim: Claim) -> Iterator[str]:
    """Yield caveats on how far `claim` extends to other parsers, languages and words."""
    record = pair.record
    bests = {row.parser: row.scheme for row in reversed(pair[RANKING]) if row.rank == 1}
    others = [
        f"{record.title_of(scheme)} with {parser}"
        for parser, scheme in bests.items()
        if scheme != bests[claim.parser]
    ]
    if others:
        yield f"The best scheme depends on the parser: it is {listed(others)}."
    rows = [row for row in pair[COMPARISONS] if (row.parser, row.metric) == (claim.parser, "las")]
    families = {record.clusters.names[row.treebank] for row in rows if row.treebank}
    if (
        claim.significant
        and not claim.families
        and len(families) < len(rows)
        and any(treebank.group for treebank in record.treebanks)
    ):
        yield f"The treebanks are all {listed(sorted(families), 'or')}, so other languages may differ."
    if fewer := [row for row in claim.scored_as if row.treebanks < claim.treebanks]:
        left_out = counted(claim.treebanks - fewer[0].treebanks, "treebank")
        yield _describe_unconverted(left_out)
    if "unseen_tags" in claim.unmet[1:]:
        yield (
            f"The conversion reads gold POS tags that {claim.parser} never saw, which favours "
            "converted output."
        )
    user_defined = [name for name in claim.schemes if set(record.scheme(name).steps) & set(record.study.step)]
    cells = [
        cell for cell in record.self_cells if cell.parser == claim.parser and cell.scheme in claim.schemes
    ]
    non_trees = sum(output.non_trees for cell in cells for output in cell.outputs)
    if user_defined and claim.scored_as and non_trees:
        yield (
            f"Of the parser's sentences, {non_trees:,} are not trees, "
            "and keep their invalid arcs when converted."
        )


def _describe_transfer(findings: Findings, claim: Claim | None) -> Iterator[str]:
    """Yield caveats on how far a result under transfer extends to other sources and test treebanks."""
    record = findings.record
    if not isinstance(claim, TransferClaim):
        if any(row.sources > 1 for row in findings[BEST_SOURCES]):
            yield "Each best source was picked by its test score, which therefore overstates it a little."
        return
    pairs = [pair for pair in record.transfer_pairs if setting_of(record, pair) == claim.setting]
    sources = list(dict.fromkeys(name for pair in pairs for name in pair.foreign))
    targets = list(dict.fromkeys(pair.treebank for pair in pairs))
    if "sources" not in claim.generalises_over:
        which = listed(sources) if len(sources) <= MOST_NAMED else f"these {len(sources)} treebanks"
        yield f"The result is about training on {which}, and other sources may differ."
    if "targets" not in claim.generalises_over:
        which = listed(targets) if len(targets) <= MOST_NAMED else f"these {len(targets)} treebanks"
        yield f"The result is about testing on {which}, and other test treebanks may differ."
    families = {findings.families[name] for name in (*sources, *targets)}
    if (
        claim.generalises_over
        and len(families) < FEWEST_FAMILIES
        and any(data.group for data in record.treebanks)
    ):
        yield f"The treebanks are all {listed(sorted(families), 'or')}, so other languages may differ."
    columns = (
        row for row in findings[TRANSFER_POOLED] if row.scored_as in claim.schemes and row.metric == "las"
    )
    same_test = (
        row
        for row in columns
        if (row.schemes, row.parser, row.setting) == (claim.schemes, claim.parser, claim.setting)
    )
    if left_out := claim.pairs - min((row.pairs for row in same_test), default=claim.pairs):
        yield _describe_unconverted(counted(left_out, "pair"))


def _describe_unconverted(left_out: str) -> str:
    return f"Scoring both outputs in one scheme leaves out {left_out}, where too few words convert exactly."


def _describe_data(record: Record) -> Iterator[str]:
    """Yield caveats on synthetic, derived, inconsistent or small data, and on imported output."""
    if record.synthetic:
        yield "The data is synthetic, and says nothing about any real language."
    read = set()
    for parser in record.parsers:
        read.update(_COLUMNS if parser.imported else parser.inputs)  # An imported parser may read anything.
    for column, name in _COLUMNS.items():
        words = sum(treebank.columns_differ.get(column, 0) for treebank in record.treebanks)
        if column in read and words:
            first = record.title_of(record.compared[0])
            yield (
                f"The schemes' files give {counted(words, 'word')} different {name}, and parsers get "
                f"{first}'s in every scheme, which may favour {first}."
            )
    if record.imported:
        yield f"The output of {listed(record.imported)} is imported, and its training was not checked."
    if 0 < len(record.derived) < len(record.treebanks):
        yield f"{_which(record.derived, record)} had SUD derived from UD by rule, not the published SUD."
    if record.study.limit:
        yield "The training data was cut by --limit, and more data may change the answer."
    elif lacking := [treebank.name for treebank in record.treebanks if treebank.lacks_train]:
        yield (
            f"{_which(lacking, record)} had no training file, so parsers learned from little text, and more "
            "data may change the answer."
        )
    # This comes last, because the verdict's first words already mention derived SUD.
    if len(record.derived) == len(record.treebanks):
        yield "SUD derived from UD by rule is not the published SUD."


def _which(names: Sequence[str], record: Record) -> str:
    """List treebanks as the subject of a sentence, or count them if they are too many to name."""
    if len(names) <= MOST_NAMED:
        return listed(names)
    total = len(record.treebanks)
    return f"All {total} treebanks" if len(names) == total else f"{len(names)} of the {total} treebanks"


def _describe_inputs(record: Record) -> Iterator[str]:
    if foreign := [data.tagging for data in record.transfers if data.tagging is not None]:
        accuracy = span(foreign, ".0f")
        yield (
            f"Parsers were given the POS tags that the source's tagger predicts, which are {accuracy}% "
            "correct."
        )
    elif record.predicts_tags:
        yield "Parsers were given predicted POS tags, which contain errors."
    elif any("upos" in parser.inputs for parser in record.parsers):
        yield "Parsers were given gold POS tags, which new text lacks."
