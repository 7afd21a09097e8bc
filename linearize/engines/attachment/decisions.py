"""What a nearly full tree leaves open, and the ways of deciding it.

A decision is a list of outcomes, likeliest first. An assignment has an index into each decision, so (0, 0, 1) takes the
likeliest outcome of all but the third. Tokens are in the bag's canonical order, so the input's order plays no part.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from linearize.core._table import count_missing
from linearize.core._word import choose
from linearize.core.sentence import Word, new_heads
from linearize.encoding._bag import ROOT_LABEL, Bag
from linearize.encoding.task import Hint, Result
from linearize.engines.parser._eisner import best_heads
from ._classifier import AttachmentClassifier
from .attacher import Attacher

FREE, ROOT = -1, -2  # as in the bag
MARGIN = 4  # how many nats an outcome may be behind and still be tried
MIN_LABELLED = 0.2  # with a smaller share of labelled words, the tree engine does better without predicted labels
SELECTIONS = 8  # subsets of a family's optional words to consider, unless an n-best list needs more
MAX_SELECTED = 8192  # the limit on the number of subsets times the number of optional words

Assignment = tuple[int, ...]
Decision = list[tuple[float, int]]  # a log probability, and a head, a label, a choice, or a bit for each dropped token


class FullTree(NamedTuple):
    """A full tree, and where its words come from."""

    words: list[Word]
    sources: list[int]
    choices: list[int]

    def hinted(self, hint: Hint | None) -> Hint | None:
        indices = {source: index for index, source in enumerate(self.sources)} if hint else {}
        return hint and hint._replace(order=[indices[source] for source in hint.order if source in indices])

    def restored(self, result: Result) -> Result:
        """Map an order of these words back to the input's indices, and attach this tree to it."""
        numbers, words = new_heads(result.order), [self.words[index] for index in result.order]
        return result._replace(
            order=[self.sources[index] for index in result.order],
            choices=[self.choices[index] for index in result.order],
            heads=[numbers[word.head] or 0 for word in words],
            labels=[word.label for word in words],
        )


def wants_labels(words: Sequence[Word]) -> bool:
    """Whether some labels are missing, and there is enough to predict them from."""
    if not 0 < count_missing(words)[1] <= (1 - MIN_LABELLED) * len(words):
        return False
    return any(word.head and (word.upos or word.xpos) for word in words if word.label is None)


