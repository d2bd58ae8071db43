"""Selecting the treebanks that a study runs on, and checking that they have the files that it needs.

A study is an experiment's settings, and its `data` lists the folders that hold treebanks. A scheme is an
annotation scheme. A base scheme, such as `ud` for `ud+case`, is the one that tree transformations start from.
A source is a treebank that models are trained on, and a target is one that they are tested on. By default,
each treebank is its own source.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ...data.errors import InputError, unknown
from ...data.sample import SAMPLE_NAME
from ...data.steps import HEADS, STEPS
from ...data.treebanks import SCHEMES, SPLITS, Treebank, choose_treebank, find_treebanks, treebank_key
from .foreign_files import foreign_training_file, refuse_foreign_folds
from .settings import Study
from .system import SELF
from .treebank_pairs import EACH, KEYWORDS, OTHERS, TreebankPair, list_pairs, source_parts

SOURCE_SPLITS, TARGET_SPLITS = ("train", "dev"), ("test",)


class Selection(NamedTuple):
    """The treebanks of a study, and which of them are trained and tested on."""

    treebanks: list[Treebank]
    """The targets, and then the other sources. One that no model is trained on has only its test files."""
    pairs: list[TreebankPair]

    @property
    def sources(self) -> list[str]:
        """The names of the treebanks that any model is trained on."""
        return list(dict.fromkeys(name for pair in self.pairs for name in pair.sources))


def select_treebanks(study: Study, warn: Callable[[str], None]) -> Selection:
    """Return the treebanks that the study tests on and trains on, or raise an error if one lacks a file.

    If the study names no treebank to test on, every one under `data` that has the files is taken. The bundled
    synthetic sample is returned as a `Treebank` with no files.
    """
    available = available_treebanks(study) if study.treebanks else available_treebanks(study, warn)
    _check_schemes(study, available)
    sources = [[_full_name(part, available) for part in source_parts(source)] for source in study.train_on]
    keywords = set(chain(*sources)) & set(KEYWORDS)
    if study.treebanks:
        targets = [choose_treebank(name, available) for name in _names_to_use(study, available, warn)]
    else:
        targets = _complete_treebanks(study, available, SPLITS if SELF in keywords else TARGET_SPLITS, warn)
    target_names = list(dict.fromkeys(treebank.name for treebank in targets))
    by_name = {treebank.name: treebank for treebank in available}

    candidates = []
    if keywords & {EACH, OTHERS}:
        named = dict.fromkeys(name for name in chain(target_names, *sources) if name not in KEYWORDS)
        candidates = _trainable(
            study, [by_name[name] for name in named] if len(named) > 1 else available, warn
        )
    pairs = list_pairs(sources, target_names, candidates)
    if untested := [name for name in target_names if not any(pair.treebank == name for pair in pairs)]:
        hint = "Name a source with --train-on, or add treebanks to --data."
        raise InputError(f"there is no other treebank to train on for {untested[0]}", hint)

    trained = dict.fromkeys(name for pair in pairs for name in pair.sources)
    treebanks = []
    for name in dict.fromkeys([*target_names, *trained]):
        treebank = by_name[name] if name in trained or study.folds else _test_files_only(by_name[name])
        splits = [
            *(SOURCE_SPLITS if name in trained else ()),
            *(TARGET_SPLITS if name in target_names else ()),
        ]
        _require_usable(study, treebank, splits)
        treebanks.append(treebank)
    _check_transfer(study, pairs)
    return Selection(treebanks, pairs)


def _check_schemes(study: Study, available: Sequence[Treebank]) -> None:
    """Raise an error if no treebank has a base scheme of the study, or if a step cannot follow its base."""
    known = {scheme for treebank in available for scheme in treebank.files or SCHEMES} | set(SCHEMES)
    for scheme in study.base_schemes:
        if scheme not in known:
            raise _unknown_scheme(study, scheme, known)
    for scheme in map(study.scheme, study.schemes):
        if scheme.base != "ud" and (STEPS.keys() - study.step.keys()) & set(scheme.steps):
            hint = "Start from ud. To leave out a step of SUD, name ud with all the other steps."
            raise InputError(f"{scheme.name} takes a step that only UD can take", hint)


def _check_transfer(study: Study, pairs: Sequence[TreebankPair]) -> None:
    """Raise an error if the study trains on other treebanks and asks for something that cannot go with it."""
    if all(pair.is_self for pair in pairs):
        return
    for parser in filter(study.imports, study.parsers):
        cause = f"{parser} is imported output, which cannot be trained on another treebank"
        raise InputError(cause, "Leave out --train-on, or that parser.")
    if study.fractions and not any(pair.is_self for pair in pairs):
        cause = "learning curves are drawn only for models that are trained on the test treebank"
        raise InputError(cause, "Add --train-on self, or leave out --curve.")


def _full_name(part: str, available: Sequence[Treebank]) -> str:
    """Return one part of a source, which is a keyword or any name of a treebank, in its standard form."""
    if part.lower() in KEYWORDS:
        return part.lower()
    try:
        return choose_treebank(part, available).name
    except InputError as error:
        error.remedy += f" --train-on also takes {', '.join(KEYWORDS)}, and several sources joined by +."
        raise


def _trainable(study: Study, treebanks: Sequence[Treebank], warn: Callable[[str], None]) -> list[str]:
    """Return the names of the treebanks that have training data, and warn of the others.

    If none has, return all, since a treebank's own error says best what is wrong.
    """
    missing = {treebank.name: _missing_parts(study, treebank, SOURCE_SPLITS) for treebank in treebanks}
    if all(missing.values()):
        return list(missing)
    for name, parts in missing.items():
        if parts:
            warn(f"{name}: no model is trained on it, as it has no {', '.join(parts)}{_remedy(study, parts)}")
    return [name for name, parts in missing.items() if not parts]


def _remedy(study: Study, missing: Sequence[str]) -> str:
    """Return a clause that names the flag that would make up for the missing files, or ""."""
    if all(part.endswith(" dev") for part in missing):
        return "; --dev-fraction 0.1 would hold out a dev set"
    if missing == ["sud"]:
        return "; --derive would make it from UD"
    return "" if study.folds else "; --folds 5 would cross-validate over its files"


def _test_files_only(treebank: Treebank) -> Treebank:
    """Return the treebank without its train and dev files, so that nothing in them can affect a score."""
    files = {scheme: {"test": splits.get("test", [])} for scheme, splits in treebank.files.items()}
    return replace(treebank, files=files)


def _complete_treebanks(
    study: Study, available: Sequence[Treebank], splits: Collection[str], warn: Callable[[str], None]
) -> Sequence[Treebank]:
    """Return the treebanks that have these splits or that the study file describes, and warn of the others.

    If no treebank qualifies, return all, since an incomplete treebank's error says best what is wrong. An
    incomplete treebank that the study names as a source is left out without a warning.
    """
    missing = {treebank.name: _missing_parts(study, treebank, splits) for treebank in available}
    sources = {treebank_key(part) for source in study.train_on for part in source_parts(source)}
    described = {name for name in study.treebank if treebank_key(name) not in sources}
    complete = [
        treebank for treebank in available if not missing[treebank.name] or treebank.name in described
    ]
    if not complete:
        return available
    for treebank in available:
        if treebank not in complete and treebank_key(treebank.name) not in sources:
            can_derive = missing[treebank.name] == ["sud"] and "ud" in treebank.files
            hint = "; --derive would make it from UD" if can_derive else ""
            warn(f"{treebank.name} is left out: it has no {', '.join(missing[treebank.name])}{hint}")
    return complete


def _names_to_use(study: Study, available: Sequence[Treebank], warn: Callable[[str], None]) -> list[str]:
    """Return the names in `study.treebanks`.

    If `study.skip_absent` is set, leave out with a warning those that are not `available`, unless none is.
    """
    known = {treebank_key(name) for bank in available for name in (bank.name, bank.code or "")}
    present = [name for name in study.treebanks if treebank_key(name) in known]
    if not study.skip_absent or not present:
        return study.treebanks
    if absent := [name for name in study.treebanks if name not in present]:
        warn(f"these treebanks are not in the data, and are left out: {', '.join(absent)}")
    return present


def available_treebanks(study: Study, warn: Callable[[str], None] = lambda _: None) -> list[Treebank]:
    """Return every treebank under the study's `data` or listed in its file, complete or not."""
    if study.uses_sample:
        if study.treebanks and study.treebanks != [SAMPLE_NAME]:
            raise InputError(
                f"there is no data to find {study.treebanks[0]} in", "Name its folder with --data."
            )
        return [Treebank(SAMPLE_NAME, {})]
    by_name = {bank.name: bank for bank in find_treebanks(*study.data, schemes=study.base_schemes, warn=warn)}
    for name, settings in study.treebank.items():
        listed = {scheme: dict(splits) for scheme, splits in settings.files.items()}
        if name in by_name:
            by_name[name] = Treebank(name, {**by_name[name].files, **listed}, by_name[name].ambiguity)
        elif listed:
            by_name[name] = Treebank(name, listed)
        else:
            raise unknown("treebank", name, by_name)
    if not by_name:
        hint = "It should hold folders such as UD_English-GUM and SUD_English-GUM; `harness fetch` gets them."
        raise InputError("there is no treebank here", hint, path=", ".join(map(str, study.data)))
    return list(by_name.values())


