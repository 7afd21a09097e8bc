"""The network in PyTorch. The kernels in scoring/network compute the same from its exported weights."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from linearize.scoring.network.layout import BOUNDARY, COUNTS, HEAD_WIDTH, OPTIONAL, ROLES, WEIGHT_LIMIT, Shape
from linearize.storage.model_file import Arrays
from .examples import ABSENT, Bags

EPSILON = 1e-5
TABLE_SPREAD = 0.1  # The standard deviation of the initial embeddings.
TABLES = ("embeddings.weight", "counts.weight")
TABLE_LIMIT = 127  # The largest magnitude of a table's quantised weights.


def normed(vectors: Tensor) -> Tensor:
    return functional.rms_norm(vectors, vectors.shape[-1:], eps=EPSILON)


def linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, bias=False)


def by_head(vectors: Tensor) -> Tensor:
    return vectors.view(*vectors.shape[:2], -1, HEAD_WIDTH).transpose(1, 2)


def attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None) -> Tensor:
    """Scaled dot-product attention, written out because PyTorch's fused one is several times slower on small bags."""
    scores = queries.matmul(keys.mT).div(HEAD_WIDTH**0.5)
    return (scores if visible is None else scores.masked_fill(~visible, -torch.inf)).softmax(-1) @ values


class Block(nn.Module):
    """Attention and then a ReLU feed-forward layer, each with a residual connection and a zero-initialised output."""

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (linear(width, width) for _ in range(4))
        self.up, self.down, self.drop = linear(width, hidden), linear(hidden, width), nn.Dropout(dropout)
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.down.weight)

    def forward(self, vectors: Tensor, items: Tensor | None, visible: Tensor | None) -> Tensor:
        """Without `items`, the vectors attend to each other."""
        asking = normed(vectors)
        items = asking if items is None else items
        seen = attend(by_head(self.query(asking)), by_head(self.key(items)), by_head(self.value(items)), visible)
        vectors = vectors + self.drop(self.mix(seen.transpose(1, 2).flatten(2)))
        return torch.add(vectors, self.drop(self.down(self.up(normed(vectors)).relu())))


class Pointer(nn.Module):
    def __init__(self, shape: Shape, dropout: float = 0) -> None:
        super().__init__()
        self.shape, self.drop, width = shape, nn.Dropout(dropout), shape.width
        self.embeddings, self.counts = nn.Embedding(shape.rows, shape.embedding), nn.Embedding(COUNTS, width)
        nn.init.normal_(self.embeddings.weight, std=TABLE_SPREAD)
        nn.init.normal_(self.counts.weight, std=TABLE_SPREAD)
        self.widen = linear(shape.embedding, width)
        self.encoder = nn.ModuleList(Block(width, shape.encoder_hidden, dropout) for _ in range(shape.encoder_blocks))
        self.lstm = nn.LSTM(width, shape.state, batch_first=True)
        self.recall, self.last = linear(shape.state, width), linear(width, width)
        self.decoder = nn.ModuleList(Block(width, shape.decoder_hidden, dropout) for _ in range(shape.decoder_blocks))
        self.target = linear(width, width)

    def forward(self, rows: Tensor, bags: Bags) -> Tensor:
        """The log probability of each step, [sentence, step]; the last points at the boundary, which is item 0."""
        last_steps = functional.pad(bags.last_steps, (1, 0), value=bags.length)
        items = self.encode(rows, (last_steps != ABSENT)[:, None, None] if rows.shape[1] > bags.length else None)
        left = last_steps[:, None] >= torch.arange(bags.length + 1, device=rows.device)[:, None]
        required = functional.pad((bags.roles[:, : bags.length] & OPTIONAL) == 0, (0, 1)).flip(1).cumsum(1).flip(1)
        logits = self.point(items, left, required)
        allowed = torch.cat([required[..., None] == 0, left[..., 1:]], 2)
        logits = logits.masked_fill(~allowed, -torch.inf)
        # Duplicates, with the same form and role, pool their probability.
        kinds = functional.pad(ROLES * bags.forms + bags.roles, (1, 0), value=-1)
        right = kinds[:, None] == kinds[:, : bags.length + 1].roll(-1, 1)[..., None]
        return logits.masked_fill(~right, -torch.inf).logsumexp(2) - logits.logsumexp(2)

    def encode(self, rows: Tensor, present: Tensor | None) -> Tensor:
        sums = functional.embedding_bag(rows.flatten(0, 1), self.embeddings.weight, mode="sum")
        sums = torch.cat([self.embeddings.weight[BOUNDARY].expand(len(rows), 1, -1), sums.view(*rows.shape[:2], -1)], 1)
        vectors = self.widen(self.drop(normed(sums)))
        for block in self.encoder:
            vectors = block(vectors, None, present)
        return normed(vectors)

    def point(self, items: Tensor, left: Tensor, required: Tensor) -> Tensor:
        """The logits, [sentence, step, item], given the items left at each step and the number of required words."""
        placed = items[:, : left.shape[1]]
        with torch.autocast("cuda", enabled=False):  # On CUDA, autocast would pick float16, whose gradients underflow.
            states = self.lstm(placed.float())[0]
        vectors = self.recall(self.drop(states)) + self.last(placed)
        vectors = vectors + self.counts(required.clamp(max=COUNTS - 1)).to(vectors.dtype)
        for block in self.decoder:
            vectors = block(vectors, items, left[:, None])
        return normed(vectors).matmul(self.target(items).mT).float().div(self.shape.width**0.5)

    def export(self) -> dict[str, NDArray[Any]]:
        """The weights, with each row of a matrix as small integers and a scale."""
        arrays = {}
        for name, weights in self.state_dict().items():
            if weights.ndim == 2:
                scales = weights.abs().amax(1).clamp(min=EPSILON) / (TABLE_LIMIT if name in TABLES else WEIGHT_LIMIT)
                arrays[f"{name}.scales"] = scales.cpu().numpy()
                weights = (weights / scales[:, None]).round().to(torch.int8)
            arrays[name] = weights.cpu().numpy().copy()
        return arrays

    def restore(self, arrays: Arrays) -> None:
        """Load weights in the format of `export`."""
        weights = {name: torch.tensor(arrays[name]).float() for name in self.state_dict()}
        for name, matrix in weights.items():
            if matrix.ndim == 2:
                matrix *= torch.tensor(arrays[f"{name}.scales"])[:, None]
        self.load_state_dict(weights)
