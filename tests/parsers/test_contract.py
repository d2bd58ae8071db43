"""What every adapter must do, on real SUD trees and with the real back ends.

Each is trained once through the harness. Further calls are made in this process, which loads torch only once.
"""

import re
import shutil
from contextlib import chdir, closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import pytest

from backend_support import (
    SMALL_STANZA,
    SUPAR_NOTICES,
    require_backend,
    write_documented_files,
    write_tiny_encoder,
)
from learnability.data.conllu import read_conllu, write_conllu
from learnability.data.prepare import with_inputs
from learnability.eval.scores import evaluate
from learnability.harness import Study, run_study
from learnability.harness.run.attempt import Request, run_job
from learnability.harness.run.child import Launcher
from learnability.harness.store.files import file_digest, read_checksummed
from learnability.harness.store.folder import RunFolder
from learnability.harness.store.jobs import LOG, RESULT, Job, Result
from learnability.harness.store.models import FILES, MANIFEST, StoredModel
from learnability.harness.store.record import Cell, StoredFile
from learnability.harness.study.file import load_study
from learnability.parsers import Parsing, Training, load_parser
from learnability.parsers.registry import ADAPTERS

pytestmark = [pytest.mark.processes, pytest.mark.filterwarnings(SUPAR_NOTICES)]

UUPARSER = {"char_emb_size": 8, "char_lstm_output_size": 8, "lstm_output_size": 24, "no_bilstms": 1}
UUPARSER |= {"epochs": 3, "mlp_hidden_dims": 32, "learning_rate": 0.01}
SUPAR = {"n_lstm_hidden": 32, "n_lstm_layers": 1, "n_arc_mlp": 32, "n_rel_mlp": 16, "n_feat_embed": 32}
SUPAR |= {"epochs": 3, "n_char_embed": 8, "n_char_hidden": 8, "lr": 0.01}
COMBO = {"arc_hidden_dim": 48, "rel_hidden_dim": 16}
COMBO |= {"epochs": 8, "encoder_lr": 0.002, "head_lr": 0.005, "dropout": 0.1}
NEURAL = {"epochs": 4, "hidden_size": 32, "scorer_size": 32, "batch_size": 60, "dropout": 0.1}
SMALL = {
    "udpipe": {"epochs": 2, "hidden_layer": 32, "embedding_form": 12},
    "mate": {"epochs": 2, "hsize": 1_000_001},
    "uuparser-transition": UUPARSER,
    "uuparser-graph": UUPARSER,
    "combo": COMBO,
    "supar": SUPAR,
    "fast-transition": {"epochs": 2},
    "fast-graph": {"epochs": 2},
    "neural-transition": NEURAL,
    "neural-graph": NEURAL,
    "stanza": SMALL_STANZA,
    "counts": {},  # The documentation's example of the user's own commands.
}
ENCODED = ("neural-transition", "neural-graph")
NEED_AN_EXTRA = ("uuparser-transition", "uuparser-graph", "combo", "supar", "stanza", *ENCODED)
CHOOSE_BY_POLICY = NEED_AN_EXTRA

AWKWARD = (
    "New York",
    "two  spaces",
    "_",
    "#",
    "10\u00a0000",
    "a\u2028b",
    "\u200b",
    "<pad>",
    "*root*",
    "<root>",
)


