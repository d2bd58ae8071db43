"""A Griffe extension that prepares the docstrings for the API reference. mkdocs.yml loads it."""

import re
from typing import Any

from griffe import Extension, Object


class MarkdownDocstrings(Extension):
    """Shows doctests as code, and turns the names of the manual's pages into links."""

    def on_instance(self, *, obj: Object, **_: Any) -> None:
        if obj.docstring:
            text = re.sub(r"^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", obj.docstring.value, flags=re.MULTILINE)
            obj.docstring.value = re.sub(r"docs/([\w-]+\.md)", r"[\1](../\1)", text)
