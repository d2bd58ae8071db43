"""The built-in tagger beside UDPipe's: accuracy on test, and what jackknifing costs.

Run: python benchmarks/tagger.py DATA... --out runs/tagger
DATA holds English-GUM and Wolof-WTB in UD. UDPipe's taggers take minutes to train, and are kept in --out.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from ufal import udpipe

from learnability.data import Sentence, find_treebanks
from learnability.data.prepare import prepare
from learnability.data.treebanks import choose_treebank
from learnability.eval import LabelPolicy
from learnability.parsers import Training, load_parser
from learnability.parsers.fast.tagger import Tagger, jackknife
from measuring import conclude

TREEBANKS = ["English-GUM", "Wolof-WTB"]
UPOS_ONLY = "models=1;use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"

Sentences = Sequence[Sentence]


def for_udpipe(sentences: Sentences, tagged: bool) -> list[udpipe.Sentence]:
    converted = [udpipe.Sentence() for _ in sentences]
    for sentence, target in zip(sentences, converted, strict=True):
        for form, tag in zip(sentence.forms, sentence.upos, strict=True):
            target.addWord(form).upostag = tag if tagged else ""
    return converted


def tag_with_udpipe(train: Sentences, dev: Sentences, test: Sentences, path: Path) -> list[Sentence]:
    if not path.exists():
        data, error = (for_udpipe(train, True), for_udpipe(dev, True)), udpipe.ProcessingError()
        path.write_bytes(udpipe.Trainer.train("morphodita_parsito", *data, "none", UPOS_ONLY, "none", error))
    model, tagged = udpipe.Model.load(str(path)), []
    for sentence, target in zip(test, for_udpipe(test, False), strict=True):
        model.tag(target, udpipe.Model.DEFAULT)
        tagged.append(replace(sentence, upos=tuple(word.upostag for word in list(target.words)[1:])))
    return tagged


def accuracy(gold: Sentences, tagged: Sentences) -> float:
    pairs = [pair for a, b in zip(gold, tagged, strict=True) for pair in zip(a.upos, b.upos, strict=True)]
    return 100 * sum(a == b for a, b in pairs) / len(pairs)


def cpu_seconds(work: Callable[[Sentences, Sentences], object], train: Sentences, dev: Sentences) -> float:
    work(train[:10], dev[:10])  # To load the compiled code.
    start = process_time()
    work(train, dev)
    return process_time() - start


def train_parser(train: Sentences, dev: Sentences) -> None:
    parser = load_parser("fast-transition")
    with TemporaryDirectory() as folder:
        parser.train(Training(train, dev, Path(folder), Path(folder), parser.schema(), 1, LabelPolicy()))


def tag_all(train: Sentences, dev: Sentences) -> None:
    jackknife(train)
    Tagger.train(train, dev).tag(dev)


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path, nargs="+")
    options.add_argument("--out", type=Path, default=Path("runs/tagger"))
    given = options.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    found, targets = find_treebanks(*given.data, schemes=["ud"]), {}
    for name in TREEBANKS:
        versions = choose_treebank(name, found).read(["ud"])
        train, dev, test = (versions["ud"][split] for split in ("train", "dev", "test"))
        ours = accuracy(test, Tagger.train(train, dev).tag(test))
        theirs = accuracy(test, tag_with_udpipe(train, dev, test, given.out / f"{name}.udpipe"))
        print(f"{name}: {accuracy(train, jackknife(train)):.2f} on train, jackknifed")
        prepared = prepare(versions, keep_overlap=True).versions["ud"]
        tagging = cpu_seconds(tag_all, train, dev)
        trial = cpu_seconds(train_parser, prepared["train"], prepared["dev"])
        targets |= {
            f"{name}: {ours:.2f}, at most 0.5 under UDPipe's {theirs:.2f}": ours >= theirs - 0.5,
            f"{name}: tagging takes {tagging:.2f} s, at most twice a parser's {trial:.2f}": tagging
            <= 2 * trial,
        }
    conclude(targets)


if __name__ == "__main__":
    main()
