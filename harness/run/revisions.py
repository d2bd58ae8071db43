"""A run folder or a baseline keeps the defaults and the built-in parsers' revisions that it began with."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from ...data.errors import InputError
from ...parsers.registry import COMPILED
from ..store.files import DamagedFile, read_checksummed, write_checksummed
from ..store.folder import PLAN, RECORD, REVISIONS, RunFolder
from ..store.jobs import RESULT, Result, TrainingConfig
from ..store.record import Record, Stored
from ..study.settings import Defaults, Study
from ..study.treebanks import select_treebanks
from .status import StoredPlan


class Revisions(Stored):
    adapters: dict[str, dict[str, int]]
    """For each built-in parser, the revision under each name that a study gave it."""
    defaults: Defaults = "0.1"
    """Release 0.1 did not write this field."""


def with_stored_revisions(study: Study, warn: Callable[[str], None]) -> Study:
    """Return the study with the defaults and parser revisions of its run folder, where it names none."""
    run = RunFolder(study.run_folder)
    if "defaults" not in study.model_fields_set and _continues_a_first_release_study(run, study):
        study = study.overridden(defaults="0.1")
        warn(
            "release 0.1 began this study, so it keeps that release's defaults (see CHANGELOG.md); "
            "for today's, give a new --out"
        )
    warning = (
        "{name} stays at revision {revision}, with which this run folder was begun; "
        "for revision {latest}, give a new --out, or `revision = {latest}` under [parser.{name}]"
    )
    return _with_revisions(study, lambda adapter: _read(run).get(adapter, {}), warning, warn)


def _continues_a_first_release_study(run: RunFolder, study: Study) -> bool:
    """Return whether release 0.1 began the folder, on a treebank that this study has too."""
    if _stored_defaults(run) != "0.1":
        return False
    try:
        planned = {job.label.treebank for job in read_checksummed(run.root / PLAN, StoredPlan).jobs}
        return any(treebank.name in planned for treebank in select_treebanks(study, lambda _: None))
    except (DamagedFile, InputError):
        return False


def _stored_defaults(run: RunFolder) -> Defaults:
    with suppress(DamagedFile):
        return read_checksummed(run.root / REVISIONS, Revisions).defaults
    with suppress(DamagedFile):
        return read_checksummed(run.root / RECORD, Record).study.defaults
    return "0.2"


def with_baselines_revisions(study: Study, versions: Mapping[str, str], warn: Callable[[str], None]) -> Study:
    """The same for a baseline's `versions`, by parser, so that a new revision does not fail a check."""
    warning = "{name} stays at the baseline's revision {revision}; --update takes revision {latest}"
    revisions = {name: int(version) for name, version in versions.items() if version.isdecimal()}
    return _with_revisions(study, lambda _: revisions, warning, warn)


def _with_revisions(
    study: Study, stored_for: Callable[[str], Mapping[str, int]], warning: str, warn: Callable[[str], None]
) -> Study:
    tables = study.model_dump()["parser"]
    for adapter, names in _built_in_parsers(study).items():
        stored = stored_for(adapter)
        unset = [name for name in names if "revision" not in study.parser_settings(name).setup]
        latest = {name: int(study.load_parser(name).version()) for name in unset}
        # A new variant starts at the revision of the parser that it uses.
        chosen = {name: stored.get(name, stored.get(adapter, latest[name])) for name in unset}
        if chosen == latest:
            continue
        # All are set, or a variant would take the revision of the parser that it uses.
        for name, revision in chosen.items():
            tables[name] = tables.get(name, {}) | {"revision": revision}
            if revision != latest[name]:
                warn(warning.format(name=name, revision=revision, latest=latest[name]))
    return study.overridden(parser=tables, parsers=study.parsers)


def store_revisions(run: RunFolder, study: Study) -> None:
    """Add the revision of each parser that starts in this folder for the first time."""
    with run.lock(REVISIONS):
        stored = _read(run)
        for adapter, names in _built_in_parsers(study).items():
            starting = {name: int(study.load_parser(name).version()) for name in names}
            stored[adapter] = starting | stored.get(adapter, {})
        # A folder moves on to newer defaults, and never back.
        defaults = _stored_defaults(run) if study.defaults == "0.1" else study.defaults
        write_checksummed(run.root / REVISIONS, Revisions(adapters=stored, defaults=defaults))


def _built_in_parsers(study: Study) -> dict[str, list[str]]:
    """The study's names for each adapter that has revisions."""
    names: dict[str, list[str]] = {}
    for name in study.parsers:
        own = study.parser_settings(name)
        if own.use and not study.imports(name) and _has_revisions(own.use, own.setup):
            names.setdefault(own.use, []).append(name)
    return names


def _has_revisions(adapter: str, setup: dict[str, object]) -> bool:
    """A user's commands may go by a built-in parser's name."""
    return adapter in COMPILED and setup.keys() <= {"revision"}


def _read(run: RunFolder) -> dict[str, dict[str, int]]:
    try:
        return read_checksummed(run.root / REVISIONS, Revisions).adapters
    except DamagedFile:
        return _from_trials(run)


def _from_trials(run: RunFolder) -> dict[str, dict[str, int]]:
    """For a folder without the list, such as one from an earlier release."""
    recipes: dict[str, TrainingConfig] = {}
    for path in run.root.glob(f"trials/*/{RESULT}"):
        with suppress(DamagedFile):
            recipe = read_checksummed(path, Result).job.recipe
            if _has_revisions(recipe.parser, recipe.setup):
                recipes[path.parent.name] = recipe
    found: dict[str, dict[str, int]] = {}
    # A trial whose table named a revision may be a variant's, and says nothing of the parser itself.
    for recipe in sorted(recipes.values(), key=lambda recipe: int(recipe.version)):
        if not recipe.setup:
            found[recipe.parser] = {recipe.parser: int(recipe.version)}
    with suppress(DamagedFile):
        for cell in read_checksummed(run.root / RECORD, Record).cells:
            if cell.winner and (recipe := recipes.get(cell.winner.key)):
                found.setdefault(recipe.parser, {})[cell.parser] = int(recipe.version)
    return found
