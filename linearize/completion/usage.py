"""Letting the network choose the prepositions and commas that a tree left open, once its words are in order."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linearize.core._word import with_misc
from linearize.core.budget import Budget, Steps
from linearize.core.sentence import Word, reordered
from linearize.encoding._bag import Bag
from linearize.encoding.task import Task
from linearize.language._language import Language
from linearize.scoring.network._insertion import InsertionSearch
from linearize.scoring.network.scorer import NetworkScorer
from .draft import ADDED, GUESSED
from .keywords.function_words import INNER_MARK, PREPOSITION

WIDTH = 4
LEAD = 1.5  # nats in favour of the word that was guessed without the network


def reconsidered(
    words: Sequence[Word], network: NetworkScorer | None, language: Language, budget: Budget
) -> Steps[Sequence[Word]]:
    """Each guessed preposition may become another, and each guessed comma may go. One search decides them all."""
    if not any(word.misc == GUESSED for word in words):
        return words
    classes, heads = network.vocabulary.classes if network else {}, {word.head for word in words}
    gaps, kept = dict[int, int](), list[int]()  # A gap is known by the number of words that are kept before it.
    for index, word in enumerate(words):
        is_open = word.misc == GUESSED and word.form.lower() in classes.get(class_of(word), ())
        if is_open and index + 1 not in heads and len(kept) not in gaps:
            gaps[len(kept)] = index
        else:
            kept.append(index)
    words = [with_misc(word, ADDED) if word.misc == GUESSED else word for word in words]
    if not network or not gaps or not kept:
        return words
    rest = reordered(words, kept)
    task = Task(rest, Bag(rest, language), budget, {})
    decoder = network.incremental_scorer(task, 1, {class_of(words[index]) for index in gaps.values()})
    forms = [index for index, _, _ in task.bag.forms()]
    offered = [network.vocabulary.insertable[index] for index in decoder.items.offered]
    biases = np.full((2, len(kept) + 1, len(forms) + len(offered)), -math.inf, np.float32)
    biases[:, forms, range(len(forms))] = 0
    for gap, index in gaps.items():
        guess = words[index].form.lower()
        allowed = [guess] if words[index].upos == "PUNCT" else classes[PREPOSITION]
        biases[0, gap, len(forms) :] = [LEAD * (form == guess) if form in allowed else -math.inf for form in offered]
        if words[index].upos != "PUNCT":
            biases[0, gap, : len(forms)] = -math.inf
    search = InsertionSearch(decoder, biases, width=WIDTH, threshold=math.inf, most_inserted=len(gaps))
    if not (yield from budget.spend(search)) or not (results := search.results()):
        return words
    chosen, gap = dict[int, str](), 0
    for move in results[0][2]:
        if move >= len(forms):
            chosen[gaps[gap]] = offered[move - len(forms)]
        gap += move < len(forms)
    words = [with_preposition(word, chosen[index]) if index in chosen else word for index, word in enumerate(words)]
    return reordered(words, sorted([*kept, *chosen]))


def class_of(word: Word) -> str:
    return INNER_MARK if word.upos == "PUNCT" else PREPOSITION


def with_preposition(word: Word, form: str) -> Word:
    return replace(word, form=form.capitalize() if word.form.istitle() else form, lemma=form)
