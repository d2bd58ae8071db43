"""The layout of a study's tables, one file per topic.

Each file imported below calls `registry.register`. Analyses run, and their tables appear, in this order.
To add a statistic, write a file with its rows and its table, and import that file here.
"""

# ruff: noqa: F401, I001
from . import comparisons
from . import families
from . import wins
from . import scores
from . import yardsticks
from . import claims
from . import transfer
from . import sources
from . import ranking
from . import attribution
from . import designs
from . import parsers
from . import properties
from . import displacements
from . import breakdown
from . import slices
from . import relations
from . import curves
from . import published
