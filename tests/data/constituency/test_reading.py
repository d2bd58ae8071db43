import pytest

from learnability.data import InputError, read_constituency
from learnability.data.conllu import format_conllu
from learnability.data.constituency.presets import PRESETS
from learnability.data.constituency.reading import holds_conllu, read_dependency
from learnability.data.constituency.tree import MAX_DEPTH
from parallel_support import flat, saved

ANCORA = '<sentence><sn elliptic="yes"/><grup.verb><v wd="{}"/></grup.verb></sentence>\n'


@pytest.fixture
def read(tmp_path):
    return lambda text, preset="penn": read_constituency(saved(tmp_path / "0007.dev", text), preset)


def test_penn(read):
    (tree,) = read(r"( (S (NP-SBJ=2 (-NONE- *T*-1)) (VP (V add-LRB-s-RRB-) (NP (CD 1\/2)) (PP))) )").trees
    assert tree.words == ("add(s)", "1/2")
    assert tree.bracketed() == "(S (NP-SBJ=2 (-NONE- *T*-1)) (VP (V add-LRB-s-RRB-) (NP (CD 1/2))))"


def test_a_wrapper_around_several_phrases_stays_as_the_root(read):
    trees = read("(ROOT (NP (N a)) (. .))\n( (ROOT (UH hi)))").trees
    assert [tree.bracketed() for tree in trees] == ["(ROOT (NP (N a)) (. .))", "(UH hi)"]


def test_icepahc(read):
    text = """( (IP-MAT (CODE {COM:x}) (NP-SBJ *pro*) (VBPI sé-sjá) (C 0) (NUM 0-núll)
              (NP (N hest$-hestur) (D $inn-hinn)) (, <dash/>) (ADV heim) (. .-.))
            (ID SAGA,.7))"""
    (tree,) = read(text, "IcePaHC").trees
    assert (tree.labels[0], tree.sent_id, len(tree.traces)) == ("IP-MAT", "SAGA,.7", 2)
    assert PRESETS["icelandic"].tokens(tree) == ["sé", "0", "hestinn", "-", "heim", "."]


def test_turkish_layers(read):
    text = "( (S (NP {english=cat}{turkish=kedi}) (VP {turkish=uyudu}{x=a(b}) (. {turkish=.})) )"
    (tree,) = read(text, "turkish").trees
    assert tree.bracketed() == "(S (NP (X kedi)) (VP (X uyudu)) (. .))"
    assert tree.sent_id == "15-0007.dev"


def test_floresta_goes_on_at_the_next_header(read):
    reading = read(
        "#1 A-1 Sol (\n(UTT+n Sol \n\n#2 A-2 Vende-se (Vila Nova)\n"
        "(STA+fcl (P+v-fin Vende-) (ACC+pron se)\n  ({) (SUBJ+prop Vila_Nova) (}))",
        "portuguese",
    )
    assert [(fault.line, fault.sentence) for fault in reading.malformed] == [(2, "A-1")]
    assert [tree.sent_id for tree in reading.trees] == ["A-2"]
    assert PRESETS["portuguese"].tokens(reading.trees[0]) == ["Vende", "se", "(", "Vila", "Nova", ")"]


def test_tut_writes_a_contraction_twice(read):
    text = "***** FRASE X-1 *****\n ( (S (ADVB piano) (ADVB piano) (PP (P sul) (NP (ART sul) (N tetto)))) )"
    (tree,) = read(text, "italian").trees
    assert (tree.sent_id, PRESETS["italian"].tokens(tree)) == ("X-1", ["piano", "piano", "sul", "tetto"])


def test_ancora(read):
    (tree,) = read(f"<article>{ANCORA.format('a_&quot;b')}</article>", "catalan").trees
    assert tree.words == ("a", '"b')
    assert tree.bracketed() == '(sentence (sn *) (grup.verb (v a_"b)))'


