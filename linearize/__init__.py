"""Put words in order: from a bag, a partial tree or a full dependency tree to a sentence and its tree."""

import logging

from .batch import Summary, order_file
from .errors import InputError, ModelError, SetupError
from .evaluation import Comparison, Evaluation, Scores, evaluate
from .formats import read, read_nbest, write
from .grammar.rules import Rule
from .linearizer import Linearizer, load, order
from .scrambling import scramble
from .sentence import AppliedRule, Ordering, Sentence, Word
from .training import train

__all__ = [
    "AppliedRule",
    "Comparison",
    "Evaluation",
    "InputError",
    "Linearizer",
    "ModelError",
    "Ordering",
    "Rule",
    "Scores",
    "Sentence",
    "SetupError",
    "Summary",
    "Word",
    "evaluate",
    "load",
    "order",
    "order_file",
    "read",
    "read_nbest",
    "scramble",
    "train",
    "write",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
