from linearize.core._kernel import Kernel
from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint
from linearize.scoring._weights import Learner, Weights

class TreeSearch(Kernel):
    def __init__(
        self,
        bag: Bag,
        weights: Weights,
        origins: dict[int, int] | None = None,
        *,
        width: int,
        kept: int,
        threshold: float = ...,
        distinct: bool = False,
        hint: Hint | None = None,
        lift_floor: float = ...,
    ) -> None: ...
    def finish_greedily(self) -> None: ...
    def results(self, most: int = ...) -> list[tuple[float, list[int]]]: ...
    def lifts(self) -> list[tuple[float, int, int]]: ...

class LearningTree(TreeSearch):
    def learn(self, learner: Learner) -> None: ...
