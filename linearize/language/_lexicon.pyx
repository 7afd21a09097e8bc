"""The tag set, the tag dictionary, and a word's likely tags out of context.

A tag is a pair of UPOS and XPOS, known to the engines by its index. Tags are counted under seven clues, from "any word"
to the form itself. For the unseen "Blorfed", guess() finds counts for its shape, "-ed" and "-fed", and mixes them.
"""

from libc.string cimport memset

from linearize.core._hashing cimport fold, string_atom
from linearize.core._memory cimport bit, lowest_bit
from ._spelling cimport spell

from collections import Counter

import numpy as np

cdef enum:
    CLUES = 7
    EVERY_WORD = 1  # The key under which all words are counted.

cdef uint64_t DICTIONARY_THRESHOLD = 5  # rarer words may take any tag
cdef float CLUE_PRIOR = 1               # In smoothing, the estimate from a vaguer clue counts as this many occurrences.
cdef float GUESS_RATIO = 0.04           # A guess needs this share of the best tag's probability.
# FLOOR is a tag's probability without any clue. Clues with a weight below NEGLIGIBLE are skipped.
cdef double FLOOR = 1e-9, NEGLIGIBLE = 1e-4
cdef double TAG_COVERAGE = 0.99
# The threshold for rare words rises by one for every WORDS_PER_RARITY words, since a tiny treebank needs all its words.
cdef uint64_t MAX_RARE = 2, WORDS_PER_RARITY = 10_000


cdef void list_clues(const Spelling* spelling, int word_class, atom_t* keys) noexcept nogil:
    """The keys under which a word's tags are counted, from the vaguest to the form itself."""
    keys[0] = EVERY_WORD
    keys[1] = fold(spelling.shape, 1)
    keys[2] = fold(keys[1], spelling.suffixes[1])
    keys[3] = fold(keys[2], spelling.suffixes[2])
    keys[4] = fold(fold(word_class, spelling.case), spelling.suffixes[0])
    keys[5] = fold(spelling.lower, 0)
    keys[6] = spelling.form


def choose_tags(words):
    """The commonest pairs of UPOS and XPOS, or UPOS alone if those pairs cover too little of the treebank."""
    counts = Counter([(word.upos, word.xpos) for word in words])
    covered = sum([count for _, count in counts.most_common(MAX_TAGS)])
    if covered < TAG_COVERAGE * len(words) and any([upos for upos, _ in counts]):
        counts = Counter([(word.upos, None) for word in words])
    return [tag for tag, _ in counts.most_common(MAX_TAGS)]


def count_tags(tags, words, KeyIndex classes not None, bint delexicalized):
    """The arrays of the TagDictionary of tagged `words`."""
    cdef TagDictionary empty = TagDictionary(tags, np.zeros(0, np.uint64), np.zeros((0, len(tags)), np.uint32))
    cdef Spelling spelling
    cdef atom_t[CLUES] clues
    keys, columns, amounts = [], [], []
    memset(&spelling, 0, sizeof(Spelling))
    for (form, upos, xpos), amount in Counter([(word.form, word.upos, word.xpos) for word in words]).items():
        if not delexicalized:
            spell(form, &spelling)
        list_clues(&spelling, classes.get_class(&spelling), clues)
        keys += clues
        columns += [empty.tag_index(upos, xpos)] * CLUES
        # The vaguer clues serve unknown words, which behave like the average word type rather than token.
        amounts += [amount, 1, 1, 1, 1, amount, amount]
    keys, rows = np.unique(np.array(keys, np.uint64), return_inverse=True)
    counts = np.zeros((len(keys), len(tags)), np.uint32)
    np.add.at(counts, (rows, np.array(columns, int)), np.array(amounts, np.uint32))
    return {"keys": keys, "counts": counts}


