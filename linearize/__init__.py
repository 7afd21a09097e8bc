"""Put words in order: from a bag, a partial tree or a full dependency tree to a sentence and its tree."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .batch.commands import correct_file, expand_file, order_file, rewrite_file, score_file
    from .batch.run import Summary
    from .core.errors import InputError, ModelError, SetupError
    from .core.sentence import AppliedRule, Ordering, Sentence, Word
    from .engines.grammar.rules import Rule
    from .evaluation.report import Comparison, Evaluation, Scores, evaluate
    from .formats import read, read_nbest, write
    from .jobs.correcting import Correction, Move
    from .jobs.rewriting import Parse
    from .jobs.scoring import Appraisal
    from .linearizer import Linearizer, expand, load, order, parse, rewrite
    from .training.recipe import train
    from .treebank.scrambling import scramble
else:
    # A name's module is imported when the name is first used, so that a command pays only for its own.
    _MODULES = {
        ".batch.commands": ("correct_file", "expand_file", "order_file", "rewrite_file", "score_file"),
        ".batch.run": ("Summary",),
        ".core.errors": ("InputError", "ModelError", "SetupError"),
        ".core.sentence": ("AppliedRule", "Ordering", "Sentence", "Word"),
        ".engines.grammar.rules": ("Rule",),
        ".evaluation.report": ("Comparison", "Evaluation", "Scores", "evaluate"),
        ".formats": ("read", "read_nbest", "write"),
        ".jobs.correcting": ("Correction", "Move"),
        ".jobs.rewriting": ("Parse",),
        ".jobs.scoring": ("Appraisal",),
        ".linearizer": ("Linearizer", "expand", "load", "order", "parse", "rewrite"),
        ".training.recipe": ("train",),
        ".treebank.scrambling": ("scramble",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(module, __name__), name))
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
