"""Every download here comes from a server on loopback that the test starts itself."""

import gzip
import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from learnability.data import LearnabilityError
from learnability.data.catalogue import PAPER_TREEBANKS
from learnability.data.download.plan import fetch
from learnability.data.download.sources import CHECKSUMS, release_url, vectors_urls
from learnability.data.treebanks import find_treebanks
from learnability.harness import load_study
from mirror import serving, tgz
from support import harness_json, in_process

TEXT = b"1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
VECTORS = gzip.compress(b"1 2\ngo 0.5 1\n")
CODES = {name: entry.code for name, entry in PAPER_TREEBANKS.items()} | {"Wolof-WTB": "wo_wtb"}
UD, SUD = "ud-treebanks-v2.0.tgz", "sud-treebanks-v2.0.tgz"


def release(scheme, codes=CODES):
    return {
        f"{scheme}-treebanks-v2.0/{scheme.upper()}_{name}/{file}": TEXT
        for name, code in codes.items()
        for file in [
            "LICENSE.txt",
            *(f"{code}-{scheme}-{split}.conllu" for split in ("train", "dev", "test")),
        ]
    }


FILES = {UD: tgz(release("ud")), SUD: tgz(release("sud")), "cc.en.300.vec.gz": VECTORS}


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEARNABILITY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def mirror():
    with serving(FILES) as server:
        yield server


def get(mirror, *arguments, **options):
    return fetch(*arguments, **{"release": "2.0", "url": mirror.url} | options)


def written():
    return sorted(path.name for path in Path().rglob("*") if path.is_file() and path.parent.name != "locks")


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_the_command_fetches_pairs_and_vectors_and_then_uses_its_cache(mirror):
    arguments = ["fetch", "EN_GUM", "wolof-wtb", "--vectors", "en"]
    arguments += ["--release", "2.0", "--url", mirror.url]
    result = harness_json(*arguments)
    assert [file["sha256"] for file in result["archives"]] == [sha256(FILES[UD]), sha256(FILES[SUD])]
    found = find_treebanks("treebanks")
    assert {each.name: each.missing() for each in found} == {"English-GUM": [], "Wolof-WTB": []}
    assert Path("vectors/cc.en.300.vec.gz").read_bytes() == VECTORS

    edited = Path("treebanks/ud-treebanks-v2.0/UD_English-GUM/LICENSE.txt")
    edited.write_bytes(b"edited")
    assert in_process(*arguments).stdout.count("already there") == 4
    assert len(mirror.asked) == 3 and edited.read_bytes() == b"edited"


def test_the_command_reports_a_failure(mirror):
    assert "404" in in_process("fetch", "paper", "--url", mirror.url, expect=2).stderr


def test_named_sets(mirror):
    mirror.files |= dict.fromkeys(vectors_urls(["paper"]), VECTORS)
    assert len(get(mirror, ["paper"], ["paper"]).vectors) == 18
    assert [each.name for each in find_treebanks("treebanks")] == sorted(PAPER_TREEBANKS)
    everything = get(mirror, ["all"], schemes=["SUD"]).treebanks
    assert [(each.scheme, each.name) for each in everything if each.written] == [("sud", "Wolof-WTB")]


def test_world_is_what_that_study_needs_of_todays_ud(mirror, monkeypatch):
    *there, renamed = load_study("world").treebanks
    assert len(there) == 64 and set(PAPER_TREEBANKS) < set(there)
    monkeypatch.delitem(CHECKSUMS, "ud-treebanks-v2.17.tgz")
    mirror.files["ud-treebanks-v2.17.tgz"] = tgz(release("ud", dict.fromkeys([*there, "Irish-IDT"], "xx")))
    assert f"lacks {renamed}," in in_process("fetch", "world", "--url", mirror.url).stderr
    assert mirror.asked == ["ud-treebanks-v2.17.tgz"]
    assert [each.name for each in find_treebanks("treebanks")] == there


