"""Estimating an n-gram model with interpolated, modified Kneser-Ney smoothing (Chen and Goodman 1998)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._ngram import STEPS_PER_LOG, Ngram

UNKNOWN, START, END = RESERVED = range(3)
FALLBACK_DISCOUNTS = (0, 0.5, 1, 1.5)  # These are used if the text is too small to estimate discounts from.

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class NgramLevel(NamedTuple):
    """The n-grams of one order, sorted. Indices point into the level below."""

    prefixes: Ints
    words: Ints
    suffixes: Ints
    counts: Ints
    initial: NDArray[np.bool_]  # whether it begins with START


class Scored(NamedTuple):
    prefixes: Ints
    words: Ints
    logprobs: Floats
    backoffs: Floats


def estimate(tokens: Ints, size: int, minimum_counts: Sequence[int], *, resolution: float = 1 / STEPS_PER_LOG) -> Ngram:
    """A model of `tokens`: ids below `size`, each sentence between START and END.

    There is one minimum count for each order, none less than the one before. Rarer n-grams are left out,
    and their probability goes to the lower order. Scores are rounded to `resolution`.
    """
    levels = count_levels(tokens, size, len(minimum_counts))
    scored: list[Scored] = []
    lower = np.array([1 / (size - 1)])  # START is never predicted
    kept_below = np.ones(1, np.bool_)
    for order, (level, minimum) in enumerate(zip(levels, minimum_counts, strict=True), 1):
        counts = level.counts
        if order < len(levels):
            counts = np.where(level.initial, counts, np.bincount(levels[order].suffixes, minlength=len(counts)))
        if order == 1:
            counts = np.where(level.words == START, 0, counts)
        kept = level.counts >= (minimum if order > 1 else 0)
        totals = np.maximum(np.bincount(level.prefixes, counts, len(lower)), 1)
        own = kept * (counts - discounts(counts)[np.minimum(counts, 3)]) / totals[level.prefixes]
        left_over = 1 - np.bincount(level.prefixes, own, len(lower))
        lower = own + left_over[level.prefixes] * lower[level.suffixes]
        if scored:
            scored[-1].backoffs[:] = np.log10(left_over[kept_below])
        prefixes = (np.cumsum(kept_below) - 1)[level.prefixes[kept]]
        scored.append(Scored(prefixes, level.words[kept], np.log10(lower[kept]), np.zeros(len(prefixes))))
        kept_below = kept
    return build_trie(scored, resolution)


def count_levels(tokens: Ints, size: int, order: int) -> list[NgramLevel]:
    ids, zeros = np.arange(size), np.zeros(size, np.int64)
    levels = [NgramLevel(zeros, ids, zeros, np.bincount(tokens, minlength=size), ids == START)]
    nodes = tokens.astype(np.int64)  # of the n-gram that ends at each position; -1 where it would cross a START
    for _ in range(1, order):
        ends = 1 + np.flatnonzero((nodes[:-1] >= 0) & (tokens[1:] != START))
        keys, found, counts = np.unique(nodes[ends - 1] * size + tokens[ends], return_inverse=True, return_counts=True)
        prefixes, words = np.divmod(keys, size)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[found] = nodes[ends]
        levels.append(NgramLevel(prefixes, words, suffixes, counts, levels[-1].initial[prefixes]))
        nodes = np.full(len(tokens), -1)
        nodes[ends] = found
    return levels


def discounts(counts: Ints) -> Floats:
    """The discounts for counts of 0, 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)
    if seen[1:5].all():
        ratio = seen[1] / (seen[1] + 2 * seen[2])
        amounts = [k - (k + 1) * ratio * seen[k + 1] / seen[k] for k in (1, 2, 3)]
        if min(amounts) > 0:
            return np.array([0, *amounts])
    return np.array(FALLBACK_DISCOUNTS)


def build_trie(levels: Sequence[Scored], resolution: float = 1 / STEPS_PER_LOG) -> Ngram:
    def fixed_point(parts: list[Floats]) -> NDArray[np.int16]:
        rounded = np.rint(np.concatenate([[], *parts]).clip(-31, 31) / resolution) * resolution
        return np.asarray(np.rint(rounded * STEPS_PER_LOG), np.int16)

    children = [np.bincount(upper.prefixes, minlength=len(lower.words)) for lower, upper in pairwise(levels)]
    return Ngram(
        sizes=np.array([len(level.words) for level in levels]),
        words=np.concatenate([level.words for level in levels]).astype(np.uint32),
        logprobs=fixed_point([level.logprobs for level in levels]),
        backoffs=fixed_point([level.backoffs for level in levels[:-1]]),
        children=np.concatenate([[], *children]).astype(np.uint32),
    )
