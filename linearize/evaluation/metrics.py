"""The two kinds of BLEU, and bootstrap tests of them. sacrebleu is slow to import, so only evaluation imports this.

sacrebleu holds the n-grams of a whole corpus at once, so it is given a sentence at a time, and the counts are summed.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.significance import estimate_ci

RESAMPLES = 1000
SEED = 12345  # This is sacrebleu's seed, so that the bootstrap tests give the same results as its own.
# One row per sentence: its length, its reference's, and then the matched and the total n-grams of each order.
Counts = NDArray[np.int64]


class Bleu:
    """sacrebleu's BLEU or, with `shared_task`, NLTK's corpus BLEU with smoothing method 2 over lower-cased tokens."""

    def __init__(self, shared_task: bool = False) -> None:
        self.shared_task, self.smoothing = shared_task, "add-k" if shared_task else "exp"
        self.counter = BLEU(tokenize="none", force=True, lowercase=shared_task)

    def count(self, output: str, references: Sequence[str]) -> list[int]:
        found = self.counter.corpus_score([output], [[reference] for reference in references])
        # NLTK counts one n-gram even in a sentence that is too short to have any.
        totals = [max(1, total) for total in found.totals] if self.shared_task else found.totals
        return [found.sys_len, found.ref_len, *found.counts, *totals]

    def score(self, counts: Counts | Sequence[list[int]]) -> float:
        length, reference_length, *ngrams = np.sum(counts, axis=0).tolist()
        return float(BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, self.smoothing).score)

    def signature(self, references: set[int]) -> str:
        """sacrebleu's signature. `references` has the distinct numbers of references per sentence."""
        settings = BLEU(tokenize="none", lowercase=self.shared_task, smooth_method=self.smoothing, references=[[""]])
        signature = settings.get_signature()
        signature.update("nrefs", min(references) if len(references) == 1 else "var")
        return str(signature) + "|metric:sr" * self.shared_task

    def resample(self, rows: Sequence[list[int]]) -> NDArray[np.float64]:
        """The scores of random samples of the sentences, which are the same ones for every output."""
        counts, random = np.array(rows), np.random.default_rng(SEED)
        weights = (np.bincount(random.choice(len(rows), len(rows)), minlength=len(rows)) for _ in range(RESAMPLES))
        return np.array([self.score(each[None] @ counts) for each in weights])


def half_interval(samples: NDArray[np.float64]) -> float:
    return float(estimate_ci(samples)[1])


def p_value(difference: float, samples: NDArray[np.float64], others: NDArray[np.float64]) -> float:
    """The p-value by the paired bootstrap. Unlike in sacrebleu, a difference of zero is never significant."""
    gaps = np.abs(samples - others)
    return (1 + int(np.sum(gaps - gaps.mean() > abs(difference)))) / (1 + RESAMPLES) if difference else 1.0
