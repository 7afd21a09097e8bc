"""A network of the design `pointer/1`, as one of the present design that computes the same bits."""

import numpy as np

from linearize.storage.model_file import Arrays
from .embeddings import RARE
from .layout import HEAD_WIDTH, PAIR_FEATURES, PLACED_FEATURES, Shape

MASKED = -1e5  # as a bias, this leaves an item no attention at all


def from_first_design(shape: Shape, arrays: Arrays) -> Arrays:
    """It has no rows for tags, no gate and nothing to insert. Its only biases hide the words that are placed."""
    encoder, decoder = np.zeros((2, shape.width // HEAD_WIDTH, PAIR_FEATURES), np.float32)
    decoder[:, PLACED_FEATURES] = MASKED
    blocks = [name.removesuffix(".mix.weight") for name in arrays if name.endswith(".mix.weight")]
    added: dict[str, np.ndarray] = {f"{name}.bias": encoder if "encoder" in name else decoder for name in blocks}
    for name, rows in ("gate.weight", PAIR_FEATURES), ("insertable.weight", 0):
        added |= {name: np.zeros((rows, shape.width), np.int8), f"{name}.scales": np.zeros(rows, np.float32)}
    return {**arrays, **added, RARE: np.zeros((0, shape.embedding // 2), np.uint8)}
