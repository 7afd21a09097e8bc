"""The step of `train` that trains the network. This module can be imported without PyTorch."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from linearize.core.errors import missing_extra
from linearize.core.sentence import Sentence
from linearize.model.model import Model
from linearize.model.parts import NETWORK, PARSER
from linearize.storage.files import FilePath
from linearize.storage.model_file import ModelFile, Part
from linearize.training.epochs import Trainer
from linearize.treebank.trees import Tree
from .corpus import Source, TrainingCorpus
from .recipes import recipe_for
from .tuning import calibrate_expansion, list_trials, tune

# The treebank's weight against other text, as it is likely to be closer to the input. The last rounds multiply by it
# again.
TREEBANK_WEIGHT = 3
SECOND_WEIGHT = 0.3  # of the second scheme's treebank, against the first's
MAX_TRIED = 500  # held-out sentences


class NetworkTrainer:
    def __init__(self, device: str | None, epochs: int | None, start: FilePath | None, seed: int) -> None:
        """Check the options at once, so that a mistake shows before the engines are trained."""
        try:
            import torch  # noqa: F401

            from linearize.scoring.devices import find_device
        except ImportError:
            raise missing_extra("network", "training a network") from None
        earlier = None if start is None else Model(ModelFile.read(start))
        self.start, self.device = earlier[NETWORK] if earlier else None, find_device(device)
        self.epochs, self.seed, self.options = epochs, seed, (epochs, earlier and earlier.file.checksum)

    def fit(
        self,
        trainer: Trainer,
        parts: Mapping[str, Part],
        treebanks: tuple[Sequence[Tree], Sequence[Tree]],
        text: Iterable[str] | None,
        held_out: Sequence[Sentence],
    ) -> tuple[Part, dict[str, Any]]:
        """The network for a model of those `parts`, and the record of its training.

        The `treebanks` are those of the first and the second annotation scheme.
        """
        from .learning import Learning

        (first, second), model, weight = treebanks, as_model(parts), 1 if text is None else TREEBANK_WEIGHT
        sources = [
            Source(trees=first, weight=weight, emphasis=weight)
            if PARSER in model
            else Source(Sentence(tree).text for tree in first),
            Source(trees=second, weight=SECOND_WEIGHT * weight, emphasis=weight, is_second=True),
            Source(text or ()),
        ]
        corpus = TrainingCorpus(sources)
        recipe = recipe_for(len(corpus.words), self.epochs, is_continued=bool(self.start))
        learning = Learning(corpus, model, recipe, self.start, self.seed, self.device)
        deque(learning.run(trainer.progress, trainer.checkpoint), maxlen=0)
        model = as_model({**parts, NETWORK.name: learning.network().pack()})
        tried = Random(self.seed).sample(held_out, min(len(held_out), MAX_TRIED))
        tune(model, list_trials(model, [sentence.words for sentence in tried], first, self.seed))
        calibrate_expansion(model, [sentence.words for sentence in held_out])
        record = {"words": len(corpus.words), "words_read": learning.words_read(1), "continued": bool(self.start)}
        return model[NETWORK].pack(), record | {"loss": learning.losses[-1]}


def as_model(parts: Mapping[str, Part]) -> Model:
    return Model(ModelFile.assemble(parts, compress=False))
