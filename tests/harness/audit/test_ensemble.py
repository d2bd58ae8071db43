"""What the ensemble is trained on, and how its parses become votes. No parser is trained."""

from collections import Counter
from types import SimpleNamespace

import pytest

from learnability.data import Sentence, convert
from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.data.transforms.conversion import BackConversion
from learnability.harness import RunFolder
from learnability.harness.audit.ensemble import Member, Votes, count_votes, list_members
from learnability.harness.audit.text import AuditedText
from learnability.harness.run.plan import plan_cell

TREES = generate_sample()["ud"]["train"][:24]


def arcs(sentences):
    return [(s.forms, s.heads, s.deprels) for s in sentences]


def forms(sentences):
    return [s.forms for s in sentences]


def folds_of(member):
    return [fold for [fold] in member.request.folds]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return RunFolder.create(tmp_path_factory.mktemp("ensemble"))


@pytest.fixture(scope="module")
def members(run):
    return list_members(run, AuditedText([run.root / "toy.conllu"], TREES))


def test_each_parser_votes_held_out_and_in_sample_under_both_kinds_of_heads(members):
    kinds = [
        (member.request.system.parser, member.held_out, folds_of(member)[0].scheme) for member in members
    ]
    assert len(kinds) == len(set(kinds)) == 2 * 2 * 2
    assert [len(set(column)) for column in zip(*kinds, strict=True)] == [2, 2, 2]


def test_held_out_members_train_on_all_but_the_sentences_that_they_parse(run, members):
    held_out = [fold for member in members if member.held_out for fold in folds_of(member)]
    assert len(held_out) == 4 * 4
    for fold in held_out:
        train, dev, test = (
            forms(run.sentences(f)) for f in (fold.training.train, fold.training.dev, fold.test)
        )
        assert set(train).isdisjoint(test) and set(dev) <= set(train)
        assert sorted(train + test) == sorted(forms(TREES))


def test_in_sample_members_parse_what_they_trained_on(run, members):
    in_sample = [fold for member in members if not member.held_out for fold in folds_of(member)]
    assert len(in_sample) == 4
    for fold in in_sample:
        assert fold.training.train == fold.test and forms(run.sentences(fold.test)) == forms(TREES)


def test_a_members_order_gives_the_position_of_each_sentence_that_it_parses(run, members):
    for member in members:
        parsed = [s for fold in folds_of(member) for s in run.sentences(fold.test)]
        assert sorted(member.order) == list(range(len(TREES)))
        assert forms(parsed) == forms(TREES[position] for position in member.order)


def test_members_that_learn_suds_heads_are_converted_back_to_the_trees_as_given(run, members):
    flipped = [member for member in members if member.request.system.trained_as]
    assert len(flipped) == 4
    for member in flipped:
        folds, given = folds_of(member), arcs(TREES[position] for position in member.order)
        learned = [s for fold in folds for s in run.sentences(fold.test)]
        assert arcs(s for fold in folds for s in run.sentences(fold.back.gold.test)) == given != arcs(learned)
        assert arcs(map(BackConversion(folds[0].back.steps), learned)) == given
        for fold in folds:
            assert forms(run.sentences(fold.back.gold.train)) == forms(run.sentences(fold.training.train))


def test_a_text_in_another_scheme_is_learned_as_given(run):
    members = list_members(run, AuditedText([run.root / "sud.conllu"], list(convert(TREES, "sud"))))
    assert {(fold.scheme, fold.back) for member in members for fold in folds_of(member)} == {
        ("as given", None)
    }
    assert len({folds_of(member)[0].test.sha256 for member in members if member.held_out}) == 2


def test_seeds_and_epochs_are_those_of_stored_audits(members):
    searches = [search for member in members for search in plan_cell(member.request).searches]
    recipes = [search.without_selection().test.job.recipe for search in searches]
    assert [(recipe.seed, recipe.options["epochs"]) for recipe in recipes] == [
        (first + offset, 2 if offset == 9 else 3) for first in (0, 10, 100, 110) for offset in (1, 2, 3, 4, 9)
    ]
    assert not any(search.trials for search in searches)


def test_votes_reach_their_words_whatever_the_order_of_members_and_sentences(run):
    def parse(heads, labels):
        return Sentence.of("ab"[: len(heads)], heads, labels)

    single, gold = parse([0], ["root"]), parse([2, 0], ["nmod", "root"])
    outputs = [
        (False, [0, 1], [parse([0, 1], ["root", "obj"]), single]),
        (True, [1, 0], [single, parse([2, 0], ["nmod:poss", "root"])]),
        (True, [0, 1], [gold, parse([0], ["dep"])]),
    ]
    members = [Member(None, order, held_out) for held_out, order, _ in outputs]
    files = [run.put(format_conllu(parses).encode()) for *_, parses in outputs]
    cells = [SimpleNamespace(test=SimpleNamespace(predictions=file)) for file in files]
    root, nmod, obj, dep = (0, "root"), (2, "nmod"), (1, "obj"), (0, "dep")
    assert list(count_votes(run, [gold, single], members, cells)) == [
        Votes(Counter([nmod, nmod]), Counter([root]), {nmod: "nmod:poss", root: "root"}),
        Votes(Counter([root, root]), Counter([obj]), {root: "root", obj: "obj"}),
        Votes(Counter([root, dep]), Counter([root]), {root: "root", dep: "dep"}),
    ]


def test_only_the_folds_that_hold_a_wanted_sentence_are_trained_and_only_it_is_parsed(run):
    for member in list_members(run, AuditedText([run.root / "toy.conllu"], TREES), voted_on=[7]):
        [fold] = folds_of(member)
        assert member.order == [0] and forms(run.sentences(fold.test)) == [TREES[7].forms]
        assert (TREES[7].forms in forms(run.sentences(fold.training.train))) != member.held_out
