from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint
from ._incremental import IncrementalScorer

class Inversions(IncrementalScorer):
    def __init__(self, bag: Bag, hint: Hint) -> None: ...
    def of_family(self, tokens: list[int], head: int) -> float: ...
