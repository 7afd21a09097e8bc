"""How large a network is and how it is trained, by the amount of text."""

import math
from typing import NamedTuple

from linearize.scoring.network.layout import Shape

STEPS = 2500  # Training takes at least this many steps, unless they would then have fewer than MIN_BATCH words.
MIN_BATCH = 512
GENTLER = 0.5  # The learning rates are multiplied by this when a trained network is trained further.


class Recipe(NamedTuple):
    shape: Shape  # Its number of rows is set later, from the vocabulary.
    epochs: float
    batch: int  # the words of a step
    dropout: float
    word_dropout: float  # This is the rate for the rarest words; commoner ones are dropped less.
    matrix_rate: float = 3e-3
    table_rate: float = 1e-2
    matrix_decay: float = 0.05
    table_decay: float = 0.02


# Each key is the largest corpus, in words, for which the recipe is used.
RECIPES = {
    1e6: Recipe(Shape(0, 64, 128, 2, 256, 128, 1, 256), 10, 4096, 0.15, 0.4, matrix_rate=2e-3, matrix_decay=0.1),
    1e7: Recipe(Shape(0, 128, 192, 2, 512, 192, 1, 384), 6, 8192, 0.05, 0.2),
    math.inf: Recipe(Shape(0, 192, 256, 4, 768, 256, 2, 384), 2, 12288, 0, 0.1, matrix_decay=0.03, table_decay=0.005),
}


def recipe_for(words: int, epochs: float | None = None, is_continued: bool = False) -> Recipe:
    recipe = next(recipe for most, recipe in RECIPES.items() if words <= most)
    epochs, pace = epochs or recipe.epochs, GENTLER if is_continued else 1
    return recipe._replace(
        epochs=epochs,
        batch=min(max(int(epochs * words / STEPS), MIN_BATCH), recipe.batch),
        matrix_rate=pace * recipe.matrix_rate,
        table_rate=pace * recipe.table_rate,
    )
