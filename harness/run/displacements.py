"""The signed arc lengths of gold trees and outputs, counted once so that no report need read them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ...data.sources import stream
from ...eval.displacement import Displacements
from ..store.folder import RunFolder
from ..store.record import Cell, SchemeData, Stored, StoredFile, TreebankData
from ..store.shared_work import Obtain, SharedWork
from ..study.settings import Study

Owner = TypeVar("Owner", SchemeData, Cell)


class Counted(Stored):
    parts: list[Displacements]


@dataclass(frozen=True)
class CountDisplacements(SharedWork[Counted]):
    parts: list[list[StoredFile]]

    folder, makes = "displacements", Counted

    def depends_on(self) -> Any:
        return [self.folder, [[file.sha256 for file in part] for part in self.parts]]

    def make(self, run: RunFolder, scratch: Path) -> Counted:
        return Counted(
            parts=[Displacements.of(stream([run.path(file) for file in part])) for part in self.parts]
        )


def with_displacements(
    study: Study, treebanks: Sequence[TreebankData], cells: Sequence[Cell], obtain: Obtain
) -> tuple[list[TreebankData], list[Cell]]:
    """For the schemes compared. A part is known by treebank, scheme and parser, which is None for gold."""
    compared = dict.fromkeys(scheme for pair in study.contrasts for scheme in pair)

    def parts_of(treebank: TreebankData) -> dict[tuple[str, str, str | None], list[StoredFile]]:
        own = (cell for cell in cells if cell.treebank == treebank.name and cell.scheme in compared)
        return {
            **{(treebank.name, scheme, None): [treebank.schemes[scheme].test] for scheme in compared},
            **{
                (c.treebank, c.scheme, c.parser): [o.predictions for o in c.outputs] for c in own if c.outputs
            },
        }

    parts = list(map(parts_of, treebanks)) if compared else []
    made = obtain([CountDisplacements(list(own.values())) for own in parts], "Counting arc lengths")
    found = {
        place: part
        for own, counted in zip(parts, made, strict=True)
        for place, part in zip(own, counted.parts, strict=True)
    }

    def given(owner: Owner, *place: Any) -> Owner:
        return owner.model_copy(update={"displacements": found.get(place)})

    return (
        [
            t.model_copy(update={"schemes": {s: given(d, t.name, s, None) for s, d in t.schemes.items()}})
            for t in treebanks
        ],
        [given(cell, cell.treebank, *cell.system) for cell in cells],
    )
