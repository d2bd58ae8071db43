import shutil

import pytest

from learnability.data import LearnabilityError
from learnability.harness import load_study, parse, run_study
from learnability.harness.store.files import write_checksummed
from learnability.harness.store.models import MANIFEST, StoredModel

ONE = {"schemes": "ud", "trials": 1}


def weaken(folder):
    script = folder / "toy_parser.py"
    script.write_text(script.read_text().replace("rng.random() < noise", "True"))


def test_a_copied_study_and_its_models_run_the_copys_script(toy, tmp_path):
    [cell] = toy.run(**ONE).cells
    text = toy.split("ud", "test")
    expected = parse(toy.out / cell.model, text, trust_model=True).sentences
    copy = shutil.copytree(toy.folder, tmp_path / "copy")
    shutil.rmtree(copy / "run" / "tests")
    (copy / "seen-input.conllu").unlink()
    assert parse(copy / "run" / cell.model, text, trust_model=True).sentences == expected
    assert (copy / "seen-input.conllu").exists()

    weaken(toy.folder)
    assert run_study(load_study(copy / "study.toml").overridden(**ONE)).cells[0].test == cell.test


def test_a_model_on_its_own_runs_the_script_that_made_it_or_says_that_it_cannot(toy, tmp_path, monkeypatch):
    model = shutil.copytree(toy.out / toy.run(**ONE).cells[0].model, tmp_path / "alone")
    text = toy.split("ud", "test")
    first = parse(model, text, trust_model=True)
    assert any(str(toy.folder) in warning for warning in first.warnings)

    (tmp_path / "sent").mkdir()
    shutil.copy(toy.folder / "toy_parser.py", tmp_path / "sent")
    weaken(toy.folder)
    with pytest.raises(LearnabilityError, match="the files that toy was trained with"):
        parse(model, text, trust_model=True)
    monkeypatch.chdir(tmp_path / "sent")
    assert parse(model, text, trust_model=True).sentences == first.sentences


@pytest.mark.parametrize("runs_before", [0, 1, 2])
def test_a_result_is_stored_only_under_the_version_that_made_it(toy, runs_before):
    script = toy.folder / "toy_parser.py"
    original = script.read_text()
    # The script edits itself in its first, second or third run: in training, at dev or at test.
    script.write_text(
        edited := original.replace(
            'if __name__ == "__main__":\n',
            'if __name__ == "__main__":\n'
            '    with open("runs", "a") as runs:\n'
            f'        if runs.write("x") and runs.tell() == {runs_before + 1}:\n'
            '            open(__file__, "a").write("# edited")\n',
        )
    )
    [failure] = toy.run(**ONE).failed
    assert "toy changed while the study ran" in failure.log_tail
    assert len(list(toy.out.glob("t*/*/result.json"))) == (runs_before == 2)
    script.write_text(edited)
    assert not toy.run(**ONE).failed


def test_a_moved_model_whose_version_lacks_its_shell_script_still_parses(toy, tmp_path):
    """Earlier releases did not count the files that an argument names within it."""
    toy.file.write_text(
        toy.file.read_text().partition("train = ")[0]
        + """train = ["sh", "-c", "'{python}' -IS toy_parser.py train '{train}' '{model}' {seed} 0.2"]\n"""
        + """parse = ["sh", "-c", "'{python}' -IS toy_parser.py parse '{input}' '{model}'"]\n"""
    )
    [cell] = toy.run(**ONE).cells
    stored, text = StoredModel.open(toy.out / cell.model), toy.split("ud", "test")
    expected = parse(stored.folder, text, trust_model=True)
    earlier, _, files = stored.manifest.recipe.version.partition(" (files ")
    assert files
    recipe = stored.manifest.recipe.model_copy(update={"version": earlier})
    write_checksummed(stored.folder / MANIFEST, stored.manifest.model_copy(update={"recipe": recipe}))
    copy = shutil.copytree(toy.folder, tmp_path / "copy")
    assert parse(copy / "run" / cell.model, text, trust_model=True) == expected