def test_the_sample_is_written_with_no_download_and_never_over_itself(mirror):
    get(mirror, ["sample"])
    [found] = find_treebanks("treebanks")
    assert (found.name, found.missing(), mirror.asked) == ("Synthetic-Sample", [], [])
    assert [each.written for each in get(mirror, ["Sample"]).treebanks] == [False, False]


def test_progress_reaches_the_size(mirror):
    calls = []
    get(mirror, [], ["en"], progress=lambda *call: calls.append(call))
    assert calls[-1] == (f"{mirror.url}/cc.en.300.vec.gz", len(VECTORS), len(VECTORS))


def test_runs_at_once_download_once(mirror):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: get(mirror, ["en_gum"]), range(3)))
    assert sorted(mirror.asked) == [SUD, UD]
    assert sum(each.written for result in results for each in result.treebanks) == 2


@pytest.mark.parametrize(
    ("body", "withheld", "message"),
    [
        (None, 0, "answered 404"),
        (b"\n<!DOCTYPE html><p>Sign in", 0, "an HTML page"),
        (b"", 0, "not a gzip file"),
        (FILES[UD], 100, "cut short"),
        (FILES[UD][:-4], 0, "cut short or damaged"),
        (FILES[UD][:-8] + bytes(4) + FILES[UD][-4:], 0, "cut short or damaged"),
    ],
    ids=["missing", "page", "empty", "connection-lost", "served-short", "damaged"],
)
def test_a_bad_download_leaves_nothing_and_can_be_retried(mirror, body, withheld, message):
    mirror.files[UD], mirror.withheld = body, withheld
    with pytest.raises(LearnabilityError, match=f"{UD}: .*{message}"):
        get(mirror, ["en_gum"])
    assert written() == []
    mirror.files[UD], mirror.withheld = FILES[UD], 0
    assert len(get(mirror, ["en_gum"]).treebanks) == 2


def test_a_server_that_has_stopped(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(LearnabilityError, match="cannot be reached"):
        get(mirror, [], ["en"])


def test_a_known_checksum_holds_for_mirrors_and_local_copies(mirror):
    name = "ud-treebanks-v2.6.tgz"
    mirror.files[name] = FILES[UD]
    with pytest.raises(LearnabilityError, match=f"is {sha256(FILES[UD])}, not {CHECKSUMS[name]}"):
        get(mirror, ["en_gum"], release="2.6")
    assert written() == []
    Path(name).write_bytes(FILES[UD])
    with pytest.raises(LearnabilityError, match=CHECKSUMS[name]):
        get(mirror, archives=[Path(name)])
    given = get(mirror, ["en_gum"], url=f"{mirror.url}/{name}", sha256=sha256(FILES[UD]).upper())
    assert given.archives[0].checksum == "verified"


def test_a_recorded_checksum_holds_from_then_on(mirror):
    [file] = get(mirror, [], ["en"]).vectors
    assert Path(f"{file.path}.sha256").read_text() == f"{sha256(VECTORS)}  cc.en.300.vec.gz\n"
    other = mirror.files[file.path.name] = gzip.compress(b"other 1\n")
    file.path.write_bytes(other)
    with pytest.raises(LearnabilityError, match="Delete it"):
        get(mirror, [], ["en"])
    file.path.unlink()
    with pytest.raises(LearnabilityError, match=f"not {file.sha256}"):
        get(mirror, [], ["en"])
    assert get(mirror, [], ["en"], sha256=sha256(other)).vectors[0].downloaded


def test_a_local_archive_needs_no_server(mirror):
    archive = Path("my copy; é.tgz")
    archive.write_bytes(tgz({"./SUD_X-Y/x_y-sud-test.conllu": TEXT, "./SUD_X-Y/link": "README", "a": b""}))
    get(mirror, archives=[archive], out=Path("here"))
    assert [path.as_posix() for path in Path("here").glob("*/*")] == ["here/SUD_X-Y/x_y-sud-test.conllu"]
    assert mirror.asked == []


def test_a_treebank_that_one_scheme_lacks_unpacks_nothing(mirror):
    mirror.files[SUD] = tgz(release("sud", {"English-GUM": "en_gum"}))
    with pytest.raises(LearnabilityError, match=f"{SUD}: unknown treebank 'Wolof-WTB'"):
        get(mirror, ["en_gum", "Wolof-WTB"])
    with pytest.raises(LearnabilityError, match="Did you mean 'English-GUM'"):
        get(mirror, ["Englsh-GUM"])
    assert not Path("treebanks").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("UD_X-Y/../../../a", TEXT),
        ("{here}/UD_X-Y/a", TEXT),
        ("UD_X-Y\\..\\a", TEXT),
        ("UD_X-Y/a.conllu", ".."),
    ],
)
def test_members_that_lead_outside_are_refused(mirror, tmp_path, name, content):
    Path("bad.tgz").write_bytes(tgz(release("ud") | {name.format(here=tmp_path): content}))
    with pytest.raises(LearnabilityError, match="a link or points outside"):
        get(mirror, archives=[Path("bad.tgz")])
    assert written() == ["bad.tgz"]


