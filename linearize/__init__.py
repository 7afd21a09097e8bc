"""Put words in order: from a bag, a partial tree or a full dependency tree to a sentence and its tree."""

import logging

from .errors import InputError, ModelError
from .evaluation import Evaluation, evaluate
from .formats import read, write
from .linearizer import Linearizer, load, order
from .scrambling import scramble
from .sentence import Ordering, Sentence, Word
from .training import train

__all__ = [
    "Evaluation",
    "InputError",
    "Linearizer",
    "ModelError",
    "Ordering",
    "Sentence",
    "Word",
    "evaluate",
    "load",
    "order",
    "read",
    "scramble",
    "train",
    "write",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
