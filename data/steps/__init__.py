"""The built-in steps by name. Each is the `STEP` of one file here."""

from importlib import import_module

from ..transforms.step import Step

# In the order in which they are taken. Windows allows no file named aux.
_FILES = ("case", "mark", "auxiliary", "cop", "conj", "flat", "dp", "prague", "plain", "labels")

STEPS: dict[str, Step] = {
    step.name: step for step in (import_module(f".{file}", __name__).STEP for file in _FILES)
}

SUD_HEAD_STEPS = ("case", "mark", "aux", "cop", "conj", "flat")
HEADS = "heads"
"""Stands for those six together."""
SUD_STEPS = (*SUD_HEAD_STEPS, "labels")
"""The steps that make SUD from UD."""
