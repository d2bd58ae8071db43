"""The sentences on treebanks, schemes and splits in the method section of a study's LaTeX draft.

A scheme is an annotation scheme, such as UD or SUD. A control is a scheme with its labels merged or removed.
"""

from collections.abc import Iterator

from ....data.errors import counted
from ....data.folds import DEV_FRACTION
from ....data.scheme import Scheme
from ....data.steps import HEADS, STEPS, SUD_STEPS
from ...analysis.findings import Findings
from ...render.latex import latex_names, latex_prose
from ...render.wording import listed, lowered, span
from ...store.record import Record
from ...study.attribution import steps_of
from ...study.settings import Study
from ...study.system import SELF
from ...study.treebank_pairs import OTHERS, source_parts
from ..details import describe_rules
from .result_sentences import common_schemes

SOURCES = {
    "ud": r"UD is Universal Dependencies \citep{nivre-2020}.",
    "sud": r"SUD is Surface-Syntactic UD \citep{gerdes-2018}.",
}
CONTROLS = {
    "unlabelled": "all labels but the root's are the same",
    "merged": "the rarest labels are merged until the label entropy is within 0.05 of the lowest scheme's",
}


def describe_data(findings: Findings, study: Study) -> Iterator[str]:
    """Yield LaTeX sentences on the treebanks, the schemes, preprocessing and the splits."""
    record = findings.record
    names = [scheme for pair in record.contrasts for scheme in pair] or study.schemes
    schemes = [record.scheme(name) for name in dict.fromkeys(names)]
    treebanks = [treebank.name for treebank in record.treebanks]
    what = (
        f"{len(treebanks)} treebanks, {latex_names(treebanks)},"
        if len(treebanks) > 1
        else latex_names(treebanks)
    )
    yield f"We used {what} in {latex_names(scheme.title for scheme in schemes)}."
    if synthetic := [treebank.name for treebank in record.treebanks if treebank.synthetic]:
        which = "The data" if synthetic == treebanks else f"The data of {latex_names(synthetic)}"
        yield f"{which} is synthetic, and says nothing about any real language."
    yield from _describe_schemes(findings, schemes)
    if study.intersect:
        yield "We kept only the sentences that are common to all schemes and well formed in each."
    yield (
        "Punctuation marks with no dependent in any of a treebank's annotations were removed."
        if study.punct == "drop"
        else "Punctuation was kept, and is scored."
    )
    if study.limit:
        what = "treebank" if record.cross_validated else "training set"
        yield f"Each {what} was cut to a random sample of its sentences, of at most {study.limit:,} words."
    yield from _describe_splits(record, study)
    if record.transfers:
        yield from _describe_transfer(record)


def _describe_transfer(record: Record) -> Iterator[str]:
    """Yield sentences on which treebanks the parsers were trained on, and which they were tested on."""
    sources = list(dict.fromkeys(pair.train_on for pair in record.transfer_pairs))
    targets = list(dict.fromkeys(pair.treebank for pair in record.transfer_pairs))
    if set(sources) == set(targets):
        yield "We trained on each treebank in turn, and tested on all of them."
    else:
        yield f"We trained on {latex_names(sources)}, and tested on {latex_names(targets)}."
    parts = {part for source in sources for part in source_parts(source)}
    meanings = {
        r"\emph{self} is the test treebank's own training data": SELF in parts,
        r"\emph{others} is all the other treebanks together": OTHERS in parts,
        "a plus sign concatenates training and development sets": any("+" in source for source in sources),
    }
    if any(meanings.values()):
        yield f"Here {listed(meaning for meaning in meanings if meanings[meaning])}."
    yield (
        "The development set, any tagger and the label statistics of conversions came from the training "
        "treebanks alone."
    )
    if record.cross_validated:
        yield "The model of each fold was tested on the corresponding fold of the test treebank."
        if record.removed_from_train:
            removed = counted(record.removed_from_train, "sentence")
            yield f"From the training data we first removed what is also in the test fold: {removed}."


def _describe_schemes(findings: Findings, schemes: list[Scheme]) -> Iterator[str]:
    """Yield sentences on where the schemes come from, and on every transformation and control used."""
    record = findings.record
    steps = {step for scheme in schemes for step in scheme.steps}
    chosen = [record.scheme(name).steps for cell in record.designs for name in cell.choices[0].dev]
    taken = steps.union(*map(steps_of, record.attributed), *chosen)
    built_in = taken.intersection(STEPS) - set(record.study.step)
    bases = {scheme.base for scheme in schemes}
    if built_in or "sud" in common_schemes(findings):
        bases |= SOURCES.keys()
    yield from (sentence for base, sentence in SOURCES.items() if base in bases)
    if derived := findings.record.derived:
        where = "" if len(derived) == len(record.treebanks) else f" of {latex_names(derived)}"
        yield f"The SUD trees{where} are not the released ones: we derived them from UD by rule."
    if rules := describe_rules(record):
        yield latex_prose(rules)
    if steps - CONTROLS.keys():
        yield "A name after a plus sign is a tree transformation that changes only heads and labels."
    if built_in:
        meanings = (
            f"with \\emph{{{step}}}, {latex_prose(lowered(STEPS[step].description))}"
            for step in STEPS
            if step in built_in
        )
        some = "" if len(built_in) == len(SUD_STEPS) else ", among them these"
        yield (
            f"Seven transformations lead from UD to SUD{some}:"
            if built_in <= set(SUD_STEPS)
            else "The transformations are these:"
        )
        yield f"{'; '.join(meanings)}."
    if user_defined := sorted(taken - {*built_in, *CONTROLS}):
        noun = "transformations" if len(user_defined) > 1 else "transformation"
        yield f"We wrote the {noun} {latex_names(user_defined)} ourselves."
    for control in (name for name in CONTROLS if name in steps):
        controlled = (scheme.title for scheme in schemes if scheme.control == control)
        yield f"In {latex_names(controlled)}, {CONTROLS[control]}."
    if record.designs:
        yield (
            f"For each treebank{', fold' * record.cross_validated} and parser we chose among "
            f"{latex_names(record.designs[0].choices[0].dev)} by development LAS after conversion back to "
            "UD, and tested only that choice against UD."
        )
    if record.attributed:
        parts = ("the six that move heads together" if part == HEADS else part for part in record.attributed)
        yield (
            f"We ablated {latex_prose(listed(parts))} in two ways, "
            "each with models of its own: added to plain UD (add-one), "
            "and added after all the other transformations (leave-one-out)."
        )


def _describe_splits(record: Record, study: Study) -> Iterator[str]:
    train, test = (span(record.split_words(split), ",") for split in ("train", "test"))
    held_out = latex_prose(f"{100 * (study.dev_fraction or DEV_FRACTION):g}%")
    if record.cross_validated:
        yield (
            f"We cross-validated over {record.folds} folds of all the sentences, the same in every scheme, "
            f"holding out about {held_out} of each training part for development."
        )
        yield f"A fold trains on a mean of {train} words, and the folds together test {test}."
        return
    yield f"We kept the given splits, with {train} words for training and {test} for testing."
    if record.removed_from_train:
        removed = counted(record.removed_from_train, "sentence")
        yield f"From the training data we first removed what is also in the test set: {removed}."
    if study.dev_fraction:
        yield f"Where there was no development set, {held_out} of the training sentences were held out."
