"""Encodings in whole studies, over a tiny encoder."""

import json
import shutil
import sys
import tomllib
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest
from typer.testing import CliRunner

from backend_support import require_backend, write_tiny_encoder
from learnability.data import InputError, write_conllu
from learnability.data.sample import generate_sample
from learnability.harness import Observer, RunFolder, Study, parse, run_study
from learnability.harness.cli.commands import app
from learnability.harness.prepare.encodings import EncodeWords, ReadWords, find_encoders, model_revision
from learnability.harness.run.estimate import estimate_study
from learnability.harness.store.files import content_key, file_digest
from learnability.harness.study.search import plan_searches, require_local_device
from learnability.parsers import BackendError
from toy_study import write_treebank


class Listener(Observer):
    def __init__(self):
        self.steps, self.warnings = [], []
        self.step, self.warning = self.steps.append, self.warnings.append


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    require_backend("neural-graph")
    folder = tmp_path_factory.mktemp("encodings")
    write_treebank(folder / "treebanks")
    forms = {form for sentence in generate_sample()["ud"]["train"][:30] for form in sentence.forms}
    forms = {form for form in forms if "u" not in form}  # So that some words are unknown.
    options = {"encoder": str(write_tiny_encoder(folder / "encoder", forms, layers=3)), "epochs": 1}
    settings = {"parsers": ["neural-graph"], "set": options, "trials": 1, "seeds": 1, "jobs": 1}
    return Study(data=[folder / "treebanks"], out=folder / "run", **settings)


@pytest.fixture(scope="module")
def record(study):
    record = run_study(study.overridden(seeds=2))
    assert not record.failed, record.failed[0].log_tail
    return record


@pytest.fixture
def run(study, record, tmp_path):
    return RunFolder.open(shutil.copytree(study.out, tmp_path / "run"))


def digest_of_all_files(folder):
    """How earlier releases knew an encoder's folder."""
    return content_key({file.name: file_digest(file) for file in Path(folder).iterdir()})


def all_cached(record):
    return all(trial.cached for cell in record.cells for trial in cell.trials)


def vector_files(root):
    return list(root.glob("encodings/*/vectors.f16"))


def encoding_step(study, run, texts, **options):
    (encoder,) = find_encoders(plan_searches(study.overridden(set=options)), "cpu").values()
    return EncodeWords(encoder, "Toy", texts, ReadWords(texts).get_or_compute(run), "cpu", 1)


@pytest.mark.extra
def test_schemes_and_seeds_share_one_encoding_whose_size_a_dry_run_foretells(study, record):
    (vectors,), (foretold,) = vector_files(study.out), estimate_study(study).encodings
    assert (foretold.bytes, foretold.layer) == (pytest.approx(vectors.stat().st_size, rel=0.02), 2)
    assert "layer 2 of 3" in record.parsers[0].note


@pytest.mark.extra
def test_folds_and_another_parser_use_it_too(study, run):
    other = study.overridden(out=run.root, folds=2, schemes=["sud"], parsers=["neural-transition"])
    assert not run_study(other, listener := Listener()).failed
    assert len(vector_files(run.root)) == 1
    assert not [step for step in listener.steps if step.startswith("Encoding")]


@pytest.mark.extra
def test_a_stopped_encoding_goes_on_and_a_moved_encoder_retrains_nothing(study, run, tmp_path):
    (vectors,) = vector_files(run.root)
    whole = vectors.read_bytes()
    vectors.write_bytes(whole[: 96 * 200 + 7])
    vectors.parent.with_suffix(".json").unlink()
    moved = shutil.copytree(study.set["encoder"], tmp_path / "moved")
    (moved / "README.md").write_text("A tiny encoder")
    again = run_study(
        study.overridden(out=run.root, set={"encoder": str(moved), "layer": 2}), heard := Listener()
    )
    assert f"Encoding Toy-One: 200 of {len(whole) // 96:,} words" in heard.steps
    assert vectors.read_bytes() == whole
    assert all_cached(again)


def test_only_the_models_own_files_count_in_a_folder(tmp_path):
    own = ["config.json", "generation_config.json", "model-00001-of-00002.safetensors", "pytorch_model.bin"]
    own += ["model.safetensors.index.json", "tokenizer.json", "tokenizer_config.json", "spiece.model"]
    own += ["special_tokens_map.json", "vocab.txt", "vocab.json", "merges.txt", "chat_template.jinja"]
    for name in own:
        (tmp_path / name).write_text("{}")
    released = digest_of_all_files(tmp_path)
    for name in ("README.md", ".DS_Store", "LICENSE", "notes.txt", "results.json", "training_args.bin"):
        (tmp_path / name).write_text("{}")
    assert model_revision(str(tmp_path)) == released
    (tmp_path / "merges.txt").write_text("a b")
    assert model_revision(str(tmp_path)) != released


