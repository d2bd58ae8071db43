"""Applying a stored model to new text."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.cautions import PunctuationCount
from ...data.conllu import read_conllu, write_conllu
from ...data.layout import COLUMNS, declared_columns
from ...data.prepare import blank_inputs, select_words
from ...data.punctuation import with_punctuation_placed
from ...data.sentence import BLANK, Sentence
from ...data.sources import Source, stream, to_token_lists
from ...data.text import read_lines
from ...data.trees import is_tree
from ...parsers.base import BackendError
from ...parsers.commands import is_same_version
from ...parsers.registry import COMPILED, load_parser
from ..prepare.tags import tag_text
from ..store.jobs import LOG, PREDICTIONS
from ..store.models import TAGGER, VECTOR_WORDS, StoredModel
from .child import Launcher, log_tail
from .model_scheme import converted_parse
from .worker import INPUT, do_parse

if TYPE_CHECKING:
    from conllu import TokenList

SYNTHETIC_COMMENT = "# parsed_by = a model trained on synthetic data"


@dataclass(frozen=True)
class Parsed:
    sentences: list[Sentence]
    """The input with new HEAD and DEPREL. A model with a tagger also fills in UPOS where that is blank."""
    warnings: list[str]

    @property
    def token_lists(self) -> "list[TokenList]":
        return to_token_lists(self.sentences)


def parse(
    model: Path | str,
    text: Source,
    device: str = "cpu",
    encoder: Path | str | None = None,
    *,
    to: str | None = None,
    from_: str | None = None,
) -> Parsed:
    """Parse with a winner's model, which sees the text as it saw its training data.

    Args:
        model: A `model` folder: a cell's `model`, under its run folder.
        text: The sentences. Their trees are ignored.
        device: Such as `cuda`, for a parser that can use one.
        encoder: Where a neural parser's encoder is, if not where it was in training.
        to: A scheme, such as `ud`, to convert the parse to.
        from_: The model's scheme, for one of an earlier release, which does not say.
    """
    warnings: list[str] = []
    opened, sentences = StoredModel.open(Path(model)).located(warnings.append), list(stream(text))
    if to:
        converted_parse(opened.folder, [], to, from_, lambda _: None)  # A fault shows before the parser runs.
    if encoder:
        opened = opened.with_encoder(str(encoder))
    recipe = opened.manifest.recipe
    given = sentences
    if recipe.tagger:
        sentences = tag_text(opened.folder / TAGGER, given, recipe.punct == "drop")
    warnings += _warnings(opened, sentences)
    kept = [_words_for_parser(sentence, recipe.punct == "drop") for sentence in sentences]
    if dropped := sum(map(len, sentences)) - sum(map(len, kept)):
        how = "by rule" if to else "to the root word"
        warnings.append(
            f"the model was trained without punctuation, so {dropped:,} marks were attached {how} "
            "as `punct`; train with --punct keep to parse them"
        )
    with tempfile.TemporaryDirectory() as folder, closing(Launcher()) as launcher:
        work = Path(folder)
        write_conllu(
            work / INPUT,
            (select_words(s.blinded(), words).blinded() for s, words in zip(sentences, kept, strict=True)),
        )
        if failure := launcher.run(partial(do_parse, opened, work, device), work / LOG).failure:
            raise BackendError(
                f"{recipe.parser} failed: {failure}", f"The end of its log:\n{log_tail(work / LOG)}"
            )
        parses = read_conllu(work / PREDICTIONS)
    if to:
        words = map(select_words, (s.blinded() for s in sentences), kept)
        parses = [own.with_arcs(parse.heads, parse.deprels) for own, parse in zip(words, parses, strict=True)]
        parses = converted_parse(opened.folder, parses, to, from_, warnings.append)
    parsed = list(map(_restore, map(_with_missing_tags, given, sentences), kept, parses))
    if to:
        parsed = [
            with_punctuation_placed(s, sorted(set(range(len(s))) - set(own))) if is_tree(s.heads) else s
            for s, own in zip(parsed, kept, strict=True)
        ]
    if opened.manifest.synthetic:
        warnings.append("the model was trained on synthetic data, and is of no use on real text")
        parsed = [
            s if s.synthetic else replace(s, extras=((0, SYNTHETIC_COMMENT), *s.extras)) for s in parsed
        ]
    return Parsed(parsed, warnings)


def _words_for_parser(sentence: Sentence, drops_punctuation: bool) -> list[int]:
    words = [word for word, tag in enumerate(sentence.upos) if not (drops_punctuation and tag == "PUNCT")]
    return words or list(range(len(sentence)))


def _with_missing_tags(given: Sentence, tagged: Sentence) -> Sentence:
    pairs = zip(given.upos, tagged.upos, strict=True)
    return replace(given, upos=tuple(predicted if tag == BLANK else tag for tag, predicted in pairs))


def _restore(sentence: Sentence, kept: Sequence[int], parsed: Sentence) -> Sentence:
    ids = [0, *(word + 1 for word in kept)]
    root = ids[parsed.heads.index(0) + 1] if 0 in parsed.heads else ids[1]
    heads, labels = [root] * len(sentence), ["punct"] * len(sentence)
    for word, head, label in zip(kept, parsed.heads, parsed.deprels, strict=True):
        heads[word], labels[word] = ids[head], label
    return sentence.with_arcs(heads, labels)


def _warnings(model: StoredModel, sentences: Sequence[Sentence]) -> list[str]:
    recipe, warnings = model.manifest.recipe, []
    version = load_parser(recipe.parser, recipe.setup).version()
    # A built-in parser reads each revision's models as that revision did.
    if not is_same_version(recipe.version, version) and recipe.parser not in COMPILED:
        warnings.append(f"the model is from {recipe.parser} {recipe.version}, and {version} is installed")
    warnings += [
        f"the model reads {name.upper()}, which this text lacks: fill it in first, or the trees will be poor"
        for name in blank_inputs(sentences, recipe.inputs)
    ]
    if recipe.punct == "drop":
        warnings += PunctuationCount(sentences).notes()
    if sentences and (lost := _other_columns(sentences[0].path)):
        warnings.append(f"the output has CoNLL-U's ten columns, without {', '.join(lost)}")
    if recipe.vectors:
        known = set((model.folder / VECTOR_WORDS).read_text(encoding="utf-8").split("\n"))
        words = [word for sentence in sentences for word in sentence.words]
        if outside := sum(word not in known and word.replace(" ", "\xa0") not in known for word in words):
            warnings.append(
                f"the model's vectors were cut to its treebank, and {outside:,} of these {len(words):,} "
                "words have none of their own there; accuracy on them may be lower than with the whole file"
            )
    return warnings


def _other_columns(path: Path | None) -> list[str]:
    # A pipe can't be read twice.
    header = next(read_lines(path)) if path and path.is_file() else ""
    return [name for name in declared_columns(header) or () if name not in COLUMNS]
