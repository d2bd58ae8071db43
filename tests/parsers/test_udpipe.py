from itertools import product

from learnability.data import Sentence
from learnability.eval import LabelPolicy
from learnability.harness import Study
from learnability.harness.study.search import plan_searches
from learnability.parsers import Parsing, Training, load_parser


def test_21_trials_are_the_papers_search():
    [search] = plan_searches(Study(parsers="udpipe", trials=21))
    drawn = [(draw.options.run, draw.options.transition_system) for draw in search.configs]
    assert drawn == list(product(range(1, 8), ["projective", "swap", "link2"]))


def test_the_label_root_may_stand_below_the_root(tmp_path):
    tree = Sentence.of(["a", "b", "c"], [2, 0, 2], ["det", "root", "root"], upos=["DET", "NOUN", "VERB"])
    parser = load_parser("udpipe")
    options = parser.schema.resolve({"hidden_layer": 10, "epochs": 3})
    parser.train(Training([tree] * 100, [tree], tmp_path, tmp_path, options, 1, LabelPolicy()))
    assert parser.parse(Parsing([tree.blinded()], tmp_path, tmp_path, options)) == [
        ([2, 0, 2], list(tree.deprels))
    ]


def test_vectors_may_be_shorter_than_the_embedding(tmp_path, capfd):
    tree = Sentence.of(["a", "b"], [2, 0], ["det", "root"], upos=["DET", "NOUN"])
    (vectors := tmp_path / "short.vec").write_text("2 3\na 1 0 0\nb 0 1 0\n")
    parser = load_parser("udpipe")
    options = parser.schema.resolve({"hidden_layer": 10, "epochs": 1})
    parser.train(Training([tree] * 9, [tree], tmp_path, tmp_path, options, 1, LabelPolicy(), vectors=vectors))
    assert "100.0%" in capfd.readouterr().err
