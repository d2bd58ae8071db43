"""Refusing to run code that a stored model specifies, unless the user trusts the model.

This module reads only the model's JSON files. It loads no parser, and so imports no plug-in.
"""

import json
from collections.abc import Iterator

from ...data.errors import InputError
from ...parsers.neural.source import may_load_pickle
from ...parsers.registry import PLAIN_DATA, has_commands, is_plug_in
from ..store.jobs import TrainingConfig
from ..store.models import StoredModel
from .model_scheme import ParseConversion


def refuse_stored_code(model: StoredModel, conversion: ParseConversion | None, encoder_named: bool) -> None:
    """Raise an error that shows what would run, if parsing would run the model's code or load a pickle.

    Args:
        model: The model, as it was stored.
        conversion: The conversion that `--to` asks for, if any.
        encoder_named: Whether the user named the encoder, so that the model does not choose it.
    """
    actions = list(_parser_actions(model.manifest.recipe, encoder_named))
    for name, command, folder in conversion.commands() if conversion else ():
        actions.append(f"run the step {_shown(name)} as {_shown(command)} in {_shown(str(folder))}")
    if actions:
        raise InputError(
            f"parsing with this model would {', and '.join(actions)}",
            "If you trust the model's source, give --trust-model (in Python, trust_model=True).",
            path=model.folder,
        )


def _parser_actions(config: TrainingConfig, encoder_named: bool) -> Iterator[str]:
    """Yield what the parser would do that needs trust, each as a phrase that follows "would"."""
    setup = config.setup
    if has_commands(setup):
        options = f" with the options {_shown(config.options)}" if config.options else ""
        yield f"run the command {_shown(setup.get('parse'))}{options} in {_shown(setup.get('folder', '.'))}"
    elif is_plug_in(config.parser, setup):
        settings = f" with the settings {_shown(setup)}" if setup else ""
        yield f"run the plug-in {_shown(config.parser)}{settings}, which may execute the model's files"
    elif config.parser not in PLAIN_DATA:
        yield f"load the model's files with {config.parser} as a pickle, which can run any code"
    elif setup.get("jar"):
        yield f"run the Java program {_shown(setup['jar'])}"
    elif "encoder" in config.options and not encoder_named:
        encoder = str(config.options["encoder"])
        if may_load_pickle(encoder):
            yield f"load the encoder {_shown(encoder)}, whose weights may be a pickle"


def _shown(value: object) -> str:
    """Format a stored value as a study file has it, with control characters escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
