"""Reading sentences into a TrainingCorpus. They are read once, and only the ids of their forms are kept."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from linearize.core.sentence import Word
from linearize.scoring.network._features import feature_keys
from linearize.scoring.network.layout import FEATURES, RESERVED_ROWS
from linearize.treebank.alternatives import FUNCTION_TAGS, Alternatives
from linearize.treebank.trees import Tree
from .corpus import NO_FORM, Forms, Ints, TrainingCorpus

K = TypeVar("K", bound=Hashable)
Keys = NDArray[np.uint64]

MAX_LENGTH = 80  # a longer sentence is cut into pieces
MAX_ROWS = 44_000
# How much an occurrence of each feature counts towards an embedding row. Cased forms and endings add little to a word.
FEATURE_WORTHS = (1, 0.1, 0.2, 0.2, 1, 1)
MIN_WORTH = 2
DRAWS = 8  # Each form's distribution over lemmas is stored as this many draws.
MAX_ALTERNATIVES = 12
COMMON_FORMS = 40  # If no treebank marks function words, this many of the commonest forms stand in for them.


class Numbering(dict[K, int]):
    def __missing__(self, key: K) -> int:
        self[key] = len(self)
        return self[key]


def read_corpus(
    sources: Iterable[Iterable[Sequence[str]]], trees: Sequence[Tree], keys: Keys | None = None
) -> tuple[TrainingCorpus, Keys]:
    """The corpus, and the keys of the features that have embeddings, which are chosen here unless they are given.

    The trees tell which forms share a lemma, and which are function words.
    """
    numbers, words, lengths, origins = Numbering({"": NO_FORM}), array("i"), array("i"), array("i")
    for source, sentences in enumerate(sources):
        for forms in sentences:
            words.extend(map(numbers.__getitem__, forms))
            for start in range(0, len(forms), MAX_LENGTH):
                lengths.append(min(MAX_LENGTH, len(forms) - start))
                origins.append(source)
    text = np.frombuffer(words, np.int32)
    table, keys = describe(numbers, text, trees, keys)
    return TrainingCorpus(table, text, np.frombuffer(lengths, np.int32), np.frombuffer(origins, np.int32)), keys


def describe(numbers: Numbering[str], text: Ints, trees: Sequence[Tree], keys: Keys | None) -> tuple[Forms, Keys]:
    uses: dict[str, list[Word]] = defaultdict(list)
    for word in sorted((word for tree in trees for word in tree), key=lambda word: (word.lemma or "", word.upos or "")):
        uses[word.form.lower()].append(word)
    readings, other_forms = find_other_forms(numbers, uses, Alternatives(trees))
    for form in list(numbers):
        numbers.setdefault(form.lower(), len(numbers))
    lowered = np.array([numbers[form.lower()] for form in numbers], np.int32)
    counts = np.zeros(len(numbers), np.int64)
    np.add.at(counts, text, 1)  # bincount would make a wider copy of the text
    shares = {form: sum(word.upos in FUNCTION_TAGS for word in words) / len(words) for form, words in uses.items()}
    function_shares = np.array([shares.get(form.lower(), 0) for form in numbers], np.float32)
    if not function_shares @ counts:
        function_shares[np.argsort(-counts, kind="stable")[:COMMON_FORMS]] = 1
    features = feature_keys(list(numbers))
    keys = choose_keys(features, counts) if keys is None else keys
    readings = np.pad(readings, [(0, len(numbers) - len(readings)), (0, 0)])
    punctuation = np.array([not any(map(str.isalnum, form)) for form in numbers])
    rows = find_rows(features, keys)
    return Forms(rows, lowered, counts.astype(np.float32), function_shares, punctuation, readings, other_forms), keys


def find_other_forms(
    numbers: Numbering[str], uses: dict[str, list[Word]], alternatives: Alternatives
) -> tuple[Ints, Ints]:
    """The tables `readings` and `other_forms` of Forms, given each lower-cased form's uses, sorted by lemma."""
    readings, other_forms = np.zeros((len(numbers), DRAWS), np.int32), Numbering({(NO_FORM,) * MAX_ALTERNATIVES: 0})
    for number, form in enumerate(list(numbers)):
        if words := uses.get(form.lower()):
            for draw in range(DRAWS):
                word = replace(words[int((draw + 0.5) * len(words) / DRAWS)], form=form)
                others = [numbers[other] for other in alternatives.other_forms(word)] + [NO_FORM] * MAX_ALTERNATIVES
                readings[number, draw] = other_forms[tuple(others[:MAX_ALTERNATIVES])]
    return readings, np.array(list(other_forms), np.int32)


def choose_keys(features: Keys, counts: NDArray[np.int64]) -> Keys:
    """The keys of the features that get embeddings: those with the highest weighted counts, highest first."""
    distinct, found = np.unique(features.ravel(), return_inverse=True)
    worths = np.bincount(found, np.outer(counts, FEATURE_WORTHS).ravel())
    best = np.argsort(-worths, kind="stable")[: MAX_ROWS - RESERVED_ROWS]
    return distinct[best[worths[best] >= MIN_WORTH]]


def find_rows(features: Keys, keys: Keys) -> Ints:
    rows = {key: row for row, key in enumerate(keys.tolist(), RESERVED_ROWS)}
    return np.array(
        [[rows.get(key, feature) for key in features[:, feature].tolist()] for feature in range(FEATURES)], np.int32
    ).T.copy()
