"""Converting a record of an earlier format as it is read. The stored file is not changed.

A record is a study's settings and results, as stored in study.json. A cell is the part of it for one system
(a parser and an annotation scheme) on one treebank. With `--design`, a system's training scheme is selected
on dev.
"""

from typing import Any

from ...data.treebanks import SPLITS
from ..study.contrasts import designed_system, list_contrasts
from ..study.system import System

Fields = dict[str, Any]


def record_from_format_1(record: Fields) -> Fields:
    """Convert the JSON fields of a format 1 record to format 2.

    Format 1 kept the cells of `--design` in a second list, and did not store the contrasts between systems.
    """
    designs = record.get("designs", [])
    choices = (choice for cell in designs for choice in cell["choices"])
    candidates = list(dict.fromkeys(scheme for choice in choices for scheme in choice["dev"]))
    cells = [_cell(cell, System(cell["scheme"], cell["parser"])) for cell in record["cells"]]
    cells += [_cell(cell, designed_system(cell["parser"], candidates)) for cell in designs]

    scheme_pairs = [(first, second) for first, second in record["contrasts"]]
    compared = [scheme for pair in scheme_pairs for scheme in pair] or [record["cells"][0]["scheme"]]
    parsers = [parser["name"] for parser in record["parsers"]]
    steps = record.get("attributed", [])
    return record | {
        "settings": {"defaults": "0.1"} | record["settings"],
        "treebanks": [_treebank(treebank) for treebank in record["treebanks"]],
        "cells": cells,
        "system_contrasts": list_contrasts(
            list(dict.fromkeys(compared)), scheme_pairs, parsers, steps, candidates
        ),
    }


def _cell(cell: Fields, system: System) -> Fields:
    """Add the fields that format 2 introduced to a format 1 cell."""
    only_winner = [cell["winner"]] if cell["winner"] else []
    fold_winners = cell.get("fold_winners") or only_winner
    return cell | {"system": system, "imported": not cell["budget"], "fold_winners": fold_winners}


def _treebank(treebank: Fields) -> Fields:
    """Add `folds` to a format 1 treebank that has none, with the released split as the only fold."""
    schemes = {
        name: scheme | {"folds": scheme.get("folds") or [{split: scheme[split] for split in SPLITS}]}
        for name, scheme in treebank["schemes"].items()
    }
    folds = treebank.get("folds") or [treebank["sizes"]["test"]["sentences"]]
    return treebank | {"schemes": schemes, "folds": folds}
