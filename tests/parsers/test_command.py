import json
import shutil
from random import Random

import pytest

from backend_support import write_documented_files
from learnability.data import Sentence
from learnability.data.errors import InputError, LearnabilityError
from learnability.eval.labels import LabelPolicy
from learnability.harness import run_study
from learnability.harness.study.file import load_study
from learnability.parsers import Arcs, MissingBackend, Parsing, Training, load_parser

TREE = Sentence.of(["New York", "#"], [0, 1], ["root", "dep"])
PARSED = "1\tNew York\t_\t_\t_\t_\t2\tx\t_\t_\n2\t#\t_\t_\t_\t_\t0\troot\t_\t_\n\n"


def command_parser(folder, **setup):
    usual = {"train": ["true", "{train}"], "parse": ["true"], "family": "graph", "folder": str(folder)}
    return load_parser("mine", usual | setup)


def parse(parser, folder):
    return parser.parse(Parsing([TREE.blinded()], folder, folder, parser.schema.resolve({})))


def test_the_documented_study_searches_its_option(tmp_path):
    write_documented_files(tmp_path)
    study = load_study(tmp_path / "study.toml").overridden(schemes=["sud"], jobs=1, out=tmp_path / "run")
    (cell,) = run_study(study).cells
    assert [trial.options for trial in cell.trials] == [{"reach": "3"}, {"reach": "1"}]
    assert cell.test.scores.las > 30


def test_arguments_reach_the_program_as_text(tmp_path):
    record = "import json, sys; json.dump(sys.argv[2:], open('seen.json', 'w'))"
    arguments = ["--n={epochs=9}", "{epochs}", "{fast=no}", "{tag=x}", "{seed}", "{labels}", "{vectors}"]
    literal = ['{"a": {"b": 1}}', "$HOME; *"]
    parser = command_parser(
        tmp_path, train=["{python}", "-c", record, "{train}", *arguments, "{{x}}", *literal]
    )
    options = parser.schema.resolve({"epochs": 3, "fast": True, "tag": "{seed} `id`"})
    parser.train(Training([TREE], [TREE], tmp_path, tmp_path, options, 7, LabelPolicy()))
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen == ["--n=3", "3", "true", "{seed} `id`", "7", "sud", "", "{x}", *literal]
    assert "vectors" in parser.inputs and "vectors" not in command_parser(tmp_path).inputs


def test_an_option_that_no_command_names_is_refused(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'epochs'"):
        command_parser(tmp_path, parse=["true", "{epochs=3}"]).schema.resolve({"epoch": "1"})


def test_the_search_goes_through_every_combination(tmp_path):
    parser = command_parser(tmp_path, parse=["true", "{a=1|2}", "{b=x|y|z}", "{c=}"])
    drawn = [parser.schema.resolve(parser.draw(trial, Random(0))) for trial in range(1, 8)]
    assert [o.a + o.b + o.c for o in drawn] == ["1x", "1y", "1z", "2x", "2y", "2z", "1x"]


def test_a_filter_needs_no_file_names(tmp_path):
    parser = command_parser(tmp_path, parse=["sed", r"s/\t_\t_\t_\t_$/\t0\troot\t_\t_/"])
    assert parse(parser, tmp_path) == [Arcs((0, 0), ("root", "root"))]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["false"], "the parse command exited with status 1"),
        (["true", "{output}"], "wrote nothing"),
        (["true"], "no sentences"),
        (["printf", PARSED.replace("New York", "New")], "the words differ"),
        (["printf", PARSED * 2], "sentences are missing"),
        (["printf", "Loading the model...\n" + PARSED], "columns"),
    ],
)
def test_output_that_is_not_a_parse_of_the_input_is_an_error(tmp_path, command, message):
    with pytest.raises(LearnabilityError, match=message):
        parse(command_parser(tmp_path, parse=command), tmp_path)


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (["{python}", "my parser.py"], "my parser.py"),
        (["{python}", "-m", "mine"], "mine.py"),
        (["./run.sh"], "run.sh"),
        (["true", "--config=big.yaml"], "big.yaml"),
        (["true", "{config=small.yaml|big.yaml}"], "big.yaml"),
        (["sh", "-c", "{python} parse.py {input}>{output}"], "parse.py"),
        (["sh", "-c", "cat {input}|./run.sh;true"], "run.sh"),
        (["sh", "-c", "python 'my parser.py' # it's mine"], "my parser.py"),
        (["sh", "-c", "python -m mine"], "mine.py"),
        (["sh", "-c", "true --config=big.yaml"], "big.yaml"),
        (["sh", "-c", "cd src && python parse.py"], "src/parse.py"),
        (["sh", "-c", "sh -c 'python parse.py'"], "parse.py"),
        (["true", "--set=config=big.yaml"], "big.yaml"),
    ],
)
def test_the_version_follows_the_files_that_a_command_names(tmp_path, command, file):
    (folder := tmp_path / "study").joinpath("src").mkdir(parents=True)
    (folder / file).touch(0o755)
    before = command_parser(folder, parse=command).version()
    moved = shutil.copytree(folder, tmp_path / "moved")
    (moved / "notes.txt").touch()
    assert command_parser(moved, parse=command).version() == before
    (moved / file).write_text("edited")
    assert command_parser(moved, parse=command).version() != before


