"""A sentence as the engines see it: hashed, and in an order that owes nothing to the input's.

Tokens are listed head first, each followed by its given subtree; siblings are sorted by a hash
of their subtrees. Where several roots are given, the others hang from the largest.
"""

from libc.stdlib cimport qsort
from murmurhash.mrmr cimport hash64

from ._hashing cimport PyUnicode_AsUTF8AndSize, fold, string_atom
from ._lexicon cimport Lexicon
from ._ngram cimport END, START, Context, Ngram
from ._spelling cimport SMALL, spell

ROOT_LABEL = "root"
cdef atom_t ROOT_ATOM = string_atom(ROOT_LABEL)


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


cdef int split_atoms(object text, char separator, atom_t* atoms, int limit) except -1:
    """Hash the first `limit` parts of a string."""
    cdef Py_ssize_t size, end, start = 0
    cdef const char* utf8 = PyUnicode_AsUTF8AndSize(text, &size)
    cdef int count = 0
    for end in range(size + 1):
        if (end == size or utf8[end] == separator) and count < limit:
            atoms[count] = hash64(<void*>(utf8 + start), end - start, 1)
            count += 1
            start = end + 1
    return 0


cdef int capital_habit(object word, int counted) except -1:
    """What the word's own annotation says of its capital outweighs what was counted."""
    if word.lemma is not None and word.lemma[:1].islower():
        return SMALL_LEMMA
    return NAME if word.upos == "PROPN" else counted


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


cdef void obey_root_label(Token* tokens, int length) noexcept:
    """Where no root is given, the one headless word that is labelled as a root is the root."""
    cdef int i, labelled = 0, count = 0
    for i in range(length):
        if tokens[i].head == ROOT:
            return
        if tokens[i].head == FREE and tokens[i].label == ROOT_ATOM:
            labelled, count = i, count + 1
    if count == 1:
        tokens[labelled].head = ROOT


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
    def __init__(self, words, Language language not None):
        cdef int i, length = len(words)
        if not length:
            raise ValueError("a bag needs a word")
        self.pool = Pool()
        self.language = language
        self.unseen = []
        self.tokens = <Token*>self.pool.alloc(length, 2 * sizeof(Token) + sizeof(Place) + 2 * sizeof(int))
        cdef Token* unsorted = self.tokens + length
        cdef Place* places = <Place*>(unsorted + length)
        cdef int* upward = <int*>(places + length)
        cdef int* position = upward + length
        for i in range(length):
            unsorted[i].source = i
            self.read_word(words[i], &unsorted[i])
        sign_subtrees(unsorted, length, upward, position)
        obey_root_label(unsorted, length)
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

    cdef int read_word(self, object word, Token* token) except -1:
        cdef Language language = self.language
        cdef Lexicon lexicon = language.lexicon
        cdef Spelling* spelling = &token.spelling
        form, upos, xpos, head, label, feats = word.form, word.upos, word.xpos, word.head, word.label, word.feats
        token.upos, token.xpos = string_atom(upos), string_atom(xpos)
        token.label, token.lemma, token.feats = string_atom(label), string_atom(word.lemma), string_atom(feats)
        token.head = FREE if head is None else ROOT if head == 0 else <int>head - 1
        token.size = 1
        token.text = string_atom(form)
        token.signature = fold(fold(fold(token.text, token.upos), token.xpos), token.head == ROOT)
        token.signature = fold(fold(fold(token.signature, token.label), token.lemma), token.feats)

        if language.delexicalized:
            token.lemma = token.xpos = 0
        else:
            spell(str(form), spelling)
        token.word = lexicon.word_atom(spelling)
        token.lemma = token.lemma if token.word == spelling.lower else 0
        token.word_id = language.word_ids.get(spelling.form) or language.word_ids.get(spelling.lower)
        token.word_class = language.classes.get_class(spelling)
        if spelling.case != SMALL:
            token.capital = 8 * spelling.case + capital_habit(word, language.capitals.get(spelling.lower))
            self.cased = True

        if token.upos and upos not in language.known_upos:
            self.unseen.append((token.source, "UPOS", upos))
            token.upos = 0
        if token.xpos and xpos not in language.known_xpos:
            self.unseen.append((token.source, "XPOS", xpos))
            token.xpos = 0
        token.tagged = token.upos != 0 or token.xpos != 0
        token.matching = lexicon.matching_tags(token.upos, token.xpos)
        token.tags = lexicon.allowed_tags(spelling.form, token.matching)
        lexicon.guess(spelling, token.word_class, token.matching, &token.guesses)
        token.upos = token.upos or lexicon.upos[token.guesses.tags[0]]
        token.xpos = token.xpos or lexicon.xpos[token.guesses.tags[0]] or token.upos

        if label is not None:
            split_atoms(label, b":", &token.relation, 1)
            if label not in language.known_labels:
                self.unseen.append((token.source, "label", label))
                token.label = token.relation = token.relation if label.partition(":")[0] in language.known_labels else 0
        if feats is not None:
            split_atoms(feats, b"|", token.traits, MAX_TRAITS)
        return 0

    cdef int* invert_sources(self, Pool pool) except NULL:
        """The tokens in the input's order: for training and scoring, which are given an order."""
        cdef int* by_source = <int*>pool.alloc(self.length, sizeof(int))
        cdef int token
        for token in range(self.length):
            by_source[self.tokens[token].source] = token
        return by_source

    def is_nested(self):
        """Whether, in the input's order, some projective tree keeps all the given arcs."""
        cdef int* by_source = self.invert_sources(self.pool)
        cdef int position, node
        left, stack = [self.tokens[node].size for node in range(self.length)], []
        for position in range(self.length):
            node, opened = by_source[position], []
            while node >= 0 and left[node] == self.tokens[node].size:
                opened.append(node)
                node = self.tokens[node].head
            if stack and node != FREE and node != stack[len(stack) - 1]:
                return False
            stack += reversed(opened)
            node = by_source[position]
            while node >= 0:
                left[node] -= 1
                if not left[node]:
                    stack.pop()
                node = self.tokens[node].head
        return True

    def outline(self):
        """For each token, its head and the atoms of its label, XPOS and UPOS."""
        return [
            (self.tokens[i].head, self.tokens[i].label, self.tokens[i].xpos, self.tokens[i].upos)
            for i in range(self.length)
        ]

    def fluency(self, order):
        """The mean of the two n-gram models' log probabilities for an order of input indices."""
        cdef Pool pool = Pool()
        cdef int* by_source = self.invert_sources(pool)
        cdef int source
        cdef Ngram words = self.language.word_model, classes = self.language.class_model
        cdef Context after, word_context = words.after(START), class_context = classes.after(START)
        cdef double total = 0
        for source in order:
            total += words.score(&word_context, self.tokens[by_source[source]].word_id, &after)
            word_context = after
            total += classes.score(&class_context, self.tokens[by_source[source]].word_class, &after)
            class_context = after
        return (total + words.score(&word_context, END, &after) + classes.score(&class_context, END, &after)) / 2

    @property
    def forms(self):
        """For each token, an atom of its form."""
        return [self.tokens[i].text for i in range(self.length)]

    @property
    def sizes(self):
        return [self.tokens[i].size for i in range(self.length)]

    @property
    def twins(self):
        return [self.tokens[i].twin for i in range(self.length)]

    @property
    def sources(self):
        """For each token, its index in the input."""
        return [self.tokens[i].source for i in range(self.length)]
