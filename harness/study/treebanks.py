"""Which treebanks a study takes."""

from collections.abc import Callable, Sequence
from itertools import chain

from ...data.errors import InputError, unknown
from ...data.sample import SAMPLE_NAME
from ...data.steps import HEADS, STEPS
from ...data.treebanks import SCHEMES, SPLITS, Treebank, choose_treebank, find_treebanks, treebank_key
from .settings import Study


def select_treebanks(study: Study, warn: Callable[[str], None]) -> list[Treebank]:
    """Those it names, or else every complete one. The bundled sample is the treebank without files."""
    available = available_treebanks(study) if study.treebanks else available_treebanks(study, warn)
    known = {scheme for treebank in available for scheme in treebank.files or SCHEMES} | set(SCHEMES)
    for scheme in study.base_schemes:
        if scheme not in known:
            raise _unknown_scheme(study, scheme, known)
    for scheme in map(study.scheme, study.schemes):
        if scheme.base != "ud" and (STEPS.keys() - study.step.keys()) & set(scheme.steps):
            remedy = "Start from ud. To undo a step of SUD, name ud with all the other steps."
            raise InputError(f"{scheme.name} takes a step that only UD can take", remedy)
    if study.treebanks:
        chosen = {
            (treebank := choose_treebank(name, available)).name: treebank
            for name in _present(study, available, warn)
        }
    else:
        # With nothing complete, an incomplete treebank's own error says best what is wrong.
        complete = [bank for bank in available if not _gaps(study, bank) or bank.name in study.treebank]
        chosen = {bank.name: bank for bank in complete or available}
        for treebank in available:
            if complete and treebank.name not in chosen:
                gaps = _gaps(study, treebank)
                hint = (
                    "; --derive would make it from UD" if gaps == ["sud"] and "ud" in treebank.files else ""
                )
                warn(f"{treebank.name} is left out: it has no {', '.join(gaps)}{hint}")
    for treebank in chosen.values():
        _require_usable(study, treebank)
    return list(chosen.values())


def _present(study: Study, available: Sequence[Treebank], warn: Callable[[str], None]) -> list[str]:
    """Under `skip_absent`, the study's treebanks that are there, unless none is."""
    known = {treebank_key(name) for bank in available for name in (bank.name, bank.code or "")}
    present = [name for name in study.treebanks if treebank_key(name) in known]
    if not study.skip_absent or not present:
        return study.treebanks
    if absent := [name for name in study.treebanks if name not in present]:
        warn(f"these treebanks are not in the data, and are left out: {', '.join(absent)}")
    return present


def available_treebanks(study: Study, warn: Callable[[str], None] = lambda _: None) -> list[Treebank]:
    if study.uses_sample:
        if study.treebanks and study.treebanks != [SAMPLE_NAME]:
            raise InputError(
                f"there is no data to find {study.treebanks[0]} in", "Name its folder with --data."
            )
        return [Treebank(SAMPLE_NAME, {})]
    found = {bank.name: bank for bank in find_treebanks(*study.data, schemes=study.base_schemes, warn=warn)}
    for name, settings in study.treebank.items():
        listed = {scheme: dict(splits) for scheme, splits in settings.files.items()}
        if name in found:
            found[name] = Treebank(name, {**found[name].files, **listed}, found[name].ambiguity)
        elif listed:
            found[name] = Treebank(name, listed)
        else:
            raise unknown("treebank", name, found)
    if not found:
        remedy = (
            "It should hold folders such as UD_English-GUM and SUD_English-GUM; `harness fetch` gets them."
        )
        raise InputError("there is no treebank here", remedy, path=", ".join(map(str, study.data)))
    return list(found.values())


def derives_sud(study: Study, treebank: Treebank) -> bool:
    lacks = "ud" in treebank.files and "sud" not in treebank.files
    return study.derive and lacks and "sud" in study.base_schemes


def schemes_to_pair(study: Study, treebank: Treebank) -> list[str]:
    """The study's own. A lone scheme is paired with the treebank's others, so it gets the same words."""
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
    source = {"sud": "ud"} if derives_sud(study, treebank) else {}
    return list(dict.fromkeys(source.get(scheme, scheme) for scheme in study.base_schemes))


def _needed_splits(study: Study, treebank: Treebank) -> list[str]:
    """Folds take whatever there is, so long as every scheme has it."""
    if study.folds:
        own = (treebank.files.get(scheme, {}) for scheme in study.base_schemes)
        return [*dict.fromkeys(split for splits in own for split in SPLITS if splits.get(split))] or ["test"]
    return [split for split in SPLITS if split != "dev" or not study.dev_fraction]


def _gaps(study: Study, treebank: Treebank) -> list[str]:
    return (
        treebank.missing(_needed_schemes(study, treebank), _needed_splits(study, treebank))
        if treebank.files
        else []
    )


def _require_usable(study: Study, treebank: Treebank) -> None:
    if treebank.ambiguity:
        raise InputError(treebank.ambiguity, "Name a narrower --data, or list the files in a study file.")
    listed = (treebank.files.get(scheme, {}).values() for scheme in schemes_to_pair(study, treebank))
    if absent := [path for splits in listed for paths in splits for path in paths if not path.exists()]:
        raise InputError("there is no such file", "Check the path.", path=absent[0])
    if gaps := _gaps(study, treebank):
        remedy = "Add the files, or leave the treebank out."
        if all(gap.endswith(" dev") for gap in gaps):
            remedy = "--dev-fraction 0.1 holds out a tenth of train, the same sentences in each scheme."
        if not study.folds and any(gap.endswith(SPLITS) for gap in gaps):
            remedy += " Or --folds 5 cross-validates over whatever files there are."
        if "sud" in gaps and "ud" in treebank.files:
            remedy += " Or --derive makes SUD from UD by conversion."
        folders = (path.parent for splits in treebank.files.values() for path in chain(*splits.values()))
        raise InputError(f"{treebank.name} has no {', '.join(gaps)}", remedy, path=next(folders, None))
