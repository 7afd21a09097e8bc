"""Lexical selection for best-first search, which is done before the search starts.

The search's own scores say how well words go together, not whether a word is wanted: a wrong form that makes one good
phrase wins, and the mean score per action rises whenever a hard word is left out.
"""

from dataclasses import replace

from linearize.encoding._bag import Bag
from linearize.encoding.task import Task
from linearize.engines.base import Curriculum, Trainable
from linearize.scoring._weights import Learner
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold
from ._selection import SelectionClassifier

GIVEN = (Setting(0, 0), Setting(0, 0), Setting(0.5, 0.5, 0.25), Setting(1, 1, 1))
MIX = (*[given._replace(choices=0.9) for given in GIVEN], *[given._replace(optional=1) for given in GIVEN])


class LexicalSelector(Trainable):
    name = "chooser"
    title = "lexical selection"
    templates = "odds/1"
    curriculum = Curriculum(4, MIX, table_bits=20)

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        if bag.has_alternatives:
            SelectionClassifier(bag, learner).learn(len(gold.tags))

    def advise(self, task: Task) -> tuple[Bag, list[float]]:
        """A bag in which the likely optional words are required, and what each of its forms costs."""
        classifier, forms, wanted, costs = SelectionClassifier(task.bag, self.weights), task.bag.forms(), set(), {}
        weight, least = task.tuning.selection_weight, task.tuning.selection_keep_above
        for (word, choice, optional), chosen, kept in zip(
            forms, classifier.choices(), classifier.keeping(), strict=True
        ):
            costs[word, choice] = -weight * (chosen + (min(kept - least, 0) if optional else 0))
            if optional and kept >= least:
                wanted.add(word)
        words = [replace(word, optional=None) if index in wanted else word for index, word in enumerate(task.words)]
        bag = task.bag.alike(words) if wanted else task.bag
        return bag, [costs[word, choice] for word, choice, _ in bag.forms()]
