"""The cached task that converts one parse back to UD and scores it against gold UD.

The parse is in a scheme that was made from UD by steps (tree transformations). Back-conversion inverts them.
"""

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
    """The result of a back-conversion: the LAS in UD and perhaps the converted parse, or else a failure."""

    las: float | None = None
    output: Output | None = None
    failure: str = ""
    """Why the conversion failed, if it did. A user's inverse command may fail on a parser's trees."""


@dataclass(frozen=True)
class ConvertBack(CachedTask[ConvertedParse]):
    """Invert `steps` on a parse, and score the result against the gold UD trees."""

    parse: Output
    steps: tuple[str, ...]
    gold: StoredFile
    """The gold UD trees of the parsed sentences."""
    train: StoredFile
    """The UD training trees, whose label statistics guide the back-conversion."""
    converter: Converter
    policy: LabelPolicy
    keeps_output: bool
    """Whether to store the converted parse. If False, only its LAS is kept."""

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
            convert_back = self.converter.back_conversion(self.steps, run.stream(self.train), scratch)
            trees = convert_back(run.with_parse(gold, self.parse.predictions))
        except InputError as error:
            return ConvertedParse(failure=error.cause)
        evaluation = Scorer(gold, self.policy)(trees)
        if not self.keeps_output:
            return ConvertedParse(las=evaluation.las)
        scored = {
            "scores": Scores.of(evaluation),
            "marks": evaluation.marks,
            "predictions": run.put(encode_conllu(trees)),
        }
        return ConvertedParse(las=evaluation.las, output=self.parse.model_copy(update=scored))
