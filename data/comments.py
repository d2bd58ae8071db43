"""Sentence and document metadata, from CoNLL-U comments of the form `# key = value`."""

import re
from collections.abc import Iterator, Sequence

from .sentence import Sentence

DOCUMENT = "document"
_KEY_AND_VALUE = re.compile(r"#\s*([^=]*?)\s*=\s*(.*\S)")


def comments_by_sentence(sentences: Sequence[Sentence]) -> Iterator[dict[str, str]]:
    """Yield each sentence's `# key = value` comments as a dict, including those of its document.

    `# newdoc` starts a document, whose id is added under the key `document`. A key that occurs only on the
    first sentences of documents, as `meta::genre` may, applies to the whole document.
    """
    sentence_keys = {
        key for sentence in sentences if not sentence.starts_document for key in _metadata(sentence)
    }
    inherited: dict[str, str] = {}
    documents = 0
    path = None
    for sentence in sentences:
        metadata = _metadata(sentence)
        if sentence.starts_document:
            documents += 1
            inherited = {key: value for key, value in metadata.items() if key not in sentence_keys}
            inherited[DOCUMENT] = (
                metadata.get("newdoc id") or metadata.get("newdoc_id") or f"document {documents}"
            )
        elif sentence.path != path:
            inherited = {}
        path = sentence.path
        yield inherited | metadata


def _metadata(sentence: Sentence) -> dict[str, str]:
    matches = (_KEY_AND_VALUE.match(line) for _, line in sentence.extras)
    return {match[1]: match[2] for match in matches if match}
