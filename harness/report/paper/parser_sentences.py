"""The sentences on parsers, their inputs and training in the method section of a study's LaTeX draft."""

from collections.abc import Iterator, Mapping
from typing import Any

from ....data.errors import counted
from ...analysis.base import grouped
from ...render.latex import latex_names, latex_prose
from ...render.wording import listed, span
from ...store.record import Cell, ParserInfo, Record
from ...study.settings import Study

_UUPARSER = r"\citep{kiperwasser-2016,de-lhoneux-2017}"
ADAPTERS = {
    "fast-transition": r"a linear arc-standard parser with a swap transition \citep{nivre-2009}",
    "fast-graph": r"a linear parser that refines the best spanning tree \citep{mcdonald-2005}"
    " with higher-order features",
    "neural-transition": r"a neural transition-based parser with a swap transition \citep{nivre-2009}",
    "neural-graph": r"a graph-based parser with biaffine scorers \citep{dozat-2017}",
    "udpipe": r"the transition-based parser of UDPipe~1 \citep{straka-2017}",
    "mate": r"the graph-based parser of \citet{bohnet-2010}",
    "uuparser-transition": f"UUParser in its transition-based mode {_UUPARSER}",
    "uuparser-graph": f"UUParser in its graph-based mode {_UUPARSER}",
    "supar": r"SuPar's implementation of the biaffine parser of \citet{dozat-2017}",
    "stanza": r"Stanza's graph-based parser \citep{qi-2020} with no pretrained language model",
    "combo": r"a later release of the graph-based COMBO \citep{klimaszewski-2021}",
}
INPUTS = {
    "form": "word forms",
    "lemma": "gold lemmas",
    "upos": "gold UPOS",
    "xpos": "gold XPOS",
    "feats": "gold morphological features",
    "vectors": "pretrained word vectors",
}


def describe_parsers(record: Record, study: Study) -> Iterator[str]:
    """Yield LaTeX sentences on each parser, its inputs and its training, and on any failed jobs."""
    cells = grouped((cell for cell in record.cells if not cell.system.trained_as), lambda cell: cell.parser)
    for parser in record.parsers:
        yield _describe_parser(parser, study, cells.get(parser.name, []))
    if trained := [parser for parser in record.parsers if not parser.imported]:
        yield from _describe_inputs(record, trained)
        yield from _describe_training(record, study, trained)
    if record.failed:
        yield f"{counted(len(record.failed), 'job')} failed, and the tables mark the affected results."


def _describe_parser(parser: ParserInfo, study: Study, cells: list[Cell]) -> str:
    """Return a sentence on a parser's version, architecture and fixed options.

    For a parser that was run outside the study, say only that, and how many seeds were scored. `cells` are
    the parser's results on each treebank and annotation scheme.
    """
    name = f"The parser {latex_prose(parser.name)}"
    if parser.imported:
        seeds = max((len(cell.outputs) for cell in cells), default=1)
        words = "on the same test words"
        if any(cell.is_scored_by_f1 for cell in cells):
            words = "by F1, after aligning its words with the test words as in the CoNLL 2018 shared task"
        if any(output.unusable_words for cell in cells for output in cell.outputs):
            words += ", counted missing, altered and unparsed words as wrong"
        return (
            f"{name} was run outside the study: we scored its output for {counted(seeds, 'seed')} "
            f"{words}, and did not check its training."
        )
    settings = study.parser_settings(parser.name)
    adapter = None if "train" in settings.setup else settings.use
    chosen = next((trial.options for cell in cells for trial in cell.trials), {})
    what = ADAPTERS.get(adapter or "", f"an external {parser.family}-based parser")
    fixed = f", with {_options(settings.set)}" if settings.set else ""
    encoder = _encoder(adapter, chosen) if "form" in parser.inputs else ""
    return f"{name}, version {latex_prose(parser.version)}, is {what}{encoder}{fixed}."


def _encoder(adapter: str | None, chosen: Mapping[str, Any]) -> str:
    """Return a clause on the pretrained encoder named in the options `chosen`, or "" if there is none."""

    def named(model: str) -> str:
        return latex_prose(model) + (r" \citep{conneau-2020}" if "xlm-roberta" in model else "")

    if adapter == "combo" and chosen:
        return f", which fine-tunes {named(chosen['base_model'])}"
    if adapter in ("neural-graph", "neural-transition") and chosen:
        layer = (
            "the layer two thirds of the way up" if chosen["layer"] is None else f"layer {chosen['layer']}"
        )
        context = "through a BiLSTM" if chosen["context_layers"] else "with no context layer"
        return f", which reads {layer} of the frozen encoder {named(chosen['encoder'])} {context}"
    return ""


def _describe_inputs(record: Record, trained: list[ParserInfo]) -> Iterator[str]:
    accuracies = [treebank.tagging["test"] for treebank in record.self_trained if treebank.tagging]
    accuracies += [data.tagging for data in record.transfers if data.tagging is not None]
    described = INPUTS | ({"upos": "predicted UPOS"} if accuracies else {})
    for inputs, parsers in grouped(trained, lambda parser: tuple(parser.inputs)).items():
        whose = "" if parsers == record.parsers else f" of {latex_names(parser.name for parser in parsers)}"
        columns = listed(described.get(name, latex_prose(name)) for name in inputs or ["form"])
        yield f"The input{whose}, the same in every scheme, was gold tokens with {columns}."
    if accuracies:
        yield (
            "UPOS was predicted by a linear tagger, jackknifed on the training set, "
            rf"with a test accuracy of {span(accuracies, '.1f')}\%."
        )


def _describe_training(record: Record, study: Study, trained: list[ParserInfo]) -> Iterator[str]:
    place = "treebank, fold and scheme" if record.cross_validated else "treebank and scheme"
    budgets = {
        cell.parser: cell.budget // record.folds for cell in record.cells if not cell.system.trained_as
    }
    if study.set:
        yield f"We fixed {_options(study.set)} for each parser with such an option."
    for trials, parsers in grouped(trained, lambda parser: budgets[parser.name]).items():
        whose = "each parser" if parsers == record.parsers else latex_names(parser.name for parser in parsers)
        if trials > 1:
            yield (
                f"For {whose} we ran {trials} trials on each {place}, "
                "with the same options and seeds in every scheme, and chose the best by development LAS."
            )
        else:
            fixes = study.set or any(study.parser_settings(parser.name).set for parser in parsers)
            yield f"For {whose} we kept the {'other ' if fixes else ''}default options, with no search."
    if record.seeds > 1:
        yield (
            f"Scores are means over {record.seeds} further training runs with those options, "
            "under fresh seeds."
        )
    if record.cross_validated:
        yield "No two folds share a seed."
    if shares := sorted(
        {point.fraction for cell in record.cells for point in cell.curve if point.fraction < 1}
    ):
        yield (
            "For learning curves, the same options were trained on nested samples of "
            f"{latex_names(f'{100 * share:g}%' for share in shares)} of the training sentences."
        )


def _options(values: Mapping[str, Any]) -> str:
    """Format options for LaTeX, as in "epochs = 5 and layer = 8"."""
    return latex_names(f"{key} = {value}" for key, value in values.items())
