"""A network's training from start to end, in rounds, after each of which it can be resumed."""

import logging
from collections import deque
from collections.abc import Sequence
from itertools import islice
from random import Random
from time import perf_counter
from typing import Any

import numpy as np
import torch

from linearize.scoring.devices import find_device
from linearize.scoring.network.layout import RESERVED_ROWS
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import Part
from linearize.training.checkpoint import Checkpoint
from linearize.training.epochs import Progress
from linearize.treebank.trees import Tree
from .corpus import Source, TrainingCorpus
from .examples import Examples
from .fitting import Fitting
from .module import Pointer
from .reading import read_corpus
from .recipes import Recipe, recipe_for

logger = logging.getLogger(__name__)

STATE = "network fitting"  # the checkpoint's part
MIN_ROUNDS = 10
MAX_ROUND = 30_000_000  # words
FINALE = 0.1  # In this last share of the rounds, a source's weight is multiplied by its emphasis.
GENTLER = 0.5  # The learning rates are multiplied by this when a trained network is trained further.


class Learning:
    def __init__(self, device: str | None, epochs: float | None, seed: int, start: NetworkScorer | None) -> None:
        """If training continues from the network `start`, that network's size and vocabulary are kept."""
        self.device, self.epochs, self.seed, self.start = find_device(device), epochs, seed, start

    def run(
        self,
        sources: Sequence[Source],
        trees: Sequence[Tree],
        progress: Progress,
        checkpoint: Checkpoint,
        recipe: Recipe | None = None,
    ) -> tuple[NetworkScorer, dict[str, Any]]:
        """Return the trained network, which has no weighting for any engine yet, and the record of its training."""
        known = self.start.arrays["keys"] if self.start else None
        corpus, keys = read_corpus([source.sentences for source in sources], trees, known)
        recipe = recipe or recipe_for(len(corpus.words))
        sizes = np.bincount(corpus.sources, corpus.lengths, len(sources))
        epochs, shape = self.epochs or recipe.epochs, recipe.shape._replace(rows=RESERVED_ROWS + len(keys))
        words = epochs * sum(size * source.weight for size, source in zip(sizes, sources, strict=True))
        passes = count_passes(sources, epochs, max(MIN_ROUNDS, int(words / MAX_ROUND)))
        torch.manual_seed(self.seed)
        network = Pointer(self.start.shape if self.start else shape, recipe.dropout)
        if self.start:
            network.restore(self.start.arrays)
            recipe = recipe._replace(matrix_rate=GENTLER * recipe.matrix_rate, table_rate=GENTLER * recipe.table_rate)
        fitting = Fitting(network.to(self.device), Examples(corpus, self.device), recipe, recipe.batch(words))
        losses = self.fit(fitting, corpus, passes, progress, checkpoint)
        record = {
            "words": len(corpus.words),
            "words_read": round(words),
            "continued": bool(self.start),
            "loss": losses[-1],
        }
        return NetworkScorer(network.shape, {**network.export(), "keys": keys}, {}), record

    def fit(
        self,
        fitting: Fitting,
        corpus: TrainingCorpus,
        passes: list[list[float]],
        progress: Progress,
        checkpoint: Checkpoint,
    ) -> list[float]:
        """Return each round's loss, in nats per word."""
        losses, rounds = list[float](), len(passes) - 1
        if STATE in checkpoint.parts:
            losses = checkpoint.parts[STATE].settings["losses"]
            fitting.restore(checkpoint.parts[STATE].arrays)
        for turn in range(len(losses), rounds):
            started, title = perf_counter(), f"network round {turn + 1}/{rounds}"
            random = Random(f"{self.seed} {turn}")
            torch.manual_seed(random.getrandbits(32))
            batches = corpus.plan(passes[turn], passes[turn + 1], fitting.batch, abs(self.seed), turn)
            loss, words = torch.zeros((), device=self.device), 0
            shown = iter(progress(range(sum(map(len, batches))), title))  # it counts sentences
            for index, batch in enumerate(batches):
                loss += fitting.step(batch, (turn + (index + 0.5) / len(batches)) / rounds, random)
                words += int(corpus.lengths[batch].sum())
                deque(islice(shown, len(batch) + (batch is batches[-1])), maxlen=0)
            losses.append(round(float(loss) / max(words, 1), 3))
            checkpoint.parts[STATE] = Part({"losses": losses}, fitting.pack())
            checkpoint.save()
            logger.info(f"{title}: {perf_counter() - started:.1f} s, loss {losses[-1]:.3f}")
        return losses


def count_passes(sources: Sequence[Source], epochs: float, rounds: int) -> list[list[float]]:
    """How many passes over each source are done before each round, and after the last."""
    finale = round((1 - FINALE) * rounds)
    return [
        [(turn + max(0, turn - finale) * (each.emphasis - 1)) * each.weight * epochs / rounds for each in sources]
        for turn in range(rounds + 1)
    ]
