"""An earlier name."""

from .conversion import take_steps

flip = take_steps
