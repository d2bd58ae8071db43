"""Studies in which nothing is learned better, and one in which something is."""

from itertools import islice
from random import Random

import pytest

import own_steps
from learnability.data import convert, read_conllu, write_conllu
from learnability.data.conllu import format_conllu, stream_conllu
from learnability.data.errors import InputError
from learnability.data.sample import generate_sample
from learnability.data.steps import STEPS
from learnability.harness import RunFolder, Study, analyse, run_study
from learnability.harness.report.build import report_on
from simulated import publish


def own_step(forward, back=None):
    commands = {"command": forward, "back": back}
    return {key: ["{python}", "-IS", own_steps.__file__, name] for key, name in commands.items() if name}


OWN = {"merge": own_step("merge"), "prague": own_step("prague", "from_prague")}


def run(folder, **settings):
    run_study(study := Study(out=folder / "run", jobs=1, **{"step": OWN} | settings))
    return report_on(RunFolder.open(study.out))


def imported(folder, files, outputs, **settings):
    """`outputs` has each parser's parses, by scheme and then by seed."""
    for parser, by_scheme in outputs.items():
        for scheme, seeds in by_scheme.items():
            for seed, parse in enumerate(seeds):
                write_conllu(folder / f"{parser}.{scheme}.{seed}.conllu", parse)
    parsers = {name: {"predictions": folder / f"{name}.{{scheme}}.{{seed}}.conllu"} for name in outputs}
    settings = {"schemes": list(by_scheme)} | settings
    return run(folder, treebank={"Text": {"files": files}}, parser=parsers, derive=True, **settings)


def not_learned(report, reason="no_lead"):
    assert "learned better" not in f"{report.verdict} {report.verdict.reservations}"
    claims = report.to_json()["claims"]
    assert {claim["kind"] for claim in claims} <= {"higher", "undetected"}
    # The rule itself must stop it, and not a doubt about the files.
    assert {claim["unmet"][0] for claim in claims} == {reason}


def spoiled(trees, rate, seed):
    """Trees in which words hang on their grandparents by mistake."""
    rng = Random(seed)
    for tree in trees:
        heads = list(tree.heads)
        for word, head in enumerate(heads):
            if head and heads[head - 1] and rng.random() < rate:
                heads[word] = heads[head - 1]
        yield tree.with_arcs(heads, tree.deprels)


@pytest.fixture
def sample(tmp_path):
    """The synthetic sample in UD: its files, and its test trees."""
    splits = generate_sample()["ud"]
    for split, sentences in splits.items():
        write_conllu(tmp_path / f"{split}.conllu", sentences)
    return {"ud": {split: tmp_path / f"{split}.conllu" for split in splits}}, splits["test"]


def rewritten(folder, trees, step):
    (path := folder / "rewritten.conllu").write_text(own_steps.convert(format_conllu(trees), step))
    return read_conllu(path)


def english(folder, treebanks, sentences=None):
    """Return the UD files of a study, and real parses of its test set in UD and in SUD 2.6."""
    gold, in_ud, in_sud = (
        list(islice(stream_conllu(treebanks / f"predictions/gum-{name}.conllu"), sentences))
        for name in ("ud-gold", "ud-udpipe", "sud-udpipe")
    )
    [dev] = treebanks.glob("v2.6/ud-*/UD_English-GUM/*dev.conllu")
    write_conllu(train := folder / "train.conllu", islice(stream_conllu(dev), 150))
    write_conllu(test := folder / "test.conllu", gold)
    return {"ud": {"train": train, "dev": train, "test": test}}, in_ud, in_sud