@dataclass
class Trained:
    name: str
    study: Study
    run: RunFolder
    cell: Cell
    test: StoredFile

    @property
    def trial(self):
        return self.run.root / "trials" / self.cell.winner.key

    @property
    def job(self):
        return read_checksummed(self.trial / RESULT, Result).job

    @property
    def model(self):
        return StoredModel.open(self.run.root / self.cell.model)

    def empty_folder(self):
        return Path(mkdtemp(dir=self.run.root.parent))

    def parse(self, model, sentences):
        with chdir(scratch := self.empty_folder()):
            return model.parse(sentences, scratch, "cpu")

    def briefly_retrained(self, seed):
        """The parse of dev after one epoch on a part of the training set."""
        job, model = self.job, self.empty_folder()
        recipe, inputs = job.recipe, tuple(job.recipe.inputs)
        parser = load_parser(recipe.parser, recipe.setup)
        options = parser.schema.resolve(recipe.options | ({} if self.name == "counts" else {"epochs": 1}))
        train, dev = (with_inputs(self.run.sentences(file)[:40], inputs) for file in (job.train, job.dev))
        vectors = recipe.vectors and self.run.path(recipe.vectors)
        with chdir(scratch := self.empty_folder()):
            parser.train(Training(train, dev, model, scratch, options, seed, recipe.policy, inputs, vectors))
        with chdir(scratch := self.empty_folder()):
            return parser.parse(Parsing([s.blinded() for s in dev], model, scratch, options, inputs))

    def broken_model(self):
        """A copy with each file cut in half."""
        broken = shutil.copytree(self.model.folder, self.run.root / f"broken-{self.empty_folder().name}")
        manifest = StoredModel.open(broken).manifest
        (broken / MANIFEST).unlink()
        for path in filter(Path.is_file, (broken / FILES).rglob("*")):
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        # Sealed anew, so that it is the back end which meets the damage and not the harness's checksums.
        StoredModel.create(broken, manifest.recipe, manifest.synthetic)
        return StoredModel.open(broken)


def with_awkward_forms(sentences):
    """One in each of the first sentences, as its first word."""
    changed = [replace(s, forms=(form, *s.forms[1:])) for form, s in zip(AWKWARD, sentences, strict=False)]
    return [replace(sentence, extras=()) for sentence in changed + sentences[len(changed) :]]


