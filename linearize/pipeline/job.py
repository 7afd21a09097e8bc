"""What a job is: a model, the options of one call, and a generator that answers one prepared sentence.

class Count(Job[int]):
    def answer(self, item):
        engine, task = yield from self.begin(item)   # The pipeline runs the kernels of a whole block together.
        results = yield from engine.order(task, 10)
        return len(results)                          # What follows the search concludes the sentence.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Generic, TypeVar

from linearize.core._table import count_missing
from linearize.core.budget import MAX_WIDTH, Budget, Steps
from linearize.core.errors import InputError, require_count
from linearize.core.options import Options
from linearize.core.sentence import Sentence
from linearize.encoding.task import Task
from linearize.engines.base import Orderer
from linearize.engines.grammar.edits import with_rules_read
from linearize.finishing.finish import Finish
from linearize.model.model import Model
from linearize.model.parts import DETOKENIZER, INFLECTOR, NETWORK
from .engines import Engines
from .prepare import Item, encode, prepare
from .scorers import with_hint, with_scorers

R = TypeVar("R")

# The searches of a block are in memory together. These keep that memory, and the wait for a block, small.
BLOCK_WORDS = 2000
HEADLESS_COST = 50  # words with a head that cost as much as one without
USUAL_WIDTH, USUAL_STEPS = 32, 10_000


class Job(ABC, Generic[R]):
    def __init__(self, model: Model, options: Options, count: int = 1) -> None:
        """`count` is the length of the lists that are wanted."""
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"there is no option {min(unknown)!r}")
        if type(seed := options.get("seed", 0)) is not int:
            raise ValueError(f"seed must be a whole number, not {seed!r}")
        require_count("n", count, MAX_WIDTH)
        self.model, self.options, self.count = model, with_rules_read(options), count
        self.engines = Engines(model, self.options)
        if options.get("network"):
            model.require(NETWORK)
        self.budget = Budget(timeout=options.get("timeout"), steps=options.get("steps"), beam=options.get("beam"))
        self.finish = Finish(
            model[INFLECTOR] if options.get("inflect") else None,
            model[DETOKENIZER] if options.get("detokenize") else None,
            model.language,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """This also tells whether an interrupted run did the same job."""
        return type(self), (self.model, dict(sorted(self.options.items())), self.count)

    @abstractmethod
    def answer(self, item: Item) -> Steps[R]: ...

    def skipped(self, error: InputError, given: Sentence) -> R:
        """What stands in the place of a bad sentence's result. A job that has nothing for it cannot skip."""
        raise error

    def prepare(self, sentence: Sentence) -> Item:
        """The sentence's clock runs from here."""
        item = prepare(sentence, self.model, self.budget.started())
        item.model = self.engines.model_for(item.sentence.rows)
        return item

    def finish_for(self, item: Item) -> Finish:
        return self.finish._replace(inflector=None) if item.is_foreign else self.finish

    def task_for(self, item: Item) -> Steps[Task]:
        finish = self.finish_for(item)
        words, spell = finish.prepare(item.sentence), partial(finish.forms, item.sentence)
        bag = yield from encode(item, words, self.budget)
        return Task(words, bag, item.budget, self.options, item.model.tuning, (), spell)

    def begin(self, item: Item) -> Steps[tuple[Orderer, Task]]:
        """The engine for the sentence, and its task with the scorers."""
        task = yield from self.task_for(item)
        engine = self.engines.choose(item, task)
        task = with_scorers(task, item.model, engine.name)
        return engine, with_hint(task, engine.name, len(task.words) - item.added) if self.options.get("hint") else task

    def block_share(self, sentence: Sentence) -> float:
        """How much of a block it fills. It comes alone if it has a clock of its own, or a scorer that may be large."""
        budget = self.budget
        if budget.timeout is not None or self.model.scorers:
            return 1
        width = max(self.count, (budget.beam or 0) / USUAL_WIDTH, (budget.steps or 0) / USUAL_STEPS)
        return width * (len(sentence.rows) + HEADLESS_COST * count_missing(sentence.rows)[0]) / BLOCK_WORDS
