from itertools import product
from pathlib import Path

from learnability.data.catalogue import PAPER_RELEASE, PAPER_TREEBANKS
from learnability.data.download.sources import vectors_urls
from learnability.harness.prepare.vectors import vectors_source
from learnability.harness.study.file import load_study
from learnability.harness.study.search import plan_searches
from support import harness_json


def test_a_dry_run_counts_the_papers_models_without_data(tmp_path):
    result = harness_json("run", "--dry-run", "paper", cwd=tmp_path)
    assert result["models"] == 1764
    assert [parser["trials"] for parser in result["parsers"]] == [882, 294, 168, 210, 210]
    assert list(tmp_path.iterdir()) == []


def test_it_reads_what_fetch_writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = load_study("paper")
    assert study.treebanks == list(PAPER_TREEBANKS)
    assert study.data == [Path.cwd() / f"treebanks/{s}-treebanks-v{PAPER_RELEASE}" for s in ("ud", "sud")]
    for name, entry in PAPER_TREEBANKS.items():
        [file] = vectors_urls([entry.language_code])
        assert vectors_source(study, name) == Path.cwd() / "vectors" / file


def test_the_searches_are_those_of_the_paper():
    searches = {search.name: search for search in plan_searches(load_study("paper"))}

    def tried(parser, *names):
        return sorted(
            tuple(getattr(draw.options, name) for name in names) for draw in searches[parser].configs
        )

    assert tried("udpipe", "run", "transition_system") == list(
        product(range(1, 8), ["link2", "projective", "swap"])
    )
    assert tried("mate", "decodeTH") == [(0.1,), (0.15,), (0.2,), (0.3,), (0.4,), (0.5,), (0.75,)]
    assert tried("combo", "head_lr", "dropout", "epochs") == list(product([0.001, 0.002], [0.25, 0.4], [100]))
    for mode in ("uuparser-transition", "uuparser-graph"):
        assert tried(mode, "epochs", "pos_emb_size") == [(30, 20)] * 5
        assert len({draw.seed for draw in searches[mode].configs}) == 5
    assert searches["udpipe"].inputs == ["form", "upos", "feats"]
    assert searches["mate"].inputs == ["form", "upos"]