@pytest.fixture(scope="module")
def folder(treebanks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contract") / "études; n° 1"
    folder.mkdir()
    forms = set()
    for split, size in (("train", 160), ("dev", 20), ("test", 47)):
        source = next(treebanks.glob(f"v2.6/*/SUD_Marathi-UFAL/*-{split}.conllu"))
        sentences = with_awkward_forms(read_conllu(source)[:size])
        write_conllu(folder / f"{split}.conllu", sentences)
        forms |= {form.replace(" ", "\u00a0") for sentence in sentences for form in sentence.forms}
    rng = Random(0)
    rows = [" ".join([form, *(f"{rng.gauss(0, 0.1):.3f}" for _ in range(12))]) for form in sorted(forms)]
    (folder / "synthetic.vec").write_text("\n".join([f"{len(rows)} 12", *rows, ""]), encoding="utf-8")
    write_documented_files(folder)
    return folder


def train(name, folder):
    settings = {"set": dict(SMALL[name])}
    if name == "counts":
        settings |= load_study(folder / "study.toml").parser[name].setup
    else:
        require_backend(name)
    if name in ("combo", *ENCODED):
        forms = {form for sentence in read_conllu(folder / "train.conllu") for form in sentence.forms}
        settings["set"]["encoder"] = str(write_tiny_encoder(folder / "encoder", forms))
    files = {split: folder / f"{split}.conllu" for split in ("train", "dev", "test")}
    study = Study(
        treebank={"Marathi": {"files": {"sud": files}}},
        schemes=["sud"],
        parser={name: settings},
        vectors=folder / "synthetic.vec",
        punct="keep",
        trials=1,
        seeds=1,
        jobs=1,
        # The neural parsers share their encoding.
        out=folder / ("neural" if name in ENCODED else name),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LC_ALL", "C")
        record = run_study(study)
    assert not record.failed, record.failed[0].log_tail
    return Trained(
        name, study, RunFolder.open(study.out), record.cells[0], record.treebanks[0].schemes["sud"].test
    )


def case(name):
    return pytest.param(name, marks=[pytest.mark.extra] if name in NEED_AN_EXTRA else [])


@pytest.fixture(scope="module")
def train_once(folder):
    return cache(partial(train, folder=folder))


@pytest.fixture(scope="module", params=[case(name) for name in SMALL])
def trained(request, train_once):
    return train_once(request.param)


def test_every_adapter_is_under_contract():
    assert SMALL.keys() - {"counts"} == ADAPTERS.keys()


def test_it_beats_attaching_each_word_to_its_neighbour(trained, folder):
    gold = read_conllu(folder / "test.conllu")
    leftward = [s.with_arcs(range(len(s)), s.deprels) for s in gold]
    rightward = [s.with_arcs([*range(2, len(s) + 1), 0], s.deprels) for s in gold]
    baseline = max(evaluate(gold, leftward).uas, evaluate(gold, rightward).uas)
    assert trained.cell.test.scores.uas > baseline
    assert trained.cell.test.scores.las > baseline / 2


def test_every_word_gets_its_own_arc_whatever_stands_before_it(trained):
    """The harness copies the forms itself, so a word that a back end moved shows only in the arcs."""
    forwards = trained.run.sentences(trained.cell.test.predictions)
    backwards = trained.parse(trained.model, trained.run.sentences(trained.test)[::-1])
    same = [a.heads == b.heads for a, b in zip(forwards, backwards[::-1], strict=True)]
    # Other batches may round a near tie the other way.
    assert same.count(False) <= 2
    assert len({sentence.heads for sentence in forwards}) > len(set(map(len, forwards)))


def test_the_seed_decides_the_output(trained):
    first, again, other = map(trained.briefly_retrained, (1, 1, 2))
    assert first == again != other


def test_the_kept_epoch_is_the_best_under_the_label_policy(trained):
    log = (trained.trial / LOG).read_text(encoding="utf-8")
    epochs = [float(las) for las in re.findall(r"^Epoch \d+: dev UAS \S+ LAS ([\d.]+)", log, re.MULTILINE)]
    if trained.name in CHOOSE_BY_POLICY:
        assert len(epochs) == SMALL[trained.name]["epochs"]
        assert trained.cell.winner.dev.las == pytest.approx(max(epochs), abs=0.005)
    else:
        assert not epochs


def test_a_model_that_the_back_end_cannot_read_is_an_error(trained):
    broken, sentences = trained.broken_model(), trained.run.sentences(trained.test)
    with pytest.raises(Exception, match=r"\S"):  # Each back end raises its own kind.
        trained.parse(broken, sentences)


# The rest is the harness's own work. One back end runs within a trial's process, and one as a program.
BOTH_KINDS = [case("udpipe"), case("counts")]


@pytest.mark.parametrize("name", BOTH_KINDS)
def test_an_error_fails_the_job_with_the_end_of_the_log(train_once, name):
    trained = train_once(name)
    manifest, first = trained.broken_model().folder / MANIFEST, trained.job
    model = StoredFile(path=f"{manifest.parent.name}/{MANIFEST}", sha256=file_digest(manifest))
    job = Job(recipe=first.recipe, train=first.train, dev=first.dev, test=trained.test, model=model)
    with closing(Launcher()) as launcher:
        fault = run_job(launcher, Request(trained.run, job, timeout=120)).error
    assert "timeout" not in fault.reason
    log = (trained.run.root / "failures" / job.key / LOG).read_text(encoding="utf-8")
    assert fault.log_tail.strip() and log.strip().endswith(fault.log_tail.strip().splitlines()[-1])


@pytest.mark.parametrize("name", BOTH_KINDS)
def test_a_program_that_does_not_finish_is_a_failed_trial(train_once, name):
    trained = train_once(name)
    values = trained.study.model_dump() | {"timeout": 1, "out": trained.run.root.with_suffix(".endless")}
    settings = values["parser"][trained.name]
    if trained.name == "counts":
        settings["train"] = [
            "{python}",
            "-c",
            "import time; print('Hung'); time.sleep(999)",
            "{train}",
            "{reach=1}",
        ]
    else:
        settings["set"]["epochs"] = 1_000_000
    record = run_study(Study(**values))
    (failure,) = record.failed
    assert "timeout" in failure.reason and record.cells[0].test is None
    assert failure.log_tail.splitlines()[-1:] == Path(failure.log).read_text("utf-8").splitlines()[-1:]