def derives_sud(study: Study, treebank: Treebank) -> bool:
    """Return whether the study makes this treebank's SUD trees by converting its UD trees."""
    has_only_ud = "ud" in treebank.files and "sud" not in treebank.files
    return study.derive and has_only_ud and "sud" in study.base_schemes


def schemes_to_pair(study: Study, treebank: Treebank) -> list[str]:
    """Return the schemes whose files are read and aligned sentence by sentence for this treebank.

    These are the study's base schemes. A study of one scheme reads all the treebank's complete schemes, so
    that it keeps the same words as a study that compares them.
    """
    if len(study.base_schemes) > 1 or derives_sud(study, treebank):
        return _needed_schemes(study, treebank)
    if not treebank.files:
        return list(SCHEMES)
    # Under transfer, a source may lack a test file, and a target may have nothing else.
    splits = _needed_splits(study, treebank, _present_splits(study, treebank) if study.transfers else SPLITS)
    return [scheme for scheme in treebank.files if not treebank.missing([scheme], splits)]


def _unknown_scheme(study: Study, name: str, known: set[str]) -> InputError:
    error = unknown("scheme", name, known)
    error.remedy += (
        f" The steps that may follow ud, each after a +, are {', '.join([*STEPS, HEADS, *study.step])}."
    )
    return error


