"""The built-in tree transformations, or steps. Each is defined as `STEP` in one file of this package."""

from importlib import import_module

from ..transforms.step import Step

# The steps apply in this order. `aux` is in auxiliary.py because Windows allows no file named aux.
_FILES = ("case", "mark", "auxiliary", "cop", "conj", "flat", "dp", "prague", "plain", "labels")

STEPS: dict[str, Step] = {
    step.name: step for step in (import_module(f".{file}", __name__).STEP for file in _FILES)
}

SUD_HEAD_STEPS = ("case", "mark", "aux", "cop", "conj", "flat")
"""The steps that turn UD's heads into SUD's, leaving the labels as in UD."""
HEADS = "heads"
"""Shorthand for all of `SUD_HEAD_STEPS` in a scheme's name, as in `ud+heads`."""
SUD_STEPS = (*SUD_HEAD_STEPS, "labels")
"""The steps that convert UD to SUD."""
