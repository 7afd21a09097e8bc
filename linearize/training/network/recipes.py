"""How large a network is and how it is trained, by the amount of text."""

import math
from typing import NamedTuple

from linearize.scoring.network.layout import Shape

STEPS = 2500  # Training takes at least this many steps, unless that would make batches smaller than MIN_BATCH words.
MIN_BATCH = 512


class Recipe(NamedTuple):
    shape: Shape  # Its number of rows is set later, from the vocabulary.
    epochs: float
    max_batch: int  # words
    dropout: float
    word_dropout: float  # This is the rate for the rarest words; commoner ones are dropped less.
    matrix_rate: float = 3e-3
    table_rate: float = 1e-2
    matrix_decay: float = 0.05
    table_decay: float = 0.02

    def batch(self, words: float) -> int:
        """The batch size in words, given the total number of words in all epochs."""
        return min(max(int(words / STEPS), MIN_BATCH), self.max_batch)


# Each key is the largest corpus, in words, for which the recipe is used.
RECIPES = {
    1e6: Recipe(Shape(0, 64, 128, 2, 256, 128, 1, 256), 10, 4096, 0.15, 0.4, matrix_rate=2e-3, matrix_decay=0.1),
    1e7: Recipe(Shape(0, 128, 192, 2, 512, 192, 1, 384), 6, 8192, 0.05, 0.2),
    math.inf: Recipe(Shape(0, 128, 256, 4, 768, 320, 1, 512), 4, 32768, 0.05, 0.15),
}


def recipe_for(words: float) -> Recipe:
    return next(recipe for most, recipe in RECIPES.items() if words <= most)
