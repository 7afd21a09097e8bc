"""The network as a part of a model, and as a scorer."""

from collections.abc import Collection, Sequence
from typing import Self

import numpy as np

from linearize.core.tuning import Tuning, Weighting
from linearize.encoding.task import Result, Task
from linearize.scoring._incremental import FORMS
from linearize.scoring.confidence import Calibration
from linearize.storage.model_file import Arrays, Component, Part
from ._decoder import Decoder
from ._features import Vocabulary
from ._items import Items
from ._network import Network
from ._rescoring import Rescoring
from .layout import RESERVED_ROWS, Shape
from .migration import from_first_design

FIRST_DESIGN, DESIGN = "pointer/1", "pointer/2"  # A design names the features and the layers.


class NetworkScorer(Component):
    name = "network"
    time_share = 0.1

    def __init__(
        self, shape: Shape, vocabulary: Vocabulary, arrays: Arrays, instruction_set: str | None = None
    ) -> None:
        """The instruction set affects only speed."""
        if vocabulary.keys.dtype != np.uint64 or RESERVED_ROWS + len(vocabulary.keys) != shape.rows:
            raise ValueError("the network's vocabulary does not fit it")
        self.shape, self.vocabulary, self.arrays = shape, vocabulary, arrays
        # These two have an entry for each case, an engine with a kind of input, in which the network helps.
        self.weightings, self.calibrations = dict[str, Weighting](), dict[str, Calibration]()
        self.network = Network(shape, len(vocabulary.insertable), arrays, instruction_set)

    def pack(self) -> Part:
        settings = {
            "design": DESIGN if self.vocabulary.reads_arcs else FIRST_DESIGN,
            "shape": self.shape._asdict(),
            "insertable": self.vocabulary.classes,
            "tunings": {case: weighting.stored() for case, weighting in self.weightings.items()},
            "calibrations": {case: calibration.stored() for case, calibration in self.calibrations.items()},
        }
        return Part(settings, {**self.arrays, "keys": self.vocabulary.keys})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        settings, arrays = part
        shape, is_first = Shape(**settings["shape"]), settings["design"] == FIRST_DESIGN
        if not is_first and settings["design"] != DESIGN:
            raise ValueError(f"the network has the unknown design {settings['design']!r}")
        vocabulary = Vocabulary(arrays["keys"], {} if is_first else settings["insertable"], reads_arcs=not is_first)
        network = cls(shape, vocabulary, from_first_design(shape, arrays) if is_first else arrays)
        network.weightings = {case: Weighting.checked(stored) for case, stored in settings["tunings"].items()}
        network.calibrations = {
            case: Calibration.checked(each) for case, each in settings.get("calibrations", {}).items()
        }
        return network

    def weighting(self, engine: str, tuning: Tuning) -> Weighting | None:
        return self.weightings.get(engine)

    def incremental_scorer(self, task: Task, weight: float, open_classes: Collection[str] = ()) -> Decoder:
        return Decoder(self.network, Items(task.bag, self.vocabulary, open_classes), weight)

    def rescore(self, task: Task, results: Sequence[Result]) -> Rescoring:
        columns = {(word, choice): column for column, (word, choice, _) in enumerate(task.bag.forms(), FORMS)}
        firsts = {word: column for (word, choice), column in columns.items() if not choice}
        paths = [
            [columns[form] for form in zip(each.order, each.choices, strict=True)]
            if each.choices
            else [firsts[word] for word in each.order]
            for each in results
        ]
        return Rescoring(self.incremental_scorer(task, 1), paths)
