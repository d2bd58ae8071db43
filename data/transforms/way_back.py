"""An earlier name."""

from .conversion import WayBack as WayBack
