"""`harness parse` and `harness convert`: the same words with new trees, as CoNLL-U."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Device, Json, Sud
from .output import WarningLog, print_json, warn


def parse(
    model: Annotated[Path, Argument(help="The model folder that `harness train` prints.")],
    file: Annotated[Path, Argument(help="CoNLL-U with the columns that the model was trained on.")],
    device: Device = None,
    as_json: Json = False,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME|DIR", help="Where a neural parser's encoder is, if it has moved."),
    ] = None,
    to: Annotated[str | None, Option(metavar="SCHEME", help="Convert the parse, such as to ud.")] = None,
    from_: Annotated[
        str | None, Option("--from", metavar="SCHEME", help="The scheme of a model from an earlier release.")
    ] = None,
    trust_model: Annotated[
        bool, Option("--trust-model", help="Let the model run its stored commands or load a pickle.")
    ] = False,
) -> None:
    """Parse a file and write CoNLL-U to standard output.

    Only HEAD and DEPREL change: comments, multiword tokens and empty nodes are kept. A model
    trained with --tags predicted also fills in blank UPOS. Punctuation that training dropped is
    attached by UD's guidelines.

    Example: harness parse runs/sample/trials/KEY/model text.conllu > parsed.conllu
    """
    from ...data.conllu import format_conllu
    from ..run import parsing

    parsed = parsing.parse(model, file, device or "cpu", encoder, to=to, from_=from_, trust_model=trust_model)
    for message in parsed.warnings:
        warn(message)
    if as_json:
        print_json({"conllu": format_conllu(parsed.sentences), "warnings": parsed.warnings})
    else:
        sys.stdout.write(format_conllu(parsed.sentences))


def convert(
    file: Annotated[Path, Argument(help="CoNLL-U with a tree for every sentence.")],
    to: Annotated[str, Option(metavar="SCHEME", help="ud, sud, or UD after steps, such as ud+case+aux.")],
    from_: Annotated[str, Option("--from", metavar="SCHEME", help="The scheme that FILE is in.")] = "ud",
    train: Annotated[
        Path | None,
        Option(metavar="FILE", help="UD trees of the same language, to get UD's labels back from SUD's."),
    ] = None,
    as_json: Json = False,
    sud: Sud = None,
    study: Annotated[
        str | None, Option(metavar="FILE", help="A study file, whose steps and `sud` the schemes may use.")
    ] = None,
) -> None:
    """Convert a file to another scheme and write CoNLL-U to standard output.

    `sud` is the steps case, mark, aux, cop, conj, flat and labels: SUD as release 2.17
    converts it, or with --sud 2.6 as 2.6 does. Back-conversion reads any release. Only HEAD and
    DEPREL change: comments, multiword tokens and empty nodes are kept.

    Example: harness convert en_gum-ud-test.conllu --to sud > en_gum-sud-test.conllu
    """
    from ...data.conllu import format_conllu, format_sentence
    from ...data.transforms import conversion

    warnings = WarningLog()
    if study:
        from ..prepare.converter import convert_by_study
        from ..study.file import load_study

        converted = convert_by_study(
            load_study(study).overridden(sud=sud), file, to, from_, train, warnings.add
        )
    else:
        converted = conversion.convert(file, to, from_=from_, train=train, warn=warnings.add, sud=sud)
    if as_json:
        print_json({"from": from_, "to": to, "conllu": format_conllu(converted), "warnings": warnings})
    else:
        sys.stdout.writelines(map(format_sentence, converted))