def _needed_schemes(study: Study, treebank: Treebank) -> list[str]:
    """Return the schemes that the treebank must have files for. Derived SUD needs only UD's files."""
    source = {"sud": "ud"} if derives_sud(study, treebank) else {}
    return list(dict.fromkeys(source.get(scheme, scheme) for scheme in study.base_schemes))


def _present_splits(study: Study, treebank: Treebank) -> list[str]:
    """Return the splits that the treebank has in any of the study's base schemes."""
    scheme_files = [treebank.files.get(scheme, {}) for scheme in _needed_schemes(study, treebank)]
    return [split for split in SPLITS if any(files.get(split) for files in scheme_files)]


def _needed_splits(study: Study, treebank: Treebank, splits: Collection[str]) -> list[str]:
    """Return the splits that every scheme must have files for, if the study uses `splits` of the treebank.

    Under cross-validation, they are the splits that any scheme has.
    """
    if study.folds:
        return _present_splits(study, treebank) or ["test"]
    return [split for split in splits if split != "dev" or not study.dev_fraction]


def _missing_parts(study: Study, treebank: Treebank, splits: Collection[str]) -> list[str]:
    """Return what the treebank lacks for the study to use these splits, such as `sud` or `ud dev`."""
    if not treebank.files:
        return []
    return treebank.missing(_needed_schemes(study, treebank), _needed_splits(study, treebank, splits))


def _require_usable(study: Study, treebank: Treebank, splits: Collection[str]) -> None:
    """Raise an error unless the study can read these splits of the treebank."""
    if treebank.ambiguity:
        raise InputError(treebank.ambiguity, "Name a narrower --data, or list the files in a study file.")
    for scheme in schemes_to_pair(study, treebank):
        for path in chain(*treebank.files.get(scheme, {}).values()):
            if not path.exists():
                raise InputError("there is no such file", "Check the path.", path=path)
    refuse_foreign_folds(study, treebank.name)
    missing = _missing_parts(study, treebank, splits)
    if not missing:
        return
    hint = "Add the files, or leave the treebank out."
    if all(part.endswith(" dev") for part in missing):
        hint = "--dev-fraction 0.1 holds out a tenth of train, the same sentences in each scheme."
    mixes_treebanks = foreign_training_file(study, treebank.name)
    if not study.folds and not mixes_treebanks and any(part.endswith(SPLITS) for part in missing):
        hint += " Or --folds 5 cross-validates over whatever files there are."
    if mixes_treebanks or (not study.transfers and any(part.endswith(" train") for part in missing)):
        hint += " Or --train-on NAME tests parsers that are trained on another treebank."
    if "sud" in missing and "ud" in treebank.files:
        hint += " Or --derive makes SUD from UD by conversion."
    folders = (path.parent for files in treebank.files.values() for path in chain(*files.values()))
    raise InputError(f"{treebank.name} has no {', '.join(missing)}", hint, path=next(folders, None))
