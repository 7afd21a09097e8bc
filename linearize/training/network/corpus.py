"""Training text as arrays of form ids, and its division into batches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
NO_FORM = 0  # pads a list of forms


class Source(NamedTuple):
    sentences: Iterable[Sequence[str]]
    weight: float = 1  # passes over it in an epoch
    emphasis: float = 1  # multiplies the weight in the last rounds


class Forms(NamedTuple):
    """What is known of each distinct form, by its number."""

    rows: Ints  # [form, feature] of the embedding table
    lowered: Ints  # The id of the lower-cased form.
    counts: NDArray[np.float32]
    function_shares: NDArray[np.float32]  # how often it is a function word
    punctuation: NDArray[np.bool_]
    readings: Ints  # [form, draw]: a row of `other_forms` for each lemma, repeated in proportion to its probability.
    other_forms: Ints  # [reading, alternative]: the other forms of a lemma


class TrainingCorpus(NamedTuple):
    forms: Forms
    words: Ints  # all the sentences, end to end
    lengths: Ints
    sources: Ints  # for each sentence, the number of its Source

    def plan(self, before: Sequence[float], after: Sequence[float], size: int, seed: int, turn: int) -> list[Ints]:
        """Batches of about `size` words, which take each source from `before` to `after` passes over it.

        A batch lists sentences of one length. No sentence is repeated before all others of its source have been read.
        """
        phases = np.random.default_rng(seed).random(len(self.lengths))
        start, end = (np.floor(phases + np.array(passes)[self.sources]).astype(np.int32) for passes in (before, after))
        random = np.random.default_rng([seed, turn])
        drawn = random.permutation(np.repeat(np.arange(len(phases), dtype=np.int32), end - start))
        batches = self.group(drawn, size)
        return [batches[index] for index in random.permutation(len(batches))]

    def group(self, sentences: Ints, size: int) -> list[Ints]:
        sentences = sentences[np.argsort(self.lengths[sentences], kind="stable")]
        lengths, starts = np.unique(self.lengths[sentences], return_index=True)
        batches = []
        for length, equals in zip(lengths, np.split(sentences, starts[1:]), strict=False):
            step = max(1, size // (length + 1))
            batches += [equals[start : start + step] for start in range(0, len(equals), step)]
        return batches
