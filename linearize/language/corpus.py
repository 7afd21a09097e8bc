"""Estimating a Language from a treebank and plain text."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from linearize.core.sentence import Word
from linearize.storage.model_file import Arrays, Part
from linearize.treebank.trees import Tree
from ._clusters import Exchange
from ._language import Language
from ._lexicon import choose_tags, count_tags
from ._ngram import Ngram
from ._spelling import KeyIndex, stand_in_key, word_key
from .kneser_ney import END, RESERVED, START, UNKNOWN, Ints, estimate

FOLDS = 5
MIN_TREES = 100  # With fewer trees, none are held out.
FOLD_RUN = 40  # neighbouring sentences share their rare words, so they are held out together
WORD_MINIMUM_COUNTS = (1, 1, 1, 2)
CLASS_MINIMUM_COUNTS = (1, 1, 2, 3)
RESOLUTION = 1 / 16  # Stored log probabilities are rounded to this; finer ones order no better and compress worse.
CLASS_THRESHOLD = 4  # rarer words are classed by their shape and suffix
MAX_CLASSES = 250
CLASS_PASSES = 8


def fold_of(index: int, sentences: int) -> int:
    return index // min(FOLD_RUN, 1 + sentences // 100) % FOLDS


def known_values(words: Sequence[Word]) -> dict[str, list[str]]:
    return {name: sorted({getattr(word, name) for word in words} - {None}) for name in ("upos", "xpos", "label")}


class Corpus:
    """Estimates the Language of all the data, or of all but one fold of the treebank and the text.

    Engines train on each fold with the Language of the other folds, so that it behaves as it will on new text.
    """

    def __init__(
        self, trees: Sequence[Tree], text: Iterable[str], arpa: tuple[list[str], Ngram] | None, delexicalized: bool
    ) -> None:
        self.trees, self.arpa, self.delexicalized = trees, arpa, delexicalized
        words = [word for tree in trees for word in tree]
        self.tags = choose_tags(words)
        self.known = known_values(words)
        spellings: dict[str, int] = {}
        tokens, lengths, cased = array("q"), [], []
        for forms in (
            () if delexicalized else chain(([word.form for word in tree] for tree in trees), map(str.split, text))
        ):
            tokens.append(START)
            tokens.extend([spellings.setdefault(form, len(spellings) + len(RESERVED)) for form in forms])
            tokens.append(END)
            lengths.append(len(forms) + 2)
            cased.append(not " ".join(forms).islower())
        spelt = np.array(tokens, np.int64)
        folds = [fold_of(index, len(trees)) for index in range(len(lengths))]
        self.folds = np.repeat(np.array(folds, np.int8), lengths)

        # Ids follow frequency, which keeps the common words' nodes together and compresses well.
        self.keys, lowered = number_by_frequency([word_key(form.lower()) for form in spellings], spelt)
        self.tokens = lowered[spelt]
        capitalised = np.array([False] * len(RESERVED) + [form[0].isupper() for form in spellings])
        self.capitalised = capitalised[spelt]
        self.shows_case = np.repeat(cased, lengths).astype(np.bool_) & (np.roll(spelt, 1) != START)

        common = np.bincount(self.tokens, minlength=len(RESERVED))[lowered[len(RESERVED) :]] >= CLASS_THRESHOLD
        keys = [
            word_key(form.lower()) if keep else stand_in_key(form) for form, keep in zip(spellings, common, strict=True)
        ]
        self.class_keys, classed = number_by_frequency(keys, spelt)
        self.class_count = min(MAX_CLASSES, 2 + int(len(spelt) ** 0.5) // 5)
        exchange = Exchange(classed[spelt], len(RESERVED) + len(self.class_keys), self.class_count)
        self.classes = exchange.run(CLASS_PASSES) + len(RESERVED)
        self.classes[: len(RESERVED)] = RESERVED
        self.class_tokens = self.classes[classed[spelt]].astype(np.int64)

    def languages(self) -> tuple[Language, list[Language]]:
        """The Language of all the data, and for each fold the Language that has not seen it."""
        whole = self.language(None)
        return whole, [self.language(fold) if len(self.trees) >= MIN_TREES else whole for fold in range(FOLDS)]

    def language(self, held_out: int | None) -> Language:
        kept = self.folds != held_out
        classes: Arrays = {"keys": self.class_keys, "values": self.classes[len(RESERVED) :].astype(np.uint32)}
        words = [
            word
            for index, tree in enumerate(self.trees)
            if fold_of(index, len(self.trees)) != held_out
            for word in tree
        ]
        if self.arpa:
            forms, word_model = self.arpa
            keys = np.array([word_key(form) for form in forms[len(RESERVED) :]], np.uint64)
            ids = np.arange(len(RESERVED), len(forms))
        else:
            size = len(RESERVED) + len(self.keys)
            word_model = estimate(self.tokens[kept], size, WORD_MINIMUM_COUNTS, resolution=RESOLUTION)
            seen = np.bincount(self.tokens[kept], minlength=size) > 0
            keys, ids = self.keys, np.where(seen, np.arange(size), UNKNOWN)[len(RESERVED) :]
        class_size = len(RESERVED) + self.class_count
        class_model = estimate(self.class_tokens[kept], class_size, CLASS_MINIMUM_COUNTS, resolution=RESOLUTION)
        members: dict[str, Arrays] = {
            "lexicon": count_tags(self.tags, words, KeyIndex(**classes), self.delexicalized),
            "word_ids": {"keys": keys, "values": ids.astype(np.uint32)},
            "capitals": {"keys": self.keys, "values": self.capital_habits(kept)},
            "classes": classes,
            "word_model": word_model.arrays,
            "class_model": class_model.arrays,
        }
        arrays = {f"{name}.{key}": array for name, member in members.items() for key, array in member.items()}
        return Language(Part({"delexicalized": self.delexicalized, "known": self.known, "tags": self.tags}, arrays))

    def capital_habits(self, kept: NDArray[np.bool_]) -> NDArray[np.uint32]:
        """How often each word has a capital inside a sentence: 0 for unknown, and 1 (never) to 5 (always)."""
        size, counted = len(RESERVED) + len(self.keys), kept & self.shows_case
        seen = np.bincount(self.tokens[counted], minlength=size)
        share = (np.bincount(self.tokens[counted & self.capitalised], minlength=size) + 0.2) / (seen + 0.4)
        habits = np.where(seen, 1 + np.digitize(share, [0.02, 0.1, 0.4, 0.8]), 0)
        return habits[len(RESERVED) :].astype(np.uint32)


def number_by_frequency(keys: list[int], spelt: Ints) -> tuple[NDArray[np.uint64], Ints]:
    """Given each spelling's key: the distinct keys, commonest first, and each spelling's id among them."""
    distinct, found = np.unique(np.array(keys, np.uint64), return_inverse=True)
    counts = np.bincount(spelt, minlength=len(RESERVED) + len(keys))[len(RESERVED) :]
    ranked = np.argsort(-np.bincount(found, counts, len(distinct)), kind="stable")
    return distinct[ranked], np.concatenate([RESERVED, len(RESERVED) + np.argsort(ranked)[found]])
