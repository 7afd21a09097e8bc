"""Training text as an array of form ids, and its division into batches."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linearize.core.sentence import Word
from linearize.treebank.trees import Tree

Ints = NDArray[np.int32]
MAX_LENGTH = 80  # A longer line of text is cut into pieces, and a longer tree is left out.


class Source(NamedTuple):
    """Either tokenised lines or trees."""

    lines: Iterable[str] = ()
    trees: Sequence[Tree] = ()
    weight: float = 1  # passes over it in an epoch
    emphasis: float = 1  # multiplies the weight in the last rounds
    with_arcs: float = 0  # the share of its examples that always have arcs
    is_second: bool = False  # whether the trees are in the model's second annotation scheme


class Numbering(dict[str, int]):
    def __missing__(self, form: str) -> int:
        self[form] = len(self)
        return self[form]


class TrainingCorpus:
    """The lines are read once, and only the ids of their forms are kept."""

    def __init__(self, sources: Sequence[Source]) -> None:
        numbers, words, lengths, origins = Numbering(), array("i"), array("i"), array("i")
        self.sources, self.trees = sources, dict[int, Tree]()
        for number, source in enumerate(sources):
            for tree in source.trees:
                if len(tree) <= MAX_LENGTH:
                    self.trees[len(lengths)] = tree
                    words.extend(numbers[word.form] for word in tree)
                    lengths.append(len(tree))
            for forms in map(str.split, source.lines):
                words.extend(map(numbers.__getitem__, forms))
                lengths.extend(min(MAX_LENGTH, len(forms) - start) for start in range(0, len(forms), MAX_LENGTH))
            origins.extend([number] * (len(lengths) - len(origins)))
        self.forms = list(numbers)
        self.words, self.lengths, self.origins = (np.frombuffer(each, np.int32) for each in (words, lengths, origins))
        self.starts = np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    def sentence(self, index: int) -> Sequence[Word]:
        numbers = self.words[self.starts[index] :][: self.lengths[index]]
        return self.trees.get(index) or [Word(self.forms[number]) for number in numbers.tolist()]

    def counts(self) -> NDArray[np.int64]:
        counts = np.zeros(len(self.forms), np.int64)
        np.add.at(counts, self.words, 1)  # bincount would make a wider copy of the text
        return counts

    def passes(self, epochs: float, done: float, finale: float) -> NDArray[np.float64]:
        """How often each source has been read when that share of the training is done. The finale is its last share."""
        late = max(0, done + finale - 1)
        return np.array([epochs * each.weight * (done + late * (each.emphasis - 1)) for each in self.sources])

    def count_words(self, passes: NDArray[np.float64]) -> int:
        return round(float(np.bincount(self.origins, self.lengths, len(self.sources)) @ passes))

    def plan(self, before: NDArray[np.float64], after: NDArray[np.float64], size: int, seed: int) -> list[Ints]:
        """Batches of about `size` words, which take each source from `before` to `after` passes over it.

        No sentence is repeated before all others of its source have been read. Those of a batch are alike in length.
        """
        phases = np.random.default_rng(seed).random(len(self.lengths))
        start, end = (np.floor(phases + passes[self.origins]).astype(np.int32) for passes in (before, after))
        random = np.random.default_rng([seed, int(start.sum())])
        drawn = random.permutation(np.repeat(np.arange(len(phases), dtype=np.int32), end - start))
        batches = self.group(drawn, size)
        return [batches[index] for index in random.permutation(len(batches))]

    def group(self, sentences: Ints, size: int) -> list[Ints]:
        sentences = sentences[np.argsort(self.lengths[sentences], kind="stable")]
        ends = np.flatnonzero(np.diff(np.cumsum(self.lengths[sentences] + 1) // size)) + 1
        return np.split(sentences, ends) if len(sentences) else []
