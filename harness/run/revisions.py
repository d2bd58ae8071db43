"""Pinning a study to the default settings and built-in parser revisions that it was first run with.

Without this, upgrading the package would retrain a run folder's models or fail a check against a baseline.

A revision is the integer version of a built-in parser's code; older revisions can still be run. A variant is
a parser that a study defines under a name of its own, on top of a built-in one. The run folder is the folder
(`--out`) that stores a study's data, models and results.
"""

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
    """The content of a run folder's revisions.json."""

    adapters: dict[str, dict[str, int]]
    """The revision at which each built-in parser first ran in the folder.

    The outer key is the built-in parser's name, and the inner key is the name under which a study used it:
    the same name, or a variant's.
    """
    defaults: Defaults = "0.1"
    """The version of this package whose default settings the folder follows.

    Version 0.1 did not write this field.
    """


def with_stored_revisions(study: Study, warn: Callable[[str], None]) -> Study:
    """Return the study with its run folder's defaults and parser revisions, unless it sets them itself."""
    run = RunFolder(study.run_folder)
    if "defaults" not in study.model_fields_set and _continues_a_first_release_study(run, study):
        study = study.overridden(defaults="0.1")
        warn(
            "this study was begun with learnability 0.1, so it keeps that version's default settings "
            "(see CHANGELOG.md); to use the current defaults, give a new --out"
        )
    warning = (
        "{name} stays at revision {revision}, with which this run folder was begun; "
        "for revision {latest}, give a new --out, or `revision = {latest}` under [parser.{name}]"
    )
    return _with_revisions(study, lambda adapter: _read(run).get(adapter, {}), warning, warn)


def _continues_a_first_release_study(run: RunFolder, study: Study) -> bool:
    """Return whether the study continues one that version 0.1 of this package began in the run folder.

    That is so if the folder follows that version's default settings, and its planned jobs (plan.json) include
    one of this study's treebanks. Return False if the plan or the treebanks cannot be read.
    """
    if _stored_defaults(run) != "0.1":
        return False
    try:
        planned = {job.label.treebank for job in read_checksummed(run.root / PLAN, StoredPlan).jobs}
        return any(treebank.name in planned for treebank in select_treebanks(study, lambda _: None).treebanks)
    except (DamagedFile, InputError):
        return False


def _stored_defaults(run: RunFolder) -> Defaults:
    """Return the version of this package whose default settings the folder follows: 0.2 if it is new."""
    with suppress(DamagedFile):
        return read_checksummed(run.root / REVISIONS, Revisions).defaults
    with suppress(DamagedFile):
        return read_checksummed(run.root / RECORD, Record).study.defaults
    return "0.2"


def with_baselines_revisions(study: Study, versions: Mapping[str, str], warn: Callable[[str], None]) -> Study:
    """Return the study with its built-in parsers pinned to the revisions that made a baseline's scores.

    The baseline is a set of saved scores that a regression check compares with, and `versions` is its version
    of each parser, by name. Pinning keeps a new revision from failing the check. A revision that the study
    sets itself is kept.
    """
    warning = "{name} stays at the baseline's revision {revision}; --update takes revision {latest}"
    revisions = {name: int(version) for name, version in versions.items() if version.isdecimal()}
    return _with_revisions(study, lambda _: revisions, warning, warn)


def _with_revisions(
    study: Study, stored_for: Callable[[str], Mapping[str, int]], warning: str, warn: Callable[[str], None]
) -> Study:
    """Return the study with each built-in parser pinned to its stored revision, unless the study sets one.

    Args:
        study: The study to pin.
        stored_for: Takes a built-in parser's name, and returns the stored revision of it and its variants.
        warning: A template with {name}, {revision} and {latest}, for a parser that stays at another revision.
        warn: Called with each such warning.
    """
    tables = study.model_dump()["parser"]
    for adapter, names in _built_in_parsers(study).items():
        stored = stored_for(adapter)
        unset = [name for name in names if "revision" not in study.parser_settings(name).setup]
        latest = {name: int(study.load_parser(name).version()) for name in unset}
        # A new variant starts at the revision of the parser that it uses.
        chosen = {name: stored.get(name, stored.get(adapter, latest[name])) for name in unset}
        if chosen == latest:
            continue
        # Set the revision of every name, or a variant would inherit that of the parser that it uses.
        for name, revision in chosen.items():
            tables[name] = tables.get(name, {}) | {"revision": revision}
            if revision != latest[name]:
                warn(warning.format(name=name, revision=revision, latest=latest[name]))
    return study.overridden(parser=tables, parsers=study.parsers)


def store_revisions(run: RunFolder, study: Study) -> None:
    """Add to revisions.json the revision of each parser that runs in this folder for the first time."""
    with run.lock(REVISIONS):
        stored = _read(run)
        for adapter, names in _built_in_parsers(study).items():
            starting = {name: int(study.load_parser(name).version()) for name in names}
            stored[adapter] = starting | stored.get(adapter, {})
        # A folder moves on to newer defaults, and never back.
        defaults = _stored_defaults(run) if study.defaults == "0.1" else study.defaults
        write_checksummed(run.root / REVISIONS, Revisions(adapters=stored, defaults=defaults))


def _built_in_parsers(study: Study) -> dict[str, list[str]]:
    """Return the names under which the study uses each built-in parser, variants included."""
    names: dict[str, list[str]] = {}
    for name in study.parsers:
        settings = study.parser_settings(name)
        if settings.use and not study.imports(name) and _has_revisions(settings.use, settings.setup):
            names.setdefault(settings.use, []).append(name)
    return names


def _has_revisions(adapter: str, setup: dict[str, object]) -> bool:
    """Return whether this is a built-in parser, and not a user's commands under a built-in parser's name."""
    return adapter in COMPILED and setup.keys() <= {"revision"}


def _read(run: RunFolder) -> dict[str, dict[str, int]]:
    """Return the folder's parser revisions, from revisions.json or else from its stored training results.

    The result is keyed by built-in parser, and then by the name under which a study used it.
    """
    try:
        return read_checksummed(run.root / REVISIONS, Revisions).adapters
    except DamagedFile:
        return _from_trials(run)


def _from_trials(run: RunFolder) -> dict[str, dict[str, int]]:
    """Infer the parser revisions from the folder's stored training results, for lack of a revisions.json.

    The result is keyed by built-in parser, and then by the name under which a study used it.
    """
    configs: dict[str, TrainingConfig] = {}
    for path in run.root.glob(f"trials/*/{RESULT}"):
        with suppress(DamagedFile):
            config = read_checksummed(path, Result).job.recipe
            if _has_revisions(config.parser, config.setup):
                configs[path.parent.name] = config
    revisions: dict[str, dict[str, int]] = {}
    # Skip trials whose setup named a revision: they may be a variant's, and say nothing about the parser.
    for config in sorted(configs.values(), key=lambda config: int(config.version)):
        if not config.setup:
            revisions[config.parser] = {config.parser: int(config.version)}
    with suppress(DamagedFile):
        for cell in read_checksummed(run.root / RECORD, Record).cells:
            config = configs.get(cell.winner.key) if cell.winner else None
            if config:
                revisions.setdefault(config.parser, {})[cell.parser] = int(config.version)
    return revisions