class OpenDecisions:
    def __init__(self, words: Sequence[Word], bag: Bag, attacher: Attacher, count: int) -> None:
        """`count` is the length of the requested n-best list."""
        self.words, self.sources, self.above = words, bag.sources, [head for head, *_ in bag.outline()]
        optional_sources = {source for source, _, optional in bag.forms() if optional}
        self.optional = {token for token, source in enumerate(self.sources) if source in optional_sources}
        self.tops: list[int] = []  # by token, the root of its fragment
        for token, head in enumerate(self.above):
            self.tops.append(token if head < 0 else self.tops[head])
        self.unattached = [token for token, head in enumerate(self.above) if head == FREE] if bag.fragments > 1 else []
        self.open = [token for token, source in enumerate(self.sources) if len(words[source].choices or ()) > 1]
        classifier, self.names = AttachmentClassifier(bag, attacher.weights), attacher.labels
        bare = [token for token, at in enumerate(self.sources) if words[at].label is None and words[at].head]
        self.labels = classifier.labels(bare, self.names, MARGIN) if self.names and wants_labels(words) else {}
        families: dict[int, list[int]] = {}
        for token in sorted(self.optional):
            families.setdefault(self.above[token], []).append(token)
        width = max(SELECTIONS, min(count, MAX_SELECTED // (len(self.optional) or 1)))
        self.settled = cache(partial(settled, words))  # most words are the same in all assignments
        self.decisions = [
            *(self.heads(classifier, token) for token in self.unattached),
            *self.labels.values(),
            *(sorted(classifier.choices(token), key=lambda outcome: -outcome[0]) for token in self.open),
            *(selections(classifier, tokens, width) for tokens in families.values()),
        ]

    def heads(self, classifier: AttachmentClassifier, token: int) -> Decision:
        """Rank the token's possible heads. An optional word is neither a head nor the root."""
        *inner, as_root = classifier.heads(token)
        decision = [
            (logprob, head) for head, logprob in enumerate(inner) if logprob > -math.inf and head not in self.optional
        ]
        if ROOT not in self.above and token not in self.optional:
            decision.append((as_root, ROOT))
        return sorted(decision, reverse=True)

    def log_probability(self, assignment: Assignment) -> float:
        return sum(decision[index][0] for decision, index in zip(self.decisions, assignment, strict=True))

    def likeliest(self) -> Assignment:
        return self.changed((0,) * len(self.decisions), {})

    def changed(self, assignment: Assignment, changes: dict[int, int]) -> Assignment:
        """Apply the changes to an assignment. A head that would close a cycle or make a second root is replaced."""
        indices = [changes.get(decision, index) for decision, index in enumerate(assignment)]
        waiting = sorted(
            range(len(self.unattached)),
            key=lambda decision: (decision not in changes, -self.decisions[decision][indices[decision]][0]),
        )
        joined: dict[int, int] = {}  # by fragment, the one that it hangs from, or ROOT
        for decision in waiting:
            for index in (indices[decision], *range(len(self.decisions[decision]))):
                head = self.decisions[decision][index][1]
                top = parent = ROOT if head == ROOT else self.tops[head]
                while top in joined:
                    top = joined[top]
                if top != self.unattached[decision] and not (head == ROOT and ROOT in joined.values()):
                    joined[self.unattached[decision]], indices[decision] = parent, index
                    break
        return tuple(indices)

    def nested(self) -> Assignment:
        """The likeliest assignment whose arcs do not cross in the input's order, if the given arcs do not."""
        numbers = {ROOT: 0} | {token: source + 1 for token, source in enumerate(self.sources)}
        scores = np.full((len(numbers), len(numbers)), -np.inf, np.float32)
        decisions = dict(zip(self.unattached, self.decisions, strict=False))
        for token, given in enumerate(self.above):
            for logprob, head in decisions.get(token) or [(0, given)]:
                scores[numbers[head], numbers[token]] = logprob
        heads = best_heads(scores)
        changes = {
            decision: index
            for decision, token in enumerate(self.unattached)
            for index, (_, head) in enumerate(self.decisions[decision])
            if heads[self.sources[token]] == numbers[head]
        }
        return self.changed(self.likeliest(), changes)

    def alternatives(self, assignment: Assignment) -> Iterator[tuple[float, int, int]]:
        """For each single change: what it adds to the log probability, its decision and its index."""
        for number, (decision, taken) in enumerate(zip(self.decisions, assignment, strict=True)):
            yield from (
                (logprob - decision[taken][0], number, index)
                for index, (logprob, _) in enumerate(decision)
                if index != taken
            )

    def full_tree(self, assignment: Assignment) -> FullTree:
        outcomes = (decision[index][1] for decision, index in zip(self.decisions, assignment, strict=True))
        heads = {self.sources[token]: next(outcomes) for token in self.unattached}
        labels = {self.sources[token]: self.names[next(outcomes)] for token in self.labels}
        choices = {self.sources[token]: next(outcomes) for token in self.open}
        dropped = sum(outcomes)
        # Use the canonical order, since words that have become equal differ only in their positions.
        sources = [source for token, source in enumerate(self.sources) if not dropped >> token & 1]
        numbers, words = new_heads(sources), []
        for source in sources:
            word = self.words[source]
            head = word.head if heads.get(source, ROOT) == ROOT else self.sources[heads[source]] + 1
            label = word.label or (ROOT_LABEL if labels and not head else labels.get(source))
            words.append(self.settled(source, choices.get(source), numbers[head], label))
        return FullTree(words, sources, [choices.get(source, 0) for source in sources])


def settled(words: Sequence[Word], index: int, choice: int | None, head: int | None, label: str | None) -> Word:
    word = words[index] if choice is None else choose(words[index], choice)
    is_same = head == word.head and label == word.label and not word.optional
    return word if is_same else replace(word, head=head, label=label, optional=None)


def selections(classifier: AttachmentClassifier, tokens: list[int], width: int) -> Decision:
    """The likeliest sets of these siblings to drop, by a beam search, as each decision bears on the next."""
    beam = [(0.0, 0)]
    for token in tokens:
        longer: Decision = []
        for logprob, dropped in beam:
            dropping, keeping = classifier.keeping(token, dropped)
            longer += (logprob + dropping, dropped | 1 << token), (logprob + keeping, dropped)
        beam = nlargest(width, longer)
    return beam
