"""Gradient descent on a network: Muon for its matrices and Adam for the rest.

A step sums the gradients of several small batches. Each has a thread of its own, which is much faster on a CPU than
sharing out each of PyTorch's small operations. The sum is always taken in the same order.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from random import Random

import numpy as np
import torch
from torch import Tensor

from linearize.scoring.network.layout import CASED, RESERVED_ROWS, WORD
from linearize.storage.model_file import Arrays
from ._batches import Batch
from .corpus import Ints
from .examples import Examples
from .module import TABLES, Dropout, Pointer
from .muon import Muon
from .recipes import Recipe

MAX_GRADIENT = 1.0
ADAM_MOMENTA = 0.9, 0.99
ADAM_EPSILON = 1e-10  # the gradients of rare words are tiny
WARM_UP = 30  # steps in which the rates rise, while the optimisers gather their statistics


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16, which doubles the speed. Older cards, such as the T4, only emulate it."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def workers() -> Iterator[Executor]:
    """As many threads as PyTorch would use itself, which meanwhile uses one."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads)
    torch.set_num_threads(1)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


class Fitting:
    def __init__(self, network: Pointer, examples: Examples, recipe: Recipe) -> None:
        self.network, self.examples, self.recipe, self.device = network, examples, recipe, network.features.device
        self.halved, self.weights, self.steps = has_bfloat16(self.device), list(network.parameters()), torch.zeros(())
        named = dict(network.named_parameters())
        tables = [named.pop(name) for name in list(named) if name in TABLES or "bias" in name or "gate" in name]
        self.muon = Muon(named.values(), torch.bfloat16 if self.halved else torch.float32)
        self.adam = torch.optim.AdamW(tables, 0, ADAM_MOMENTA, ADAM_EPSILON, recipe.table_decay, fused=True)
        for weights in self.weights:
            weights.grad = torch.zeros_like(weights)
        self.adam.step()  # At a rate of 0 this only creates Adam's state, so that `restore` can fill it.

    def step(self, batches: Sequence[Ints], pace: float, random: Random, pool: Executor) -> tuple[float, int]:
        """Learn from the batches at that share of the rates. Return their loss and their number of words."""
        self.network.zero_grad(set_to_none=False)
        sums, loss, words = [each.grad for each in self.weights if each.grad is not None], 0.0, 0
        for gradients, nats, size in pool.map(self.gradients, batches, [random.getrandbits(63) for _ in batches]):
            loss, words = loss + nats, words + size
            for total, gradient in zip(sums, gradients, strict=True):
                total.add_(gradient, alpha=1 / self.recipe.batch)
        torch.nn.utils.clip_grad_norm_(self.weights, MAX_GRADIENT)
        pace *= min(1, float(self.steps.add_(1)) / WARM_UP)
        self.adam.param_groups[0]["lr"] = pace * self.recipe.table_rate
        self.adam.step()
        self.muon.step(pace * self.recipe.matrix_rate, self.recipe.matrix_decay)
        return loss, words

    def gradients(self, sentences: Ints, seed: int) -> tuple[Sequence[Tensor], float, int]:
        batch = self.examples.batch(sentences, Random(seed))
        self.forget_words(batch, np.random.default_rng(seed))
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.halved):
            loss = -self.network(batch, self.dropout(torch.Generator(self.device).manual_seed(seed))).sum()
        return torch.autograd.grad(loss, self.weights), loss.item(), batch.words

    def forget_words(self, batch: Batch, random: np.random.Generator) -> None:
        """Make some words unknown, and rare ones the most often. A word's duplicates share its fate."""
        words = batch.rows[..., WORD]
        chances = np.take_along_axis(random.random(words.shape), words % words.shape[1], 1)
        rarities = np.sqrt(np.maximum(words - RESERVED_ROWS, 0) / self.network.shape.rows)
        forgotten = chances < self.recipe.word_dropout * rarities
        batch.rows[forgotten, WORD] = WORD
        batch.rows[forgotten & (batch.rows[..., CASED] != self.examples.vocabulary.uncased), CASED] = CASED

    def dropout(self, generator: torch.Generator) -> Dropout:
        """PyTorch's own draws from a generator that all threads share, so that no seed would decide it."""

        def drop(vectors: Tensor) -> Tensor:
            kept = 1 - self.recipe.dropout
            return (
                vectors
                if kept == 1
                else vectors * torch.empty_like(vectors).bernoulli_(kept, generator=generator) / kept
            )

        return drop

    def tensors(self) -> list[Tensor]:
        """All the tensors that change in training: the weights and the optimisers' state."""
        adam = [tensor for state in self.adam.state.values() for tensor in state.values()]
        return [*self.network.state_dict().values(), *self.muon.momenta, *adam, self.steps]

    def pack(self) -> Arrays:
        return {str(index): tensor.cpu().numpy().copy() for index, tensor in enumerate(self.tensors())}

    def restore(self, arrays: Arrays) -> None:
        for index, tensor in enumerate(self.tensors()):
            tensor.copy_(torch.tensor(arrays[str(index)]))