@pytest.mark.extra
def test_an_encoding_stored_under_all_a_folders_files_is_kept(study, record, run, tmp_path):
    folder = shutil.copytree(study.set["encoder"], tmp_path / "encoder")
    (folder / "README.md").write_text("A tiny encoder")
    step = encoding_step(study, run, record.treebanks[0].schemes["ud"].trees, encoder=str(folder))
    shutil.rmtree(run.root / "encodings")
    earlier = replace(
        step, encoder=replace(step.encoder, revision=digest_of_all_files(folder))
    ).get_or_compute(run)
    assert step.get_or_compute(run) == earlier and len(vector_files(run.root)) == 1
    (folder / "README.md").write_text("Edited")
    assert encoding_step(study, run, step.texts, encoder=str(folder)).get_or_compute(run) == earlier


@pytest.mark.extra
def test_unknown_words_are_counted_for_a_stored_encoding_too(study, record, run):
    vocabulary = json.loads(Path(study.set["encoder"], "tokenizer.json").read_text())["model"]["vocab"]
    trees = record.treebanks[0].schemes["ud"].trees
    words = [w for file in (trees.train, trees.dev, trees.test) for s in run.sentences(file) for w in s.words]
    share = 100 * sum(not set(word) <= vocabulary.keys() for word in words) / len(words)
    assert share > 3
    for file in run.root.glob("words/*.json"):
        file.unlink()
    again = run_study(study.overridden(out=run.root), heard := Listener())
    assert all_cached(again) and not [step for step in heard.steps if step.startswith("Encoding")]
    assert again.parsers[0].note.endswith(f"Words unknown to it make up {share:.1f}% of Toy-One.")
    (warning,) = [warning for warning in again.warnings if "unknown" in warning]
    assert warning.startswith(f"Toy-One: {share:.1f}% of its words are wholly or partly unknown")
    assert study.set["encoder"] not in again.parsers[0].note + warning


@pytest.mark.extra
def test_a_few_unknown_words_are_reported_without_a_warning(study):
    (encoder,) = find_encoders(plan_searches(study), "cpu").values()
    encoder.unknown.update(Few=2.9, Many=3.1)
    assert "2.9% of Few, 3.1% of Many" in str(encoder)
    assert encoder.warning("Few") is None and "3.1%" in encoder.warning("Many")


@pytest.mark.extra
def test_damaged_vectors_are_made_again(study, record, run):
    step = encoding_step(study, run, record.treebanks[0].schemes["ud"].trees)
    (vectors,), warnings = vector_files(run.root), []
    whole = vectors.read_bytes()
    vectors.write_bytes(bytes(8) + whole[8:])
    assert step.stored(run, warnings.append) is None and "damaged" in warnings[0]
    step.get_or_compute(run)
    assert vectors.read_bytes() == whole


@pytest.mark.extra
def test_the_key_is_of_weights_layer_precision_device_and_words(study, record, run, tmp_path):
    ud, sud = (scheme.trees for scheme in record.treebanks[0].schemes.values())
    step = encoding_step(study, run, ud)
    other = str(write_tiny_encoder(tmp_path / "other", {"a"}, layers=3))
    precision = "float32" if step.encoder.precision == "bfloat16" else "bfloat16"
    changes = {"encoder": other}, {"layer": 1}, {"precision": precision}
    steps = [step, replace(step, device="cuda"), *(encoding_step(study, run, ud, **each) for each in changes)]
    steps.append(encoding_step(study, run, ud.model_copy(update={"test": ud.dev})))
    assert len({each.key for each in steps}) == 6
    assert (
        encoding_step(study, run, sud.model_copy(update={"dev": sud.test, "test": sud.dev})).key == step.key
    )


