"""The interface of scorers, and the reranking of any engine's best orders with them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from linearize.core.budget import Sliced, Steps
from linearize.core.tuning import Tuning, Weighting
from linearize.encoding.task import Result, Task
from ._incremental import IncrementalScorer
from .confidence import RIVALS

Search = Callable[[Task, int], Steps[list[Result]]]  # for so many orders


class Rescoring(Sliced, Protocol):
    def scores(self) -> Sequence[float]:
        """Once the work is over: each order's log probability."""


class Scorer(Protocol):
    time_share: float  # the share of a timeout that a search leaves for reranking

    def weighting(self, engine: str, tuning: Tuning) -> Weighting | None:
        """How it works with the engine of that name; None if it does not help there."""

    def incremental_scorer(self, task: Task, weight: float) -> IncrementalScorer:
        """The scores of the next words. Over a whole sentence they sum to `weight` times that of `rescore`."""

    def rescore(self, task: Task, results: Sequence[Result]) -> Rescoring:
        """The scores of whole orders."""


class Weighted(NamedTuple):
    """A scorer as an engine gets it, with the fields of its `Weighting`."""

    scorer: Scorer
    weight: float
    width: int
    threshold: float
    is_relative: bool = False  # whether its scores count from the one that it gives to the engine's best order


def reach(scorers: Sequence[Weighted]) -> tuple[int, float]:
    """The largest beam width and beam threshold that any of the scorers asks for."""
    return max(each.width for each in scorers), max(each.threshold for each in scorers)


def add_scores(results: Iterable[Result], weight: float, scores: Iterable[float]) -> list[Result]:
    """Add another model's weighted scores to an engine's. All score combination goes through this function."""
    return [Result(each.score + weight * score, *each[1:]) for each, score in zip(results, scores, strict=True)]


def ranked(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -result.score)


def rescored(task: Task, results: list[Result]) -> Steps[list[Result]]:
    """Add the scores of the task's scorers; those of a relative one, less what it gives to the first result.

    If time runs out, return the results unchanged but marked as fallbacks.
    """
    totals = results
    for scorer, weight, _, _, is_relative in task.scorers:
        if not (yield from task.budget.spend(rescoring := scorer.rescore(task, results))):
            return [result._replace(fallback=True) for result in results]
        logprobs = rescoring.scores()
        totals = add_scores(totals, weight, [each - logprobs[0] for each in logprobs] if is_relative else logprobs)
        totals = [each._replace(logprob=logprob) for each, logprob in zip(totals, logprobs, strict=True)]
    return totals


def rerank(search: Search, task: Task, count: int) -> Steps[list[Result]]:
    """Relative scorers need not be asked if no other order is near the engine's best."""
    width, threshold = reach(task.scorers)
    budget = task.budget.leaving(max(each.scorer.time_share for each in task.scorers))
    is_relative = all(each.is_relative for each in task.scorers)
    margin = threshold if is_relative and count == 1 else math.inf
    results = yield from search(task._replace(budget=budget, margin=margin), max(count, width))
    near = results[:count] + [result for result in results[count:] if result.score >= results[0].score - threshold]
    if len(near) == 1 and is_relative:
        return results[:RIVALS]
    return ranked((yield from rescored(task, near)))
