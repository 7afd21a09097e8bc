"""Turning a treebank into test input: hide part of each analysis and shuffle the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from .errors import require_share
from .sentence import Sentence, SentenceLike, Word, as_sentence


def scramble(
    sentences: Iterable[SentenceLike], *, tags: float = 0, heads: float = 0, labels: bool = False, seed: int = 0
) -> Iterator[Sentence]:
    """Each sentence shuffled, with tags and heads left on those shares of its words.

    `labels` also keeps labels, lemmas and morphological features.
    """
    require_share("tags", tags)
    require_share("heads", heads)
    random = Random(seed)
    return (
        Sentence(shuffle(hide(sentence.words, tags, heads, labels, random), random), id=sentence.id)
        for sentence in map(as_sentence, sentences)
    )


def hide(words: Sequence[Word], tags: float, heads: float, labels: bool, random: Random) -> list[Word]:
    tagged, attached = choose(len(words), tags, random), choose(len(words), heads, random)
    return [
        Word(
            word.form,
            upos=word.upos if index in tagged else None,
            xpos=word.xpos if index in tagged else None,
            head=word.head if index in attached else None,
            label=word.label if labels else None,
            lemma=word.lemma if labels else None,
            feats=word.feats if labels else None,
        )
        for index, word in enumerate(words)
    ]


def choose(length: int, share: float, random: Random) -> set[int]:
    """That share of the indices; a fraction is rounded at random, so that short sentences get their due."""
    if share in (0, 1):
        return set(range(length) if share else ())
    return set(random.sample(range(length), int(length * share + random.random())))


def shuffle(words: Sequence[Word], random: Random) -> list[Word]:
    order = random.sample(range(len(words)), len(words))
    new_id = {None: None, 0: 0} | {old + 1: new for new, old in enumerate(order, 1)}
    return [replace(words[old], head=new_id[words[old].head]) for old in order]
