"""A sentence as the engines see it: hashed, and in a canonical order that does not depend on the input's.

Tokens are listed head first, each followed by its given subtree; siblings are sorted by a hash
of their subtrees. Where several roots are given, the others hang from the largest.
An optional word is required after all if it is given as a root or as a head, or if a constraint names it.

    bag = Bag([Word("The", head=2), Word("dog", head=3), Word("ran")], language)
    bag.sources  # [2, 1, 0]: ran, dog, The

A bag that is made with `later=True` is a kernel, which must be run before the bag is used. It encodes the words without
the GIL. If any of them needs Python, the bag is encoded at once, since a kernel might wait long for the GIL.
"""

from libc.stdlib cimport free, qsort

from linearize.core._hashing cimport fold, string_atom
from linearize.core._memory cimport cleared, resize
from linearize.core._table cimport Row, as_table
from linearize.core._text cimport string_of
from linearize.language._ngram cimport END, START, Context, Ngram
from ._tokens cimport compare, is_plain, mark_of, read_choices, read_plain, read_unit

from linearize.core._windows import pairs_of_marks
from linearize.encoding._roles import Roles
from linearize.encoding._schedule import Schedule
from linearize.encoding.pairs import family_pairs

ROOT_LABEL = "root"
cdef atom_t ROOT_ATOM = string_atom(ROOT_LABEL)
cdef Constraints UNCONSTRAINED = Constraints(0, [])


cdef struct Place:
    atom_t signature, spelt
    int head
    int source


cdef int compare_places(const void* first, const void* second) noexcept nogil:
    cdef const Place* a = <const Place*>first
    cdef const Place* b = <const Place*>second
    if max(a.head, FREE) != max(b.head, FREE):
        return a.head - b.head
    if a.signature != b.signature:
        return 1 if a.signature > b.signature else -1
    if a.spelt != b.spelt:
        return 1 if a.spelt > b.spelt else -1
    return a.source - b.source


cdef int sign_subtrees(Token* tokens, int length, int* upward, int* waiting) except -1 nogil:
    """Fill in sizes and signatures, and list the tokens in `upward` with dependents before their heads."""
    cdef int i, head, count = 0
    for i in range(length):
        head = tokens[i].head
        if not ROOT <= head < length:
            raise ValueError("a head is out of range")
        if head >= 0:
            waiting[head] += 1
    for i in range(length):
        tokens[i].optional = tokens[i].optional and not waiting[i] and tokens[i].head != ROOT
        if tokens[i].optional:
            tokens[i].signature = fold(tokens[i].signature, 2)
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
            tokens[head].spelt += fold(tokens[upward[i]].spelt, tokens[upward[i]].signature)
            waiting[head] -= 1
            if not waiting[head]:
                upward[count] = head
                count += 1
    return 0


cdef int sign_constraints(Token* tokens, words) except -1:
    """Make each word that a constraint names required and unique, so no subtree containing it is a duplicate."""
    cdef int i
    looks = [fold(fold(tokens[i].signature, tokens[i].spelt), tokens[i].optional) for i in range(len(words))]
    for i, role in Roles(words, looks).hashes().items():
        tokens[i].signature, tokens[i].optional = fold(tokens[i].signature, role), False
    return 0


cdef Constraints scheduled(Bag bag, words):
    cdef int i
    schedule = Schedule(words, bag.sources)
    sizes = [bag.tokens[i].size for i in range(bag.length)]
    pairs, unpaired = family_pairs(schedule, sizes, [i for i in range(bag.length) if not bag.tokens[i].optional])
    return Constraints(bag.length, pairs, schedule, unpaired)


cdef void obey_root_label(Token* tokens, int length, bint may_require) noexcept nogil:
    """Where no root is given, the one headless word that is labelled as a root is the root."""
    cdef int i, labelled = 0, count = 0
    for i in range(length):
        if tokens[i].head == ROOT:
            return
        if tokens[i].head == FREE and tokens[i].label == ROOT_ATOM:
            labelled, count = i, count + 1
    if count == 1 and (may_require or not tokens[labelled].optional):
        tokens[labelled].head, tokens[labelled].optional = ROOT, False


