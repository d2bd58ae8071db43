"""Selecting the treebanks that a study runs on, and checking that they have the files that it needs.

A study is an experiment's settings, and its `data` lists the folders that hold treebanks. A scheme is an
annotation scheme. A base scheme, such as `ud` for `ud+case`, is the one that tree transformations start from.
A treebank is complete if it has every split that the study needs in every base scheme.
"""

from collections.abc import Callable, Sequence
from itertools import chain

from ...data.errors import InputError, unknown
from ...data.sample import SAMPLE_NAME
from ...data.steps import HEADS, STEPS
from ...data.treebanks import SCHEMES, SPLITS, Treebank, choose_treebank, find_treebanks, treebank_key
from .settings import Study


def select_treebanks(study: Study, warn: Callable[[str], None]) -> list[Treebank]:
    """Return the treebanks that the study names or, if it names none, every complete one under `data`.

    The bundled synthetic sample is returned as a `Treebank` with no files.
    """
    available = available_treebanks(study) if study.treebanks else available_treebanks(study, warn)
    known = {scheme for treebank in available for scheme in treebank.files or SCHEMES} | set(SCHEMES)
    for scheme in study.base_schemes:
        if scheme not in known:
            raise _unknown_scheme(study, scheme, known)
    for scheme in map(study.scheme, study.schemes):
        if scheme.base != "ud" and (STEPS.keys() - study.step.keys()) & set(scheme.steps):
            hint = "Start from ud. To leave out a step of SUD, name ud with all the other steps."
            raise InputError(f"{scheme.name} takes a step that only UD can take", hint)
    if study.treebanks:
        named = [choose_treebank(name, available) for name in _names_to_use(study, available, warn)]
    else:
        named = _complete_treebanks(study, available, warn)
    chosen = {treebank.name: treebank for treebank in named}
    for treebank in chosen.values():
        _require_usable(study, treebank)
    return list(chosen.values())


def _complete_treebanks(
    study: Study, available: Sequence[Treebank], warn: Callable[[str], None]
) -> Sequence[Treebank]:
    """Return the treebanks that lack no file or that the study file describes, and warn of the others.

    If no treebank qualifies, return all, since an incomplete treebank's error says best what is wrong.
    """
    complete = [bank for bank in available if not _missing_parts(study, bank) or bank.name in study.treebank]
    if not complete:
        return available
    for treebank in available:
        if treebank not in complete:
            missing = _missing_parts(study, treebank)
            can_derive = missing == ["sud"] and "ud" in treebank.files
            hint = "; --derive would make it from UD" if can_derive else ""
            warn(f"{treebank.name} is left out: it has no {', '.join(missing)}{hint}")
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
    return [
        scheme for scheme in treebank.files if not treebank.missing([scheme], _needed_splits(study, treebank))
    ]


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


def _needed_splits(study: Study, treebank: Treebank) -> list[str]:
    """Return the splits that every scheme must have. Under cross-validation, those that any scheme has."""
    if study.folds:
        scheme_files = (treebank.files.get(scheme, {}) for scheme in study.base_schemes)
        present = [split for splits in scheme_files for split in SPLITS if splits.get(split)]
        return list(dict.fromkeys(present)) or ["test"]
    return [split for split in SPLITS if split != "dev" or not study.dev_fraction]


def _missing_parts(study: Study, treebank: Treebank) -> list[str]:
    """Return what the study needs and the treebank lacks, such as `sud` or `ud dev`."""
    if not treebank.files:
        return []
    return treebank.missing(_needed_schemes(study, treebank), _needed_splits(study, treebank))


def _require_usable(study: Study, treebank: Treebank) -> None:
    if treebank.ambiguity:
        raise InputError(treebank.ambiguity, "Name a narrower --data, or list the files in a study file.")
    for scheme in schemes_to_pair(study, treebank):
        for path in chain(*treebank.files.get(scheme, {}).values()):
            if not path.exists():
                raise InputError("there is no such file", "Check the path.", path=path)
    if missing := _missing_parts(study, treebank):
        hint = "Add the files, or leave the treebank out."
        if all(part.endswith(" dev") for part in missing):
            hint = "--dev-fraction 0.1 holds out a tenth of train, the same sentences in each scheme."
        if not study.folds and any(part.endswith(SPLITS) for part in missing):
            hint += " Or --folds 5 cross-validates over whatever files there are."
        if "sud" in missing and "ud" in treebank.files:
            hint += " Or --derive makes SUD from UD by conversion."
        folders = (path.parent for splits in treebank.files.values() for path in chain(*splits.values()))
        raise InputError(f"{treebank.name} has no {', '.join(missing)}", hint, path=next(folders, None))
