from .base import Arcs as Arcs
from .base import BackendError as BackendError
from .base import MissingBackend as MissingBackend
from .base import Options as Options
from .base import Parser as Parser
from .base import Parsing as Parsing
from .base import Training as Training
from .registry import load_parser as load_parser
