"""A network's training from start to end, in rounds, after each of which it can be resumed."""

import logging
from collections import deque
from collections.abc import Iterator
from itertools import islice
from random import Random
from time import perf_counter

import torch

from linearize.model.model import Model
from linearize.scoring.network.layout import RESERVED_ROWS
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import Part
from linearize.training.checkpoint import Checkpoint
from linearize.training.epochs import Progress
from .corpus import TrainingCorpus
from .examples import Examples
from .fitting import Fitting, workers
from .module import Pointer
from .recipes import Recipe
from .vocabulary import choose_vocabulary

logger = logging.getLogger(__name__)

STATE = "network fitting"  # the checkpoint's part
MIN_ROUNDS, ROUND = 10, 1_000_000  # A round has about this many words, if that makes enough rounds.
FINALE = 0.1  # In this last share of the training, a source's weight is multiplied by its emphasis.
COOL_DOWN = 0.8  # The learning rates fall to zero during this last share.
THREAD_BATCH, MIN_BATCHES = 1024, 4  # A step is cut into batches of at most so many words, and into at least so many.


class Learning:
    def __init__(
        self,
        corpus: TrainingCorpus,
        model: Model,
        recipe: Recipe,
        start: NetworkScorer | None,
        seed: int,
        device: torch.device,
    ) -> None:
        """The `model` labels the text. If there is a network to `start` from, it keeps its size."""
        self.corpus, self.recipe, self.seed = corpus, recipe, seed
        self.vocabulary = choose_vocabulary(corpus, start.vocabulary if start else None)
        shape = (start.shape if start else recipe.shape)._replace(rows=RESERVED_ROWS + len(self.vocabulary.keys))
        torch.manual_seed(seed)
        self.module = Pointer(shape, len(self.vocabulary.insertable))
        if start:
            self.module.restore(start, self.vocabulary)
        self.fitting = Fitting(self.module.to(device), Examples(corpus, self.vocabulary, model), recipe)
        self.rounds = max(MIN_ROUNDS, self.words_read(1) // ROUND)
        self.losses = list[float]()  # of each round that is done, in nats per word

    def words_read(self, done: float) -> int:
        return self.corpus.count_words(self.corpus.passes(self.recipe.epochs, done, FINALE))

    def network(self) -> NetworkScorer:
        """As it is now, and with no weighting for any engine."""
        return NetworkScorer(self.module.shape, self.vocabulary, self.module.export())

    def run(self, progress: Progress, checkpoint: Checkpoint) -> Iterator[float]:
        """Do the rounds that `losses` lacks, and yield after each the share of the training that is done."""
        if STATE in checkpoint.parts and len(checkpoint.parts[STATE].settings["losses"]) >= len(self.losses):
            self.losses = checkpoint.parts[STATE].settings["losses"]
            self.fitting.restore(checkpoint.parts[STATE].arrays)
        for turn in range(len(self.losses), self.rounds):
            started, title = perf_counter(), f"network round {turn + 1}/{self.rounds}"
            self.losses.append(self.fit_round(turn, progress, title))
            checkpoint.parts[STATE] = Part({"losses": self.losses}, self.fitting.pack())
            checkpoint.save()
            logger.info(f"{title}: {perf_counter() - started:.1f} s, loss {self.losses[-1]:.3f}")
            yield (turn + 1) / self.rounds

    def fit_round(self, turn: int, progress: Progress, title: str) -> float:
        before, after = (
            self.corpus.passes(self.recipe.epochs, each / self.rounds, FINALE) for each in (turn, turn + 1)
        )
        count = max(MIN_BATCHES, self.recipe.batch // THREAD_BATCH)
        batches = self.corpus.plan(before, after, self.recipe.batch // count, abs(self.seed))
        random, loss, words = Random(f"{self.seed} {turn}"), 0.0, 0
        shown = iter(progress(range(sum(map(len, batches))), title))  # It counts sentences.
        with workers() as pool:
            for first in range(0, len(batches), count):
                step, left = batches[first : first + count], 1 - (turn + first / len(batches)) / self.rounds
                nats, size = self.fitting.step(step, min(1, left / COOL_DOWN), random, pool)
                loss, words = loss + nats, words + size
                deque(islice(shown, sum(map(len, step))), maxlen=0)
        deque(shown, maxlen=0)
        return round(loss / max(words, 1), 3)
