import pytest

from learnability.data import InputError, Sentence
from learnability.eval.labels import LabelPolicy
from learnability.harness import parse
from learnability.harness.run import parsing
from learnability.harness.run.trust import refuse_stored_code
from learnability.harness.store.jobs import TrainingConfig
from learnability.harness.store.models import StoredModel
from support import in_process


def stored_model(folder, parser, setup, **options):
    recipe = TrainingConfig(
        parser=parser,
        setup=setup,
        version="1",
        options=options,
        seed=1,
        inputs=["form"],
        policy=LabelPolicy(),
        punct="drop",
        vectors=None,
    )
    return StoredModel.create(folder, recipe, synthetic=False)


def test_a_stored_command_is_shown_and_runs_only_with_the_flag(toy):
    model = toy.out / toy.run(schemes="ud", trials=1).cells[0].model
    seen = toy.folder / "seen-input.conllu"
    seen.unlink()
    refusal = in_process("parse", model, toy.split("ud", "test"), expect=2)
    assert '"toy_parser.py", "parse", "{input}"' in refusal.stderr and "--trust-model" in refusal.stderr
    assert not refusal.stdout and not seen.exists()
    assert "\troot\t" in in_process("parse", model, toy.split("ud", "test"), "--trust-model").stdout


@pytest.mark.parametrize(
    ("parser", "setup", "shown"),
    [
        ("supar", {}, "pickle"),
        ("uuparser-graph", {}, "pickle"),
        ("uuparser-transition", {}, "pickle"),
        ("stanza", {}, "pickle"),
        ("combo", {}, "pickle"),
        ("mate", {"jar": "/opt/anna.jar"}, 'Java program "/opt/anna.jar"'),
        ("chain", {}, 'plug-in "chain"'),
        ("fast-graph", {"parse": ["echo", "\x1b[2J"], "folder": "/opt"}, r'["echo", "\u001b[2J"] in "/opt"'),
    ],
)
def test_the_refusal_comes_before_any_adapter_is_loaded(tmp_path, monkeypatch, parser, setup, shown):
    monkeypatch.delattr(parsing, "load_parser")
    monkeypatch.delattr(StoredModel, "located")
    with pytest.raises(InputError, match="trust_model=True") as refusal:
        parse(stored_model(tmp_path, parser, setup).folder, [Sentence.of("ab")])
    assert shown in refusal.value.cause


def test_an_encoder_that_the_model_names_needs_trust_if_its_weights_are_a_pickle(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    model = stored_model(tmp_path, "neural-graph", {}, encoder=str(tmp_path))
    with pytest.raises(InputError, match="weights may be a pickle"):
        refuse_stored_code(model, None, encoder_named=False)
    refuse_stored_code(model, None, encoder_named=True)
    (tmp_path / "model.safetensors").touch()
    refuse_stored_code(model, None, encoder_named=False)


def test_a_steps_command_needs_trust_only_when_the_conversion_runs_it(toy):
    toy.file.write_text(toy.file.read_text() + "[step.own]\ncommand = ['cat']\nback = ['cat', '-u']")
    record = toy.run(schemes="ud+own", parsers="fast-transition", trials=1, jobs=1)
    model, text = toy.out / record.cells[0].model, toy.split("ud", "test")
    trees = parse(model, text).sentences
    assert parse(model, text, to="ud+own").sentences == trees
    with pytest.raises(InputError, match=r'step "own" as \["cat", "-u"\]'):
        parse(model, text, to="ud")
    with pytest.raises(InputError, match=r'step "own" as \["cat"\]'):
        parse(model, text, to="ud+own", from_="ud")
    assert parse(model, text, to="ud", trust_model=True).sentences == trees
