"""The network as a part of a model, and as a scorer."""

from collections.abc import Mapping, Sequence
from typing import Self

from linearize.core.tuning import Tuning, Weighting
from linearize.encoding.task import Result, Task
from linearize.scoring._incremental import FORMS
from linearize.scoring._replay import Replay
from linearize.storage.model_file import Arrays, Component, Part
from ._decoder import Decoder
from ._network import Network
from .layout import Shape

DESIGN = "pointer/1"  # names the features and the layers


class NetworkScorer(Component):
    name = "network"
    time_share = 0.1

    def __init__(
        self, shape: Shape, arrays: Arrays, weightings: Mapping[str, Weighting], instruction_set: str | None = None
    ) -> None:
        """`weightings` has an entry for each engine that the network helps. The instruction set affects only speed."""
        self.shape, self.arrays, self.weightings = shape, arrays, weightings
        self.network = Network(shape, arrays, instruction_set)

    def pack(self) -> Part:
        weightings = {engine: weighting.stored() for engine, weighting in self.weightings.items()}
        return Part({"design": DESIGN, "shape": self.shape._asdict(), "tunings": weightings}, self.arrays)

    @classmethod
    def unpack(cls, part: Part) -> Self:
        if part.settings["design"] != DESIGN:
            raise ValueError(f"the network has the unknown design {part.settings['design']!r}")
        weightings = {engine: Weighting.checked(stored) for engine, stored in part.settings["tunings"].items()}
        return cls(Shape(**part.settings["shape"]), part.arrays, weightings)

    def weighting(self, engine: str, tuning: Tuning) -> Weighting | None:
        return self.weightings.get(engine)

    def incremental_scorer(self, task: Task, weight: float) -> Decoder:
        return Decoder(self.network, task.bag, weight)

    def rescore(self, task: Task, results: Sequence[Result]) -> Replay:
        columns = {(word, choice): column for column, (word, choice, _) in enumerate(task.bag.forms(), FORMS)}
        paths = [
            [columns[form] for form in zip(result.order, result.choices or [0] * len(result.order), strict=True)]
            for result in results
        ]
        return Replay(self.incremental_scorer(task, 1), paths, len(columns))
