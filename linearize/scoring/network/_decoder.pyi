from linearize.encoding._bag import Bag
from linearize.scoring._incremental import IncrementalScorer
from ._network import Network

class Decoder(IncrementalScorer):
    def __init__(self, network: Network, bag: Bag, weight: float) -> None: ...
    @property
    def multiplications(self) -> int: ...
