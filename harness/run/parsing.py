"""Applying a stored model to new text."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.caveats import PunctuationCount
from ...data.conllu import read_conllu, write_conllu
from ...data.layout import COLUMNS, declared_columns
from ...data.prepare import select_words
from ...data.punctuation import with_punctuation_placed
from ...data.sentence import Sentence
from ...data.sources import Source, stream, to_token_lists
from ...data.text import read_lines
from ...parsers.base import BackendError
from ...parsers.commands import is_same_version
from ...parsers.registry import COMPILED, load_parser
from ..store.jobs import LOG, PREDICTIONS
from ..store.models import VECTOR_WORDS, StoredModel
from ..store.training_columns import read_training_columns
from .child import Launcher, log_tail
from .column_checks import check_columns
from .model_scheme import ParseConversion
from .tagging import TaggedSentence, tag_text, with_missing_tags
from .trust import refuse_stored_code
from .worker import INPUT, do_parse

if TYPE_CHECKING:
    from conllu import TokenList

SYNTHETIC_COMMENT = "# parsed_by = a model trained on synthetic data"


@dataclass(frozen=True)
class Parsed:
    """The parsed sentences that `parse` returns, with any warnings."""

    sentences: list[Sentence]
    """The input with new HEAD and DEPREL. A model with a tagger also fills in UPOS where that is blank."""
    warnings: list[str]

    @property
    def token_lists(self) -> "list[TokenList]":
        """The sentences as `TokenList`s of the `conllu` library."""
        return to_token_lists(self.sentences)


def parse(
    model: Path | str,
    text: Source,
    device: str = "cpu",
    encoder: Path | str | None = None,
    *,
    to: str | None = None,
    from_: str | None = None,
    trust_model: bool = False,
) -> Parsed:
    """Parse text with a stored model, preprocessing the text as the model's training data was.

    If punctuation was dropped in training, it is hidden from the parser and then attached by UD's guidelines.
    Text that lacks a column that the model reads, or has another tagset, is refused.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> text = [Sentence.of(["She", "sleeps"], upos=["PRON", "VERB"])]
    >>> with TemporaryDirectory() as folder:
    ...     study = Study(parsers="fast-graph", schemes="ud", trials=1, seeds=1, limit=1000, out=folder)
    ...     model = study.run_folder / run_study(study).cells[0].model
    ...     parse(model, text).sentences[0].heads
    (2, 0)

    Args:
        model: The model's folder, such as the run folder joined with the `model` of one of a record's cells.
        text: The sentences. Any trees that they have are ignored.
        device: The device to parse on, such as `cuda`, for a parser that can use one.
        encoder: The name or path of a neural parser's encoder, if it has moved since training.
        to: An annotation scheme, such as `ud`, to convert the parse to.
        from_: The model's scheme. `to` needs it for models of older package versions, which do not store it.
        trust_model: Allow the model to run its stored commands, a jar or a plug-in, or to load a pickle.
    """
    warnings: list[str] = []
    stored = StoredModel.open(Path(model))
    conversion = ParseConversion.read(stored.folder, to, from_) if to else None
    if not trust_model:
        refuse_stored_code(stored, conversion, encoder_named=bool(encoder))
    stored = stored.located(warnings.append)
    if conversion:
        conversion.convert([], warnings.append)  # Fail now if no conversion exists, and not after parsing.
    if encoder:
        stored = stored.with_encoder(str(encoder))
    config = stored.manifest.recipe

    sentences = list(stream(text))
    tagged = tag_text(stored, sentences)
    kept_words = [_words_for_parser(sentence, config.punct == "drop") for sentence in tagged]
    parser_input = [
        select_words(whole.sentence.blinded(), kept).blinded()
        for whole, kept in zip(tagged, kept_words, strict=True)
    ]
    check_columns(parser_input, config, read_training_columns(stored.folder), warnings.append)
    warnings += _warnings(stored, sentences)

    parses = _run_parser(stored, parser_input, device)
    if conversion:
        parses = conversion.convert(parses, warnings.append)
    filled = map(with_missing_tags, sentences, (whole.sentence for whole in tagged))
    parsed = list(map(_with_parse, filled, kept_words, parses))
    if stored.manifest.synthetic:
        warnings.append("the model was trained on synthetic data, and is of no use on real text")
        parsed = [
            tree if tree.synthetic else replace(tree, extras=((0, SYNTHETIC_COMMENT), *tree.extras))
            for tree in parsed
        ]
    return Parsed(parsed, warnings)


def _words_for_parser(tagged: TaggedSentence, drops_punctuation: bool) -> list[int]:
    """Return the indices of the words that the parser gets, without punctuation if `drops_punctuation`.

    A sentence of only punctuation stays whole.
    """
    words = [word for word, is_punctuation in enumerate(tagged.is_punctuation) if not is_punctuation]
    return words if words and drops_punctuation else list(range(len(tagged.sentence)))


def _run_parser(model: StoredModel, sentences: Sequence[Sentence], device: str) -> Sequence[Sentence]:
    """Return the sentences with the arcs that the model gives them in a child process."""
    with tempfile.TemporaryDirectory() as folder, closing(Launcher()) as launcher:
        work = Path(folder)
        write_conllu(work / INPUT, sentences)
        if failure := launcher.run(partial(do_parse, model, work, device), work / LOG).failure:
            raise BackendError(
                f"{model.manifest.recipe.parser} failed: {failure}",
                f"The end of its log:\n{log_tail(work / LOG)}",
            )
        parses = read_conllu(work / PREDICTIONS)
    return [
        sentence.with_arcs(parsed.heads, parsed.deprels)
        for sentence, parsed in zip(sentences, parses, strict=True)
    ]


def _with_parse(sentence: Sentence, kept: Sequence[int], parsed: Sentence) -> Sentence:
    """Copy the parse of the words at `kept` to the whole sentence, and attach the others as `punct`."""
    ids = [0, *(word + 1 for word in kept)]
    heads, labels = [0] * len(sentence), ["punct"] * len(sentence)
    for word, head, label in zip(kept, parsed.heads, parsed.deprels, strict=True):
        heads[word], labels[word] = ids[head], label
    punctuation = sorted(set(range(len(sentence))) - set(kept))
    return with_punctuation_placed(sentence.with_arcs(heads, labels), punctuation)


def _warnings(model: StoredModel, sentences: Sequence[Sentence]) -> list[str]:
    """Return warnings about the parser's version, and the text's punctuation, columns and vocabulary."""
    config = model.manifest.recipe
    warnings = []
    version = load_parser(config.parser, config.setup).version()
    # A built-in parser still runs older revisions' models exactly as they ran, so it needs no warning.
    if not is_same_version(config.version, version) and config.parser not in COMPILED:
        warnings.append(f"the model is from {config.parser} {config.version}, and {version} is installed")
    if config.punct == "drop" and not config.tagger:
        warnings += PunctuationCount(sentences).notes()
    lost = _other_columns(sentences[0].path) if sentences else []
    if lost:
        warnings.append(f"the output has CoNLL-U's ten columns, without {', '.join(lost)}")
    if config.vectors:
        known = set((model.folder / VECTOR_WORDS).read_text(encoding="utf-8").split("\n"))
        words = [word for sentence in sentences for word in sentence.words]
        outside = sum(word not in known and word.replace(" ", "\xa0") not in known for word in words)
        if outside:
            warnings.append(
                f"the model's vectors were cut to its treebank, and {outside:,} of these {len(words):,} "
                "words have none of their own there; accuracy on them may be lower than with the whole file"
            )
    return warnings


def _other_columns(path: Path | None) -> list[str]:
    """Return the columns beyond CoNLL-U's ten that a CoNLL-U Plus file declares in its header."""
    # A pipe can't be read twice.
    header = next(read_lines(path)) if path and path.is_file() else ""
    return [name for name in declared_columns(header) or () if name not in COLUMNS]