def test_alpino_words_are_ordered_by_position(read):
    text = """<alpino_ds><node cat="top">
        <node cat="ppart"><node index="1" begin="1"/><node begin="0" pos="adv" word="Hard"/>
          <node begin="10" pos="verb" word="gewerkt"/></node>
        <node begin="2" pos="verb" word="is"/>
      </node><sentence sentid="s4">Hard is gewerkt</sentence></alpino_ds>"""
    (tree,) = read(text, "dutch").trees
    assert (tree.words, tree.sent_id) == (("Hard", "is", "gewerkt"), "s4")
    assert tree.bracketed() == "(top (ppart (-NONE- 1=*) (adv 0=Hard) (verb 3=gewerkt)) (verb 2=is))"


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("<sentence><sn></sentence>", "mismatched tag"),
        ('<sentence><n wd="x"/>', "malformed"),
        ('<n wd="x"/></sentence>', "no start tag"),
        ("<sentence></sentence>", "no words"),
        ('<sentence><n wd="&inner;"/></sentence>', "undefined entity"),
        ("<sentence>&outer;</sentence>", "undefined entity"),
        pytest.param("<sentence>" + "<S>" * MAX_DEPTH + "</sentence>", "limit", id="deep"),
    ],
)
def test_broken_xml_costs_one_tree_and_entities_are_never_expanded(read, tmp_path, broken, cause):
    other = saved(tmp_path / "other.txt", '<n wd="fetched"/>')
    prologue = f'<!DOCTYPE a [<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{other.as_uri()}">]><a>\n'
    body = f"{ANCORA.format('uno')}{broken}{ANCORA.format('dos')}<!-- {ANCORA.format('no')} --></a>"
    reading = read(prologue + body, "spanish")
    assert [tree.words for tree in reading.trees] == [("uno",), ("dos",)]
    assert [(fault.line, cause in fault.cause) for fault in reading.malformed] == [(3, True)]


def test_encodings(tmp_path):
    path = saved(tmp_path / "trees", "(S\r\n (N pão))\r\n", "latin-1")
    assert read_constituency(path, encoding="latin-1").trees[0].words == ("pão",)
    with pytest.raises(InputError, match=r"trees:2: .*--encoding latin-1"):
        read_constituency(path)
    with pytest.raises(InputError, match="unknown encoding 'latin-99'"):
        read_constituency(path, encoding="latin-99")
    assert read_constituency(saved(path, "(S (N pão))", "utf-8-sig"), encoding="UTF8").trees[0].words == (
        "pão",
    )
    saved(path, '<?xml version="1.0" encoding="ISO-8859-1"?>' + ANCORA.format("año"), "latin-1")
    assert read_constituency(path, "spanish").trees[0].words == ("año",)


@pytest.mark.parametrize("text", ["", "\n\n", "1\tword\t_", "<article>\n" + ANCORA.format("x")])
def test_a_file_with_no_tree_is_an_error(read, text):
    with pytest.raises(InputError, match="--preset"):
        read(text)


def test_a_mistyped_preset_gets_a_suggestion(read):
    with pytest.raises(InputError, match="Did you mean 'icelandic'"):
        read("", "islandic")


def test_a_folder_gives_only_its_trees(tmp_path):
    for name in "README", "LICENSE.txt", ".git/HEAD", "eval.log", "not-to-release/copy.conllu":
        saved(tmp_path / name, "Some prose (in brackets).")
    saved(tmp_path / "a.conllu", format_conllu([flat("a")]))
    assert holds_conllu(tmp_path)
    assert len(read_dependency(tmp_path).files) == 1
    saved(tmp_path / "00/b.mrg", "(S (N b))")
    assert not holds_conllu(tmp_path)
    reading = read_constituency(tmp_path)
    assert [tree.words for tree in reading.trees] == [("b",)]
    assert [fault.path.name for fault in reading.malformed] == ["eval.log"]


def test_a_malformed_dependency_tree_costs_only_itself(tmp_path):
    trees = [flat("a b"), flat("c d", "two"), flat("e f").with_arcs([2, 1], ["x", "y"]), flat("g h")]
    reading = read_dependency(saved(tmp_path / "x.conllu", format_conllu(trees).replace("\td\t", "\t\t")))
    assert [(tree.forms, tree.line) for tree in reading.trees] == [(("a", "b"), 1), (("g", "h"), 11)]
    assert [(fault.line, fault.sentence) for fault in reading.malformed] == [(6, "two"), (8, None)]


@pytest.mark.parametrize(("language", "trees"), [("dutch", 40), ("italian", 700)])
def test_every_real_tree_is_read(treebanks, language, trees):
    reading = read_constituency(treebanks / "parallel" / language / "constituency", language)
    assert (len(reading.trees), reading.malformed) == (trees, [])


def test_real_dutch_words_are_those_of_the_sentence_element(treebanks):
    from xml.etree import ElementTree

    for tree in read_constituency(treebanks / "parallel/dutch/constituency", "dutch").trees:
        assert list(tree.words) == ElementTree.parse(tree.path).findtext("sentence").split()
