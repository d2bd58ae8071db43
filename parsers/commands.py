"""Runs the commands that a study file defines for a parser or a transformation, with no shell.

A command is a list of arguments with placeholders. The harness fills some, such as `{train}`. Any other is an
option with a default, `{epochs=10}`, or with several values to search, `{epochs=10|20}`. Doubled braces,
`{{text}}`, stand for literal ones.

The study file is the TOML file that configures an experiment, and a transformation rewrites trees. A
command's role is its key in that file, such as `train` or `parse`. The commands' version is a string that
changes when they or their files do, so that stale results are not reused.
"""

import glob
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from ..data.conllu import stream_conllu, write_conllu
from ..data.errors import InputError, unknown
from ..data.sentence import Sentence
from .backend import arcs_for, check_exit
from .base import Arcs, BackendError, MissingBackend, Options

_BRACED = r"\{(?P<name>[A-Za-z][A-Za-z0-9_-]*)(?:=(?P<values>[^{}]*))?\}"
_PLACEHOLDER = re.compile(r"\{(?P<literal>\{[A-Za-z][^{}]*\})\}|" + _BRACED)


class Commands:
    """A set of user-defined commands, each under a role such as `train` or `parse`."""

    def __init__(
        self,
        commands: Mapping[str, object],
        filled: Mapping[str, Sequence[str]],
        version: str | float,
        folder: str | Path,
        watch: str | Sequence[str] = (),
    ) -> None:
        """Validate the commands and collect their options.

        Args:
            commands: The list of arguments for each role.
            filled: For each role, the placeholders that the harness fills in. All others are options.
            version: The version that the user states.
            folder: The working directory of the commands, from which relative paths start.
            watch: Glob patterns for further files whose contents count towards the version.
        """
        self.commands = {role: _arguments(role, command) for role, command in commands.items()}
        self.stated_version = str(version)
        self.folder = Path(folder).absolute()
        self.choices = _options(self.commands, filled)
        self.defaults = {name: values[0] for name, values in self.choices.items()}
        self.watch = [watch] if isinstance(watch, str) else watch
        if not isinstance(self.watch, list | tuple) or not all(
            isinstance(pattern, str) for pattern in self.watch
        ):
            raise InputError(f"watch must list patterns, not {watch!r}", 'Write watch = ["src/**/*.py"].')

    def version(self) -> str:
        """Return the stated version, plus checksums of the commands and the files they name or watch."""
        named = list(self._named_files())
        version = f"{self.stated_version} (command {_checksum(self.commands, named)})".lstrip()
        # Further files get a separate suffix, so that a version stored without it is a prefix of this one.
        within = [name for name in self._files_within_arguments() if self.folder / name not in named]
        if further := sorted({*within, *self._watched_files()}):
            version += f" (files {_checksum(further, [self.folder / name for name in further])})"
        return version

    def run(self, role: str, values: Mapping[str, Any], **streams: Any) -> None:
        """Run the command for `role` with `values` in its placeholders. Raise `BackendError` if it fails.

        `streams` go to `subprocess.run`.
        """
        values = {**self.defaults, "python": sys.executable, **values}
        command = [_fill(argument, values) for argument in self.commands[role]]
        check_exit(f"the {role} command", subprocess.run(command, cwd=self.folder, **streams).returncode)

    def filter(
        self, role: str, sentences: Iterable[Sentence], values: Mapping[str, Any], **streams: Any
    ) -> list[Arcs]:
        """Pass the sentences through the command for `role` as CoNLL-U, and return the arcs that it writes.

        A command with no `{input}` reads standard input, and a command with no `{output}` writes standard
        output.
        """
        input_file, output_file = values["scratch"] / "input.conllu", values["scratch"] / "output.conllu"
        write_conllu(input_file, sentences)
        output_file.unlink(missing_ok=True)
        with ExitStack() as files:
            names_input = self.has_placeholder(role, "input")
            streams["stdin"] = subprocess.DEVNULL if names_input else files.enter_context(input_file.open())
            if not self.has_placeholder(role, "output"):
                streams["stdout"] = files.enter_context(output_file.open("w"))
            self.run(role, {**values, "input": input_file, "output": output_file}, **streams)
        if not output_file.exists():
            raise BackendError(f"the {role} command wrote nothing to {{output}}")
        try:
            parses = list(stream_conllu(output_file))
        except InputError as error:
            error.remedy = f"The {role} command must write CoNLL-U, with its ten columns."
            raise
        return arcs_for(stream_conllu(input_file), parses)

    def has_placeholder(self, role: str, placeholder: str) -> bool:
        """Return whether the command for `role` contains `{placeholder}`."""
        return any(match["name"] == placeholder for match in _placeholders(self.commands[role]))

    def _default_commands(self) -> list[list[str]]:
        return [[_fill(part, self.defaults) for part in command] for command in self.commands.values()]

    def _named_files(self) -> Iterator[Path]:
        """Yield the commands' programs, and the existing files that their arguments or options name."""
        names = [value for values in self.choices.values() for value in values]
        for command in self._default_commands():
            if "{" not in command[0]:
                yield self._program(command[0])
            for before, argument in pairwise(command):
                names += _file_names(before, argument)
        yield from (self.folder / name for name in names if self._is_file(name))

    def _files_within_arguments(self) -> Iterator[str]:
        """Return the existing files named inside an argument, such as the script after `sh -c`."""
        arguments = (argument for command in self._default_commands() for argument in command[1:])
        return filter(self._is_file, (name for argument in arguments for name in _names_within(argument)))

    def _watched_files(self) -> Iterator[str]:
        for pattern in self.watch:
            matches = glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207
            files = [name for name in matches if self._is_file(name) and "__pycache__" not in name]
            if not files:
                hint = (
                    'Patterns start from the study file\'s folder. For a whole folder, write "src/**/*.py".'
                )
                raise MissingBackend(f"the pattern {pattern!r} in watch matches no file", hint)
            yield from files

    def _is_file(self, name: str) -> bool:
        # Unlike Path.is_file, this does not raise on an argument too long for a file name, such as a script.
        return os.path.isfile(self.folder / name)  # noqa: PTH113

    def _program(self, name: str) -> Path:
        """Return the path of an executable, given as a name on PATH or as a path from `self.folder`.

        Raise `MissingBackend` if there is no such executable.
        """
        is_path = Path(name).name != name
        if executable := shutil.which(self.folder / name if is_path else name):
            return Path(executable)
        hint = "Name one on PATH, or an executable file by its path from the study file, such as ./train.sh."
        raise MissingBackend(f"the program {name!r} is not found, or cannot be run", hint)