@pytest.mark.parametrize("scheme", ["sud", *(f"ud+{step}" for step in STEPS)])
def test_neither_placebo_earns_it_on_english(tmp_path, treebanks, scheme):
    """One real parse, given as two seeds, beside that same parse converted."""
    files, in_ud, in_sud = english(tmp_path, treebanks, 200)
    train = files["ud"]["train"]
    own = list(convert(in_sud, scheme, from_="sud", train=train, sud="2.17"))
    outputs = {
        "back": {"ud": [list(convert(own, "ud", from_=scheme, train=train))] * 2, scheme: [own] * 2},
        "forward": {"ud": [in_ud] * 2, scheme: [list(convert(in_ud, scheme))] * 2},
    }
    # With no steps of the study's own, or its `prague` would take the place of the one that converted these.
    not_learned(report := imported(tmp_path, files, outputs, step={}))
    claims = {claim.parser: claim for claim in report.findings.claims}
    assert claims["back"].column("ud").delta == claims["forward"].column(scheme).delta == 0


def test_a_placebo_in_another_releases_sud_than_the_derived_one_earns_nothing(tmp_path, treebanks):
    files, _, in_sud = english(tmp_path, treebanks)
    back = list(convert(in_sud, "ud", from_="sud", train=files["ud"]["train"]))
    outputs = {"back": {"ud": [back] * 2, "sud": [in_sud] * 2}}
    with pytest.raises(InputError, match=r"SUD by the rules of release 2\.6") as refusal:
        imported(tmp_path, files, outputs, step={})
    assert "--sud 2.6" in refusal.value.remedy
    [claim] = imported(tmp_path, files, outputs, step={}, sud="2.17").findings.claims
    assert (claim.kind, claim.unmet[0]) == ("higher", "doubted_output")
    not_learned(imported(tmp_path, files, outputs, step={}, sud="2.6"))


def test_a_model_does_not_beat_its_own_output_converted_back(tmp_path, sample):
    files, gold = sample
    own = [list(spoiled(convert(gold, "sud"), 0.3, seed)) for seed in range(3)]
    back = [list(convert(parse, "ud", from_="sud", train=files["ud"]["train"])) for parse in own]
    report = imported(tmp_path, files, {"one": {"ud": back, "sud": own}})
    not_learned(report)
    [claim] = report.findings.claims
    assert claim.column("ud").delta == 0 != claim.column("sud").delta and claim.column("ud").ci[1] < 0.5


@pytest.mark.parametrize(
    ("scheme", "step", "reason"),
    [
        ("ud+prague", own_steps.prague, "no_lead"),
        ("ud+case+prague", own_steps.prague, "no_lead"),
        ("ud+merge", own_steps.merge, "one_way"),
    ],
)
def test_parses_that_an_own_step_rewrote_earn_nothing(tmp_path, sample, scheme, step, reason):
    files, gold = sample
    ours = [list(spoiled(gold, 0.3, seed)) for seed in range(3)]
    theirs = [rewritten(tmp_path, convert(parse, scheme.rpartition("+")[0]), step) for parse in ours]
    report = imported(tmp_path, files, {"one": {"ud": ours, scheme: theirs}})
    not_learned(report, reason)
    assert report.findings.claims[0].column(scheme).delta == 0


def test_a_control_earns_nothing_however_far_it_leads(tmp_path, sample):
    files, gold = sample
    bare = [tree.with_arcs(tree.heads, ["dep" if head else "root" for head in tree.heads]) for tree in gold]
    outputs = {
        "ud": [spoiled(gold, 0.6, n) for n in range(3)],
        "ud-unlabelled": [spoiled(bare, 0.1, n) for n in range(3)],
    }
    report = imported(tmp_path, files, {"one": outputs})
    not_learned(report, "no_conversion")
    assert report.findings.claims[0].leader == "ud-unlabelled"