cdef void merge_roots(Token* tokens, int length) noexcept nogil:
    cdef int i, main = -1
    for i in range(length):
        if tokens[i].head == ROOT:
            if main < 0 or (tokens[i].size - tokens[main].size or compare(&tokens[i], &tokens[main])) > 0:
                main = i
    for i in range(length):
        if tokens[i].head == ROOT and i != main:
            tokens[i].head = main
            tokens[main].size += tokens[i].size


cdef Constraints marked(Bag bag):
    cdef Token token
    cdef int i
    marks = []
    for i in range(bag.length):
        token = bag.tokens[i]
        if mark_of(&bag.table.rows[token.source]):
            marks.append((token.source, token.head, mark_of(&bag.table.rows[token.source]), i))
    return Constraints(bag.length, pairs_of_marks([mark[1:] for mark in sorted(marks)]))


cdef class Bag(Kernel):
    def __init__(self, words, Language language not None, bint later=False):
        cdef const Row* row
        cdef bint is_marked = False, constrained = False
        cdef int i
        self.pool, self.language, self.table, self.constraints = Pool(), language, as_table(words), UNCONSTRAINED
        if not self.table.length:
            raise ValueError("a bag needs a word")
        for i in range(self.table.length):
            row = &self.table.rows[i]
            is_marked, constrained = is_marked or mark_of(row), constrained | row.constrained
            later = later and is_plain(row)
        if not later or is_marked or constrained:
            self.work(0)
        if constrained or is_marked:
            self.constraints = scheduled(self, words) if constrained else marked(self)

    def __dealloc__(self):
        free(self.tokens)

    cdef bint work(self, long long work) except -1 nogil:
        if self.length:
            return True
        cdef Token* unsorted = <Token*>cleared(self.table.length, sizeof(Token) + sizeof(Place) + 2 * sizeof(int))
        try:
            self.arrange(unsorted, self.read_tokens(unsorted))
        finally:
            free(unsorted)
        return True

    cdef int read_tokens(self, Token* unsorted) except -1 nogil:
        """Fill in the tokens in the input's order, and return whether any is constrained."""
        cdef bint constrained = False
        cdef int i
        for i in range(self.table.length):
            unsorted[i].source, constrained = i, constrained | self.table.rows[i].constrained
            if is_plain(&self.table.rows[i]):
                read_plain(self, &self.table.rows[i], &unsorted[i])
                continue
            with gil:
                if self.table.rows[i].has_choices:
                    read_choices(self, self.table.made[i], &unsorted[i])
                else:
                    read_unit(self, &self.table.rows[i], &unsorted[i])
        if constrained:
            with gil:
                sign_constraints(unsorted, self.table.words())
        return constrained

    cdef int arrange(self, Token* unsorted, bint constrained) except -1 nogil:
        """Put the tokens in canonical order. After `unsorted` there is zeroed room for a Place and two ints each."""
        cdef int i, length = self.table.length
        cdef Place* places = <Place*>(unsorted + length)
        cdef int* upward = <int*>(places + length)
        cdef int* position = upward + length
        resize(&self.tokens, length, sizeof(Token))
        sign_subtrees(unsorted, length, upward, position)
        obey_root_label(unsorted, length, not constrained)  # positions may leave no room for one more word
        merge_roots(unsorted, length)

        for i in range(length):
            places[i] = Place(unsorted[i].signature, unsorted[i].spelt, unsorted[i].head, i)
        qsort(places, length, sizeof(Place), compare_places)
        # Positions and duplicates count from the first sibling until the head's own position is known.
        cdef int offset = 0, duplicate = 0
        for i in range(length):
            if i and max(places[i].head, FREE) != max(places[i - 1].head, FREE):
                offset = 0
            if not offset or places[i].signature != places[i - 1].signature:
                duplicate = offset
            position[places[i].source] = offset
            unsorted[places[i].source].duplicate = duplicate
            offset += unsorted[places[i].source].size
        cdef Token* token
        for i in reversed(range(length)):
            token = &unsorted[upward[i]]
            if token.head >= 0:
                token.head = position[token.head]
                token.duplicate += token.head + 1
                position[token.source] += token.head + 1
            else:
                self.fragments += 1
            self.tokens[position[token.source]] = token[0]
        self.length = length
        self.share_structure()
        return 0

    cdef void share_structure(self) noexcept nogil:
        """Number the forms, and give each its token's place in the tree."""
        cdef Token* token
        cdef Token* form
        cdef int i, j
        for i in range(self.length):
            token = &self.tokens[i]
            self.required += not token.optional
            self.tagged |= token.tagged
            self.labelled |= token.label != 0
            self.rooted |= token.head == ROOT
            if token.form_count == 1:
                token.forms = token
            for j in range(token.form_count):
                form = &token.forms[j]
                form.head, form.size, form.optional = token.head, token.size, token.optional
                form.form_count, form.form_id = token.form_count, self.form_count
                self.form_count += 1

    cdef int* invert_sources(self, Pool pool) except NULL:
        """Map each input index to its token, for training and scoring, which are given an order."""
        cdef int* by_source = <int*>pool.alloc(self.length, sizeof(int))
        cdef int token
        for token in range(self.length):
            by_source[self.tokens[token].source] = token
        return by_source

    def alike(self, words):
        """A bag of other words, in the same Language."""
        return Bag(words, self.language)

    def is_nested(self):
        """Whether, in the input's order, some projective tree keeps all the given arcs and pairs."""
        cdef int* by_source = self.invert_sources(self.pool)
        cdef int position, node, later
        for _, node, later in self.constraints.pairs:
            if self.tokens[node].source > self.tokens[later].source:
                return False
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
        """For each token: its head, duplicate and size, and the atoms of its form, label, XPOS and UPOS."""
        cdef Token t
        return [(t.head, t.duplicate, t.size, t.text, t.label, t.xpos, t.upos) for t in self.tokens[:self.length]]

    def fluency(self, order):
        """The mean of the two n-gram models' log probabilities for an order of input indices."""
        cdef Pool pool = Pool()
        cdef int* by_source = self.invert_sources(pool)
        cdef int source, part
        cdef const Token* unit
        cdef const Token* word
        cdef Ngram words = self.language.word_model, classes = self.language.class_model
        cdef Context after, word_context = words.after(START), class_context = classes.after(START)
        cdef double total = 0
        for source in order:
            unit = &self.tokens[by_source[source]]
            for part in range(unit.part_count or 1):
                word = edge_word(unit, 0) + part
                total += words.score(&word_context, word.word_id, &after)
                word_context = after
                total += classes.score(&class_context, word.word_class, &after)
                class_context = after
        return (total + words.score(&word_context, END, &after) + classes.score(&class_context, END, &after)) / 2

    def ngram_shares(self):
        """In the input's order: the word model's log probability of each word or phrase, and of the end."""
        cdef Pool pool = Pool()
        cdef int* by_source = self.invert_sources(pool)
        cdef Ngram model = self.language.word_model
        cdef Context after, context = model.after(START)
        cdef const Token* unit
        cdef int place, part
        shares = [0.0] * self.length
        for place in range(self.length):
            unit = &self.tokens[by_source[place]]
            for part in range(unit.part_count or 1):
                shares[place] += model.score(&context, edge_word(unit, 0)[part].word_id, &after)
                context = after
        return [*shares, model.score(&context, END, &after)]

    @property
    def unseen(self):
        """The input index, field and value of each given tag or label that the model never saw."""
        cdef const Token* form
        cdef int i, j
        found = []
        for i in range(self.length if self.has_unseen else 0):
            for j in range(self.tokens[i].form_count):
                form = &self.tokens[i].forms[j]
                fields = [
                    (UNSEEN_UPOS, "UPOS", string_of(form.given.upos)),
                    (UNSEEN_XPOS, "XPOS", string_of(form.given.xpos)),
                    (UNSEEN_LABEL, "label", string_of(form.given.label)),
                ]
                found += [(form.source, form.choice.index, *field) for field in fields if form.unseen & field[0]]
        return [(index, name, value) for index, _, _, name, value in sorted(found)] if found else found

    @property
    def has_alternatives(self):
        """Whether there are forms to choose or words to leave out."""
        return self.form_count > self.required

    @property
    def pairs(self):
        return self.constraints.pairs

    @property
    def schedule(self):
        return self.constraints.schedule

    @property
    def unpaired(self):
        return self.constraints.unpaired

    def forms(self):
        """For each form, in the order of `form_id`: its word's input index, its choice, and whether it is optional."""
        return [
            (self.tokens[i].source, self.tokens[i].forms[j].choice.index, self.tokens[i].optional)
            for i in range(self.length) for j in range(self.tokens[i].form_count)
        ]

    @property
    def sources(self):
        """For each token, its index in the input."""
        return [self.tokens[i].source for i in range(self.length)]
