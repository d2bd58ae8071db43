"""What release ca30cfe added to format 1. Never regenerate the archive or the pinned values."""

import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from learnability.data import write_conllu
from learnability.data.sample import generate_sample
from learnability.eval import LabelPolicy
from learnability.harness import Observer, RunFolder, analyse, load_study, run_study, study_status
from learnability.harness.cli.commands import app
from learnability.harness.store.jobs import Job, TrainingConfig
from learnability.parsers import load_parser
from release import test_interface as interface
from release.test_keys import defaults, file

HERE = Path(__file__).parent
COMMON = 'data = "treebanks"\nout = "run"\ntrials = 2\njobs = 1\ndefaults = "0.1"\n'
FAST = 'parsers = ["fast-graph"]\nparser.fast-graph.revision = 2\n'
STUDIES = {
    "folds": FAST + "folds = 3\nderive = true",
    "steps": FAST + 'schemes = ["ud", "ud+case+aux", "sud"]\nderive = true\ncontrols = ["unlabelled"]',
    "attribution": FAST + 'schemes = ["ud"]\nattribute = true',
    "own step": FAST + 'schemes = ["ud", "ud+case+own"]\n'
    'step.own.command = ["sed", "s/\\tobl\\t/\\tnmod\\t/", "{input}"]',
    "variants": 'schemes = ["ud"]\nparser.fast-transition.revision = 2\n'
    'parser.narrow = { use = "fast-transition", set = { beam = 1 }, inputs = ["form"] }\n'
    'parser.first = { use = "fast-graph", revision = 1 }',
}
REMOVED = re.compile("rewriting|nucleus")
"""CHANGELOG.md gives the upgrade step."""
CALLS = {
    "run": "run study.toml",
    "dry run": "run study.toml --dry-run",
    "paper": "report run --paper",
    "convert": "convert treebanks/UD_Synthetic-Small/test.conllu --to sud",
}


@pytest.fixture(scope="module")
def pinned():
    return json.loads((HERE / "ca30cfe.json").read_bytes())


@pytest.fixture
def folded(tmp_path, monkeypatch):
    """A study of synthetic sentences and its run folder: folds, derived SUD, predicted tags and a variant."""
    shutil.unpack_archive(HERE / "ca30cfe.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write_treebank(folder, size=20):
    (place := folder / "treebanks" / "UD_Synthetic-Small").mkdir(parents=True)
    for split, sentences in generate_sample()["ud"].items():
        write_conllu(place / f"{split}.conllu", sentences[:size])


class Planned(Exception):
    pass


class StopAtThePlan(Observer):
    def planned(self, tasks, workers):
        raise Planned(sorted(task.key for task in tasks if not task.job.test))


def trial_keys(folder, name):
    write_treebank(folder)
    (folder / "study.toml").write_text(COMMON + STUDIES[name])
    with pytest.raises(Planned) as plan:
        run_study(load_study(folder / "study.toml"), StopAtThePlan())
    return plan.value.args[0]


def recipe_keys(parser):
    """Of a trial over an encoding, on a GPU, with a tagger and with odd labels."""
    encoding = {"index": file("f"), "vectors": file("0")}
    shared = {"parser": parser, "setup": {}, "version": "1", "options": defaults(load_parser(parser))}
    shared |= {"seed": 1, "inputs": ["form"], "policy": LabelPolicy(), "punct": "drop", "vectors": None}
    added = [{}, {"device": "cuda"}, {"tagger": {"weights.npz": file("1")}}, {"odd_labels": True}]
    shared |= {"encoding": encoding} if parser.startswith("neural") else {}
    return [
        Job(recipe=TrainingConfig(**shared, **more), train=file("a"), dev=file("b")).key for more in added
    ]


def json_keys(name):
    done = CliRunner().invoke(app, [*CALLS[name].split(), "--json"])
    assert done.exit_code == 0, (done.stderr, done.exception)
    return interface.key_paths(json.loads(done.stdout))


def table_columns(folder):
    return {
        path.name: path.read_text().splitlines()[0].split(",") for path in folder.glob("run/tables/*.csv")
    }


@pytest.mark.parametrize("name", STUDIES)
def test_studies_plan_the_trials_that_they_planned(pinned, tmp_path, name):
    assert trial_keys(tmp_path, name) == pinned["studies"][name]


@pytest.mark.parametrize("parser", ["neural-graph", "neural-transition", "stanza"])
def test_the_newer_parsers_and_fields_keep_their_keys(pinned, parser):
    assert recipe_keys(parser) == pinned["keys"][parser]


def test_json_and_tables_hold_the_keys_that_they_held(pinned, folded):
    for name in CALLS:
        kept = {key for key in pinned["json"][name] if not REMOVED.search(key)}
        assert kept <= json_keys(name), name
    now = table_columns(folded)
    for name, columns in pinned["tables"].items():
        assert REMOVED.search(name) or set(columns) <= set(now[name]), name


def test_the_run_opens_and_gives_the_scores_that_it_reported(pinned, folded):
    status = study_status(folded / "run")
    assert (status.done, status.left, status.failed) == (pinned["jobs"], 0, [])
    found = analyse(folded / "run")
    assert [row.delta for row in found.comparisons] == pytest.approx(pinned["comparisons"])
    assert {row.yardstick for row in found.yardsticks} == {"ud", "sud"}


def test_it_resumes_and_trains_nothing(pinned, folded):
    def results():
        return {path: path.read_bytes() for path in folded.glob("run/*/*/result.json")}

    before, done = RunFolder.open(folded / "run").record(), results()
    after = run_study(load_study(folded / "study.toml"))
    assert len(done) == pinned["jobs"]
    assert results() == done
    assert all(trial.cached for cell in after.cells for trial in cell.trials)
    assert [(c.test, c.seeds) for c in after.cells] == [(c.test, c.seeds) for c in before.cells]
