"""`harness parsers`: which back ends there are, and how to get the missing ones."""

from typing import Annotated, Any

from typer import Argument

from ...data.errors import LearnabilityError
from .options import Json
from .output import print_json


def parsers(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Show only these, with their options.")
    ] = None,
    json: Json = False,
) -> None:
    """List the parsers: family, inputs, and the version or the command that installs it.

    Example: harness parsers supar
    """
    from ...parsers.registry import parser_names

    described = [_describe(name) for name in names or parser_names()]
    if json:
        print_json({"parsers": described})
        return
    rows = [("Parser", "Family", "Inputs", "Version")]
    rows += [
        (p["name"], p["family"] or "", ",".join(p["inputs"]), p["version"] or "missing") for p in described
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    for parser in described:
        # The command has a line to itself, unwrapped, so that it can be pasted.
        if parser["problem"]:
            print(f"\n{parser['name']}: {parser['problem']}.\n  {parser['install']}")
        if names:
            _print_details(parser)


def _describe(name: str) -> dict[str, Any]:
    from ...parsers.registry import load_parser, parser_names

    found = {"name": name, "family": None, "inputs": [], "note": "", "options": {}, "aliases": {}}
    found |= dict.fromkeys(("version", "problem", "install"))
    try:
        parser = load_parser(name)
        found |= {"family": parser.family, "inputs": list(parser.inputs), "note": parser.note}
        found["options"] = parser.schema.resolve({}).model_dump(mode="json")
        found["aliases"] = dict(parser.schema.aliases)
        found["version"] = parser.version()
    except LearnabilityError as error:
        if name not in parser_names():
            raise
        problem = f"{error.path}: {error.cause}" if error.path else error.cause
        found |= {"problem": problem, "install": error.remedy}
    return found


def _print_details(parser: dict[str, Any]) -> None:
    print(f"\nOptions of {parser['name']}, for --set:")
    for option, default in parser["options"].items():
        others = "".join(f" (or {alias})" for alias, target in parser["aliases"].items() if target == option)
        print(f"  {option}{others} = {'automatic' if default is None else default}")
    if parser["note"]:
        print(parser["note"])
