"""Language identification from one language's text alone: whether a sentence is plainly in some other.

Each word has log odds of being foreign. Its probability in the model's language is its frequency in the text, or else
comes from a letter n-gram model of the dictionary's words. That in any other language comes from a letter n-gram model
of the text's remaining words, which are mostly names from all over the world.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import Any, Self

import numpy as np

from linearize.core.writing import composed
from linearize.storage.model_file import Arrays, Component, Part
from ._ngram import Ngram
from ._spelling import word_key
from .kneser_ney import END, RESERVED, START, UNKNOWN, estimate

WORD = re.compile(r"[^\W\d_]+")
NO_WORD = re.compile(r"[\d_/@\\]|\w\.|\.\w")  # a number, a code, an abbreviation or an address
MAX_WORDS, MAX_LETTERS = 100, 24
MIN_COUNT = 3  # A word outside the dictionary is kept if it occurs this often.
LEVELS = 6  # Log frequencies are stored as integers, with this many levels per nat.
LETTER_MINIMUM_COUNTS = (1, 1, 2, 4)
UNSEEN = 0.003  # the share of the language's words that its text lacks
SHORT_BONUS = {1: 1.0, 2: 3.0, 3: 3.0, 4: 2.0, 5: 1.0}  # In running text, short words are commoner than in a list.
# A word's log odds are capped, since languages borrow words. A capitalised word may be a name in any language.
# The key is whether the word has a capital, and whether it is in the dictionary.
MOST = {(False, False): 4.5, (False, True): 1.0, (True, False): 1.0, (True, True): 0.0}
# The lower bounds of a word's log odds, and the log frequency above which it is common.
LEAST, LEAST_IF_COMMON, COMMON = -2.0, -4.0, -8.5
THRESHOLD = 4.6
LEMMA_THRESHOLD = 2 * THRESHOLD  # Lemmas lack the capitals that mark names, and often the function words.


class Identifier(Component):
    name = "identifier"

    def __init__(self, language: str, letters: str, arrays: Arrays) -> None:
        """The arrays have the sorted `keys` of the known words, their `levels` of frequency, and two n-gram models."""
        self.language, self.letters, self.arrays = language, letters, arrays
        self.ids = {letter: number for number, letter in enumerate(letters, len(RESERVED))}
        self.keys, self.levels = arrays["keys"], arrays["levels"]
        self.native, self.other = (Ngram(**members(arrays, name)) for name in ("native", "other"))
        if self.keys.shape != self.levels.shape or not len(self.keys):
            raise ValueError("the identifier's words and frequencies do not pair up")
        self.log_odds = lru_cache(1 << 14)(self.find_log_odds)

    def pack(self) -> Part:
        return Part({"language": self.language, "letters": self.letters}, self.arrays)

    @classmethod
    def unpack(cls, part: Part) -> Self:
        return cls(str(part.settings["language"]), str(part.settings["letters"]), part.arrays)

    @classmethod
    def train(cls, language: str, text: Iterable[str], dictionary: Set[str]) -> Self:
        """Train on tokenised lines and a dictionary of the language's own words in lower case."""
        counts, small = Counter[str](), Counter[str]()
        for line in text:
            counts.update(line.split())
        for form, count in counts.items():
            for word in () if NO_WORD.search(form) else WORD.findall(form):
                small[word.lower()] += count if word.islower() or word.lower() in dictionary else 0
        letters = "".join(letter for letter, count in sorted(Counter("".join(small)).items()) if count >= 20)
        ids, total = {letter: number for number, letter in enumerate(letters, len(RESERVED))}, small.total()
        kept = (word for word in {*small, *dictionary} if word in dictionary or small[word] >= MIN_COUNT)
        # The dictionary's words have negative levels. Of two words with one key, the commoner counts.
        levels = {
            key_of(word): round(LEVELS * math.log((small[word] + 1) / total)) * (1 if word in dictionary else -1)
            for word in sorted(kept, key=lambda word: (small[word], word))
        }
        keys = sorted(levels)
        arrays: dict[str, Any] = {
            "keys": np.array(keys, np.uint32),
            "levels": np.array([*map(levels.get, keys)], np.int8),
        }
        for name, words in ("native", small.keys() & dictionary), ("other", small.keys() - dictionary):
            spelt = [
                number for word in sorted(words) for number in (START, *(ids.get(each, UNKNOWN) for each in word), END)
            ]
            model = estimate(np.array(spelt), len(RESERVED) + len(ids), LETTER_MINIMUM_COUNTS, resolution=1 / 16)
            arrays |= {f"{name}.{key}": array for key, array in model.arrays.items()}
        return cls(language, letters, arrays)

    def is_foreign(self, forms: Iterable[str], are_lemmas: bool = False) -> bool:
        """Whether the words are clearly in another language, whatever their order."""
        plain = (composed(form[: 4 * MAX_LETTERS]) for form in forms if not NO_WORD.search(form))
        words = sorted({word[:MAX_LETTERS] for form in plain for word in WORD.findall(form)})
        words = words[:: 1 + len(words) // MAX_WORDS]
        return len(words) > 1 and sum(map(self.log_odds, words)) > (LEMMA_THRESHOLD if are_lemmas else THRESHOLD)

    def find_log_odds(self, word: str) -> float:
        small = word.lower()
        place = min(int(self.keys.searchsorted(np.uint32(key := key_of(small)))), len(self.keys) - 1)
        level = int(self.levels[place]) if self.keys[place] == key else 0
        letters, most = [self.ids.get(letter, UNKNOWN) for letter in small], MOST[word != small, level < 0]
        if UNKNOWN in letters:  # It is in another script.
            return most
        native, other = (math.log(10) * sum(model.score_sentence(letters)) for model in (self.native, self.other))
        native = max(native + math.log(UNSEEN), -abs(level) / LEVELS if level else -math.inf)
        least = LEAST_IF_COMMON if native > COMMON and word == small else LEAST
        return min(max(other + SHORT_BONUS.get(len(small), 0) - native, least), most)


def key_of(word: str) -> int:
    return word_key(word) >> 32


def members(arrays: Arrays, name: str) -> Arrays:
    return {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}
