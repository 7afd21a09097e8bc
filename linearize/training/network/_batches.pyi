from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from linearize.scoring.network._items import Items

NO_ROW: int

class Move(IntEnum):
    CLOSED = ...
    WRONG = ...
    RIGHT = ...

class Batch:
    rows: NDArray[np.int32]
    relations: NDArray[np.int16]
    read: NDArray[np.int64]
    required: NDArray[np.int64]
    pairs: NDArray[np.int16]
    moves: NDArray[np.uint8]
    words: int
    def __init__(self, examples: list[tuple[Items, list[int]]], insertable: int) -> None: ...

def pair_features() -> NDArray[np.float32]: ...
