from collections.abc import Collection

from linearize.encoding._bag import Bag
from ._features import Vocabulary

class Items:
    count: int
    offered: list[int]
    def __init__(self, bag: Bag, vocabulary: Vocabulary, open_classes: Collection[str] = ()) -> None: ...
    def duplicates(self) -> list[int]: ...
