"""What a text's comments say of each sentence."""

import re
from collections.abc import Iterator, Sequence

from .sentence import Sentence

DOCUMENT = "document"
_KEY_AND_VALUE = re.compile(r"#\s*([^=]*?)\s*=\s*(.*\S)")


def comments_by_sentence(sentences: Sequence[Sentence]) -> Iterator[dict[str, str]]:
    """Each `# key = value`, with the `document` that `# newdoc` starts.

    A key that stands only where documents start, as `meta::genre` may, holds for the whole document.
    """
    within = {key for s in sentences if not s.starts_document for key in _own(s)}
    inherited, documents, path = {}, 0, None
    for sentence in sentences:
        own = _own(sentence)
        if sentence.starts_document:
            documents += 1
            inherited = {key: value for key, value in own.items() if key not in within}
            inherited[DOCUMENT] = own.get("newdoc id") or own.get("newdoc_id") or f"document {documents}"
        elif sentence.path != path:
            inherited = {}
        path = sentence.path
        yield inherited | own


def _own(sentence: Sentence) -> dict[str, str]:
    return {match[1]: match[2] for _, line in sentence.extras if (match := _KEY_AND_VALUE.match(line))}
