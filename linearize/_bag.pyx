"""A sentence as the engines see it: hashed, and in an order that owes nothing to the input's.

Tokens are listed head first, each followed by its given subtree; siblings are sorted by a hash
of their subtrees. Where several roots are given, the others hang from the largest.
"""

from libc.stdlib cimport qsort

from ._hashing cimport fold, string_atom
from ._lexicon cimport spell


cdef struct Place:
    atom_t signature
    int head
    int source


cdef int compare_places(const void* first, const void* second) noexcept nogil:
    cdef const Place* a = <const Place*>first
    cdef const Place* b = <const Place*>second
    if max(a.head, FREE) != max(b.head, FREE):
        return a.head - b.head
    if a.signature != b.signature:
        return 1 if a.signature > b.signature else -1
    return a.source - b.source


cdef int read_word(object word, Lexicon lexicon, Token* token) except -1:
    spell(word.form, &token.spelling)
    token.word = lexicon.word_atom(&token.spelling)
    token.upos = string_atom(word.upos)
    token.xpos = string_atom(word.xpos)
    token.label = string_atom(word.label)
    token.lemma = string_atom(word.lemma)
    token.feats = string_atom(word.feats)
    token.tags = lexicon.allowed_tags(token.spelling.form, token.upos, token.xpos)
    head = word.head
    token.head = FREE if head is None else ROOT if head == 0 else <int>head - 1
    token.size = 1
    token.signature = fold(fold(fold(token.spelling.form, token.upos), token.xpos), token.head == ROOT)
    token.signature = fold(fold(fold(token.signature, token.label), token.lemma), token.feats)
    return 0


cdef int sign_subtrees(Token* tokens, int length, int* upward, int* waiting) except -1:
    """Fill in sizes and signatures, and list the tokens in `upward` with dependents before their heads."""
    cdef int i, head, count = 0
    for i in range(length):
        head = tokens[i].head
        if not ROOT <= head < length:
            raise ValueError("a head is out of range")
        if head >= 0:
            tokens[head].dependents += 1
            waiting[head] += 1
    for i in range(length):
        if not waiting[i]:
            upward[count] = i
            count += 1
    for i in range(length):
        if i == count:
            raise ValueError("the heads form a cycle")
        head = tokens[upward[i]].head
        if head >= 0:
            tokens[head].size += tokens[upward[i]].size
            tokens[head].signature += fold(tokens[upward[i]].signature, 1)
            waiting[head] -= 1
            if not waiting[head]:
                upward[count] = head
                count += 1
    return 0


cdef void merge_roots(Token* tokens, int length) noexcept:
    cdef int i, main = -1
    for i in range(length):
        if tokens[i].head == ROOT and (
            main < 0 or tokens[i].size > tokens[main].size
            or tokens[i].size == tokens[main].size and tokens[i].signature > tokens[main].signature
        ):
            main = i
    for i in range(length):
        if tokens[i].head == ROOT and i != main:
            tokens[i].head = main
            tokens[main].size += tokens[i].size
            tokens[main].dependents += 1


cdef class Bag:
    def __init__(self, words, Lexicon lexicon not None):
        cdef int i, length = len(words)
        if not length:
            raise ValueError("a bag needs a word")
        self.pool = Pool()
        self.lexicon = lexicon
        self.tokens = <Token*>self.pool.alloc(length, 2 * sizeof(Token) + sizeof(Place) + 2 * sizeof(int))
        cdef Token* unsorted = self.tokens + length
        cdef Place* places = <Place*>(unsorted + length)
        cdef int* upward = <int*>(places + length)
        cdef int* position = upward + length
        for i in range(length):
            read_word(words[i], lexicon, &unsorted[i])
            unsorted[i].source = i
        sign_subtrees(unsorted, length, upward, position)
        merge_roots(unsorted, length)

        for i in range(length):
            places[i] = Place(unsorted[i].signature, unsorted[i].head, i)
        qsort(places, length, sizeof(Place), compare_places)
        # Positions and twins count from the first sibling until the head's own position is known.
        cdef int offset = 0, twin = 0
        for i in range(length):
            if i and max(places[i].head, FREE) != max(places[i - 1].head, FREE):
                offset = 0
            if not offset or places[i].signature != places[i - 1].signature:
                twin = offset
            position[places[i].source] = offset
            unsorted[places[i].source].twin = twin
            offset += unsorted[places[i].source].size
        cdef Token* token
        for i in reversed(range(length)):
            token = &unsorted[upward[i]]
            if token.head >= 0:
                token.head = position[token.head]
                token.twin += token.head + 1
                position[token.source] += token.head + 1
            else:
                self.fragments += 1
            self.tokens[position[token.source]] = token[0]
        self.length = length

    @property
    def sources(self):
        """For each token, its index in the input."""
        return [self.tokens[i].source for i in range(self.length)]