@pytest.mark.extra
def test_parsing_new_text_encodes_it_and_checks_the_encoder(study, record, run, tmp_path):
    cell = record.cells[0]
    predicted = run.sentences(cell.test.predictions)[::4]
    write_conllu(text := tmp_path / "text.conllu", [sentence.blinded() for sentence in predicted])
    moved = shutil.copytree(study.set["encoder"], tmp_path / "moved")
    assert parse(run.root / cell.model, text, encoder=moved).sentences == predicted
    with pytest.raises(BackendError, match="not the one that the model was trained on"):
        parse(run.root / cell.model, text, encoder=write_tiny_encoder(tmp_path / "other", {"a"}, layers=3))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"encoder": "/no/such/folder"}, "--set encoder=DIR"), ({"layer": 4}, "no layer 4")],
)
@pytest.mark.extra
def test_a_wrong_encoder_is_refused_before_anything_is_written(study, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        run_study(study.overridden(out=tmp_path / "run", set=options))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("parser", ["neural-graph", "neural-transition", "stanza", "supar", "combo"])
@pytest.mark.extra
def test_a_missing_device_is_refused_before_anything_is_written(study, tmp_path, parser):
    require_backend(parser)
    elsewhere = Study(data=study.data, parsers=[parser], device="cuda:99", out=tmp_path / "run")
    with pytest.raises(BackendError, match="torch finds no device cuda:99"):
        run_study(elsewhere)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("parser", ["neural-graph", "neural-transition", "stanza", "supar", "combo"])
@pytest.mark.parametrize("device", ["gpu", "mps", "cuda:x", "cuda:01"])
def test_even_a_dry_run_refuses_an_unknown_device(parser, device):
    with pytest.raises(InputError, match=f"unknown device '{device}'"):
        estimate_study(Study(parsers=[parser], device=device))


def test_a_device_need_not_be_here_for_a_dry_run_a_cluster_or_a_parser_that_ignores_it():
    assert estimate_study(Study(parsers=["supar"], device="cuda:99")).cpu_seconds > 0
    for settings in ({"parsers": ["supar"], "scheduler": "tcp://127.0.0.1:1"}, {"parsers": ["udpipe"]}):
        searches = plan_searches(study := Study(device="cuda:99", **settings))
        require_local_device(study, searches)
        assert find_encoders(searches, "cuda:99") == {}


def test_a_dry_run_counts_one_encoding_for_both_parsers():
    flags = ["run", "--parser", "neural-graph", "--parser", "neural-transition", "--dry-run"]
    assert " MB" in CliRunner().invoke(app, flags, catch_exceptions=False).stdout
    estimate = estimate_study(Study(parsers=["neural-graph", "neural-transition"], seeds=5))
    (encoding,) = estimate.encodings
    assert (encoding.layer, encoding.bytes) == (8, encoding.words * 768 * 2)
    assert estimate.cpu_seconds > sum(parser.cpu_seconds for parser in estimate.parsers)


def test_the_manuals_probe_asks_for_an_encoding_of_each_layer():
    page = (Path(__file__).parents[3] / "docs/neural-parsers.md").read_text(encoding="utf-8")
    values = tomllib.loads(page.partition("```toml")[2].partition("```")[0])
    study = Study.of(values | {"data": [], "treebanks": []})
    assert {(*s.inputs, s.configs[0].options.context_layers) for s in plan_searches(study)} == {("form", 0)}
    assert [encoding.layer for encoding in estimate_study(study).encodings] == [4, 8]


@pytest.mark.extra
def test_a_dry_run_only_warns_if_it_finds_the_encoder_but_not_torch(study, monkeypatch, tmp_path):
    def version(package):
        raise metadata.PackageNotFoundError

    monkeypatch.setattr("learnability.parsers.backend.metadata.version", version)
    monkeypatch.setitem(sys.modules, "learnability.parsers.neural.words", None)
    warnings = []
    assert estimate_study(study.overridden(out=tmp_path / "run", jobs=1), warnings.append).models
    assert any("torch is not installed" in warning for warning in warnings)


def test_a_model_reads_the_encoding_of_its_target_and_of_each_source(study, tmp_path):
    for name, start in (("Toy-One", 0), ("Toy-Two", 30)):
        write_treebank(tmp_path / "treebanks", name, start)
    sources = ["Toy-One", "self+Toy-One"]
    transfer = study.overridden(
        data=tmp_path / "treebanks", treebanks="Toy-Two", train_on=sources, schemes="ud", out=tmp_path / "run"
    )
    record = run_study(transfer)
    assert not record.failed, record.failed[0].log_tail
    assert len(list(transfer.out.glob("encodings/*/index.json"))) == 2
    run = RunFolder.open(transfer.out)
    for cell in record.cells:
        by_hand = parse(run.root / cell.model, run.sentences(record.treebanks[0].schemes["ud"].test))
        assert [tree.heads for tree in by_hand.sentences] == [
            tree.heads for tree in run.sentences(cell.test.predictions)
        ]


def test_a_delexicalised_parser_needs_no_encoder(study, tmp_path):
    record = run_study(
        study.overridden(inputs="upos", schemes="ud", set={"encoder": "absent", "epochs": 20}, out=tmp_path)
    )
    assert not record.failed and not (tmp_path / "encodings").exists()
    assert record.cells[0].test.scores.uas > 30 and "no pretrained encoder" in record.parsers[0].note
