import shutil

from learnability.harness.cli.listing import treebanks
from toy_study import write_treebank


def test_what_incomplete_treebanks_need_is_said_once_and_a_folder_with_no_trees_is_named(tmp_path, capsys):
    for name in ("A", "B", "C"):
        write_treebank(data := tmp_path / "UD_2.6", name, size=2)
        shutil.rmtree(data / f"SUD_{name}")
    (data / "UD_A/a-ud-dev.conllu").unlink()
    (data / "UD_Empty").mkdir()
    treebanks([tmp_path])
    printed, warned = capsys.readouterr()
    printed = " ".join(printed.split())
    assert (printed.count("--derive"), printed.count("--folds"), printed.count("lacks")) == (1, 1, 0)
    assert "3 treebanks without SUD" in printed and "1 treebank without all three" in printed
    assert "ud dev, sud" in printed
    assert warned == "Warning: UD_Empty is skipped: there is no CoNLL-U file in it\n"
