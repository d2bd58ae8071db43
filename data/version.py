"""This package's version, which is recorded with scores and results.

It is defined in `data`, the lowest layer, so that every other part of the package can import it.
"""

VERSION = "0.2.0"