cdef class TagDictionary:
    def __init__(self, tags, keys, counts):
        self.tags = [(upos, xpos) for upos, xpos in tags]
        self.tag_count = len(tags)
        if not 1 <= self.tag_count <= MAX_TAGS or counts.shape != (len(keys), self.tag_count):
            raise ValueError("the tag dictionary does not fit the tag set")
        cells = np.flatnonzero(counts != 0)
        rows, amounts = cells // self.tag_count, counts.ravel()[cells].astype(np.uint32, casting="safe")
        totals = np.bincount(rows, amounts, len(keys))
        if totals.max(initial=0) >= 2 ** 31:
            raise ValueError("a count is out of range")
        for index, (upos, xpos) in enumerate(self.tags):
            self.upos[index] = string_atom(upos)
            self.xpos[index] = string_atom(xpos)
        self.rows = KeyIndex(keys, np.arange(1, len(keys) + 1, dtype=np.uint32))
        self.totals, self.counts = totals.astype(np.uint32), amounts
        self.starts = np.bincount(rows + 1, minlength=len(keys) + 1).cumsum(dtype=np.uint32)
        self.seen_tags = (cells % self.tag_count).astype(np.uint8)
        self.rare = min(MAX_RARE, self.frequency(EVERY_WORD) // WORDS_PER_RARITY)

    def tag_index(self, upos, xpos):
        """The commonest tag that fits."""
        return lowest_bit(self.matching_tags(string_atom(upos), string_atom(xpos)))

    cdef uint64_t frequency(self, atom_t key) noexcept nogil:
        cdef size_t row = self.rows.get(key)
        return self.totals[row - 1] if row else 0

    cdef atom_t word_atom(self, const Spelling* spelling) noexcept nogil:
        """The lower-cased form, or the shape for a rare word.

        Rare words stand in for unknown ones in training, and their features would only crowd the table.
        """
        return spelling.lower if self.frequency(fold(spelling.lower, 0)) > self.rare else spelling.shape

    cdef uint64_t matching_tags(self, atom_t upos, atom_t xpos) noexcept nogil:
        """A mask of the tags that best match the given ones. It is never empty, even for tags that the model lacks."""
        cdef uint64_t coarse = 0, fine = 0
        cdef int tag
        for tag in range(self.tag_count):
            coarse |= <uint64_t>(self.upos[tag] == upos) << tag
            fine |= <uint64_t>(self.xpos[tag] == xpos) << tag
        coarse, fine = coarse if upos else 0, fine if xpos else 0
        return (coarse & fine) or fine or coarse or (~<uint64_t>0 >> (MAX_TAGS - self.tag_count))

    cdef uint64_t allowed_tags(self, atom_t form, uint64_t matching) noexcept nogil:
        """The matching tags, narrowed by the dictionary unless that leaves none."""
        if not matching & (matching - 1) or self.frequency(form) < DICTIONARY_THRESHOLD:
            return matching
        cdef size_t row = self.rows.get(form) - 1
        cdef uint64_t seen = 0
        cdef size_t cell
        for cell in range(self.starts[row], self.starts[row + 1]):
            seen |= bit(self.seen_tags[cell])
        return (matching & seen) or matching

    cdef void guess(self, const Spelling* spelling, int word_class, uint64_t matching, Guesses* guesses) noexcept nogil:
        """Fill `guesses` with the likeliest tags.

        Each clue's counts are smoothed with the estimate from vaguer ones.
        """
        cdef float[MAX_TAGS] estimate
        cdef atom_t[CLUES] clues
        cdef int i, tag, best
        cdef size_t row, cell
        cdef float share, weight = 1, mass = 0
        guesses.count, guesses.tags[0], guesses.probabilities[0] = 1, lowest_bit(matching), 1
        if not matching & (matching - 1):
            return
        list_clues(spelling, word_class, clues)
        for tag in range(MAX_TAGS):
            estimate[tag] = FLOOR
        for i in reversed(range(CLUES)):
            row = self.rows.get(clues[i])
            if row:
                share = weight / (self.totals[row - 1] + CLUE_PRIOR)
                for cell in range(self.starts[row - 1], self.starts[row]):
                    estimate[self.seen_tags[cell]] += share * <int>self.counts[cell]
                weight = share * CLUE_PRIOR
                if weight < NEGLIGIBLE:
                    break
        for tag in range(self.tag_count):
            estimate[tag] = estimate[tag] if matching & bit(tag) else 0
            mass += estimate[tag]
        for i in range(MAX_GUESSES):
            best = guesses.tags[0]
            for tag in range(self.tag_count):
                best = tag if estimate[tag] > estimate[best] else best
            if i and not estimate[best] > GUESS_RATIO * guesses.probabilities[0] * mass:
                break
            guesses.count, guesses.tags[i], guesses.probabilities[i] = i + 1, best, estimate[best] / mass
            estimate[best] = 0
