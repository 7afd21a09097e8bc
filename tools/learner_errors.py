"""Mistakes of order such as learners of English make, made by rule in a parsed sentence.

Each rule yields the swaps that it could make. A mistake is the sentence after one of them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random

from linearize import Word
from linearize.correction.corrector import Swap
from linearize.english.grammar import lexicon
from linearize.treebank.trees import subtree_extents

FIXED_ADVERBS = lexicon.listed("always never ever seldom almost just")  # The others may rightly come earlier.
MAX_OBJECT = 4  # words; a longer object may rightly follow an adverbial


class Parsed:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.spans = [(start, end) for start, end, _ in subtree_extents(words)]

    def dependents(self, head: int, *relations: str) -> list[int]:
        labelled = ((at, word.label or "") for at, word in enumerate(self.words) if word.head == head + 1)
        return [at for at, label in labelled if label in relations or label.partition(":")[0] in relations]

    def arcs(self, *relations: str) -> Iterator[tuple[int, int]]:
        return ((head, at) for head in range(len(self.words)) for at in self.dependents(head, *relations))

    def moved(self, word: int, place: int, alone: bool = False) -> Iterator[Swap]:
        """The word's subtree, or the word `alone`, goes in front of the word that is at `place` now."""
        start, end = (word, word + 1) if alone else self.spans[word]
        if not start <= place <= end:
            yield (place, start, end) if place < start else (start, end, place)

    def operator(self, head: int) -> int | None:
        auxiliaries = self.dependents(head, "aux", "cop")
        is_be = lexicon.AUXILIARY_FORMS.get(self.words[head].form.lower(), ("",))[0] == "be"
        return auxiliaries[0] if auxiliaries else head if is_be else None

    def objects(self) -> Iterator[tuple[int, int]]:
        """The short ones that follow their verb at once."""
        spans = ((verb, at, *self.spans[at]) for verb, at in self.arcs("obj"))
        return ((verb, at) for verb, at, start, end in spans if start == verb + 1 and end - start <= MAX_OBJECT)

    def is_time(self, word: int) -> bool:
        return self.words[word].form.lower() in lexicon.TIME_NOUNS | {"yesterday", "today", "tomorrow", "ago"}


def adverbial_before_object(tree: Parsed) -> Iterator[Swap]:
    """He reads often novels."""
    for verb, _ in tree.objects():
        for adverbial in tree.dependents(verb, "advmod", "obl"):
            word = tree.words[adverbial]
            if word.upos != "PART" and not (word.xpos or "").startswith("W") and tree.spans[adverbial][0]:
                yield from tree.moved(adverbial, verb + 1)


def misplaced_adverb(tree: Parsed) -> Iterator[Swap]:
    """She always is late. Always she comes late. She comes always late."""
    for head, adverb in tree.arcs("advmod"):
        if tree.words[adverb].form in lexicon.MID_ADVERBS and adverb < head and tree.dependents(head, "nsubj"):
            operator, subject = tree.operator(head), tree.dependents(head, "nsubj")[0]
            if is_fixed := tree.words[adverb].form in FIXED_ADVERBS:
                yield from tree.moved(adverb, tree.spans[subject][0])
            if is_fixed and operator is not None and subject < operator < adverb:
                yield from tree.moved(adverb, operator)
            if tree.words[head].upos in ("VERB", "ADJ"):
                yield from tree.moved(adverb, head + 1)


def adverbial_before_verb(tree: Parsed) -> Iterator[Swap]:
    """We every day walk home. We drove last week to Rome."""
    for verb, adverbial in tree.arcs("obl", "advmod"):
        if tree.words[verb].upos == "VERB" and adverbial > verb and tree.dependents(verb, "nsubj"):
            if tree.is_time(adverbial) or not tree.words[adverbial].form.endswith("ly"):
                yield from tree.moved(adverbial, verb)
            if tree.is_time(adverbial) and tree.words[verb + 1].form in ("to", "home", "there"):
                yield from tree.moved(adverbial, verb + 1)


def inversions(tree: Parsed, after_question_word: bool) -> Iterator[Swap]:
    for head, subject in tree.arcs("nsubj"):
        (start, end), operator = tree.spans[subject], tree.operator(head)
        is_asked = any((word.xpos or "").startswith("W") for word in tree.words[max(start - 3, 1) : start])
        is_licensed = tree.words[0].form.lower() in lexicon.INVERTING | lexicon.INVERTING_PHRASES
        verb = head if operator is None else operator
        is_plain = start and verb == end and not is_licensed and not (tree.words[subject].xpos or "").startswith("W")
        if is_plain and after_question_word == (is_asked and verb == operator):
            yield from tree.moved(verb, start, alone=True)


