"""The step of `train` that trains the network. This module can be imported without PyTorch."""

from collections.abc import Iterable, Sequence
from typing import Any

from linearize.core.errors import missing_extra
from linearize.model.model import Model
from linearize.model.parts import NETWORK
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.files import FilePath
from linearize.storage.model_file import ModelFile
from linearize.training.epochs import Trainer
from linearize.treebank.trees import Tree
from .corpus import Source

# The treebank's weight against other text, as it is likely to be closer to the input. The last rounds multiply by it
# again.
TREEBANK_WEIGHT = 3


class NetworkTrainer:
    def __init__(self, device: str | None, epochs: int | None, start: FilePath | None, seed: int) -> None:
        """Check the options at once, so that a mistake shows before the engines are trained."""
        try:
            from .learning import Learning
        except ImportError:
            raise missing_extra("network", "training a network") from None
        earlier = None if start is None else Model(ModelFile.read(start))
        self.learning = Learning(device, epochs, seed, earlier[NETWORK] if earlier else None)
        self.options = epochs, earlier and earlier.file.checksum

    def fit(
        self, trainer: Trainer, trees: Sequence[Tree], text: Iterable[str], favour_trees: bool
    ) -> tuple[NetworkScorer, dict[str, Any]]:
        weight = TREEBANK_WEIGHT if favour_trees else 1
        treebank = Source(([word.form for word in tree] for tree in trees), weight, weight)
        return self.learning.run([treebank, Source(map(str.split, text))], trees, trainer.progress, trainer.checkpoint)
