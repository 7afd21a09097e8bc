import math

from linearize.core.budget import Budget, Steps
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.base import Curriculum, Engine, Trainable, fill_list
from linearize.scoring._hint import Inversions
from linearize.scoring._incremental import IncrementalScorer
from linearize.scoring._weights import Learner
from linearize.scoring.confidence import RIVALS
from linearize.scoring.scorer import reach
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold
from ._beam import BeamSearch, LearningBeam

TRAINING_WIDTH = 16
SCORING_WIDTH = 16  # only tags are searched
TAGGINGS = 4  # one text appears with several taggings, so an n-best list needs a wider beam than its length
WORK_PER_PREFIX, WORK_PER_FORM, WORK_PER_SCHEDULED = 150, 15, 2  # in one step, at worst
MIX = (
    *[Setting(0, 0)] * 4,
    *[Setting(1, 0)] * 2,
    *[Setting(0.5, 0.5)] * 2,
    *[Setting(0.5, 0.25, 0.5), Setting(1, 0.75, 1), Setting(1, 0.9), Setting(1, 0.9, 1)],
    *[Setting(0, 0, choices=1)] * 2,
    *[Setting(0, 0, optional=1), Setting(0.5, 0.5, 0.25, choices=0.4, optional=0.5)],
)


class BeamEngine(Engine, Trainable):
    name = "beam"
    templates = "chain+families/2"
    curriculum = Curriculum(11, MIX)

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        """Unlike the other engines, it adds the scorers' scores at every step."""
        width, threshold = reach(task.scorers) if task.scorers else (task.tuning.beam_width, math.inf)
        width = max(task.budget.beam or width, TAGGINGS * (count - 1))
        work = WORK_PER_PREFIX + WORK_PER_FORM * task.bag.form_count
        if schedule := task.bag.schedule:  # Constraints may still penalise the best prefixes, so use no threshold.
            work, threshold = work + WORK_PER_SCHEDULED * schedule.work, math.inf
        width = task.budget.narrowed(width, work)
        search = BeamSearch(
            task.bag,
            self.weights,
            width=width,
            distinct=count > 1 or bool(task.scorers),
            threshold=threshold if count == 1 else math.inf,
            incrementals=self.incrementals(task),
        )
        is_greedy = yield from task.budget.finish(search)
        weight = sum(each.weight for each in task.scorers)
        return [
            Result(score, order, choices, fallback=is_greedy, logprob=added / weight if weight else None)
            for score, order, choices, added in search.results(max(count, RIVALS) if task.scorers else count)
        ]

    def order(self, task: Task, count: int) -> Steps[list[Result]]:
        return fill_list(self.search, task, count)

    def incrementals(self, task: Task) -> list[IncrementalScorer]:
        scorers = [each.scorer.incremental_scorer(task, each.weight) for each in task.scorers]
        return [*scorers, Inversions(task.bag, task.hint)] if task.hint else scorers

    def appraise(self, task: Task) -> Steps[float]:
        """With alternatives, the scorers take part in the search, since they affect which alternative is best."""
        return self.forced_score(task) if task.bag.has_alternatives else super().appraise(task)

    def score(self, task: Task) -> Steps[float]:
        return self.forced_score(task._replace(scorers=()))

    def forced_score(self, task: Task) -> Steps[float]:
        if not (task.bag.schedule or task.bag.is_nested()):
            return -math.inf
        return (yield from self.force(task)).results(1)[0][0]

    def shares(self, task: Task) -> Steps[list[float]]:
        return (yield from self.force(task)).shares()

    def force(self, task: Task) -> Steps[BeamSearch]:
        """The finished search for the tags and choices of the input's order."""
        search = BeamSearch(task.bag, self.weights, width=SCORING_WIDTH, incrementals=self.incrementals(task))
        search.force_input()
        yield from task.budget.spend(search)
        return search

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        search = LearningBeam(bag, learner, gold.tags, width=TRAINING_WIDTH)
        Budget().run(search)
        search.learn(learner)
