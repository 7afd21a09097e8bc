"""The model component that predicts what a nearly full tree leaves open."""

from collections import Counter
from functools import cached_property
from typing import ClassVar

from linearize.encoding._bag import ROOT_LABEL, Bag
from linearize.engines.base import Curriculum, Trainable
from linearize.engines.parser.parser import label_list
from linearize.scoring._weights import Learner
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold
from ._classifier import AttachmentClassifier

MAX_TAUGHT = 64  # the most heads learnt from one example, since each is scored against all the words
MIX = (
    *[Setting(1, 1, 1)] * 2,
    *[Setting(1, 1), Setting(1, 1, 0.5), Setting(1, 0.9, 0.75), Setting(0, 0.95)],
    *[Setting(1, 1, labels, choices=share) for labels in (0, 1) for share in (0.3, 0.6, 1)],
    *[Setting(1, 1, 1, optional=1), Setting(1, 1, optional=1), Setting(0.5, 0.9, 0.5, choices=0.3, optional=0.5)],
)


class Attacher(Trainable):
    """Its option `labels` lists the labels that it may predict."""

    name = "mender"
    title = "attachment"
    templates = "odds/1"
    curriculum = Curriculum(12, MIX, dropout=0.1, table_bits=21)
    option_types: ClassVar = {"labels": label_list}

    @cached_property
    def labels(self) -> list[str]:
        """The labels that a dependent may take, which excludes the root's."""
        return [label for label in self.options["labels"] if label != ROOT_LABEL]

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        classifier, sources, dropped = AttachmentClassifier(bag, learner), bag.sources, 0
        tokens = {source + 1: token for token, source in enumerate(sources)} | {0: bag.length}
        labels, forms = gold.label_indices(self.labels), bag.forms()
        form_counts, optional = Counter(at for at, _, _ in forms), {at for at, _, optional in forms if optional}
        for token, (source, (head, *_)) in enumerate(zip(sources, bag.outline(), strict=True)):
            is_real = source < len(gold.heads)
            if source in optional:
                classifier.keeping(token, dropped, is_real)
                dropped |= (not is_real) << token
            if form_counts[source] > 1:
                classifier.choices(token, 0)
            if is_real and not bag.has_alternatives and token < MAX_TAUGHT:
                classifier.heads(token, tokens[gold.heads[source]])
            if is_real and not optional and head >= 0 and labels[source] >= 0:
                classifier.learn_label(token, len(self.labels), labels[source])