def test_a_command_that_names_no_file_within_an_argument_keeps_its_version(tmp_path):
    for name in ("parse.py", "log.txt"):
        (tmp_path / name).write_text("text")
    setup = {
        "train": ["{python}", "parse.py", "--script=parse.py", "{train}"],
        "parse": ["{python}", "true 2>>log.txt | tee -a log.txt"],
    }
    assert command_parser(tmp_path, **setup).version() == "(command f75fc76bb8e0)"


def test_watch_names_further_files(tmp_path):
    def version():
        return command_parser(tmp_path, watch=["src/**/*"]).version()

    (tmp_path / "src/deep/__pycache__").mkdir(parents=True)
    with pytest.raises(MissingBackend, match=r"'src/\*\*/\*' in watch matches no file"):
        version()
    seen = []
    for name, text in [("a.py", ""), ("deep/b.py", ""), ("deep/b.py", "edited")]:
        (tmp_path / "src" / name).write_text(text)
        seen.append(version())
    assert len(set(seen)) == 3
    (tmp_path / "src/deep/__pycache__/b.pyc").touch()
    assert version() == seen[-1]


def test_the_version_follows_the_commands_and_the_stated_version(tmp_path):
    setups = [{}, {"version": "2"}, {"parse": ["true", "x" * 5000]}, {"train": ["true", "-v", "{train}"]}]
    assert len({command_parser(tmp_path, **setup).version() for setup in setups}) == len(setups)


def test_a_missing_program_is_found_before_training(tmp_path):
    with pytest.raises(MissingBackend, match=r"'\./absent\.sh' is not found"):
        command_parser(tmp_path, parse=["./absent.sh"]).version()


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"train": "python train.py {train}"}, "must be a list of strings.*no shell"),
        ({"parse": []}, "must be a list of strings"),
        ({"parse": ["true", 3]}, "must be a list of strings"),
        ({"watch": [3]}, "watch must list patterns"),
        ({"family": "graf"}, "Did you mean 'graph'"),
        ({"train": ["true"]}, "never names {train}"),
        ({"train": ["true", "{trian}"]}, "Did you mean 'train'"),
        ({"parse": ["true", "{dev}"]}, "unknown parse placeholder 'dev'"),
        ({"parse": ["true", "{epochs}"]}, "needs a default: {epochs=10}"),
        ({"parse": ["true", "{seed=1}"]}, "reserved"),
        ({"parse": ["true", "{resolve=1}"]}, "reserved"),
        ({"parse": ["true", "{n=1}", "{n=2}"]}, "two defaults"),
        ({"famly": "graph"}, "Did you mean 'family'"),
    ],
)
def test_a_bad_table_is_refused_with_its_name(tmp_path, setup, message):
    with pytest.raises(InputError, match=rf"\[parser\.mine\].*{message}"):
        command_parser(tmp_path, **setup)
