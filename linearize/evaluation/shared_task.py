"""NIST and DIST, as the Surface Realisation Shared Task's script of 2019 computes them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .distances import edit_distance

SIZES = range(1, 5)
BETA = math.log(0.5) / math.log(1.5) ** 2  # output of two thirds the length gets half the NIST score

Ngram = tuple[str, ...]


def ngrams(words: Sequence[str], size: int) -> Iterator[Ngram]:
    return zip(*[words[start:] for start in range(size)], strict=False)


def hashed(grams: Iterable[Ngram]) -> NDArray[np.int64]:
    """The n-grams' hashes, which take a tenth of the memory that the n-grams would."""
    return np.fromiter(map(hash, grams), np.int64)


def nist(references: Sequence[Sequence[str]], outputs: Sequence[str]) -> float:
    """NLTK's corpus NIST: for each sentence and size of n-gram, the reference that shares the most information."""
    score, length, reference_length = 0.0, 0, 0
    for size in SIZES:
        information, gained, total = information_by_ngram(references, size), 0.0, 0
        for texts, output in zip(references, outputs, strict=True):
            found = Counter(ngrams(words := output.split(), size))
            bits, closest_length = max(
                (information((found & Counter(ngrams(expected, size))).elements()), len(expected))
                for expected in map(str.split, texts)
            )
            gained, total = gained + bits, total + found.total()
            length, reference_length = length + len(words), reference_length + closest_length
        score += gained / total if total else 0
    return score * math.exp(BETA * math.log(min(1, length / reference_length)) ** 2) if score else 0.0


def information_by_ngram(references: Sequence[Sequence[str]], size: int) -> Callable[[Iterable[Ngram]], float]:
    """A function that sums the information, in bits, of reference n-grams.

    An n-gram's information is the surprisal of its last word after the others.
    """

    def occurrences(size: int) -> Iterator[Ngram]:
        return chain.from_iterable(ngrams(text.split(), size) for texts in references for text in texts)

    keys, firsts, counts = np.unique(hashed(occurrences(size)), return_index=True, return_counts=True)
    if size == 1:
        bits = np.log2(counts.sum() / counts)
    else:
        shorter, starts = (
            np.sort(hashed(occurrences(size - 1))),
            hashed(gram[:-1] for gram in occurrences(size))[firsts],
        )
        bits = np.log2((shorter.searchsorted(starts, "right") - shorter.searchsorted(starts)) / counts)
    return lambda grams: math.fsum(bits[keys.searchsorted(hashed(grams))].tolist())


def dist(references: Sequence[Sequence[str]], outputs: Sequence[str]) -> float:
    """The percentage of characters that need no edit, in the longer of each output and its closest reference."""
    edits = characters = 0
    for texts, output in zip(references, outputs, strict=True):
        distance, longer = min((edit_distance(text, output), max(len(text), len(output))) for text in texts)
        edits, characters = edits + distance, characters + longer
    return 100 * (1 - edits / (characters or 1))