@pytest.mark.parametrize(("content", "message"), [(VECTORS, "not a tar"), (tgz({"a": b""}), r"no UD_\*")])
def test_an_archive_of_something_else(mirror, content, message):
    Path("other.tgz").write_bytes(content)
    with pytest.raises(LearnabilityError, match=message):
        get(mirror, archives=[Path("other.tgz")])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"treebanks": []}, "nothing was named"),
        ({"schemes": ["sudd"]}, "Did you mean 'sud'"),
        ({"release": "latest"}, "not a release number"),
        ({"vectors": ["English"]}, "not a language code"),
        ({"url": "some/folder"}, "--archive"),
        ({"sha256": "abc"}, "not a SHA-256"),
        ({"sha256": "a" * 64}, "one file, not 2"),
        ({"archives": [Path("absent.tgz")]}, "no such file"),
    ],
)
def test_bad_requests_are_refused_before_any_download(mirror, options, message):
    with pytest.raises(LearnabilityError, match=message):
        get(mirror, **{"treebanks": ["en_gum"]} | options)
    assert mirror.asked == []


def test_addresses_are_built_without_contacting_anyone():
    assert release_url("ud", "2.6").endswith("/11234/1-3226/ud-treebanks-v2.6.tgz")
    with pytest.raises(LearnabilityError, match=r"address of UD 2\.1 is not known"):
        release_url("ud", "2.1")


@pytest.mark.parametrize("encoded", [bytes, gzip.compress], ids=["only labelled", "compressed again"])
def test_a_reply_with_a_content_encoding_gives_the_published_file(mirror, encoded):
    mirror.encoding, mirror.files = "gzip", {name: encoded(body) for name, body in FILES.items()}
    fetched = get(mirror, ["en_gum"], ["en"], schemes=["ud"])
    assert [file.path.read_bytes() for file in (*fetched.archives, *fetched.vectors)] == [FILES[UD], VECTORS]
    mirror.files["cc.de.300.vec.gz"] = gzip.compress(b"<!DOCTYPE html><p>Log in")
    with pytest.raises(LearnabilityError, match="HTML page"):
        get(mirror, [], ["de"])


def test_vectors_that_were_there_are_not_credited_to_a_server(mirror):
    [first], [again] = (get(mirror, [], ["en"], url=url).vectors for url in (mirror.url, f"{mirror.url}/b"))
    assert (first.source, len(mirror.asked)) == (f"{mirror.url}/cc.en.300.vec.gz", 1)
    assert (again.source, again.downloaded) == (str(again.path), False)


def test_ud_2_18_has_a_known_checksum():
    assert CHECKSUMS["ud-treebanks-v2.18.tgz"].startswith("a93fe8520bc4c5ff")
