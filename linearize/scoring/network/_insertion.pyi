import numpy as np
from numpy.typing import NDArray

from linearize.scoring._incremental import IncrementalScorer
from ._decoder import Decoder

class InsertionSearch:
    def __init__(
        self,
        decoder: Decoder,
        biases: NDArray[np.float32],
        *,
        width: int,
        threshold: float,
        most_inserted: int,
        inversions: IncrementalScorer | None = None,
    ) -> None: ...
    def advance(self, work: int) -> bool: ...
    def results(self) -> list[tuple[float, float, list[int]]]: ...
