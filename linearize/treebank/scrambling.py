"""Turning a treebank into test input: hide part of each analysis and shuffle the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from linearize.core.casing import cased_as
from linearize.core.errors import require_share
from linearize.core.sentence import Sentence, SentenceLike, Word, as_gold, reordered, unconstrained
from .phrases import with_phrases


class Setting(NamedTuple):
    """How much of a gold tree is shown: the shares of words with tags, heads and labels, and which fields are kept."""

    tags: float
    heads: float
    labels: float = 0
    upos: bool = True
    xpos: bool = True
    morphology: bool = True  # lemmas and features, which come with labels
    cased: bool = True
    lemma_cased: bool = False  # Forms keep only the capitals of their lemmas, as generated forms do.
    choices: float = 0  # the share of words that come with other forms
    optional: float = 0  # the share of function words that are optional, among distractors


def fixed(settings: Sequence[Setting], tags: float | None, heads: float | None) -> list[Setting]:
    """The training settings with these shares of tags and heads, without word choice, and without labels if no heads.

    Settings that are all full trees keep their heads.
    """
    heads = None if all(setting.heads == 1 for setting in settings) else heads
    if tags is None and heads is None:
        return list(settings)
    return [
        setting._replace(
            tags=setting.tags if tags is None else tags,
            heads=setting.heads if heads is None else heads,
            labels=0 if heads == 0 else setting.labels,
        )
        for setting in settings
        if not setting.choices and not setting.optional
    ]


def scramble(
    sentences: Iterable[SentenceLike],
    *,
    tags: float = 0,
    heads: float = 0,
    labels: bool = False,
    phrases: bool = False,
    seed: int = 0,
) -> Iterator[Sentence]:
    """Each sentence shuffled, with tags and heads left on those shares of its words.

    `labels` also keeps labels, lemmas and morphological features. `phrases` keeps base noun phrases whole.
    """
    require_share("tags", tags)
    require_share("heads", heads)
    random, trees = Random(seed), map(as_gold, sentences)

    def scrambled(sentence: Sentence) -> Sentence:
        words = [replace(unconstrained(word), choices=None) for word in sentence]
        return Sentence(shuffle(hide(words, Setting(tags, heads, labels), random), random), id=sentence.id)

    return map(scrambled, map(with_phrases, trees) if phrases else trees)


def hide(words: Sequence[Word], setting: Setting, random: Random) -> list[Word]:
    tagged, attached, labelled = (choose(len(words), share, random) for share in setting[:3])
    with_upos, with_xpos = tagged if setting.upos else (), tagged if setting.xpos else ()
    with_morphology = labelled if setting.morphology else ()
    return [
        Word(
            spelled(word, setting),
            upos=word.upos if index in with_upos else None,
            xpos=word.xpos if index in with_xpos else None,
            head=word.head if index in attached else None,
            label=word.label if index in labelled else None,
            lemma=word.lemma if index in with_morphology else None,
            feats=word.feats if index in with_morphology else None,
            phrase_head=word.phrase_head,
            choices=word.choices if setting.cased else lowered(word.choices),
            optional=word.optional,
            lin=word.lin if index in attached else None,
        )
        for index, word in enumerate(words)
    ]


def spelled(word: Word, setting: Setting) -> str:
    if setting.lemma_cased and word.lemma:
        return cased_as(word.form.lower(), word.lemma)
    return word.form if setting.cased else word.form.lower()


def lowered(choices: Sequence[Word | str] | None) -> list[str] | None:
    return None if choices is None else [(each if isinstance(each, str) else each.form).lower() for each in choices]


def choose(length: int, share: float, random: Random) -> set[int]:
    """A random share of the indices. Their number is rounded at random, so that short sentences are not biased."""
    if share in (0, 1):
        return set(range(length) if share else ())
    return set(random.sample(range(length), int(length * share + random.random())))


def shuffle(words: Sequence[Word], random: Random) -> list[Word]:
    return reordered(words, random.sample(range(len(words)), len(words)))