def is_same_version(stored: str, current: str) -> bool:
    """Return whether the version string stored with a parser's results matches its current one.

    Earlier versions of this package stored a command's version without the " (files ...)" suffix, the
    checksum of further files that it uses. Such a string still matches.
    """
    return current == stored or current.startswith(f"{stored} (files ")


def _checksum(description: object, files: Iterable[Path]) -> str:
    """Return a short hash of `description`, as JSON, and of the files' contents."""
    digest = hashlib.sha256(json.dumps(description).encode())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _file_names(before: str, argument: str) -> list[str]:
    """Return the file names that an argument could refer to, given the argument `before` it.

    They are the whole argument, the part after `=`, and after `-m`, the files of that Python module.
    """
    module = argument.replace(".", "/")
    modules = [f"{module}.py", f"{module}/__main__.py"] if before == "-m" else []
    return [argument, argument.partition("=")[2], *modules]


def _names_within(text: str, folder: str = "") -> Iterator[str]:
    """Yield the file names that `text` could refer to if it is a shell command line.

    Names are joined to `folder`, which follows any `cd`. Files written by `>` or `tee` are left out.
    """
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    before, in_tee = "", False
    with suppress(ValueError):  # Not every argument is a command line, so a quote may stay open.
        for word in lexer:
            in_tee = word == "tee" or (in_tee and word[:1] not in lexer.punctuation_chars)
            if before == "cd":
                folder = os.path.join(folder, word)  # noqa: PTH118
            elif ">" not in before and not in_tee:
                names = [*_file_names(before, word), word.rpartition("=")[2]]
                yield from (os.path.join(folder, name) for name in names)  # noqa: PTH118
                if word != text and " " in word:
                    yield from _names_within(word, folder)
            before = word


def _arguments(role: str, command: object) -> list[str]:
    """Return the command as a list of arguments, or raise `InputError` if it is not a list of strings."""
    if not (isinstance(command, list | tuple) and command and all(isinstance(part, str) for part in command)):
        hint = f'There is no shell: write {role} = ["program", "argument", ...].'
        raise InputError(f"{role} must be a list of strings, not {command!r}", hint)
    return list(command)


def _placeholders(command: Sequence[str]) -> Iterator[re.Match[str]]:
    return (match for argument in command for match in _PLACEHOLDER.finditer(argument) if match["name"])


def _fill(argument: str, values: Mapping[str, Any]) -> str:
    """Replace the placeholders in `argument` with their `values`. A placeholder with no value is kept."""
    return _PLACEHOLDER.sub(
        lambda match: match["literal"] or str(values.get(match["name"], match[0])), argument
    )


def _options(
    commands: Mapping[str, Sequence[str]], filled: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """Return the values listed for each option: `{lr=1|2}` gives `{"lr": ["1", "2"]}`.

    Raise `InputError` for a placeholder that is neither an option nor in `filled` for its command's role.
    """
    choices: dict[str, list[str]] = {}
    for match in _placeholders(list(chain(*commands.values()))):
        if match["values"] is None:
            continue
        name, values = match["name"], match["values"].split("|")
        if any(name in known for known in filled.values()) or name in {*dir(Options), "aliases"}:
            raise InputError(f"{name!r} is reserved, so {match[0]} cannot be an option", "Rename it.")
        if choices.setdefault(name, values) != values:
            raise InputError(f"the option {name} has two defaults", f"Write {{{name}}} after the first.")
    for role, command in commands.items():
        known = (*filled[role], *choices)
        for match in _placeholders(command):
            name = match["name"]
            if name not in known:
                error = unknown(f"{role} placeholder", name, known)
                raise InputError(error.cause, f"{error.remedy} An option needs a default: {{{name}=10}}.")
    return choices
