import numpy as np
from numpy.typing import NDArray

def best_heads(scores: NDArray[np.float32]) -> list[int]: ...
