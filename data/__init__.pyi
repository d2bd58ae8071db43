from .conllu import read_conllu as read_conllu
from .conllu import write_conllu as write_conllu
from .errors import InputError as InputError
from .errors import LearnabilityError as LearnabilityError
from .sentence import Sentence as Sentence
