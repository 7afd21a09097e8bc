"""Muon (Jordan et al. 2024): momentum, with each matrix's update made orthogonal."""

from collections import defaultdict
from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
ITERATIONS = 5
ADAM_SIZE = 0.2  # The usual root mean square of Adam's updates; matching it lets the two share learning rates.


class Muon:
    """Unlike PyTorch's, this takes all matrices of one shape at once, which small networks need to keep a GPU busy."""

    def __init__(self, matrices: Iterable[Tensor], dtype: torch.dtype) -> None:
        groups = defaultdict(list)
        for matrix in matrices:
            groups[matrix.shape].append(matrix)
        self.groups, self.dtype = list(groups.values()), dtype
        self.momenta = [torch.zeros_like(torch.stack(group)) for group in self.groups]

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        for group, momentum in zip(self.groups, self.momenta, strict=True):
            gradients = torch.stack([cast(Tensor, matrix.grad) for matrix in group])
            momentum.lerp_(gradients, 1 - MOMENTUM)
            updates = orthogonal(gradients.lerp_(momentum, MOMENTUM).to(self.dtype)).float().contiguous()
            torch._foreach_mul_(group, 1 - rate * decay)
            torch._foreach_add_(group, updates.unbind(), alpha=-rate * ADAM_SIZE * max(group[0].shape) ** 0.5)


def orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    a, b, c = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices
