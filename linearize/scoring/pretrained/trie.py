"""The language model's scores for many texts with shared starts, as a tree of tokens.

All nodes run through the network as one sequence, in which a mask lets each see its ancestors alone. So a shared start
is computed once, and its keys and values are never copied for a hypothesis.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from .causal_model import CausalModel, Rows

BATCH = 96  # tokens in one pass; the clock is checked between passes
LIKELY_TOKENS = 4096  # this many tokens approximate the whole vocabulary in the softmax's normaliser


class TrieNode:
    __slots__ = ("children", "depth", "logprob", "normaliser", "parent", "state", "token")

    def __init__(self, parent: "TrieNode | None", token: int) -> None:
        self.parent, self.token = parent, token
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: dict[int, TrieNode] = {}
        self.logprob: float | None = None if parent else 0.0  # the log probability of the text up to here
        self.state: torch.Tensor | None = None  # the network's output, once the node has run
        self.normaliser = 0.0

    def extended(self, tokens: Iterable[int]) -> "TrieNode":
        node = self
        for token in tokens:
            if token not in node.children:
                node.children[token] = TrieNode(node, token)
            node = node.children[token]
        return node

    def lineage(self) -> list["TrieNode"]:
        """From the root to the node."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


class Trie:
    """A prefix tree of tokens with the model's cache. `expected` holds the tokens of the texts that will be scored."""

    def __init__(self, causal: CausalModel, expected: Iterable[int]) -> None:
        self.causal, self.expected = causal, sorted({causal.end, *expected})
        self.root = TrieNode(None, causal.start)
        self.cache: Any = DynamicCache()
        self.slots: dict[TrieNode, int] = {}  # each node's position in the cache
        self.likely: Rows | None = None  # the output layer's rows for the likely tokens

    def run_some(self, targets: Iterable[TrieNode]) -> bool:
        """Run a batch of the nodes that the targets need; return whether they have all run."""
        waiting: dict[TrieNode, None] = {}
        for target in targets:
            path, node = [], target
            while node and node not in self.slots and node not in waiting:
                path.append(node)
                node = node.parent  # type: ignore[assignment]
            waiting |= dict.fromkeys(reversed(path))
        passes = -(-len(waiting) // BATCH)
        if passes:
            self.run(list(waiting)[: -(-len(waiting) // passes)])
        return passes <= 1

    @torch.inference_mode()
    def run(self, nodes: list[TrieNode]) -> None:
        for node in nodes:
            self.slots[node] = len(self.slots)
        mask = np.full((len(nodes), len(self.slots)), np.finfo(np.float32).min, np.float32)
        for row, node in enumerate(nodes):
            mask[row, [self.slots[each] for each in node.lineage()]] = 0
        device = self.causal.device
        states = self.causal.model.base_model(
            input_ids=torch.tensor([[node.token for node in nodes]], device=device),
            position_ids=torch.tensor([[min(node.depth, self.causal.positions - 1) for node in nodes]], device=device),
            attention_mask=torch.from_numpy(mask)[None, None].to(device),
            use_cache=True,
            **{self.causal.cache_argument: self.cache},
        ).last_hidden_state[0]
        for node, state, normaliser in zip(nodes, states, self.normalisers(states).tolist(), strict=True):
            node.state, node.normaliser = state, normaliser

    def normalisers(self, states: torch.Tensor) -> torch.Tensor:
        """Approximate the log normalisers from the likely tokens, which the first batch selects."""
        if self.likely is None:
            mass = self.causal.logits(states[:: 1 + len(states) // 16]).softmax(-1).sum(0)
            mass[self.expected] = torch.inf
            self.likely = self.rows(mass.topk(min(len(mass), LIKELY_TOKENS + len(self.expected))).indices)
        return self.causal.logits(states, self.likely).logsumexp(-1)

    def rows(self, tokens: torch.Tensor | list[int]) -> Rows:
        head = self.causal.head
        return head.weight[tokens], None if head.bias is None else head.bias[tokens]

    @torch.inference_mode()
    def estimate(self, targets: Sequence[TrieNode]) -> list[tuple[float, int]]:
        """For each target, return the log probability that is computable so far and the number of unscored tokens."""
        unscored: dict[TrieNode, TrieNode] = {}  # maps a node to its parent
        known = []
        for target in targets:
            node = target
            while node.logprob is None and node.parent and node.parent.state is None:
                node = node.parent
            known.append(node)
            while node.logprob is None and node.parent and node not in unscored:
                unscored[node], node = node.parent, node.parent
        if unscored:
            parents = {parent: row for row, parent in enumerate(dict.fromkeys(unscored.values()))}
            tokens = {token: column for column, token in enumerate({node.token for node in unscored})}
            states = torch.stack([parent.state for parent in parents])  # type: ignore[misc]
            logits = self.causal.logits(states, self.rows(list(tokens))).tolist()
            for node in sorted(unscored, key=lambda node: node.depth):
                parent = unscored[node]
                step = logits[parents[parent]][tokens[node.token]] - parent.normaliser
                node.logprob = (parent.logprob or 0) + min(step, 0)
        return [(node.logprob or 0, target.depth - node.depth) for node, target in zip(known, targets, strict=True)]

    @torch.inference_mode()
    def keep(self, targets: Iterable[TrieNode]) -> None:
        """Forget the nodes, keys and values that the targets do not need."""
        needed = {node: None for target in targets for node in target.lineage()}
        kept = [node for node in needed if node in self.slots]
        if len(kept) + BATCH < len(self.slots):
            indices = torch.tensor([self.slots[node] for node in kept], device=self.causal.device)
            for layer in self.cache.layers:
                layer.keys, layer.values = layer.keys[:, :, indices], layer.values[:, :, indices]
            self.slots = {node: slot for slot, node in enumerate(kept)}
            for node in kept:
                node.children = {token: child for token, child in node.children.items() if child in needed}
