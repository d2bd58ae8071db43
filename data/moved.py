"""The one table of old names. Whatever moves or is renamed after a release gets a row, and stays importable.

It lies in the lowest layer because each of the four packages needs it before any of its modules is sought.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def _alike(old: str, new: str, modules: str) -> dict[str, str]:
    return {old + module: new + module for module in modules.split()}


# An old module, and the modules that now hold its names; or an old name, and what it is now called there.
MOVED = {
    **_alike("data.download_", "data.download.", "archives plan sources"),
    **_alike("eval.", "eval.stats.", "correlations inference mcnemar pooling"),
    **_alike("eval.parallel.", "eval.paradigms.", "features probing profile"),
    **_alike("harness.", "harness.run.", "estimate execution parsing plan pools runner status worker"),
    **_alike("harness.", "harness.store.", "jobs models record"),
    **_alike(
        "harness.parallel.",
        "harness.paradigms.",
        "aligned corpus encoder probe probe_report profile_report report",
    ),
    **_alike("harness.report.", "harness.render.", "figure formats page"),
    "data.catalogue": "data.catalogue data.languages",
    "data.download": "data.download.files",
    "eval.controls": "harness.prepare.controls data.scheme",
    "eval.difference": "eval.difference eval.stats.difference",
    "eval.parallel": "eval.paradigms",
    "eval.parallel.probing.Split": "ProbeSplit",
    "eval.parallel.profile.Contrast": "FeatureGap",
    "harness.analysis": "harness.analysis.findings harness.analysis.results harness.analysis.base",
    "harness.baseline": "harness.gate.baseline",
    "harness.child": "harness.run.child harness.store.locks",
    "harness.cli.backends": "harness.cli.listing",
    "harness.cli.comparing": "harness.cli.scoring",
    "harness.cli.parallel": "harness.cli.paradigms",
    "harness.cli.parsing": "harness.cli.trees",
    "harness.cli.status": "harness.cli.studies",
    "harness.estimate.Estimate": "StudyCost",
    "harness.estimate.ParserEstimate": "ParserCost",
    "harness.findings": " ".join(
        f"harness.analysis.{module}"
        for module in ("findings", "comparisons", "properties", "effects", "results")
    ),
    "harness.gate": "harness.gate.check",
    "harness.gate.Verdict": "CellStatus",
    "harness.models.Model": "StoredModel",
    "harness.paradigms.fit_pool": "harness.run.pools",
    "harness.parallel": "harness.paradigms",
    "harness.parallel.corpus.Corpus": "MeasuredCorpus",
    "harness.parallel.embeddings": "harness.paradigms.embeddings harness.prepare.encodings",
    "harness.parallel.embeddings.Weights": "EncoderWeights",
    "harness.parallel.probe.Cell": "ProbeCell",
    "harness.parallel.report.Report": "ParadigmReport",
    "harness.parallel.workers": "harness.run.pools",
    "harness.plan.Label": "JobName",
    "harness.preparation": "harness.prepare.splits",
    "harness.progress": "harness.run.observer",
    "harness.report.cause_tables": "harness.analysis.breakdown",
    "harness.report.cause_tables.Split": "Division",
    "harness.report.contents": "harness.report.build",
    "harness.report.contrast": "harness.analysis.base harness.render.wording",
    "harness.report.contrast.Contrast": "SchemePair",
    "harness.report.forest": "harness.report.sections.forest",
    "harness.report.inference_tables": "harness.analysis.comparisons",
    "harness.report.paper_tables": "harness.analysis.properties",
    "harness.report.plots": "harness.report.sections.properties",
    "harness.report.study_tables": "harness.analysis.scores",
    "harness.report.table": "harness.render.table harness.render.grid",
    "harness.report.verdict": "harness.report.verdict harness.report.warnings",
    "harness.search": "harness.study.search",
    "harness.search.Search": "ParserSearch",
    "harness.selection": "harness.study.treebanks",
    "harness.store": "harness.store.folder harness.store.files",
    "harness.study": "harness.study.settings harness.study.file",
    "harness.trial": "harness.run.attempt harness.store.locks",
    "harness.vectors": "harness.prepare.vectors",
    "parsers.fast.graph_features": "parsers.fast.revision_2",
    "parsers.fast.graph_parser": "parsers.fast.adapter parsers.fast.designs",
    "parsers.fast.transition_parser": "parsers.fast.adapter parsers.fast.designs",
    "parsers.uuparser.GraphOptions": "UUGraphOptions",
    "parsers.uuparser.TransitionOptions": "UUTransitionOptions",
}
_TOP = __name__.removesuffix("data.moved")
_MODULES = {old if old.islower() else old.rpartition(".")[0] for old in MOVED}


def _look_up(old: str, name: str) -> Any:
    # The import system asks for __path__ and its like before the module has been loaded.
    if name == "__all__" or not name.startswith("__"):
        homes = [vars(import_module(_TOP + home)) for home in MOVED.get(old, old).split()]
        known = {key: value for home in reversed(homes) for key, value in home.items()}
        known["__all__"] = [key for key in known if not key.startswith("_")]
        if (current := name if name.islower() else MOVED.get(f"{old}.{name}", name)) in known:
            return known[current]
    raise AttributeError(f"module {_TOP + old!r} has no attribute {name!r}")


class _OldNames:
    """Loads a module of the table, or an empty one if it is gone, and lends it the names that it lacks."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith(_TOP) or (old := name.removeprefix(_TOP)) not in _MODULES:
            return None
        found = PathFinder.find_spec(name, path)
        is_package = any(other.startswith(f"{old}.") for other in _MODULES)
        spec: Any = found if found and found.origin else ModuleSpec(name, self, is_package=is_package)  # pyright: ignore[reportArgumentType]
        spec.loader.create_module = self.create_module
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        vars(module)["__getattr__"] = partial(_look_up, spec.name.removeprefix(_TOP))
        return module

    def exec_module(self, module: ModuleType) -> None: ...


sys.meta_path.insert(0, _OldNames())
