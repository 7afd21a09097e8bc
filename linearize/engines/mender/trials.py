"""Trying completions of one sentence: each is ordered as a full tree, and all get scores on one scale."""

import math
from collections.abc import Callable, Iterable
from heapq import nlargest

from linearize.core.budget import OutOfTime, Steps
from linearize.encoding.task import Result, Task
from linearize.scoring.scorer import add_scores, ranked, rescored
from .gaps import MARGIN, Completion, Gaps

MAX_CHANGES, MAX_CHANGED_WORDS = 16, 2048  # in the trials of one sentence

Search = Callable[[Task], Steps[list[Result]]]  # of a full tree


class Trials:
    def __init__(self, task: Task, gaps: Gaps) -> None:
        self.task, self.gaps = task, gaps
        self.scores: dict[Completion, float] = {}  # the best of each that was tried
        self.results: list[Result] = []
        self.is_late = False

    def best(self) -> Completion:
        return max(self.scores, key=self.scores.__getitem__)

    def ordered(self, completions: Iterable[Completion], search: Search) -> Steps[list[tuple[Completion, Result]]]:
        """Under a timeout, the scorers get half of what is left. A search that has to hurry is the last."""
        task, found = self.task, list[tuple[Completion, Result]]()
        budget = task.budget.half() if task.scorers else task.budget
        for completion in completions:
            if self.is_late:
                break
            mended, odds = self.gaps.mended(completion), self.gaps.log_probability(completion)
            bag = task.bag.alike(mended.words)
            try:
                results = yield from search(task._replace(words=mended.words, bag=bag, budget=budget, scorers=()))
            except OutOfTime:
                if not found and not self.results:
                    raise
                self.is_late = True
                break
            self.is_late, fluencies = results[0].fallback, [bag.fluency(result.order) for result in results]
            results = add_scores(results, task.tuning.attachment_weight, [odds] * len(results))
            results = add_scores(results, task.tuning.attachment_ngram_weight, fluencies)
            found += [(completion, mended.restored(result)) for result in results]
        return found

    def run(self, completions: Iterable[Completion], search: Search) -> Steps[None]:
        """The scorers judge all the orders at once."""
        found = yield from self.ordered(completions, search)
        owners, results = {id(result.order): completion for completion, result in found}, [each for _, each in found]
        if self.task.scorers and results:
            results = ranked((yield from rescored(self.task, results)))
            if all(result.fallback for result in results):  # They may lack the scorers' scores, and so not compare.
                self.is_late, results = True, [] if self.results else results
        for result in results:
            completion = owners[id(result.order)]
            self.scores[completion] = max(result.score, self.scores.get(completion, -math.inf))
        self.results += results

    def climb(self, start: Completion, search: Search) -> Steps[None]:
        """Try the likeliest single changes, and then together all those that gained."""
        limit = min(MAX_CHANGES, MAX_CHANGED_WORDS // self.task.bag.length)
        likeliest = nlargest(limit, (change for change in self.gaps.alternatives(start) if change[0] > -MARGIN))
        changed = {self.gaps.changed(start, {gap: index}): (gap, index) for _, gap, index in likeliest}
        yield from self.run({start: None} | changed, search)
        gains = [each for each in changed if self.scores.get(each, -math.inf) > self.scores[start]]
        together = self.gaps.changed(start, dict(changed[each] for each in sorted(gains, key=self.scores.__getitem__)))
        if together not in self.scores:
            yield from self.run([together], search)

    def widen(self, count: int, search: Search) -> Steps[bool]:
        """Try the likeliest that are one change away from one that was tried; return whether there were any."""
        changes = (
            (odds + gain, completion, gap, index)
            for completion in nlargest(count, self.scores, key=self.scores.__getitem__)
            for odds in [self.gaps.log_probability(completion)]
            for gain, gap, index in self.gaps.alternatives(completion)
        )
        fresh: dict[Completion, None] = {}
        for _, completion, gap, index in nlargest(2 * (count + len(self.scores)), changes):
            if len(fresh) < count and (other := self.gaps.changed(completion, {gap: index})) not in self.scores:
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
