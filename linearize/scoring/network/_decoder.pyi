from linearize.scoring._incremental import IncrementalScorer
from ._items import Items
from ._network import Network

class Decoder(IncrementalScorer):
    items: Items
    multiplications: int
    def __init__(self, network: Network, items: Items, weight: float) -> None: ...