def inverted_clause(tree: Parsed) -> Iterator[Swap]:
    """Then went he home."""
    return inversions(tree, after_question_word=False)


def inverted_indirect_question(tree: Parsed) -> Iterator[Swap]:
    """Tell me what is this."""
    return inversions(tree, after_question_word=True)


def missing_inversion(tree: Parsed) -> Iterator[Swap]:
    """What she is doing? Never I have seen it."""
    for head, subject in tree.arcs("nsubj"):
        operator = tree.operator(head)
        if operator and operator + 1 == tree.spans[subject][0] and not tree.dependents(head, "expl"):
            opening = tree.words[:operator]
            if any((word.xpos or "").startswith("W") or word.form.lower() in ("never", "only") for word in opening):
                yield from tree.moved(operator, tree.spans[subject][1], alone=True)


def modifier_after_head(tree: Parsed) -> Iterator[Swap]:
    """a car red; good very; enough old"""
    for head, modifier in tree.arcs("amod", "advmod", "nummod", "obl:unmarked", "nmod:poss"):
        if tree.words[head].upos not in ("VERB", "AUX") and tree.words[modifier].upos != "PART":
            start, end = tree.spans[modifier]
            if end == head or (start == head + 1 and tree.words[modifier].form == "enough"):
                yield from tree.moved(modifier, head + 1 if end == head else head)


def modifiers_swapped(tree: Parsed) -> Iterator[Swap]:
    """my all friends; the two first days"""
    for head in range(len(tree.words)):
        modifiers = [at for at in tree.dependents(head, "det", "amod", "nummod", "nmod:poss", "compound") if at < head]
        for first, second in pairwise(modifiers):
            is_plain = tree.words[first].label in ("det", "nmod:poss")
            yield from [*tree.moved(second, tree.spans[first][0])] * (1 if is_plain else 4)


def misplaced_negation(tree: Parsed) -> Iterator[Swap]:
    """I not can swim. I can swim not."""
    for head, negation in tree.arcs("advmod"):
        if tree.words[negation].form == "not" and 0 < negation < head:
            for place in negation - 1, head + 1, *(tree.spans[at][1] for at in tree.dependents(head, "obj")):
                yield from tree.moved(negation, place)


def particle_before_pronoun(tree: Parsed) -> Iterator[Swap]:
    """Turn off it."""
    for verb, pronoun in tree.objects():
        if tree.words[pronoun].xpos == "PRP" and pronoun + 1 in tree.dependents(
            verb, "compound:prt", "advmod", "xcomp"
        ):
            yield pronoun, pronoun + 1, pronoun + 2


def object_before_verb(tree: Parsed) -> Iterator[Swap]:
    """I have the book read. She him loves. Give the key me."""
    for verb, word in tree.objects():
        yield from tree.moved(word, verb)
    for verb, receiver in tree.arcs("iobj"):
        for word in tree.dependents(verb, "obj"):
            yield from tree.moved(receiver, tree.spans[word][1]) if word > receiver else ()


# With the chance in a hundred that each is chosen where it applies. Those that apply to many sentences have low ones.
RULES: dict[Callable[[Parsed], Iterator[Swap]], float] = {
    adverbial_before_object: 22,
    misplaced_adverb: 35,
    adverbial_before_verb: 5,
    inverted_clause: 4,
    inverted_indirect_question: 90,
    missing_inversion: 30,
    modifier_after_head: 3.5,
    modifiers_swapped: 2.5,
    misplaced_negation: 16,
    particle_before_pronoun: 45,
    object_before_verb: 3,
}


def draw_mistake(words: Sequence[Word], random: Random) -> Swap | None:
    """A swap that crosses no mark, parts no contraction, and puts no word first but an adverb."""
    tree = Parsed(words)

    def is_plain(a: int, b: int, c: int) -> bool:
        parts = any("'" in word.form[:2] for at in (a, b, c) for word in words[at : at + 1])
        return (
            not parts and all(word.upos != "PUNCT" for word in words[a:c]) and (a > 0 or words[b].form in FIXED_ADVERBS)
        )

    swaps = {rule: found for rule in RULES if (found := [swap for swap in rule(tree) if is_plain(*swap)])}
    chances = [RULES[rule] for rule in swaps]
    (found,) = random.choices([*swaps.values(), []], [*chances, max(100 - sum(chances), 0)])
    return random.choice(found) if found else None
