"""Turning sentences into the inputs that the network learns to order: bags, trees, and the faults of real input."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from linearize.completion.keywords import function_words as function
from linearize.core._word import with_form, with_tags
from linearize.core.sentence import Sentence, Word, reordered
from linearize.encoding._bag import Bag
from linearize.model.model import Model
from linearize.model.parts import PARSER, SCHEMES
from linearize.scoring.network._features import Vocabulary
from linearize.scoring.network._items import Items
from linearize.treebank.phrases import with_phrases
from linearize.treebank.scrambling import Setting, hide
from ._batches import Batch
from .corpus import Ints, TrainingCorpus
from .paradigms import Paradigms

Example = tuple[Items, list[int]]  # an input and its right path, as `Batch` takes them


class Extras(NamedTuple):
    """What changes the size of an input. It is the same for a whole batch, which then needs little padding."""

    inserted: bool = False
    choices: bool = False
    optional: bool = False


BAG, PARTIAL = Setting(0, 0), None  # A partial tree has random shares of tags, heads and labels.
# These give the percentage of the sentences, and of the batches.
SETTINGS = {BAG: 56, Setting(1, 0): 6, Setting(0.5, 0.5): 8, PARTIAL: 8, Setting(1, 1): 8, Setting(1, 1, 1): 14}
EXTRAS = {
    Extras(): 73,
    Extras(inserted=True): 10,
    Extras(inserted=True, choices=True): 6,
    Extras(choices=True): 7,
    Extras(optional=True): 3,
    Extras(choices=True, optional=True): 1,
}
# Shares of the sentences.
SECOND_SCHEME = 0.13  # of those with arcs
LOWER_CASED, NO_CAPITAL, UNFINISHED, PHRASES = 0.07, 0.12, 0.08, 0.02
KEYWORDS_NO_CAPITAL = 0.9
NO_TAGS, NO_UPOS, NO_XPOS, NO_FEATURES = 0.1, 0.05, 0.25, 0.25  # of those with tags
SOME_FEATURES, NO_SUBTYPES = 0.25, 0.12  # of those with labels
ALL_AFFECTED = 0.7  # In these, every eligible word is inserted, has choices or is optional; else a random share.
FEWER_CHOICES, ANY_OPTIONAL = 0.25, 0.2
# Shares of the words.
STRANGE_CHOICE = 0.03  # These get a random word as a choice.
OPTIONAL_OF_ANY = 0.3
MIN_ROOM = 7  # A sentence has at most this many wrong choices, and one more for each word.
# The classes that a tree's features do not settle.
USAGE = function.PREPOSITION, function.MARKER, function.CONJUNCTION, function.RELATIVE, function.INNER_MARK


class Examples:
    def __init__(self, corpus: TrainingCorpus, vocabulary: Vocabulary, model: Model) -> None:
        """The model's parser labels the text. Without one, every input is a bag."""
        self.corpus, self.vocabulary, self.model = corpus, vocabulary, model
        self.paradigms = Paradigms(
            [tree for each in corpus.sources if not each.is_second for tree in each.trees], model
        )
        self.insertable = {form: index for index, form in enumerate(vocabulary.insertable)}

    def batch(self, sentences: Ints, random: Random) -> Batch:
        (extras,) = random.choices(list(EXTRAS), list(EXTRAS.values()))
        return Batch([self.example(index, extras, random) for index in sentences.tolist()], len(self.insertable))

    def example(self, index: int, extras: Extras, random: Random) -> Example:
        source = self.corpus.sources[self.corpus.origins[index]]
        setting = self.draw_setting(random, needs_arcs=source.is_second or random.random() < source.with_arcs)
        is_second = source.is_second or (
            not source.trees and setting.heads > 0 and not any(extras) and random.random() < SECOND_SCHEME
        )
        has_phrases = not any(extras) and not is_second and random.random() < PHRASES and PARSER in self.model
        words = self.corpus.sentence(index)
        if not source.trees and PARSER in self.model:
            model = self.model.second if is_second and SCHEMES in self.model else self.model
            if setting.heads or setting.labels or has_phrases or extras.inserted:
                words = model.parse(words)
            elif setting.tags or any(extras):
                words = model[PARSER].tagged(words, model.language)
        words = with_phrases(Sentence(words)).words if has_phrases else words
        classes = self.draw_classes(setting, random) if extras.inserted and not is_second else ()
        words = as_typed(words, classes, random)
        words, path = self.without_function_words(words, classes, random)
        if extras.optional:
            words = self.with_optional(words, random)
        if extras.choices:
            words = self.with_choices(words, bool(classes) and not setting.tags, random)
        words = hide(thinned(words, random) if setting.labels else words, setting, random)
        return Items(Bag(words, self.model.language), self.vocabulary, classes), path

    def draw_setting(self, random: Random, needs_arcs: bool) -> Setting:
        settings = {each: share for each, share in SETTINGS.items() if not needs_arcs or not each or each.heads}
        (setting,) = random.choices(list(settings), list(settings.values())) if PARSER in self.model else [BAG]
        setting = setting or Setting(affected(random), random.random() ** 0.7, random.choice([0, affected(random)]))
        fields = random.random()
        return setting._replace(
            tags=0 if setting.heads and random.random() < NO_TAGS else setting.tags,
            upos=fields >= NO_UPOS,
            xpos=fields < 1 - NO_XPOS,
            morphology=random.random() >= NO_FEATURES,
            cased=random.random() >= LOWER_CASED,
        )

    def draw_classes(self, setting: Setting, random: Random) -> list[str]:
        """Keywords mostly lack all the classes, and trees those of usage."""
        known = list(self.vocabulary.classes)
        some = [name for name in known if random.random() < 0.5]
        weights = (2, 6, 1, 1) if setting.heads else (7, 0.5, 0.5, 2)
        (wanted,) = random.choices([known, USAGE, (function.INNER_MARK, function.FINAL_MARK), some], weights)
        return [name for name in known if name in wanted]

    def without_function_words(
        self, words: Sequence[Word], classes: Collection[str], random: Random
    ) -> tuple[Sequence[Word], list[int]]:
        """The words that stay in the input, and the path of the whole sentence."""
        kept, path, heads, share = list[int](), list[int](), {word.head for word in words}, affected(random)
        for index, word in enumerate(words if classes else ()):
            name, form = function.class_of(word, index == len(words) - 1), word.form.lower()
            is_open = name and name in classes and form in self.vocabulary.classes[name] and index + 1 not in heads
            if is_open and random.random() < share:
                path.append(~self.insertable[form])
            else:
                path.append(len(kept))
                kept.append(index)
        return (reordered(words, kept), path) if kept else (words, list(range(len(words))))

    def with_optional(self, words: Sequence[Word], random: Random) -> list[Word]:
        """Up to twice as many distractors as optional words are added, so that their number reveals little."""
        share, ratio = affected(random), random.random() + random.random()
        if random.random() > ANY_OPTIONAL and PARSER in self.model:
            return self.paradigms.alternatives.with_optional(words, share, ratio, random)
        words = [replace(word, optional=random.random() < OPTIONAL_OF_ANY * share) for word in words]
        count = int(ratio * (sum(bool(word.optional) for word in words) + 0.5))
        return [*words, *(Word(self.random_form(random), optional=True) for _ in range(count))]

    def with_choices(self, words: Sequence[Word], as_keywords: bool, random: Random) -> list[Word]:
        """A word's own form is its first choice. It loses the tags that would reveal that."""
        share, kept, varied = affected(random), 0.5 if random.random() < FEWER_CHOICES else 1, list(words)
        room = MIN_ROOM + len(words)
        for index in random.sample(range(len(words)), len(words)):  # so that having choices says nothing of position
            word = words[index]
            others = self.paradigms.other_forms(word, as_keywords) if random.random() < share else []
            others = [form for form in others if random.random() < kept]
            others += [self.random_form(random)] if random.random() < STRANGE_CHOICE else []
            forms = list(dict.fromkeys([word.form, *others]))
            if 0 < len(forms) - 1 <= room:
                varied[index], room = replace(word, choices=forms, xpos=None, feats=None), room - len(forms) + 1
        return varied

    def random_form(self, random: Random) -> str:
        return self.corpus.forms[int(self.corpus.words[random.randrange(len(self.corpus.words))])]


