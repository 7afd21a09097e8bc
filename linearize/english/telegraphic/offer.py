"""What the network may do with a telegraphic line: the forms that each word may take, and the words that it may add."""

from collections.abc import Sequence
from typing import NamedTuple

from linearize.core.casing import with_capital
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from .signals import Signals, is_operator, lemma_of_past

# These join words without saying much of their own, as `over` or `without` would.
PREPOSITIONS = lexicon.listed("of in to for with on at from by about into than")
LINKING = PREPOSITIONS | lexicon.listed("the a an 's and , be")
PRESENT, PAST = lexicon.listed("am is are do does"), lexicon.listed("was were did")
CLIPPED = {"dont": "do n't", "doesnt": "does n't", "didnt": "did n't", "cant": "ca n't", "wont": "wo n't"}
CLIPPED |= {"isnt": "is n't", "im": "I 'm", "ive": "I 've", "thats": "that 's", "whats": "what 's"}
PARTS_OF_DAY = lexicon.listed("morning afternoon evening")  # A number before one of these is an hour.
CLOSED = lexicon.TIME_ADVERBS | lexicon.DETERMINERS | set(lexicon.AUXILIARY_FORMS)
HAVE = "have", "has", "had", "'ve"
MAX_INITIALS = 4  # A name of so few letters and no vowel is written in capitals.
FINITE = {"be": ("am is are", "was were"), "have": ("have has having", "had"), "do": ("do does doing", "did done")}


class Offer(NamedTuple):
    choices: list[list[str]]  # for each word; any but the first has a cost
    insertable: frozenset[str]
    fixed: list[int]  # the words that keep their order


def make_offer(typed: Sequence[str], signals: Signals, forms: Forms) -> Offer:
    words = [cased(word, index == 0, forms) for index, word in enumerate(typed)]
    insertable = LINKING | (PAST if signals.is_past else PRESENT | PAST if signals.may_be_past else PRESENT)
    insertable -= {",", "and"} if signals.is_finished else set()  # Its writer has placed the marks.
    insertable |= {"will"} if signals.is_future else set()
    insertable |= set() if signals.has_final_mark else {"?" if signals.is_question else "."}
    choices = [[word, *others_of(words, index, signals, forms)] for index, word in enumerate(words)]
    for index in () if signals.is_finished else range(1, len(words)):
        if is_counted(words, index, forms) and forms.inflected(words[index], "NNS") in choices[index][1:]:
            choices[index] = [forms.inflected(words[index], "NNS")]
    fixed = [index for index in range(len(words)) if signals.is_finished or not may_move(words, index, signals)]
    return Offer([list(dict.fromkeys(each)) for each in choices], insertable, fixed)


def cased(word: str, is_first: bool, forms: Forms) -> str:
    """As it would stand inside a sentence."""
    small = word.lower()
    if mended := CLIPPED.get(small.replace(" ", "")):
        return mended
    if small.partition(" ")[0] == "i" or (word == small and forms.language.is_name(small)):
        return with_capital(word) if set(small) & set("aeiouy") or len(small) > MAX_INITIALS else word.upper()
    is_opening = is_first and word == with_capital(small) and not forms.language.is_name(small.partition(" ")[0])
    return small if is_opening and forms.language.share(small.partition(" ")[0]) else word


def is_counted(words: Sequence[str], index: int, forms: Forms) -> bool:
    """Whether it is a noun in the singular right after a number above one, and no part of a compound."""
    before, word, after = words[index - 1], words[index], "".join(words[index + 1 : index + 2])
    is_many = before.isdecimal() or before in lexicon.NUMBER_WORDS or before in lexicon.PLURAL_QUANTIFIERS
    is_last_noun = not forms.is_mostly_noun(after) or after in lexicon.TIME_ADVERBS | lexicon.TIME_NOUNS
    is_countable = forms.is_mostly_noun(word) or not forms.is_verb(word)
    is_countable &= word not in lexicon.UNITS | lexicon.UNCOUNTABLE | lexicon.USUALLY_MASS | lexicon.MULTIPLIERS
    return is_many and before not in lexicon.ONE and is_countable and is_last_noun and word not in PARTS_OF_DAY


def may_move(words: Sequence[str], index: int, signals: Signals) -> bool:
    """An auxiliary goes before the subject of a question, and before its negation."""
    is_auxiliary = words[index] == "be" or (is_operator(words[index].partition(" ")[0]) and words[index] != "need")
    is_negated = index > 0 and words[index - 1] in ("no", "not")
    return is_auxiliary and (signals.is_question or is_negated) and words[index] not in ("have", "do")


def others_of(words: Sequence[str], index: int, signals: Signals, forms: Forms) -> list[str]:
    word = words[index]
    if word == "no":
        return ["not"]
    if word == "do n't":
        return ["did n't" if signals.is_past else "does n't"]
    if word in ("a", "an"):
        return ["a", "an"]
    if name := lexicon.PRONOUN_OF.get(word.lower()):
        cases = lexicon.PRONOUNS[name]
        may_own = name not in ("it", "you") and any(map(forms.is_mostly_noun, words[index + 1 : index + 2]))
        return list(cases[: lexicon.POSSESSIVE + may_own]) if word in cases[: lexicon.POSSESSIVE] else []
    if word in FINITE:
        return FINITE[word][0].split() + FINITE[word][1].split() * signals.is_past
    if word in ("am", "is", "are", "was", "were"):
        return FINITE["be"][signals.is_past].split()
    if not (word.isalpha() and word.islower()) or word in CLOSED or forms.is_function_word(word):
        return []
    if lemma := lemma_of_past(word, forms):  # `did` takes the tense from it.
        return [lemma] if signals.is_question or {"no", "not"} & {*words[:index]} else []
    is_noun = word not in lexicon.UNITS and word not in lexicon.UNCOUNTABLE and forms.lemma(word, "NNS") == word
    found = (
        [forms.inflected(word, "NNS")] if is_noun and (forms.is_mostly_noun(word) or not forms.is_verb(word)) else []
    )
    if forms.is_verb(word):
        tags = ["VBZ", "VBG", *["VBD", "VBN"] * signals.is_past, *["VBN"] * may_be_participle(words, index)]
        found += [forms.inflected(word, tag) for tag in tags]
    return [form for form in found if forms.language.share(form)]


def may_be_participle(words: Sequence[str], index: int) -> bool:
    """After `have`, or where no object can follow, so that a passive would leave the roles as they are."""
    if any(word.endswith(HAVE) for word in words[:index]):
        return True
    return index > 0 and all(word in lexicon.TIME_ADVERBS or not word[0].isalnum() for word in words[index + 1 :])
