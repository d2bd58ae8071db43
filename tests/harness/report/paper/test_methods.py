"""The method says what this study did, and cites what it used."""

import re

import pytest

from learnability.eval import LabelPolicy
from learnability.harness import analyse
from learnability.harness.report.paper.build import LIBRARY, bibliography, methods
from learnability.harness.report.paper.parser_sentences import ADAPTERS
from learnability.parsers.registry import ADAPTERS as REGISTERED
from simulated import change_cells, publish, simulated_run, with_settings


def said(run, **settings):
    record = run.record()
    record = with_settings(record, **settings)
    return re.sub(r"^%.*|\\allowbreak\{}", "", methods(analyse(run, record)), flags=re.MULTILINE)


def cited(text):
    return set(re.findall(r"@\w+\{([a-z-]+)-\d+,", bibliography(text)))


def test_one_model_on_one_treebank_claims_no_seeds_pooling_or_other_parsers(tmp_path):
    text = said(simulated_run(tmp_path, parsers={"udpipe": "transition"}))
    assert "We used One in UD and SUD." in text
    assert "we ran 3 trials on each treebank and scheme" in text
    assert "with one model per system, not that across seeds" in text
    assert r"labels:sud\textbar{}punct:drop" in text
    assert not re.search(
        "fold|fresh seeds|pooled|synthetic|derived|predicted|step|transformation|interaction", text
    )
    assert cited(text) == {"nivre", "gerdes", "straka", "zeman", "holm", "mcnemar", "tuora"}


def test_seeds_and_several_treebanks(tmp_path):
    run = simulated_run(tmp_path, "ABCDE", seeds=3, fractions=[0.5], synthetic=True, yardsticks={"ud": 0})
    text = said(run, punct="keep", dev_fraction=0.2, set={"epochs": 5})
    for phrase in (
        "5 treebanks, A, B, C, D and E,",
        "The data is synthetic",
        "Punctuation was kept",
        r"20\% of the training sentences were held out",
        "We fixed epochs = 5",
        "means over 3 further training runs",
        r"samples of 50\%",
        "scored in, UD.",
        "test sentences and across seeds",
        "Spearman's correlation",
    ):
        assert phrase in text
    assert cited(text) >= {"paule", "higgins"}


def test_the_label_policy_of_a_study_without_sud(tmp_path):
    run = simulated_run(tmp_path, contrasts=())
    publish(run, run.record().model_copy(update={"policy": LabelPolicy("conll18", ("obl:tmod",))}))
    text = said(run, schemes=["ud"])
    assert "labels cut at the first colon, leaving obl:tmod uncut" in text
    assert "gerdes" not in cited(text)


@pytest.mark.parametrize(
    ("options", "phrase", "works"),
    [
        (("FacebookAI/xlm-roberta-base", None, 1), "two thirds of the way up", {"dozat", "conneau"}),
        (("my_bert", 4, 0), r"layer 4 of the frozen encoder my\_bert with no context layer", {"dozat"}),
    ],
)
def test_a_variant_is_described_by_its_adapter_and_encoder(tmp_path, options, phrase, works):
    run = simulated_run(tmp_path, parsers={"probe": "graph"})
    chosen = dict(zip(("encoder", "layer", "context_layers"), options, strict=True))
    change_cells(
        run, lambda cell: {"trials": [t.model_copy(update={"options": chosen}) for t in cell.trials]}
    )
    text = said(run, parser={"probe": {"use": "neural-graph"}})
    assert phrase in text
    assert cited(text) & {"dozat", "conneau"} == works


def test_folds_derived_sud_and_a_control(toy):
    for path in toy.split("sud", "test").parent.iterdir():
        path.unlink()
    toy.run(folds=2, derive=True, trials=1, controls="unlabelled")
    text = methods(analyse(toy.out))
    assert "over 2 folds" in text and "between sentences and between folds" in text
    assert "we derived them from UD" in text
    assert "In UD-unlabelled and SUD-unlabelled, all labels" in text
    assert "an external graph-based parser" in text and "with no search" in text
    assert "given splits" not in text


def test_imported_output_and_predicted_tags(tmp_path):
    run = simulated_run(tmp_path, parsers={"fast-graph": "graph", "mate": "graph"}, seeds=2)
    record = run.record()
    ours, theirs = record.parsers
    changes = {
        "parsers": [
            ours.model_copy(update={"inputs": ["form", "upos"]}),
            theirs.model_copy(update={"imported": True}),
        ],
        "treebanks": [record.treebanks[0].model_copy(update={"tagging": {"test": 93.21}})],
    }
    text = said(publish(run, record.model_copy(update=changes)))
    assert "mate was run outside the study: we scored its output for 2 seeds" in text
    assert "The input of fast-graph" in text and "For fast-graph we ran" in text
    assert "predicted UPOS" in text and r"93.2\%" in text and "gold UPOS" not in text
    assert "bohnet" not in cited(text)


def test_every_adapter_is_described_and_every_work_can_be_cited():
    assert ADAPTERS.keys() >= REGISTERED.keys()
    source = "".join(path.read_text() for path in LIBRARY.parents[1].glob("*_sentences.py"))
    assert bibliography(source.replace("{{", "{")) == LIBRARY.read_text()
