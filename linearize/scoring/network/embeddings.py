"""The stored form of the embedding table, which is most of a network's size.

The commonest rows have a byte for each weight, and the others half a byte: 8 stands for 0, and a byte has a weight of
the row's first half in its low bits and one of the second half in its high bits. Each row has a scale.
"""

import numpy as np
from numpy.typing import NDArray

from linearize.storage.model_file import Arrays

COMMON, RARE, SCALES = "embeddings.weight", "embeddings.rare", "embeddings.weight.scales"
COMMON_ROWS = 4096
BYTE_LIMIT, NIBBLE_LIMIT, NIBBLE_ZERO = 127, 7, 8
CLIPPED = 2.7  # With so few levels, it loses least to clip the weights beyond this many standard deviations.
MIN_WEIGHT = 1e-5


def pack_embeddings(table: NDArray[np.float32]) -> Arrays:
    common, rare = table[:COMMON_ROWS], table[COMMON_ROWS:]
    reach = np.minimum(abs(rare).max(1), CLIPPED * np.sqrt(np.square(rare).mean(1)))
    scales = np.concatenate([abs(common).max(1) / BYTE_LIMIT, reach / NIBBLE_LIMIT]).clip(MIN_WEIGHT / BYTE_LIMIT)
    levels = np.rint(table / scales[:, None])
    low, high = np.hsplit((levels[COMMON_ROWS:].clip(-NIBBLE_ZERO, NIBBLE_LIMIT) + NIBBLE_ZERO).astype(np.uint8), 2)
    return {COMMON: levels[:COMMON_ROWS].astype(np.int8), RARE: low | high << 4, SCALES: scales.astype(np.float32)}


def unpack_embeddings(arrays: Arrays) -> NDArray[np.float32]:
    rare = np.hstack([arrays[RARE] & 15, arrays[RARE] >> 4]).astype(np.int8) - NIBBLE_ZERO
    return np.asarray(np.vstack([arrays[COMMON], rare]) * arrays[SCALES][:, None], np.float32)
