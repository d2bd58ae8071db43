"""The bundled sample: synthetic English-like sentences in UD and SUD, generated when asked for."""

from .splits import SAMPLE_NAME, generate_sample

__all__ = ["SAMPLE_NAME", "generate_sample"]
