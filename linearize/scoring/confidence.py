"""The probability that an order is the one that its author wrote.

It is a softmax over the orders that a search has found, by their scores, and one more outcome: that the right order is
not among them. That outcome is scored by the sentence's length and by the network's probability for the best order.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from linearize.encoding.task import Result

RIVALS = 6  # A search that is asked for one order hands on up to this many, whose margins are evidence.
MAX_WEIGHT = 1000
SURE = 1e-3  # nats, below which the network's surprise tells nothing more
RIDGE, ITERATIONS, MAX_STEP = 0.1, 50, 1.0  # of the fitting, by Newton's method


def doubts(best: Result) -> list[float]:
    """The features of the outcome that no order is right. A sure engine does not ask the network."""
    length, is_asked, surprise = len(best.order), best.logprob is not None, max(-(best.logprob or 0), SURE)
    size = [1, math.log(max(length, 1)), length / 10]
    return [*size, *(is_asked * each for each in [*size, surprise / 10, math.log(surprise)])]


class Calibration(NamedTuple):
    sharpness: float  # turns the margins between orders into log odds
    sure_sharpness: float  # is added to that if the network was not asked, since its weight widens the margins
    weights: Sequence[float]  # of the doubts

    @classmethod
    def checked(cls, stored: Any) -> Self:
        sharpness, sure_sharpness, *weights = numbers = [float(number) for number in stored]
        if len(weights) != len(doubts(Result(0, []))) or not all(abs(number) < MAX_WEIGHT for number in numbers):
            raise ValueError("a calibration is out of range")
        return cls(sharpness, sure_sharpness, weights)

    def stored(self) -> list[float]:
        return [self.sharpness, self.sure_sharpness, *self.weights]

    def confidences(self, results: Sequence[Result]) -> list[float]:
        """For results that are ranked. Their sum is at most 1."""
        sharpness = max(self.sharpness + self.sure_sharpness * (results[0].logprob is None), 0)
        logits = [sharpness * (result.score - results[0].score) for result in results]
        logits.append(sum(weight * doubt for weight, doubt in zip(self.weights, doubts(results[0]), strict=True)))
        top = max(logits)
        powers = [math.exp(logit - top) for logit in logits]
        total = sum(powers)
        return [power / total for power in powers[:-1]]

    @classmethod
    def fit(cls, lists: Iterable[tuple[Sequence[Result], int | None]]) -> Self:
        """By maximum likelihood. Each list of results comes with the index of the right one, if it has that."""
        cases = [(outcome_features(results), -1 if right is None else right) for results, right in lists]
        weights = np.zeros(cases[0][0].shape[1])
        for _ in range(ITERATIONS):
            gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
            for features, right in cases:
                shares = np.exp((logits := features @ weights) - logits.max())
                centred = features - shares @ features / shares.sum()
                gradient -= centred[right]
                hessian += centred.T * shares @ centred / shares.sum()
            step = np.linalg.solve(hessian, gradient)
            weights -= step / max(1, abs(step).max() / MAX_STEP)
        sharpness, sure_sharpness, *others = weights.round(4).tolist()
        return cls(sharpness, sure_sharpness, others)


def outcome_features(results: Sequence[Result]) -> np.ndarray:
    """[outcome, feature], with the margins in the first two columns and the doubts in the last row."""
    features = np.pad([doubts(results[0])], [(len(results), 0), (2, 0)])
    features[:-1, 0] = [result.score - results[0].score for result in results]
    features[:-1, 1] = features[:-1, 0] * (results[0].logprob is None)
    return features
