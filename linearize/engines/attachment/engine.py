"""The tree engine for nearly full trees: it orders a few completions, and picks one by the sum of the scores."""

import math
from collections.abc import Sequence
from functools import partial
from heapq import nlargest

from linearize.core.budget import Steps
from linearize.core.sentence import Word, reordered
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.base import Orderer
from linearize.engines.tree.engine import TreeEngine
from linearize.scoring.scorer import reach
from .attacher import Attacher
from .decisions import Assignment, OpenDecisions, wants_labels
from .trials import Trials

MAX_UNATTACHED = 16  # the most fragments beyond the first
USUAL_UNATTACHED, USUAL_SHARE = 1, 0.2  # up to this number or share of the words, it beats the beam engine
TURNS = 8  # rounds of lengthening an n-best list


def is_nearly_full(words: Sequence[Word], bag: Bag, has_beam: bool) -> bool:
    """Whether the bag is a nearly full tree. Given a beam engine, it counts only if this engine does better."""
    unattached = bag.fragments - 1
    if unattached:
        limit = max(USUAL_UNATTACHED, USUAL_SHARE * bag.length) if has_beam else MAX_UNATTACHED
        if unattached > min(limit, MAX_UNATTACHED) or all(word.head is None for word in words):
            return False
    elif not bag.has_alternatives and not wants_labels(words):
        return False
    return bag.required > 0 and bag.schedule is None


class AttachmentEngine(Orderer):
    name = TreeEngine.name

    def __init__(self, tree: TreeEngine, attacher: Attacher) -> None:
        self.tree, self.attacher = tree, attacher

    def trials(self, task: Task, count: int) -> Trials:
        return Trials(task, OpenDecisions(task.words, task.bag, self.attacher, count))

    def best_orders(self, count: int, threshold: float, task: Task) -> Steps[list[Result]]:
        results = (yield from self.tree.search(task, count))[:count]
        return [result for result in results if result.score >= results[0].score - threshold]

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        return self.order(task._replace(scorers=()), count)

    def order(self, task: Task, count: int) -> Steps[list[Result]]:
        trials = self.trials(task, count)
        yield from trials.climb(trials.decisions.likeliest(), partial(self.best_orders, 1, 0))
        if task.scorers:
            yield from trials.run([trials.best()], partial(self.best_orders, *reach(task.scorers)))
        if count > 1:
            yield from self.lengthen(trials, count)
        return trials.ranking()

    def lengthen(self, trials: Trials, count: int) -> Steps[None]:
        """Add further orders of the assignments that reach the list, and further assignments while it is short.

        The i-th best assignment seldom has more than 1/i of the list.
        """
        listed: set[Assignment] = set()
        for turns_left in reversed(range(TURNS if trials.task.budget.timeout is None else 2)):
            ranking = trials.ranking()
            floor = ranking[count - 1].score if len(ranking) >= count else -math.inf
            for rank, assignment in enumerate(nlargest(count // 2, trials.scores, key=trials.scores.__getitem__), 1):
                if assignment not in listed and trials.scores[assignment] >= floor:
                    yield from trials.run([assignment], partial(self.tree.order, count=count // rank))
                    listed.add(assignment)
            is_done = not turns_left or trials.is_late or len(trials.ranking()) >= count
            if is_done or not (yield from trials.widen(count, partial(self.best_orders, 1, 0))):
                return

    def score(self, task: Task) -> Steps[float]:
        return self.appraise(task._replace(scorers=()))

    def appraise(self, task: Task) -> Steps[float]:
        """The score of the best assignment found for the input's order. No word may be optional."""
        # the input's order, as indices into an assignment's words
        order = sorted(range(task.bag.length), key=task.bag.sources.__getitem__)

        def as_given(full: Task) -> Steps[list[Result]]:
            words = reordered(full.words, order)
            return [Result((yield from self.tree.score(full._replace(words=words, bag=full.bag.alike(words)))), order)]

        trials = self.trials(task, 1)
        yield from trials.climb(start := trials.decisions.likeliest(), as_given)
        if task.bag.fragments > 1 and task.bag.is_nested() and (nested := trials.decisions.nested()) != start:
            yield from trials.climb(nested, as_given)
        return trials.scores[trials.best()]
