"""The method section of report.html, and the page's opening descriptions of the schemes, parsers and data.

A scheme is an annotation scheme, such as UD or SUD. The record is the stored account of a study's settings
and results.
"""

from collections.abc import Sequence

from ....data.errors import counted
from ...analysis.base import grouped
from ...analysis.findings import Findings
from ...render.wording import listed, span
from ...store.record import Record
from ..details import describe_rules
from .base import Section

BASES = {
    "ud": "UD (Universal Dependencies) attaches function words to content words: "
    "in “at night”, “night” is the head.",
    "sud": "SUD (Surface-syntactic UD) makes most function words heads: in “at night”, “at” is the head.",
}
FAMILIES = {
    "transition": "transition-based",
    "graph": "graph-based",
    None: "of no stated kind",
}
INPUTS = {
    "form": "word forms",
    "lemma": "lemmas",
    "upos": "POS tags (UPOS)",
    "xpos": "treebank-specific tags (XPOS)",
    "feats": "morphological features",
    "vectors": "word vectors",
}
LABELS = {
    "sud": "Subtypes are cut, so obl:tmod counts as obl, "
    "except where SUD has a relation of its own, as comp:obj.",
    "conll18": "Everything from the first colon is cut, so obl:tmod counts as obl, and comp:obj as comp.",
    "full": "Labels count whole, with their subtypes.",
}


def section(findings: Findings) -> Section:
    record = findings.record
    scored = f"{counted(len(record.parsers), 'parser')} {'were' if len(record.parsers) > 1 else 'was'} scored"
    shared_test = ", with the same test sentences in each scheme" if findings.pairs else ""
    answer = f"{scored} on {counted(len(record.treebanks), 'treebank')}{shared_test}."
    if record.transfers:
        pairs = counted(len(record.transfer_pairs), "pair")
        answer = f"{scored} on {pairs} of a source of training data and a test treebank."
    tables = ["treebanks"] if len(record.treebanks) < 5 else []
    return Section(
        "method",
        "Method",
        "What was done?",
        answer,
        terms=_terms(record),
        open_tables=tables,
        covers_transfer=True,
    )


def describe_schemes(record: Record, names: Sequence[str]) -> str:
    """Return a sentence explaining UD and one explaining SUD, each only if a named scheme builds on it."""
    bases = [BASES[base] for name in names if (base := record.scheme(name).base) in BASES]
    return " ".join(dict.fromkeys(bases))


def describe_parsers(record: Record) -> str:
    """Return a sentence on which of the study's parsers are transition-based, and which graph-based."""
    kinds = (
        f"{listed(parser.name for parser in parsers)} "
        f"{'are' if len(parsers) > 1 else 'is'} {FAMILIES[family]}"
        for family, parsers in grouped(record.parsers, lambda parser: parser.family).items()
    )
    return f"Parsers: {'; '.join(kinds)}."


def describe_size(record: Record) -> str:
    """Return the page's subtitle, which gives the treebanks and their training and test sizes."""
    treebanks = record.treebanks
    parts = [treebanks[0].name if len(treebanks) == 1 else counted(len(treebanks), "treebank")]
    for split, verb in (("train", "trained"), ("test", "tested")):
        sizes = span(record.split_words(split), ",")
        parts.append(f"{verb} on {sizes} words{' each' if len(treebanks) > 1 else ''}")
    return ", ".join(parts)


def _terms(record: Record) -> dict[str, str]:
    """Return the method as a short description for each heading, such as "Input", "Trials" and "Seeds"."""
    trained = [parser for parser in record.parsers if not parser.imported]
    terms = {}
    by_inputs = grouped((parser for parser in trained if parser.inputs), lambda parser: tuple(parser.inputs))
    if by_inputs:
        sentences = []
        for inputs, parsers in by_inputs.items():
            everyone = len(parsers) == len(record.parsers)
            subject = "Parsers" if everyone else listed(parser.name for parser in parsers)
            columns = listed(INPUTS.get(name, name) for name in inputs)
            sentences.append(f"{subject} read {columns}, the same in every scheme.")
        terms["Input"] = " ".join(sentences)
        if "upos" in (name for inputs in by_inputs for name in inputs):
            source = "predicted" if record.predicts_tags else "gold"
            terms["Input"] += f" These were {source} POS tags."
    if rules := describe_rules(record):
        terms["Rules"] = rules
    if limit := record.study.limit:
        what = "treebank" if record.cross_validated else "training set"
        terms["Size"] = (
            f"Each {what} was cut to a random sample of its sentences, of at most {limit:,} words."
        )
    if record.removed_from_train:
        removed = counted(record.removed_from_train, "training sentence")
        terms["Overlap"] = f"Sentences that are also in the test set were removed from train: {removed}."
    if record.cross_validated:
        terms["Folds"] = (
            f"Each treebank was cross-validated over {record.folds} folds. "
            "Each fold was tested once, by a model trained on the others."
        )
        if record.transfers:
            terms["Folds"] += (
                " Under transfer, each fold's model was tested on that fold of the test treebank."
            )
    if trained:
        terms["Trials"] = (
            "A trial trains a parser with one hyperparameter setting. Every scheme got the same settings, "
            "and only the setting that scored best on dev was tested."
            if record.searched
            else "Each parser was trained with one hyperparameter setting (one trial), "
            "the same in every scheme."
        )
        terms["Seeds"] = _describe_seeds(record)
    terms["Punctuation"] = (
        "Punctuation marks were kept, and are scored like words."
        if record.study.punct == "keep"
        else "Punctuation was removed before training and scoring, since its attachment is a convention. "
        "A punctuation mark that heads another word was kept."
    )
    kept = f" {listed(record.policy.keep)} stayed uncut." if record.policy.keep else ""
    terms["Labels"] = LABELS[record.policy.name] + kept
    return terms


def _describe_seeds(record: Record) -> str:
    if record.seeds > 1:
        return f"Scores are means over {record.seeds} seeds, and intervals include the variance across seeds."
    if record.cross_validated:
        return "Each fold was trained with its own seed, so intervals include the variance across seeds."
    return "This study has one seed, so its intervals do not include the variance across seeds."
