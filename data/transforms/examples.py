"""Earlier names."""

from ..steps import STEPS

DESCRIPTIONS = {name: step.description for name, step in STEPS.items()}
EXAMPLES = {name: step.example for name, step in STEPS.items()}
