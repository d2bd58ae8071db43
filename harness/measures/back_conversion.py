"""The stored work that converts one parse back to UD, and scores it there."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...data.conllu import encode_conllu
from ...data.errors import InputError
from ...eval.labels import LabelPolicy
from ...eval.scores import Scorer
from ..prepare.converter import Converter
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Output, Scores, Stored, StoredFile
from .measuring import REVISION


class ConvertedParse(Stored):
    las: float | None = None
    output: Output | None = None
    failure: str = ""
    """A user's way back may fail on a parser's trees."""


@dataclass(frozen=True)
class ConvertBack(CachedTask[ConvertedParse]):
    parse: Output
    steps: tuple[str, ...]
    gold: StoredFile
    train: StoredFile
    """Both in UD."""
    converter: Converter
    policy: LabelPolicy
    keeps_output: bool

    folder, result_type = "measures", ConvertedParse

    @property
    def needs_child(self) -> bool:
        return self.converter.runs_commands

    def depends_on(self) -> Any:
        files = [file.sha256 for file in (self.parse.predictions, self.gold, self.train)]
        steps = [self.steps, self.converter.depends_on(self.steps)]
        return [REVISION, self.parse.key, files, steps, asdict(self.policy), self.keeps_output]

    def compute(self, run: RunFolder, scratch: Path) -> ConvertedParse:
        gold = run.sentences(self.gold)
        try:
            back = self.converter.back_conversion(self.steps, run.stream(self.train), scratch)
            trees = back(run.with_parse(gold, self.parse.predictions))
        except InputError as error:
            return ConvertedParse(failure=error.cause)
        found = Scorer(gold, self.policy)(trees)
        if not self.keeps_output:
            return ConvertedParse(las=found.las)
        scored = {
            "scores": Scores.of(found),
            "marks": found.marks,
            "predictions": run.put(encode_conllu(trees)),
        }
        return ConvertedParse(las=found.las, output=self.parse.model_copy(update=scored))
