import math
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, ClassVar, Self

from linearize._search import Search
from linearize.core.budget import UNLIMITED, Budget, Steps
from linearize.core.sentence import Word
from linearize.encoding._bag import ROOT_LABEL, Bag
from linearize.encoding.task import Result, Task
from linearize.engines.base import Curriculum, Engine, Refusal, Trainable, refuse_constraints
from linearize.engines.parser.parser import label_list
from linearize.scoring._weights import Learner
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold
from ._default import default_output
from ._learning import LearningSearch

GREEDY_STEPS = 20_000  # for the default output, past the deadline
MIX = (
    *[Setting(0, 0), Setting(1, 0), Setting(0.5, 0.5), Setting(1, 1), Setting(1, 1, 1)] * 2,
    *[Setting(0.25, 0.25, 0.25, choices=0.7), Setting(0.25, 0.25, 0.25, optional=1)],
)
Advice = Callable[[Task], tuple[Bag, list[float]]]  # the bag to search, and the cost of each of its forms


class BestFirstEngine(Engine, Trainable):
    """Its options are `unscaled`, `ngram`, and `labels`, which lists the labels that it may assign."""

    name = "best-first"
    templates = "table-1+labels/1"
    curriculum = Curriculum(8, MIX)
    option_types: ClassVar = {
        "unscaled": bool,
        "ngram": bool,
        "labels": lambda labels: [label for label in label_list(labels) if label != ROOT_LABEL],
    }
    advise: Advice | None = None

    def advised(self, advise: Advice) -> Self:
        """Return a copy that uses a LexicalSelector's advice."""
        other = copy(self)
        other.advise = advise
        return other

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        return refuse_constraints(cls.name, words)

    @property
    def jackknifed(self) -> bool:
        return bool(self.options["ngram"])

    def start(self, task: Task, count: int, **options: Any) -> Search:
        bag, tuning = task.bag, task.tuning
        usual = tuning.best_first_steps_per_word * bag.length + tuning.best_first_steps_per_fragment * bag.fragments
        return Search(bag, self.weights, steps=task.budget.step_limit(usual), count=count, **options, **self.options)

    def search(self, task: Task, count: int, **options: Any) -> Steps[list[Result]]:
        bag, costs = self.advise(task) if self.advise else (task.bag, [])
        search = self.start(task._replace(bag=bag), count, costs=costs, hint=task.hint, **options)
        yield from task.budget.spend(search)
        return self.results(search, UNLIMITED if task.budget.timeout is None else GREEDY_STEPS)

    def results(self, search: Search, patience: int = GREEDY_STEPS) -> list[Result]:
        """The best so far; the search may go on afterwards."""
        goals, names = search.results(), [*self.options["labels"], None]
        found = goals or [default_output(search, patience)]
        return [Result(*each[:-1], [names[label] for label in each[-1]], fallback=not goals) for each in found]

    def score(self, task: Task) -> Steps[float]:
        return (yield from self.search(task, 1, in_order=True))[0].score if task.bag.is_nested() else -math.inf

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        arcs = gold.label_indices(self.options["labels"])
        Budget().run(LearningSearch(bag, learner, gold.tags, gold.heads, arcs, **self.options))
