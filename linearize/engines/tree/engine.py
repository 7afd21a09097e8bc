import math
from bisect import insort
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from linearize.core.budget import Budget, OutOfTime, Steps
from linearize.core.sentence import Word
from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint, Result, Task
from linearize.engines.base import Curriculum, Engine, Refusal, Trainable, fill_list, refuse_partial_trees
from linearize.scoring._weights import Learner
from linearize.scoring.scorer import reach, rescored
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold
from ._lifts import Lifts
from ._tree import LearningTree, TreeSearch
from .lifting import GivenTree, Hosts, Lifted, liftings

TRAINING_WIDTH, TRAINING_KEPT = 8, 3
TRAINING_THRESHOLD = 7  # wider than in ordering, since training adds a margin to wrong orders
WORK_PER_ORDER = 60  # the work per order in one step, plus 1 for each member
LIFTING = 3  # the first version of the templates that has lifts
LISTED_LIFT = -3  # the score above which a lift is tried for an n-best list
SLACK = 9  # by which an unfinished order may fall further behind than a whole one, and still catch up
MAX_LIFTINGS = 6  # sets of lifts that are tried
MIX = (
    *[Setting(1, 1, 1)] * 6,
    *[Setting(1, 1, 1, lemma_cased=True)] * 4,
    *[Setting(1, 1)] * 5,
    *[Setting(1, 1, 0.5), Setting(0.5, 1), Setting(0, 1)],
)


