from .labels import LabelPolicy as LabelPolicy
from .scores import Evaluation as Evaluation
from .scores import evaluate as evaluate
