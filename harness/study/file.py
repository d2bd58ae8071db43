"""Reading a study from a TOML file.

A study is an experiment's settings: which parsers to train on which treebanks and annotation schemes.
"""

import re
import tomllib
from itertools import filterfalse
from pathlib import Path
from typing import Any

from ...data.errors import InputError, unknown
from ...data.text import read_lines
from .settings import BUILT_IN, Study
from .slice_rules import SliceRule

MAX_DEPTH = 20
"""The deepest nesting of tables and lists that a study file may have. No valid key needs half as much."""


def load_study(source: Path | str) -> Study:
    """Read a study from a TOML file, or load a built-in study by name.

    >>> load_study("quick").parsers
    ['fast-graph']

    Args:
        source: A path, or a name such as `quick`.
    """
    built_in = {path.stem: path for path in BUILT_IN.glob("*.toml")}
    path = Path(source)
    if not path.is_file() and str(source) in built_in:
        path = built_in[str(source)]
    elif not path.exists() and path.name == path.stem == str(source):
        raise unknown("study", str(source), [*built_in, *map(str, Path().glob("*.toml"))])
    try:
        values = _read_toml(path)
        if not values:
            raise InputError("the study file is empty", "Say at least where the data is: data = 'treebanks'")
        study = Study.of({"name": path.stem} | values, path)
        _check_parsers(study)
        return study
    except InputError as error:
        error.path = path
        raise


def load_slices(path: Path) -> dict[str, SliceRule]:
    """Read the `[slice.NAME]` tables of a study file, which need have nothing else."""
    if not (rules := load_study(path).slice):
        raise InputError(
            "the file defines no slice", 'Add a table such as [slice.verbs] with upos = "VERB".', path=path
        )
    return rules


def _read_toml(path: Path) -> dict[str, Any]:
    lines = list(read_lines(path))
    try:
        values = tomllib.loads("".join(lines))
    except RecursionError:
        raise _nested_too_deeply() from None
    except tomllib.TOMLDecodeError as error:
        # The message names the line, unless the error shows only at the end of the file.
        line_match = re.search(r"at line (\d+)", str(error))
        line = int(line_match[1]) if line_match else len(lines)
        hint = (
            "Write each key once, as key = value, with text in quotes and lists in brackets: "
            "parsers = ['udpipe']. Text with a backslash needs single quotes."
        )
        if "\xa0" in "".join(lines[line - 1 : line]):
            hint = f"The line has a no-break space: replace it with a plain one. {hint}"
        raise InputError(f"this is not valid TOML: {error}", hint, path=path, line=line) from None
    _check_depth(values)
    return values


def _check_depth(value: object, depth: int = 0) -> None:
    """Raise an error if `value` nests beyond `MAX_DEPTH`, which the TOML parser allows with dotted keys."""
    if depth > MAX_DEPTH:
        raise _nested_too_deeply()
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _nested_too_deeply() -> InputError:
    return InputError("the TOML is nested too deeply", f"Use at most {MAX_DEPTH} levels of tables and lists.")


def _check_parsers(study: Study) -> None:
    """Raise an error if the study sets an option that its parsers do not have.

    The check is repeated once command-line flags are applied, but by then an error cannot name the file.
    """
    known: set[str] = set()
    for name in filterfalse(study.imports, dict.fromkeys([*study.parsers, *study.parser])):
        settings = study.parser_settings(name)
        schema = study.load_parser(name).schema
        known |= {key for key in study.set if schema.accepts(key)} | schema.names()
        for key in settings.set:
            if not schema.accepts(key):
                raise unknown(f"parser.{name}.set option", key, schema.names())
    # If the file names no parser, --parser may yet add one that has these options.
    if "parsers" in study.model_fields_set:
        for key in study.set:
            if key not in known:
                raise unknown("parser option", key, known)
