"""Trying assignments of one sentence: each is ordered as a full tree, and all get scores on one scale."""

import math
from collections.abc import Callable, Iterable
from heapq import nlargest

from linearize.core.budget import OutOfTime, Steps
from linearize.encoding.task import Result, Task
from linearize.scoring.scorer import add_scores, ranked, rescored
from .decisions import MARGIN, Assignment, OpenDecisions

MAX_CHANGES, MAX_CHANGED_WORDS = 16, 2048  # limits on the trials for one sentence

Search = Callable[[Task], Steps[list[Result]]]  # a search that orders a full tree


class Trials:
    def __init__(self, task: Task, decisions: OpenDecisions) -> None:
        self.task, self.decisions = task, decisions
        self.scores: dict[Assignment, float] = {}  # the best score of each assignment that was tried
        self.results: list[Result] = []
        self.is_late = False

    def best(self) -> Assignment:
        return max(self.scores, key=self.scores.__getitem__)

    def ordered(self, assignments: Iterable[Assignment], search: Search) -> Steps[list[tuple[Assignment, Result]]]:
        """Order each assignment, and stop once a search finishes greedily. Scorers get half of any remaining time."""
        task, found = self.task, list[tuple[Assignment, Result]]()
        budget = task.budget.half() if task.scorers else task.budget
        for assignment in assignments:
            if self.is_late:
                break
            full_tree, logprob = self.decisions.full_tree(assignment), self.decisions.log_probability(assignment)
            bag = task.bag.alike(full_tree.words)
            full = task._replace(words=full_tree.words, bag=bag, hint=full_tree.hinted(task.hint))
            try:
                results = yield from search(full._replace(budget=budget, scorers=()))
            except OutOfTime:
                if not found and not self.results:
                    raise
                self.is_late = True
                break
            self.is_late, fluencies = results[0].fallback, [bag.fluency(result.order) for result in results]
            results = add_scores(results, task.tuning.attachment_weight, [logprob] * len(results))
            results = add_scores(results, task.tuning.attachment_ngram_weight, fluencies)
            found += [(assignment, full_tree.restored(result)) for result in results]
        return found

    def run(self, assignments: Iterable[Assignment], search: Search) -> Steps[None]:
        """Order the assignments, rescore all their orders in one batch, and record the results."""
        found = yield from self.ordered(assignments, search)
        owners, results = {id(result.order): assignment for assignment, result in found}, [each for _, each in found]
        if self.task.scorers and results:
            results = ranked((yield from rescored(self.task, results)))
            if all(result.fallback for result in results):  # They may lack the scorers' scores, so are not comparable.
                self.is_late, results = True, [] if self.results else results
        for result in results:
            assignment = owners[id(result.order)]
            self.scores[assignment] = max(result.score, self.scores.get(assignment, -math.inf))
        self.results += results

    def climb(self, start: Assignment, search: Search) -> Steps[None]:
        """Try the likeliest single changes, and then the combination of all those that improved the score."""
        limit = min(MAX_CHANGES, MAX_CHANGED_WORDS // self.task.bag.length)
        likeliest = nlargest(limit, (change for change in self.decisions.alternatives(start) if change[0] > -MARGIN))
        changed = {
            self.decisions.changed(start, {decision: index}): (decision, index) for _, decision, index in likeliest
        }
        yield from self.run({start: None} | changed, search)
        gains = [each for each in changed if self.scores.get(each, -math.inf) > self.scores[start]]
        together = self.decisions.changed(
            start, dict(changed[each] for each in sorted(gains, key=self.scores.__getitem__))
        )
        if together not in self.scores:
            yield from self.run([together], search)

    def widen(self, count: int, search: Search) -> Steps[bool]:
        """Try the likeliest assignments one change away from a tried one; return whether there were any."""
        changes = (
            (logprob + gain, assignment, decision, index)
            for assignment in nlargest(count, self.scores, key=self.scores.__getitem__)
            for logprob in [self.decisions.log_probability(assignment)]
            for gain, decision, index in self.decisions.alternatives(assignment)
        )
        fresh: dict[Assignment, None] = {}
        for _, assignment, decision, index in nlargest(2 * (count + len(self.scores)), changes):
            if (
                len(fresh) < count
                and (other := self.decisions.changed(assignment, {decision: index})) not in self.scores
            ):
                fresh[other] = None
        yield from self.run(fresh, search)
        return bool(fresh)

    def ranking(self) -> list[Result]:
        """The best result for each text."""
        distinct: dict[tuple[str, ...], Result] = {}
        for result in ranked(self.results):
            distinct.setdefault(tuple(result.forms(self.task.words)), result)
        self.results = list(distinct.values())
        return [result._replace(fallback=True) for result in self.results] if self.is_late else self.results
