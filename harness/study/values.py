"""Pydantic types for the values in a study file, and the error message for an invalid value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from ...data.errors import BadValue, InputError, unknown
from ...data.prepare import INPUT_COLUMNS

MAX_TRIALS = 10_000

# Hints for a value of the wrong type under a key that is easily confused with another key, or with a flag.
_CONFUSED_KEYS = {
    "parser": 'Choose parsers with parsers = ["NAME"], and set one up in a table [parser.NAME].',
    "treebank": 'Choose treebanks with treebanks = ["NAME"], and describe one in a table [treebank.NAME].',
    "step": 'Take a step with schemes = ["ud", "ud+NAME"], and describe your own in a table [step.NAME].',
    "seed": "`seeds` is how many times to train, and `seed` picks another set of random seeds.",
    "set": "Write set = { OPTION = VALUE }.",
}


class SettingsTable(BaseModel):
    """Base class for the tables of a study file. An unknown key is an error that lists the known keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and cls.model_config.get("extra") == "forbid":
            for key in values:
                if key not in cls.model_fields:
                    raise PydanticCustomError(
                        "unknown", "{name}", {"name": key, "known": [*cls.model_fields]}
                    )
        return values


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def distinct(values: list[Any]) -> list[Any]:
    """Return the values without repeats, in their original order."""
    return list(dict.fromkeys(values))


def _number(value: Any) -> Any:
    """Reject true and false, which pydantic would read as 1 and 0."""
    if isinstance(value, bool):
        raise PydanticCustomError("number_type", "Input should be a number")
    return value


def _anchored(path: Path, info: ValidationInfo) -> Path:
    """Make a path absolute, starting from the study file's folder, or else from the working directory."""
    return ((info.context or {}).get("folder", Path()) / path.expanduser()).absolute()


def _input_columns(names: list[str]) -> list[str]:
    """Validate the names of input columns, and return them in CoNLL-U's order."""
    names = [name.strip().lower() for listed in names for name in listed.split(",")]
    for name in names:
        if name not in INPUT_COLUMNS:
            raise unknown("input column", name, INPUT_COLUMNS)
    if not names:
        raise InputError("the inputs name no column", f"Name some of {', '.join(INPUT_COLUMNS)}.")
    return [name for name in INPUT_COLUMNS if name in names]


def _label(label: str) -> str:
    if label.split() != [label] or label in ("root", "_"):
        raise PydanticCustomError("label", "A label has no space, and is neither root nor _")
    return label


MANY = BeforeValidator(_listed), AfterValidator(distinct)
"""Validators for a list field: a single value counts as a list of one, and repeats are dropped."""
Location = Annotated[Path, AfterValidator(_anchored)]
Locations = Annotated[list[Location], *MANY]
Names = Annotated[list[str], *MANY]
Inputs = Annotated[Names, AfterValidator(_input_columns)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Budget = Annotated[Count, Field(le=MAX_TRIALS)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_number)]
Label = Annotated[str, AfterValidator(_label)]


def as_bad_value(error: ValidationError, path: Path | None = None) -> BadValue:
    """Turn pydantic's first validation error into an error for the user.

    The message gives the key's full dotted name, since the TOML parser keeps no line numbers.
    """
    first = error.errors()[0]
    keys = [part for part in first["loc"] if isinstance(part, str) and "[" not in part]
    if first["type"] == "unknown" and (context := first.get("ctx")):
        hint = unknown("key", context["name"], context["known"]).remedy
        return BadValue(f"unknown key {'.'.join([*keys, context['name']])!r}", hint, path=path)
    hint = f"{first['msg']}."
    if keys and len(keys) <= 2 and first["type"] in ("dict_type", "model_type", "string_type", "int_type"):
        hint = f"{hint} {_CONFUSED_KEYS.get(keys[0].removesuffix('s'), '')}".rstrip()
    return BadValue(f"{'.'.join(keys)} cannot be {first['input']!r}", hint, path=path)
