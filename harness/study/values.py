"""The kinds of value that a study file holds, and the error for one that is wrong."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import PydanticCustomError

from ...data.errors import BadValue, InputError, unknown
from ...data.prepare import INPUT_COLUMNS

# For a value of the wrong kind under a key that is spelled like another, or like a flag.
_CONFUSED_KEYS = {
    "parser": 'Choose parsers with parsers = ["NAME"], and set one up in a table [parser.NAME].',
    "treebank": 'Choose treebanks with treebanks = ["NAME"], and describe one in a table [treebank.NAME].',
    "step": 'Take a step with schemes = ["ud", "ud+NAME"], and describe your own in a table [step.NAME].',
    "seed": "`seeds` is how many times to train, and `seed` picks another set of draws.",
    "set": "Write set = { OPTION = VALUE }.",
}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticCustomError("number_type", "Input should be a number")
    return value


def _anchored(path: Path, info: ValidationInfo) -> Path:
    """Paths in a study file start from its folder, and all others from the working directory."""
    return ((info.context or {}).get("folder", Path()) / path.expanduser()).absolute()


def _input_columns(names: list[str]) -> list[str]:
    names = [name.strip().lower() for listed in names for name in listed.split(",")]
    for name in names:
        if name not in INPUT_COLUMNS:
            raise unknown("input column", name, INPUT_COLUMNS)
    if "form" not in names:
        raise InputError("the inputs leave out `form`", "Every parser is given the words: add it.")
    return [name for name in INPUT_COLUMNS if name in names]


def _label(label: str) -> str:
    if label.split() != [label] or label in ("root", "_"):
        raise PydanticCustomError("label", "A label has no space, and is neither root nor _")
    return label


MANY = BeforeValidator(_listed), AfterValidator(distinct)
Location = Annotated[Path, AfterValidator(_anchored)]
Locations = Annotated[list[Location], *MANY]
Names = Annotated[list[str], *MANY]
Inputs = Annotated[Names, AfterValidator(_input_columns)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_number)]
Label = Annotated[str, AfterValidator(_label)]


def refusal(error: ValidationError, path: Path | None = None) -> BadValue:
    """TOML's reader keeps no line numbers, so the place is the key's full name."""
    first = error.errors()[0]
    keys = [part for part in first["loc"] if isinstance(part, str) and "[" not in part]
    if first["type"] == "unknown" and (stray := first.get("ctx")):
        remedy = unknown("key", stray["name"], stray["known"]).remedy
        return BadValue(f"unknown key {'.'.join([*keys, stray['name']])!r}", remedy, path=path)
    remedy = f"{first['msg']}."
    if keys and len(keys) <= 2 and first["type"] in ("dict_type", "model_type", "string_type", "int_type"):
        remedy = f"{remedy} {_CONFUSED_KEYS.get(keys[0].removesuffix('s'), '')}".rstrip()
    return BadValue(f"{'.'.join(keys)} cannot be {first['input']!r}", remedy, path=path)
