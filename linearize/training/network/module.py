"""The network in PyTorch. The kernels in scoring/network compute the same from its exported weights."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from linearize.scoring.network._features import Vocabulary
from linearize.scoring.network.embeddings import BYTE_LIMIT, COMMON, pack_embeddings, unpack_embeddings
from linearize.scoring.network.layout import COUNTS, HEAD_WIDTH, PAIR_FEATURES, RESERVED_ROWS, WEIGHT_LIMIT, Shape
from linearize.scoring.network.migration import MASKED
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import Arrays
from ._batches import NO_ROW, Batch, Move, pair_features

EPSILON = 1e-5
TABLE_SPREAD = 0.1  # The standard deviation of the initial embeddings.
TABLES = ("embeddings.weight", "counts.weight", "insertable.weight")
CLOSED = -1e4  # as a logit
UNMASKED = -4  # This bias hardly lets a `pointer/1` see the placed words, but lets it learn to.

Dropout = Callable[[Tensor], Tensor]


def normed(vectors: Tensor) -> Tensor:
    return functional.rms_norm(vectors, vectors.shape[-1:], eps=EPSILON)


def linear(inputs: int, outputs: int, zeroed: bool = False) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    if zeroed:
        nn.init.zeros_(layer.weight)
    return layer


def table(rows: int, width: int) -> nn.Embedding:
    layer = nn.Embedding(rows, width)
    nn.init.normal_(layer.weight, std=TABLE_SPREAD)
    return layer


def by_head(vectors: Tensor) -> Tensor:
    """[example, vector, width] as [head and example, vector, HEAD_WIDTH]."""
    return vectors.view(*vectors.shape[:2], -1, HEAD_WIDTH).permute(2, 0, 1, 3).flatten(0, 1)


class Block(nn.Module):
    """Attention and then a ReLU feed-forward layer, each with a residual connection and a zero-initialised output."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (linear(width, width) for _ in range(3))
        self.mix, self.up, self.down = linear(width, width, True), linear(width, hidden), linear(hidden, width, True)
        self.bias = nn.Parameter(torch.randn(width // HEAD_WIDTH, PAIR_FEATURES))

    def forward(self, vectors: Tensor, items: Tensor | None, features: Tensor, drop: Dropout) -> Tensor:
        """Without `items`, the vectors attend to each other. PyTorch's fused attention is slower on small bags."""
        asking = normed(vectors)
        items = asking if items is None else items
        queries, keys, values = by_head(self.query(asking)), by_head(self.key(items)), by_head(self.value(items))
        biases = functional.pad(self.bias, (0, 1), value=CLOSED) @ features.flatten(0, 2).T
        scores = biases.view(-1, *features.shape[1:3]).baddbmm(queries, keys.mT, alpha=HEAD_WIDTH**-0.5)
        seen = (scores.softmax(-1) @ values).view(-1, *vectors.shape[:2], HEAD_WIDTH).permute(1, 2, 0, 3).flatten(2)
        vectors = vectors + drop(self.mix(seen))
        return vectors + drop(self.down(self.up(normed(vectors)).relu_()))


class Pointer(nn.Module):
    features: Tensor

    def __init__(self, shape: Shape, insertable: int) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.embeddings = table(shape.rows, shape.embedding)
        self.counts, self.insertable = table(COUNTS, width), table(insertable, width)
        self.widen = linear(shape.embedding, width)
        self.encoder = nn.ModuleList(Block(width, shape.encoder_hidden) for _ in range(shape.encoder_blocks))
        self.lstm = nn.LSTM(width, shape.state, batch_first=True)
        self.recall, self.last = linear(shape.state, width), linear(width, width)
        self.decoder = nn.ModuleList(Block(width, shape.decoder_hidden) for _ in range(shape.decoder_blocks))
        self.target, self.gate = linear(width, width), linear(width, PAIR_FEATURES, True)
        self.register_buffer("features", torch.from_numpy(pair_features()), persistent=False)

    def forward(self, batch: Batch, drop: Dropout = lambda vectors: vectors) -> Tensor:
        """The log probability of each step, [example, step]. Duplicates pool their probability."""
        arrays = batch.rows, batch.relations, batch.read, batch.required, batch.pairs, batch.moves
        rows, relations, read, required, pairs, moves = (
            torch.from_numpy(each).to(self.features.device) for each in arrays
        )
        items = self.encode(rows, relations, drop)
        logits = self.point(items, read, required, pairs, drop).masked_fill(moves == Move.CLOSED, CLOSED)
        return logits.log_softmax(2).masked_fill(moves != Move.RIGHT, CLOSED).logsumexp(2)

    def encode(self, rows: Tensor, relations: Tensor, drop: Dropout) -> Tensor:
        sizes = (rows != NO_ROW).sum(2).flatten()
        listed, starts = rows[rows != NO_ROW].long(), sizes.cumsum(0) - sizes
        sums = functional.embedding_bag(listed, self.embeddings.weight, starts, mode="sum", sparse=True)
        vectors = self.widen(drop(normed(sums.view(*rows.shape[:2], -1))))
        features = functional.embedding(relations.int(), self.features.to(vectors.dtype))
        for block in self.encoder:
            vectors = block(vectors, None, features, drop)
        return normed(vectors)

    def point(self, items: Tensor, read: Tensor, required: Tensor, pairs: Tensor, drop: Dropout) -> Tensor:
        """The logits, [example, step, item], with the insertable words after the bag's items."""
        (count, size, width), insertable = items.shape, normed(self.insertable.weight).to(items.dtype)
        starts = size * torch.arange(count, device=read.device)[:, None]
        rows = torch.where(read < size, starts + read, (count - 1) * size + read)
        placed = functional.embedding(rows, torch.cat([items.flatten(0, 1), insertable]))
        with torch.autocast("cuda", enabled=False):  # On CUDA, autocast would pick float16, whose gradients underflow.
            states = self.lstm(placed.float())[0]
        vectors = self.recall(drop(states)) + self.last(placed)
        vectors = vectors + self.counts(required.clamp(max=COUNTS - 1)).to(vectors.dtype)
        features = functional.embedding(pairs.int(), self.features.to(vectors.dtype))
        for block in self.decoder:
            vectors = block(vectors, items, features, drop)
        asking = normed(vectors)
        gated = (features * functional.pad(self.gate(asking), (0, 1))[:, :, None]).sum(3)
        logits = (asking @ self.target(items).mT).float() + gated, (asking @ self.target(insertable).T).float()
        return torch.cat(logits, 2).div(width**0.5)

    def export(self) -> Arrays:
        """The weights, with each row of a matrix as small integers and a scale."""
        state = {name: weights.cpu() for name, weights in self.state_dict().items()}
        arrays = dict(pack_embeddings(state.pop(COMMON).numpy()))
        for name, weights in state.items():
            if weights.ndim == 2 and not name.endswith(".bias"):
                scales = weights.abs().amax(1).clamp(min=EPSILON) / (BYTE_LIMIT if name in TABLES else WEIGHT_LIMIT)
                arrays[f"{name}.scales"] = scales.numpy()
                weights = (weights / scales[:, None]).round().to(torch.int8)
            arrays[name] = weights.numpy().copy()
        return arrays

    def restore(self, network: NetworkScorer, vocabulary: Vocabulary) -> None:
        """Load a network's weights, to be used with that vocabulary. What it lacks keeps its initial values."""
        state, arrays = self.state_dict(), network.arrays
        rows = {key: row for row, key in enumerate(vocabulary.keys.tolist(), RESERVED_ROWS)}
        moved = [*range(RESERVED_ROWS), *map(rows.get, network.vocabulary.keys.tolist())]
        state.pop(COMMON)[moved] = torch.from_numpy(unpack_embeddings(arrays))
        for name, weights in state.items():
            stored = torch.tensor(arrays[name]).float()
            if f"{name}.scales" in arrays:
                stored *= torch.tensor(arrays[f"{name}.scales"])[:, None]
            weights[: len(stored)] = stored.masked_fill(stored == MASKED, UNMASKED)
