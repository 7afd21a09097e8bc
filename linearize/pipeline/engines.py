"""Which engine takes a sentence."""

import logging
from collections.abc import Sequence
from typing import Any

from linearize.core.errors import InputError, OptionError
from linearize.core.options import Options
from linearize.core.sentence import Word, error_at
from linearize.encoding.task import Task
from linearize.engines.attachment.engine import AttachmentEngine, is_nearly_full
from linearize.engines.base import Orderer, Refusal
from linearize.engines.baselines import RandomEngine, ShortestEngine
from linearize.engines.grammar.edits import RuleLines
from linearize.model.model import Model
from linearize.model.parts import ATTACHER, BEAM, BEST_FIRST, ENGINES, GRAMMAR, SELECTOR, TREE, Key
from .prepare import Item

logger = logging.getLogger(__name__)

BASELINES: dict[str, Orderer] = {each.name: each for each in (RandomEngine(), ShortestEngine())}  # They need no model.
NAMES = ["auto", *ENGINES, *BASELINES]


class Engines:
    """Those that the options allow: parts of the model in the order of preference, or else one `given` engine."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, wanted, rules = model, options.get("engine", "auto"), options.get("rules")
        if not isinstance(wanted, Orderer) and wanted not in NAMES:
            raise ValueError(f"there is no engine {wanted!r}; choose from {', '.join(NAMES)}")
        self.given = wanted if isinstance(wanted, Orderer) else BASELINES.get(wanted)
        self.is_edited = isinstance(rules, RuleLines)
        if isinstance(rules, RuleLines):
            if wanted not in ("auto", GRAMMAR.name):
                raise OptionError(f"rules are for the grammar engine, not for {wanted}")
            self.given = edited = model[GRAMMAR].edited(rules)
            if edited.warning:
                logger.warning("%s", edited.warning)
        self.keys = [] if self.given else model.engines if wanted == "auto" else [ENGINES[str(wanted)]]
        for key in self.keys:
            model.require(key)

    @property
    def name(self) -> str:
        return (self.given or self.keys[0]).name

    def keys_in(self, model: Model) -> Sequence[Key[Any]]:
        return self.keys if model is self.model else [key for key in self.keys if key in model.engines]

    def model_for(self, words: Sequence[Word]) -> Model:
        """The view for the words' annotation scheme, unless it would have no engine. Edited rules are of the first."""
        model = self.model.for_scheme(words)
        return model if (self.given and not self.is_edited) or self.keys_in(model) else self.model

    def choose(self, item: Item, task: Task) -> Orderer:
        """The first that accepts the sentence."""
        model, keys, words, bag = item.model, self.keys_in(item.model), task.words, task.bag
        if self.given and not (refusal := self.given.refusal(words, bag)):
            return self.given
        for key in keys:
            if key is TREE and is_nearly_full(words, bag, BEAM in keys) and ATTACHER in model:
                return AttachmentEngine(model[TREE], model[ATTACHER])
            if key is TREE and bag.fragments > 1 and len(keys) > 1:
                continue
            if not (refusal := key.kind.refusal(words, bag)):
                is_advised = key is BEST_FIRST and bag.has_alternatives and SELECTOR in model
                return model[BEST_FIRST].advised(model[SELECTOR].advise) if is_advised else model[key]
        raise refused(item, refusal)


def refused(item: Item, refusal: Refusal | None) -> InputError:
    assert refusal
    index, cause = refusal
    return error_at(item.sentence, index, f"word {index + 1} {cause}, or order it with a model's beam engine")
