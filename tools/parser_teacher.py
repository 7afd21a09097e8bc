"""A neural tagger and parser (Dozat and Manning 2017) on the network's embeddings. It only labels training text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from linearize import Word
from linearize.engines.parser._eisner import best_heads
from linearize.scoring.network._features import feature_keys
from linearize.scoring.network.embeddings import unpack_embeddings
from linearize.scoring.network.layout import RESERVED_ROWS
from linearize.scoring.network.scorer import NetworkScorer
from linearize.training.network.fitting import has_bfloat16
from linearize.treebank.trees import Tree

T = TypeVar("T")

EPOCHS, BATCH, RATE, DROPOUT = 16, 700, 3e-3, 0.3  # A batch is measured in words.
STATE, ARC_WIDTH, LABEL_WIDTH = 224, 192, 128
OWN_ROWS, OWN_WIDTH = 8191, 64  # a small hashed table of its own, as the network's is frozen


def batches(sentences: Iterable[Tree]) -> Iterator[list[Tree]]:
    """Those of a batch have one length."""
    by_length = defaultdict(list)
    for sentence in sentences:
        by_length[len(sentence)].append(sentence)
    for length, group in by_length.items():
        size = max(1, BATCH // length)
        yield from (group[start : start + size] for start in range(0, len(group), size))


class Teacher(nn.Module):
    def __init__(self, network: NetworkScorer, trees: Sequence[Tree]) -> None:
        super().__init__()
        words = [word for tree in trees for word in tree]
        self.tags = {tag: at for at, tag in enumerate(Counter((word.upos, word.xpos, word.feats) for word in words))}
        self.labels = {label: at for at, label in enumerate(Counter(word.label for word in words))}
        self.rows = {key: row for row, key in enumerate(network.vocabulary.keys.tolist(), RESERVED_ROWS)}
        self.frozen = torch.from_numpy(unpack_embeddings(network.arrays))
        self.own, self.root = nn.Parameter(torch.zeros(OWN_ROWS, OWN_WIDTH)), nn.Parameter(torch.zeros(2 * STATE))
        width = network.shape.embedding + OWN_WIDTH
        self.lstm = nn.LSTM(width, STATE, 2, batch_first=True, dropout=DROPOUT, bidirectional=True)
        self.tagger, self.drop = nn.Linear(2 * STATE, len(self.tags)), nn.Dropout(DROPOUT)
        self.roles = nn.Linear(2 * STATE, 2 * ARC_WIDTH + 2 * LABEL_WIDTH)
        self.arc, self.labeller = nn.Linear(ARC_WIDTH, ARC_WIDTH), nn.Linear(3 * LABEL_WIDTH, len(self.labels))

    def forward(self, sentences: Sequence[Tree], heads: Tensor | None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The scores of each word's tag, head and label, and the heads for which the labels are: these, or the best."""
        keys = feature_keys([word.form for sentence in sentences for word in sentence]).tolist()
        rows = torch.tensor([[self.rows.get(key, unknown) for unknown, key in enumerate(each)] for each in keys])
        frozen = functional.rms_norm(functional.embedding_bag(rows, self.frozen), self.frozen.shape[1:])
        vectors = torch.cat([frozen, functional.embedding_bag(rows % OWN_ROWS, self.own, mode="sum")], 1)
        with torch.autocast("cpu", enabled=has_bfloat16(vectors.device)):
            states = self.drop(self.lstm(self.drop(vectors).unflatten(0, (len(sentences), -1)))[0])
            roles = self.roles(torch.cat([self.root.expand(len(states), 1, -1), states], 1))
            tags = self.tagger(states).float()
        widths = [ARC_WIDTH, ARC_WIDTH, LABEL_WIDTH, LABEL_WIDTH]
        as_head, as_dependent, above, below = self.drop(functional.gelu(roles.float())).split(widths, 2)
        arcs = (self.arc(as_dependent[:, 1:]) @ as_head.mT / ARC_WIDTH**0.5).log_softmax(2)
        if heads is None:
            square = functional.pad(arcs.mT, (1, 0)).numpy()
            heads = torch.tensor([best_heads(np.ascontiguousarray(scores)) for scores in square])
        above, below = above.take_along_dim(heads[..., None], 1), below[:, 1:]
        return tags, arcs, self.labeller(torch.cat([above, below, above * below], 2)), heads

    def fit(self, trees: Sequence[Tree], random: Random) -> None:
        steps = [batch for _ in range(EPOCHS) for batch in shuffled(batches(shuffled(trees, random)), random)]
        adam = torch.optim.AdamW(self.parameters(), RATE, (0.9, 0.95), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(adam, RATE, len(steps), pct_start=0.05, cycle_momentum=False)
        for batch in steps:
            answers = [
                [(self.tags[word.upos, word.xpos, word.feats], word.head, self.labels[word.label]) for word in tree]
                for tree in batch
            ]
            right = torch.tensor(answers).unbind(2)
            pairs = zip(self(batch, right[1]), right, strict=False)
            adam.zero_grad()
            losses = [functional.cross_entropy(scores.mT, gold, reduction="sum") for scores, gold in pairs]
            torch.autograd.backward(torch.stack(losses).sum() / BATCH)
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            adam.step()
            schedule.step()
        self.eval()

    @torch.no_grad()
    def parse(self, sentences: Iterable[Tree]) -> Iterator[Tree]:
        """The trees come in the order of `batches`."""
        tag_names, label_names = list(self.tags), list(self.labels)
        for batch in batches(sentences):
            tags, _, labels, heads = self(batch, None)
            found = torch.stack([tags.argmax(2), heads, labels.argmax(2)], 2).tolist()
            for sentence, answers in zip(batch, found, strict=True):
                yield tuple(
                    Word(word.form, upos=upos, xpos=xpos, feats=feats, head=head, label=label_names[label])
                    for word, (tag, head, label) in zip(sentence, answers, strict=True)
                    for upos, xpos, feats in [tag_names[tag]]
                )


def shuffled(items: Iterable[T], random: Random) -> list[T]:
    return sorted(items, key=lambda _: random.random())
