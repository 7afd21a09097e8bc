"""Put words in order: from a bag, a partial tree or a full dependency tree to a sentence and its tree."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from .batch.commands import correct_file, expand_file, order_file, rewrite_file, score_file
from .batch.run import Summary
from .core.errors import InputError, ModelError, SetupError
from .core.sentence import AppliedRule, Ordering, Sentence, Word
from .engines.grammar.rules import Rule
from .formats import read, read_nbest, write
from .linearizer import Linearizer, expand, load, order, parse, rewrite
from .treebank.scrambling import scramble

if TYPE_CHECKING:
    from .evaluation.report import Comparison, Evaluation, Scores, evaluate
    from .jobs.correcting import Correction, Move
    from .jobs.rewriting import Parse
    from .jobs.scoring import Appraisal
    from .training.recipe import train
else:
    # What ordering does not need is imported when it is first used.
    _DEFERRED = {
        ".evaluation.report": ("Comparison", "Evaluation", "Scores", "evaluate"),
        ".jobs.correcting": ("Correction", "Move"),
        ".jobs.rewriting": ("Parse",),
        ".jobs.scoring": ("Appraisal",),
        ".training.recipe": ("train",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _DEFERRED.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "AppliedRule",
    "Appraisal",
    "Comparison",
    "Correction",
    "Evaluation",
    "InputError",
    "Linearizer",
    "ModelError",
    "Move",
    "Ordering",
    "Parse",
    "Rule",
    "Scores",
    "Sentence",
    "SetupError",
    "Summary",
    "Word",
    "correct_file",
    "evaluate",
    "expand",
    "expand_file",
    "load",
    "order",
    "order_file",
    "parse",
    "read",
    "read_nbest",
    "rewrite",
    "rewrite_file",
    "score_file",
    "scramble",
    "train",
    "write",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
