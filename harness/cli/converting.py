"""`harness convert`: a file from one scheme to another."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Json
from .output import print_json, warn


def convert(
    file: Annotated[Path, Argument(help="CoNLL-U with a tree for every sentence.")],
    to: Annotated[str, Option(metavar="SCHEME", help="ud, sud, or UD after steps, such as ud+case+aux.")],
    from_: Annotated[str, Option("--from", metavar="SCHEME", help="The scheme that FILE is in.")] = "ud",
    train: Annotated[
        Path | None,
        Option(metavar="FILE", help="UD trees of the same language, to get UD's labels back from SUD's."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Convert a file to another scheme and write CoNLL-U to standard output.

    `sud` is the steps case, mark, aux, cop, conj, flat and labels: SUD as release 2.6
    converts it. Only HEAD and DEPREL change: comments, multiword tokens and empty nodes are kept.

    Example: harness convert en_gum-ud-test.conllu --to sud > en_gum-sud-test.conllu
    """
    from ...data.conllu import format_conllu, format_sentence
    from ...data.transforms import conversion

    warnings = []

    def note(message: str) -> None:
        warnings.append(message)
        warn(message)

    converted = conversion.convert(file, to, from_=from_, train=train, warn=note)
    if as_json:
        print_json({"from": from_, "to": to, "conllu": format_conllu(converted), "warnings": warnings})
    else:
        sys.stdout.writelines(map(format_sentence, converted))
