from collections.abc import Iterable

from .budget import Sliced

class Kernel:
    def advance(self, work: int) -> bool: ...

class Series(Kernel):
    def __init__(self, kernels: Iterable[Sliced]) -> None: ...