class TreeEngine(Engine, Trainable):
    name = "tree"
    templates = "families/2"
    version = 3
    curriculum = Curriculum(8, MIX, dropout=0.3, pretrained_epochs=10, lifted=False)

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        return refuse_partial_trees(cls.name, words, bag)

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        has_lifts = self.weights.version >= LIFTING
        floor = math.inf if not has_lifts else 0 if count == 1 else LISTED_LIFT
        search = self.projective_search(Lifted(task.bag), task, count, floor)
        is_greedy = yield from task.budget.finish(search)
        results = [Result(score, order, fallback=is_greedy) for score, order in search.results(count)]
        if is_greedy or not has_lifts:
            return results
        likely = [lift for lift in search.lifts() if not task.words[lift[1]].lin]
        tried = [*islice(filter(None, liftings(likely)), MAX_LIFTINGS)] if likely else []
        if task.hint and (hinted := self.hinted_lifts(task, task.hint)) and hinted not in tried:
            tried.insert(0, hinted)
        if tried:
            try:
                yield from self.add_crossing_orders(results, task, count, tried)
            except OutOfTime:
                return [result._replace(fallback=True) for result in results]
        return results

    def projective_search(self, tree: Lifted, task: Task, count: int, lift_floor: float = math.inf) -> TreeSearch:
        """Set up a search for the best orders in which each subtree is contiguous."""
        budget, tuning, is_list = task.budget, task.tuning, count > 1
        width = max(budget.beam or tuning.tree_width, 2 * count if is_list else 1)
        width = budget.narrowed(width, WORK_PER_ORDER + tree.bag.length)
        return TreeSearch(
            tree.bag,
            self.weights,
            tree.origins,
            width=width,
            kept=count if is_list else tuning.tree_kept,
            threshold=task.margin + SLACK if is_list else tuning.tree_threshold * width,
            distinct=is_list,
            hint=task.hint,
            lift_floor=lift_floor,
        )

    def projective_orders(self, tree: Lifted, task: Task, count: int) -> Steps[list[tuple[float, list[int]]]]:
        """Return the scores and orders, or raise `OutOfTime` if the search had to finish greedily."""
        if (yield from task.budget.finish(search := self.projective_search(tree, task, count))):
            raise OutOfTime
        return search.results()

    def baseline(self, tree: Lifted, task: Task) -> Steps[float]:
        """The best score that the default search finds. Scores of different trees compare only relative to this."""
        plain = task._replace(budget=replace(task.budget, beam=None), hint=None)
        return (yield from self.projective_orders(tree, plain, 1))[0][0]

    def hinted_lifts(self, task: Task, hint: Hint) -> Hosts:
        """Those that the hint's own order needs."""
        if len(hint.order) < task.bag.length or any(word.lin for word in task.words):
            return {}
        return GivenTree(task.words, task.bag).hosts_in(hint.order)

    def add_crossing_orders(self, results: list[Result], task: Task, count: int, tried: list[Hosts]) -> Steps[None]:
        """Order the tree with each set of lifts whose orders may reach the list."""
        given, lifts, budget = GivenTree(task.words, task.bag), Lifts(task.bag, self.weights), task.budget
        is_usual, sources = count == 1 and budget.beam is None and not task.hint, task.bag.sources
        if hint := task.hint:  # A lifted tree has its words in canonical order.
            tokens = {source: token for token, source in enumerate(sources)}
            hint = hint._replace(order=[tokens[source] for source in hint.order])
        baseline = results[0].score if is_usual else (yield from self.baseline(Lifted(task.bag), task))
        for hosts in tried:
            top, floor = baseline + lifts.score(hosts), results[count - 1].score if len(results) >= count else -math.inf
            if top <= max(floor, results[0].score - task.margin):
                continue
            tree = given.lifted(hosts, sources)  # This is in canonical order, as lifts may leave subtrees equal.
            if tree.bag.unpaired:  # The constraints forbid these lifts.
                continue
            found = yield from self.projective_orders(tree, task._replace(hint=hint), count)
            shift = top - (found[0][0] if is_usual else (yield from self.baseline(tree, task)))
            for score, indices in found:
                if budget.is_overdue():
                    raise OutOfTime
                order = [sources[index] for index in indices]
                if score + shift > floor and given.hosts_in(order) == hosts:  # Else it needs other lifts.
                    insort(results, Result(score + shift, order), key=lambda each: -each.score)

    def order(self, task: Task, count: int) -> Steps[list[Result]]:
        return fill_list(super().order, task, count) if count > 1 else super().order(task, count)

    def appraise(self, task: Task) -> Steps[float]:
        given = Result((yield from self.score(task)), list(range(len(task.words))))
        if not task.scorers or given.score == -math.inf:
            return given.score
        best, *_ = yield from self.search(task, reach(task.scorers)[0])
        return (yield from rescored(task, [best, given]))[1].score

    def score(self, task: Task) -> Steps[float]:
        bag, order = task.bag, range(task.bag.length)
        if bag.is_nested():
            return (yield from self.force(Lifted(bag), task))
        given = GivenTree(task.words, bag)
        if self.weights.version < LIFTING or not (hosts := given.hosts_in(order)):
            return -math.inf
        tree = given.lifted(hosts, order)
        top = (yield from self.baseline(Lifted(bag), task)) + Lifts(bag, self.weights).score(hosts)
        return top + (yield from self.force(tree, task)) - (yield from self.baseline(tree, task))

    def force(self, tree: Lifted, task: Task) -> Steps[float]:
        """The score of the input's order."""
        search = LearningTree(tree.bag, self.weights, tree.origins, width=1, threshold=0, kept=1)
        yield from task.budget.spend(search)
        return search.results()[0][0]

    def learn_example(self, learner: Learner, words: Sequence[Word], bag: Bag, gold: Gold) -> None:
        tree, hosts = Lifted(bag), {}
        if self.weights.version >= LIFTING:
            if any((word.head or 0) != head for word, head in zip(words, gold.heads, strict=True)):
                given, order = GivenTree(words, bag), range(bag.length)
                hosts = given.hosts_in(order)
                tree = given.lifted(hosts, order)
            Lifts(bag, learner).learn(hosts)
        self.learn_order(learner, tree)

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        self.learn_order(learner, Lifted(bag))

    def learn_order(self, learner: Learner, tree: Lifted) -> None:
        search = LearningTree(
            tree.bag, learner, tree.origins, width=TRAINING_WIDTH, threshold=TRAINING_THRESHOLD, kept=TRAINING_KEPT
        )
        Budget().run(search)
        search.learn(learner)