def affected(random: Random) -> float:
    return min(1, random.random() / (1 - ALL_AFFECTED))


def as_typed(words: Sequence[Word], classes: Collection[str], random: Random) -> list[Word]:
    """People often leave out the first capital and the final mark."""
    first, *others = words
    is_name = first.upos == "PROPN" or (first.form.isupper() and first.upos != "DET")
    if not is_name and random.random() < (KEYWORDS_NO_CAPITAL if classes else NO_CAPITAL):
        first = with_form(first, first.form[:1].lower() + first.form[1:])
    is_mark = others and not any(map(str.isalnum, others[-1].form)) and all(word.head != len(words) for word in words)
    if is_mark and function.FINAL_MARK not in classes and random.random() < UNFINISHED:
        others.pop()
    return [first, *others]


def thinned(words: Sequence[Word], random: Random) -> Sequence[Word]:
    """People who write trees by hand give only some features, and labels without their subtypes."""
    if random.random() < SOME_FEATURES:
        kept = ([each for each in (word.feats or "").split("|") if random.random() < 0.5] for word in words)
        words = [with_tags(word, word.upos, word.xpos, "|".join(next(kept)) or None) for word in words]
    if random.random() < NO_SUBTYPES:
        words = [replace(word, label=word.label.partition(":")[0]) if word.label else word for word in words]
    return words