@pytest.mark.parametrize("scheme", ["sud", "ud+prague"])
def test_a_planted_advantage_earns_it(tmp_path, sample, scheme):
    files, gold = sample
    other = list(convert(gold, "sud")) if scheme == "sud" else rewritten(tmp_path, gold, own_steps.prague)
    outputs = {
        "ud": [spoiled(gold, 0.4, n) for n in range(3)],
        scheme: [spoiled(other, 0.1, n) for n in range(3)],
    }
    report = imported(tmp_path, files, {"one": outputs})
    [claim] = report.to_json()["claims"]
    assert (claim["kind"], claim["leader"], claim["unmet"]) == ("learned_better", scheme, [])
    assert " is learned better than UD" in str(report.verdict)

    # An earlier release scored all words, and nothing as a user's scheme. No command is run to mend that.
    folder = RunFolder.open(tmp_path / "run")
    record = folder.record()
    [treebank] = record.treebanks
    schemes = {
        name: data.model_copy(update={"converted_marks": {}}) for name, data in treebank.schemes.items()
    }
    earlier = {
        "measures": 1,
        "treebanks": [treebank.model_copy(update={"schemes": schemes, "references": {}})],
    }
    found = analyse(publish(folder, record.model_copy(update=earlier)))
    if scheme == "sud":
        assert (found.yardsticks, found.claims) == (report.findings.yardsticks, report.findings.claims)
    else:
        assert (found.claims[0].kind, found.claims[0].unmet[0]) == ("higher", "not_rescored")


def test_a_step_that_fails_on_parses_costs_only_its_column(tmp_path, sample):
    files, gold = sample
    fussy = {"command": ["sh", "-c", "! grep -q wrong {input} && sed s/nsubj/subject/ {input}"]}
    ours = [tree.with_arcs(tree.heads, ["wrong", *tree.deprels[1:]]) for tree in spoiled(gold, 0.3, 0)]
    report = imported(tmp_path, files, {"one": {"ud": [ours], "ud+fussy": [ours]}}, step={"fussy": fussy})
    assert report.findings.claims[0].scored_as == []
    assert any(
        "ud's outputs are not scored as ud+fussy: the step fussy failed" in line for line in report.warnings
    )


def test_prague_coordination_and_merged_labels_on_welsh(tmp_path, treebanks):
    text = treebanks / "world/UD_Welsh-CCG/cy_ccg-ud-dev.conllu"
    settings = {"treebank": {"Welsh": {"files": {"ud": {"test": text}}}}, "folds": 5, "trials": 1}
    settings |= {"parsers": "fast-graph", "seeds": 1, "set": {"epochs": 3}}
    not_learned(run(tmp_path, schemes=["ud", "ud+prague"], **settings))
    not_learned(report := run(tmp_path, schemes=["ud", "ud+merge"], **settings), "one_way")
    [claim] = report.findings.claims
    assert claim.column("ud+merge").gain < claim.gain
    assert "merely converting UD's output gives" in str(report.verdict)


@pytest.mark.parametrize("name", ["Wolof-WTB", "Basque-BDT", "Amharic-ATT"])
def test_gold_scores_100_in_all_four_cells_though_the_rules_are_of_another_release(tmp_path, treebanks, name):
    golds, tests = {}, {}
    for scheme, folder in (("ud", "world/UD"), ("sud", "world-sud/SUD")):
        golds[scheme] = read_conllu(next(treebanks.glob(f"{folder}_{name}/*test.conllu")))[:300]
        tests[scheme] = tmp_path / f"{scheme}.conllu"
        write_conllu(tests[scheme], golds[scheme])
    files = {scheme: dict.fromkeys(("train", "dev", "test"), path) for scheme, path in tests.items()}
    outputs = {"gold": {scheme: [trees] * 2 for scheme, trees in golds.items()}}
    report = imported(tmp_path, files, outputs, sud="2.6", keep_overlap=True)
    [claim] = report.findings.claims
    assert [(gap.yardstick, gap.a, gap.b) for gap in claim.scored_as] == [("ud", 100, 100), ("sud", 100, 100)]
    assert claim.column("sud").loss[0] > 1 and claim.column("sud").coverage < 99
    assert "no_lead" in claim.unmet and "learned better" not in str(report.verdict)
