"""Makes api.md from the docstrings of all that the four packages export: python docs/api.py"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
PACKAGES = ("harness", "eval", "data", "parsers")
OPENING = """# API reference

`python docs/api.py` makes this page from the docstrings, and each name links to its source.
[Python](python.md) has an example.
A `Source` is a path, or any `Sentence`s or `conllu.TokenList`s."""

LONG = 20
"""A class with more members, which names the page that describes them, lists only those with a docstring."""

Definition = ast.FunctionDef | ast.ClassDef


def exports(package: str) -> Iterator[tuple[Path, Definition]]:
    for line in ast.parse((ROOT / package / "__init__.pyi").read_bytes()).body:
        path = Path(package, *line.module.split(".")).with_suffix(".py")
        nodes = ast.parse((ROOT / path).read_bytes()).body
        yield path, next(n for n in nodes if isinstance(n, Definition) and n.name == line.names[0].name)


def docstring(node: Definition) -> tuple[str, dict[str, str]]:
    """Its text, and what its `Args:` section says of each argument."""
    text, _, section = (ast.get_docstring(node) or "").partition("\n\nArgs:\n")
    described = re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", section, re.MULTILINE)
    return text, {name: " ".join(meaning.split()) for name, meaning in described}


def arguments(function: ast.FunctionDef) -> Iterator[tuple[ast.arg, str]]:
    """Each with its name as a call would have it."""
    given = function.args
    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults + given.kw_defaults
    if given.vararg:
        yield given.vararg, f"*{given.vararg.arg}"
    for argument, default in zip(given.args + given.kwonlyargs, defaults, strict=True):
        if argument.arg not in ("self", "cls"):
            yield argument, argument.arg + (f"={ast.unparse(default)}" if default else "")
    if given.kwarg:
        yield given.kwarg, f"**{given.kwarg.arg}"


def _call(function: ast.FunctionDef) -> str:
    names = [name for _, name in arguments(function)]
    if function.args.kwonlyargs and not function.args.vararg:
        names.insert(len(names) - len(function.args.kwonlyargs) - bool(function.args.kwarg), "*")
    return f"{function.name}({', '.join(names)})"


def _type(annotation: ast.expr) -> str:
    """Without the checks that `Annotated` adds."""
    text = ast.unparse(annotation)
    for node in ast.walk(annotation):
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Annotated":
            text = text.replace(ast.unparse(node), ast.unparse(node.slice.elts[0]))
    return text.strip("'")


def _members(kind: ast.ClassDef) -> Iterator[tuple[str, str, str]]:
    for node, following in pairwise([*kind.body, None]):
        if isinstance(node, ast.AnnAssign):
            default = re.sub(r"=[Ff]ield\(.*", "", f"={ast.unparse(node.value)}") if node.value else ""
            meaning = following.value.value if isinstance(following, ast.Expr) else ""
            yield node.target.id + default, _type(node.annotation), meaning
        elif isinstance(node, ast.FunctionDef) and (node.name == "__init__" or node.name[0] != "_"):
            is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
            name = node.name if is_property else _call(node).replace("__init__", kind.name)
            yield name, _type(node.returns), docstring(node)[0]


def _entry(path: Path, node: Definition) -> Iterator[str]:
    text, meanings = docstring(node)
    yield f"### [{node.name}](../{path.as_posix()})"
    if isinstance(node, ast.FunctionDef):
        yield f"`{_call(node)} -> {_type(node.returns)}`"
        rows = [(a.arg, _type(a.annotation), meanings.get(a.arg, "")) for a, _ in arguments(node)]
    else:
        rows = list(_members(node))
    yield text
    lines = [f"- `{name}` (`{kind}`): {' '.join(meaning.split())}" for name, kind, meaning in rows if meaning]
    plain: dict[str, list[str]] = {}
    for name, kind, _ in (row for row in rows if not row[2]):
        plain.setdefault(kind, []).append(f"`{name}`")
    if plain and not (len(rows) > LONG and "docs/" in text):
        lines.append("- " + "; ".join(f"{', '.join(names)} (`{kind}`)" for kind, names in plain.items()))
    if lines:
        yield "\n".join(lines)


def page() -> str:
    blocks = [OPENING]
    for package in PACKAGES:
        found = sorted(exports(package), key=lambda export: export[1].name.lower())
        blocks += [f"## learnability.{package}", *(block for export in found for block in _entry(*export))]
    return re.sub(r"docs/([\w-]+\.md)", r"[\1](\1)", "\n\n".join(blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
