"""Examples as the arrays that PyTorch learns from. They are filled by the code that serves the kernels.

    batch = Batch([(items, path), ...], insertable)

A path lists the right sentence: a word by its index in the input, always in its first form, and the k-th insertable
word of the vocabulary as ~k. A step is a word that the LSTM reads, from the boundary on, and the choice that follows.
"""

from cymem.cymem cimport Pool
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

from linearize.encoding._bag cimport Token
from linearize.scoring.network._features cimport MAX_ROWS
from linearize.scoring.network._items cimport BOUNDARY, LEFT, NO_ITEM, Items, Placement, first_item, next_word
from linearize.scoring.network._pairs cimport HIDDEN, PAIR_FEATURES, PAIRS, UNCONNECTED, pair_t, weigh_pair

import numpy as np

cpdef enum Move:
    CLOSED
    WRONG
    RIGHT

NO_ROW = -1


def pair_features():
    """[pair, feature], with one more feature that only a hidden item has."""
    cdef float[:, ::1] units = np.eye(PAIR_FEATURES, dtype=np.float32)
    table = np.zeros((PAIRS, PAIR_FEATURES + 1), np.float32)
    for pair in range(HIDDEN):
        table[pair, :PAIR_FEATURES] = [weigh_pair(&units[feature, 0], pair) for feature in range(PAIR_FEATURES)]
    table[HIDDEN, PAIR_FEATURES] = 1
    return table


cdef list list_items(Items items, list path):
    """The items of a path. An inserted word stays as it is."""
    cdef int* by_source = items.bag.invert_sources(items.pool)
    cdef const Token* token
    cdef int form
    found = []
    for word in path:
        if word < 0:
            found.append(word)
            continue
        token = &items.bag.tokens[by_source[word]]
        for form in range(token.form_count):
            if not token.forms[form].choice.index:
                found.append(first_item(token) + form)
    return found


cdef list list_words(Items items, int item):
    """The items of a form, which are several for a phrase."""
    words = [item]
    while item >= 0 and next_word(items, item) != NO_ITEM:
        item = next_word(items, item)
        words.append(item)
    return words


cdef class Batch:
    """In `read` and `moves`, all the insertable words come after the items. Padding has one move, which is right."""

    cdef readonly object rows       # [example, item, row] of the embedding table; NO_ROW pads
    cdef readonly object relations  # [example, item, item]: pairs
    cdef readonly object read       # [example, step]: an item
    cdef readonly object required   # [example, step]: how many words have yet to be placed
    cdef readonly object pairs      # [example, step, item]
    cdef readonly object moves      # [example, step, item]: a Move
    cdef readonly int words

    def __init__(self, list examples not None, int insertable):
        cdef Items items
        paths = [[list_words(items, item) for item in list_items(items, path)] for items, path in examples]
        lengths = [sum([len(form) for form in path]) for path in paths]
        count, size, steps = len(examples), max([items.count for items, _ in examples]), 1 + max(lengths)
        self.words = sum(lengths)
        self.rows = np.full((count, size, MAX_ROWS), NO_ROW, np.int32)
        self.relations = np.full((count, size, size), HIDDEN, np.int16)
        self.pairs = np.full((count, steps, size), HIDDEN, np.int16)
        self.read, self.required = np.zeros((2, count, steps), np.int64)
        self.moves = np.zeros((count, steps, size + insertable), np.uint8)
        self.relations[..., BOUNDARY] = self.pairs[..., BOUNDARY] = UNCONNECTED
        self.moves[..., BOUNDARY] = RIGHT
        for example, (items, _) in enumerate(examples):
            self.describe(items, self.rows[example], self.relations[example])
            self.follow(items, paths[example], example)

    cdef int describe(self, Items items, int32_t[:, ::1] rows, int16_t[:, ::1] relations) except -1:
        cdef int item, row
        for item in range(items.count):
            items.relate(item, <pair_t*>&relations[item, 0])
            for row in range(items.items[item].rows.count):
                rows[item, row] = items.items[item].rows.rows[row]
        return 0

    cdef int follow(self, Items items, list path, int example) except -1:
        cdef int64_t[::1] read = self.read[example], required = self.required[example]
        cdef int16_t[:, ::1] pairs = self.pairs[example]
        cdef uint8_t[:, ::1] moves = self.moves[example]
        cdef Pool pool = Pool()
        cdef Placement placement
        cdef int item, right, step = 0, size = pairs.shape[1]
        placement.places = <int*>pool.alloc(items.count, sizeof(int))
        items.start(&placement)
        for form in [*path, [BOUNDARY]]:
            right, required[step] = form[0], placement.required
            items.survey(&placement, <pair_t*>&pairs[step, 0])
            for item in range(items.targets):
                if placement.places[item] != LEFT or (item == BOUNDARY and placement.required):
                    moves[step, item] = CLOSED
                else:
                    moves[step, item] = WRONG + (
                        right >= 0 and items.items[item].duplicate == items.items[right].duplicate
                    )
            for item in items.offered:
                moves[step, size + item] = WRONG + (item == ~right)
            if right != BOUNDARY:
                items.place(&placement, right if right >= 0 else items.count)
                for item in form:
                    step += 1
                    read[step] = item if item >= 0 else size + ~item
        return 0
