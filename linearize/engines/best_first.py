"""The system of Zhang (2013): anytime search that builds order and tree together."""

from .._bag import Bag
from .._default import default_output
from .._guided import GuidedSearch
from .._search import Search
from .._weights import Learner
from ..budget import Budget
from ..scrambling import Setting
from ..treebank import Gold
from .base import Engine, Result, Weighted

# Given arcs leave fewer hypotheses worth scoring, and make each costlier to find.
STEPS_PER_WORD = 200
STEPS_PER_FRAGMENT = 1000


class BestFirst(Engine, Weighted):
    name = "best-first"
    templates = "table-1+spelling/1"
    table_bits = 22
    epochs = 8
    settings = (Setting(0, 0), Setting(1, 0), Setting(0.5, 0.5), Setting(1, 1))
    jackknifed = False

    @property
    def scaled(self) -> bool:
        return not self.options.get("unscaled")

    def start(self, bag: Bag, budget: Budget, count: int, *, in_order: bool = False) -> Search:
        steps = budget.step_limit(STEPS_PER_WORD * bag.length + STEPS_PER_FRAGMENT * bag.fragments)
        return Search(bag, self.weights, scaled=self.scaled, steps=steps, count=count, in_order=in_order)

    def search(self, bag: Bag, budget: Budget, count: int) -> list[Result]:
        search = self.start(bag, budget, count)
        budget.spend(search)
        return [Result(*goal) for goal in search.results()] or [Result(*default_output(search), fallback=True)]

    def score(self, bag: Bag, budget: Budget) -> float:
        search = self.start(bag, budget, 1, in_order=True)
        budget.spend(search)
        return (search.results() or [default_output(search)])[0][0]

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        Budget().spend(GuidedSearch(bag, learner, gold.tags, gold.heads, scaled=self.scaled))
