import numpy as np
from numpy.typing import NDArray

def feature_keys(forms: list[str]) -> NDArray[np.uint64]: ...
