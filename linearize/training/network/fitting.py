"""Gradient descent on a network: Muon for its matrices and Adam for the rest."""

from random import Random

import torch
from torch import Tensor

from linearize.storage.model_file import Arrays
from .corpus import Ints
from .examples import Bags, Examples
from .module import TABLES, Pointer
from .muon import Muon
from .recipes import Recipe

WARM_UP = 0.01  # The learning rates rise during this first share of the training.
COOL_DOWN = 0.7  # They fall to zero during this last share.
MAX_GRADIENT = 1.0
ADAM_MOMENTA = 0.9, 0.99
ADAM_EPSILON = 1e-10  # the gradients of rare words are tiny


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16, which doubles the speed. Older cards, such as the T4, only emulate it."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class Fitting:
    def __init__(self, network: Pointer, examples: Examples, recipe: Recipe, batch: int) -> None:
        self.network, self.examples, self.recipe, self.batch = network, examples, recipe, batch
        self.halved = has_bfloat16(examples.device)
        named = dict(network.named_parameters())
        tables = [named.pop(name) for name in list(named) if name in TABLES or named[name].ndim == 1]
        self.muon = Muon(named.values(), torch.bfloat16 if self.halved else torch.float32)
        self.adam = torch.optim.AdamW(tables, 0, ADAM_MOMENTA, ADAM_EPSILON, recipe.table_decay, fused=True)
        for table in tables:
            table.grad = torch.zeros_like(table)
        self.adam.step()  # At a rate of 0 this only creates Adam's state, so that `restore` can fill it.

    def step(self, sentences: Ints, progress: float, random: Random) -> Tensor:
        """Learn from a batch, `progress` being the share of the training that is done; return the batch's loss."""
        recipe, pace = self.recipe, min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)
        self.network.zero_grad()
        loss = self.loss(self.examples.varied(sentences, random), recipe.word_dropout)
        torch.autograd.backward(loss / self.batch)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT)
        self.adam.param_groups[0]["lr"] = pace * recipe.table_rate
        self.adam.step()
        self.muon.step(pace * recipe.matrix_rate, recipe.matrix_decay)
        return loss.detach()

    def loss(self, bags: Bags, word_dropout: float = 0) -> Tensor:
        with torch.autocast(self.examples.device.type, torch.bfloat16, enabled=self.halved):
            return -self.network.forward(self.examples.embedding_rows(bags, word_dropout), bags).sum()

    def tensors(self) -> list[Tensor]:
        """All the tensors that change in training: the weights and the optimisers' state."""
        adam = [tensor for state in self.adam.state.values() for tensor in state.values()]
        return [*self.network.state_dict().values(), *self.muon.momenta, *adam]

    def pack(self) -> Arrays:
        return {str(index): tensor.cpu().numpy().copy() for index, tensor in enumerate(self.tensors())}

    def restore(self, arrays: Arrays) -> None:
        for index, tensor in enumerate(self.tensors()):
            tensor.copy_(torch.tensor(arrays[str(index)]))
