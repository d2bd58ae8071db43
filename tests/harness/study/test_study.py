import pytest

from learnability.data import InputError
from learnability.harness import Study, load_study
from learnability.harness.study.search import fresh_seeds, plan_searches


def load(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return load_study(tmp_path / "mine.toml")


def test_paths_start_from_the_study_file(tmp_path):
    study = load(
        tmp_path, 'data = "banks"\n[vectors]\nWolof = "wo.vec"\n[treebank.X.files.ud]\ntest = "t.txt"'
    )
    assert study.data == [tmp_path / "banks"]
    assert study.vectors == {"Wolof": tmp_path / "wo.vec"}
    assert study.treebank["X"].files["ud"].test == [tmp_path / "t.txt"]
    assert study.run_folder.parts[-2:] == ("runs", "mine")
    assert study.overridden() == study


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = 2\ntrails = 3", r"mine.toml: unknown key 'trails'. Did you mean 'trials'"),
        (
            "[treebank.X.files.ud]\ntset = 'a'",
            r"mine.toml: unknown key 'treebank.X.files.ud.tset'. Did you mean 'test'",
        ),
        ("\ntrials = 0", r"mine.toml: trials cannot be 0"),
        ("trials = 10_001", "less than or equal to 10000"),
        ("labels = 'conll'", "'sud', 'conll18' or 'full'"),
        ("inputs = ['form', 'feat']", "Did you mean 'feats'"),
        ("trials = true", r"mine.toml: trials cannot be True"),
        ("# nothing yet", "mine.toml: the study file is empty"),
        ("\nparsers = ['udpip']", r"mine.toml: unknown parser 'udpip'. Did you mean 'udpipe'"),
        ("parsers = 'udpipe'\n[set]\nepoch = 3", r"mine.toml: unknown parser option 'epoch'"),
        ("[parser.udpipe]\nset = {epoch = 3}", r"mine.toml: unknown parser.udpipe.set option 'epoch'"),
        ("[parser.udpipe]\ntrails = 3", r"mine.toml: \[parser.udpipe\]: unknown key 'trails'"),
        ("trials = \n", "not valid TOML.*line 1"),
        ("\ndata = treebanks\n", "mine.toml:2: this is not valid TOML.*text in quotes"),
        ("seeds = 2\nparsers = ['udpipe',\n", "mine.toml:2: this is not valid TOML"),
        ("parser = 'udpipe'", r"parser cannot be 'udpipe'.* parsers = \["),
        ("parser = ['udpipe']", r" parsers = \["),
        ("[parser]\nname = 'udpipe'", r" parsers = \["),
        ("[parsers.udpipe]\ntrials = 2", r"a table \[parser.NAME\]"),
        ("treebank = 'English-GUM'", r" treebanks = \["),
        ("[treebanks.X]\nlanguage = 'Polish'", r"a table \[treebank.NAME\]"),
        ("step = 'case'", r" schemes = \["),
        ("seed = [1, 2]", "`seeds` is how many"),
        ("scheme = 'ud'", "Did you mean 'schemes'"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_a_parsers_own_settings_beat_the_studys_and_flags_beat_both(tmp_path):
    study = load(
        tmp_path, "trials = 5\nset = {epochs = 4}\n[parser.udpipe]\ntrials = 2\nset = {iterations = 7}"
    )
    [search] = plan_searches(study)
    assert [draw.options.iterations for draw in search.configs] == [7, 7]
    [search] = plan_searches(study.overridden(trials=1, set={"epochs": "3"}))
    assert [draw.options.iterations for draw in search.configs] == [3]


def test_a_larger_search_extends_a_smaller_one_and_no_seed_recurs():
    small, large = (plan_searches(Study(parsers="fast-graph", trials=trials))[0].configs for trials in (3, 6))
    assert large[:3] == small
    assert small[0].options == type(small[0].options)()
    seeds = [
        seed
        for study in (Study(trials=9, seeds=9), Study(trials=9, seeds=9, seed=2))
        for seed in [draw.seed for draw in plan_searches(study)[0].configs] + fresh_seeds(study)
    ]
    assert len(set(seeds)) == 36


def test_a_mistyped_study_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'paper'"):
        load_study("papr")


@pytest.mark.parametrize(
    "values", [{"seeds": 0}, {"labels": "conll"}, {"seedz": 2}, {"treebank": {"X": {"files": 3}}}]
)
def test_the_constructor_raises_our_error_which_is_a_value_error_too(values):
    with pytest.raises(InputError, match=next(iter(values))) as raised:
        Study(**values)
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("keys", "parsers", "seeds"),
    [
        ({}, ["fast-transition", "fast-graph"], 5),
        ({"folds": 5}, ["fast-transition", "fast-graph"], 1),
        ({"folds": 5, "seeds": 2, "parsers": "udpipe"}, ["udpipe"], 2),
        ({"parser": {"theirs": {"predictions": "{scheme}.conllu"}}}, ["theirs"], 1),
        ({"defaults": "0.1"}, ["udpipe"], 1),
    ],
)
def test_the_default_parsers_and_seeds(keys, parsers, seeds):
    for study in (Study(**keys), Study().overridden(trials=1).overridden(**keys)):
        assert (study.parsers, study.seeds) == (parsers, seeds)


@pytest.mark.parametrize("name", ["paper", "paper-small"])
def test_the_papers_studies_ask_for_its_set_up(name):
    study = load_study(name)
    assert (study.sud, study.keep_overlap, study.seeds) == ("2.6", True, 1)


def test_a_no_break_space_is_named(tmp_path):
    (file := tmp_path / "study.toml").write_text("seeds =\xa03\n", encoding="utf-8")
    with pytest.raises(InputError, match="no-break space"):
        load_study(file)


def test_vectors_are_refused_if_only_the_default_parsers_would_get_them():
    with pytest.raises(InputError, match="--parser udpipe"):
        plan_searches(Study(vectors="words.vec"))
