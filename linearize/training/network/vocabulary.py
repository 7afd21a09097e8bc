"""Choosing what has a row in the network's table, and which function words it may insert."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from linearize.completion.keywords.function_words import class_of, is_mostly_safe, is_safe
from linearize.core.sentence import Word
from linearize.scoring.network._features import Tag, Vocabulary, feature_keys, tag_key
from linearize.treebank.trees import Tree
from .corpus import TrainingCorpus

MAX_SPELLINGS = 44_000  # rows
# How much an occurrence of each feature counts towards an embedding row. Cased forms and endings add little to a word.
FEATURE_WORTHS = (1, 0.1, 0.2, 0.2, 1, 1)
MIN_WORTH = 2
MAX_TAGS, MIN_TAG_COUNT = 1000, 3
MAX_INSERTABLE, MIN_INSERTABLE_COUNT = 64, 3  # A word counts once for each of its classes.


def choose_vocabulary(corpus: TrainingCorpus, start: Vocabulary | None) -> Vocabulary:
    """That of the network to `start` from keeps its keys and its insertable words, and gains the tags that it lacks.

    The tags come first and then the spellings, commonest first, as the early rows are stored more exactly.
    """
    first = [tree for source in corpus.sources if not source.is_second for tree in source.trees]
    classes = (start and start.classes) or insertable_words(first)
    counts = Counter(tag for tree in corpus.trees.values() for word in tree for tag in tags_of(word))
    tags = [tag for tag, count in counts.most_common(MAX_TAGS) if count >= MIN_TAG_COUNT]
    tags += [(Tag.OPEN_CLASS, name) for name in classes]
    spellings, worths = ranked_spellings(corpus)
    if start:
        spellings = np.concatenate([spellings[np.isin(spellings, start.keys)], np.sort(start.keys)])
    else:
        spellings = spellings[worths >= MIN_WORTH][:MAX_SPELLINGS]
    keys = dict.fromkeys([*(tag_key(*tag) for tag in tags), *spellings.tolist()])
    return Vocabulary(np.array(list(keys), np.uint64), classes)


def ranked_spellings(corpus: TrainingCorpus) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
    """The keys of the corpus's features of spelling, and their weighted counts, highest first."""
    distinct, found = np.unique(feature_keys(corpus.forms).ravel(), return_inverse=True)
    worths = np.bincount(found, np.outer(corpus.counts(), FEATURE_WORTHS).ravel())
    ranks = np.argsort(-worths, kind="stable")
    return distinct[ranks], worths[ranks].astype(np.float64)


def tags_of(word: Word) -> Iterable[tuple[Tag, str]]:
    labels = dict.fromkeys([word.label, word.label and word.label.partition(":")[0]])
    tags = [(Tag.UPOS, word.upos), (Tag.XPOS, word.xpos), *((Tag.LABEL, label) for label in labels)]
    tags += [(Tag.MORPHOLOGY, feature) for feature in (word.feats or "").split("|")]
    return [(tag, value) for tag, value in tags if value] + [(Tag.IS_ROOT, "")] * (word.head == 0)


def insertable_words(trees: Sequence[Tree]) -> dict[str, list[str]]:
    """The commonest function words and marks that change no meaning, by class."""
    uses, counts = defaultdict[str, list[Word]](list), Counter[tuple[str, str]]()
    for tree in trees:
        for word in tree:
            if name := class_of(word, word is tree[-1]):
                uses[word.form.lower()].append(word)
                counts[name, word.form.lower()] += is_safe(word)
    safe = {form for form, words in uses.items() if is_mostly_safe(words)}
    common = [pair for pair, count in counts.most_common() if count >= MIN_INSERTABLE_COUNT and pair[1] in safe]
    classes = defaultdict(list)
    for name, form in common[:MAX_INSERTABLE]:
        classes[name].append(form)
    return dict(classes)
