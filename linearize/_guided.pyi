from typing import Any

from ._bag import Bag
from ._search import Search
from ._weights import Learner

class GuidedSearch(Search):
    def __init__(
        self, bag: Bag, learner: Learner, tags: list[int], heads: list[int], arcs: list[int] | None, **options: Any
    ) -> None: ...
