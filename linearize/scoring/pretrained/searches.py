"""Rescoring and incremental scoring with the language model. Both advance by one forward pass at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from linearize.encoding.task import Form
from linearize.scoring._incremental import DROP, END, FORMS, IncrementalScorer
from .trie import Trie
from .writing import TextBuilder, WrittenText


class TextRescoring:
    """The log probabilities of whole sentences."""

    def __init__(self, trie: Trie, builder: TextBuilder, sentences: Sequence[list[str]]) -> None:
        self.trie, self.lasts = trie, [builder.write(forms).node for forms in sentences]

    def advance(self, work: int) -> bool:
        return self.trie.run_some(self.lasts)

    def scores(self) -> list[float]:
        return [
            score for score, _ in self.trie.estimate([node.extended([self.trie.causal.end]) for node in self.lasts])
        ]


class IncrementalTextScorer(IncrementalScorer):
    """The scores of the next words.

    Once a prefix has run through the network, the first token of every next word is cheap to score. The search selects
    by that, and only the prefixes that it keeps are run next. Each word's expected log probability is subtracted from
    its score, so that a prefix gains nothing by using up the likely words first.
    """

    def __init__(self, trie: Trie, builder: TextBuilder, forms: list[Form], weight: float) -> None:
        self.trie, self.builder, self.forms, self.weight = trie, builder, forms, weight
        # Each word as it stands after a space, by itself.
        self.singles = [builder.add(builder.empty._replace(last="a"), form.text) for form in forms]
        # By prefix and column: the text after that move, and the log probability credited for that text so far.
        self.moves = {(-1, -1): (builder.empty, 0.0)}
        self.charges: NDArray[np.float64] | None = None  # by column: the expected log probability
        self.rest_costs = np.zeros(FORMS + len(forms))  # by column: the log probability of the tokens after the first

    def add_scores(self, taken: list[tuple[int, int]], table: memoryview) -> bool:
        if self.charges is None:
            if self.trie.run_some([self.trie.root, *(text.node for text in self.singles)]):
                self.charges = self.expect()
            return False
        texts, credits = zip(*(self.moves[move] for move in taken), strict=True)
        if taken != [(-1, -1)]:
            self.trie.keep(node for text in texts for node in (text.node, text.stem))
        if not self.trie.run_some(text.node for text in texts):
            return False
        scores, self.moves = np.asarray(table), {}
        opened = np.argwhere(scores > -np.inf).tolist()
        moves = {(row, column): self.extended(texts[row], column) for row, column in opened}
        estimates = self.trie.estimate([text.node for text in moves.values()])
        for ((row, column), text), (score, unscored) in zip(moves.items(), estimates, strict=True):
            score += self.rest_costs[column] * bool(unscored)
            self.moves[row, column] = text, score
            scores[row, column] += self.weight * (score - credits[row] - self.charges[column])
        return True

    def expect(self) -> NDArray[np.float64]:
        """Estimate each word's log probability after the others. Its alternatives share one value, so they compete.

        An optional word's value acts as a reward for keeping it, and is the mean over its places, not their sum.
        """
        contexts, count = [self.builder.empty, *self.singles], len(self.forms)
        before = np.array([score for score, _ in self.trie.estimate([text.node for text in contexts])])
        pairs = self.trie.estimate([self.builder.add(text, form.text).node for text in contexts for form in self.forms])
        gains = np.array([score for score, _ in pairs]).reshape(-1, count) - before[:, None]
        gains[range(1, count + 1), range(count)] = -np.inf
        firsts = self.trie.estimate([text.node.lineage()[:2][-1] for text in self.singles])
        self.rest_costs[FORMS:] = before[1:] - [score for score, _ in firsts]
        _, words, _, optional = map(np.array, zip(*self.forms, strict=True))
        by_word = np.full(words.max() + 1, -np.inf)
        np.logaddexp.at(by_word, words, np.logaddexp.reduce(gains, axis=0) + self.rest_costs[FORMS:])
        refund = by_word[np.unique(words[~optional])].sum()  # every sentence is charged this, so the end refunds it
        return np.concatenate([[0, -refund], by_word[words] - optional * np.log(count)])

    def extended(self, text: WrittenText, column: int) -> WrittenText:
        if column == END:
            return text._replace(node=text.node.extended([self.trie.causal.end]))
        return text if column == DROP else self.builder.add(text, self.forms[column - FORMS].text)
