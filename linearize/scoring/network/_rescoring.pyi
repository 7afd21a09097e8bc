from linearize.core._kernel import Kernel
from ._decoder import Decoder

class Rescoring(Kernel):
    decoder: Decoder
    def __init__(self, decoder: Decoder, paths: list[list[int]]) -> None: ...
    def scores(self) -> list[float]: ...
