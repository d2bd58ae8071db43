import conllu
import pytest

from learnability.data import Sentence, read_conllu
from learnability.data.conllu import format_conllu
from learnability.harness import parse
from learnability.harness.store.files import DamagedFile
from learnability.harness.store.models import StoredModel
from learnability.parsers.registry import load_parser

TEXT = """\
# sent_id = 1
1\t"\t"\tPUNCT\t_\t_\t_\t_\t_\t_
2-3\tthemill\t_\t_\t_\t_\t_\t_\t_\t_
2\tthe\tthe\tDET\tDT\t_\t_\t_\t_\t_
3\told  mill\tmill\tNOUN\tNN\tNumber=Sing\t_\t_\t_\tGloss=a b
3.1\tis\tbe\tAUX\t_\t_\t_\t_\t3:cop\t_
4\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_

"""


def test_parsing_changes_only_heads_and_labels(toy, tmp_path):
    model = toy.out / toy.run(schemes="ud", trials=1, set={"noise": "0"}).cells[0].model
    (tmp_path / "text.conllu").write_text(TEXT)
    parsed = parse(model, tmp_path / "text.conllu", trust_model=True)
    [sentence] = parsed.sentences
    assert sentence.heads == (3, 3, 0, 3)
    assert (sentence.deprels[:2], sentence.deprels[3]) == (("punct", "det"), "punct")
    assert format_conllu([sentence.blinded()]) == "# parsed_by = a model trained on synthetic data\n" + TEXT
    assert [s.forms for s in read_conllu(toy.folder / "seen-input.conllu")] == [("the", "old  mill")]
    assert parsed.warnings == ["the model was trained on synthetic data, and is of no use on real text"]

    [tokens] = parsed.token_lists
    assert isinstance(tokens, conllu.TokenList)
    assert (tokens[3]["form"], tokens[3]["head"], tokens[3]["misc"]) == ("old  mill", 0, {"Gloss": "a b"})
    assert parse(model, [tokens], trust_model=True).sentences[0].heads == sentence.heads

    (model / "files" / "arcs.json").write_text("[{}, 1, 0]")
    with pytest.raises(DamagedFile, match=r"arcs\.json"):
        parse(model, tmp_path / "text.conllu", trust_model=True)


def test_columns_that_the_output_loses_and_marks_that_stay_are_named(toy, tmp_path):
    model = toy.out / toy.run(schemes="ud", trials=1, inputs=["form"]).cells[0].model
    (tmp_path / "text").write_text("# global.columns = ID FORM UPOS NE\n1\tGo\tVB\tO\n2\t!\t.\tO\n")
    said = " ".join(parse(model, tmp_path / "text", trust_model=True).warnings)
    assert "without NE" in said and "not tagged PUNCT" in said and "the model reads" not in said


def test_a_parsers_head_out_of_range_is_a_wrong_head_and_no_failure(toy, tmp_path, monkeypatch):
    model = StoredModel.open(toy.out / toy.run(schemes="ud", trials=1).cells[0].model)
    adapter = type(load_parser(model.manifest.recipe.parser, model.manifest.recipe.setup))
    monkeypatch.setattr(adapter, "parse", lambda *_: [([0, 7, 1], ["root", "dep", "dep"])])
    assert model.parse([Sentence.of("abc")], tmp_path, "cpu")[0].heads == (0, 2, 1)
