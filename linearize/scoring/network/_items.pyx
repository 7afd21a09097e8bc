"""A bag as the network reads it, in ordering and in training alike: its items, and how they relate to a prefix.

The items are the boundary, the first word of each form, and then the other words of phrases. So the bag
{"the cat", "sat" or "sits"} has five, of which four are targets: boundary, the, sat, sits; cat.

    items.start(&placement)
    items.place(&placement, item)
    items.survey(&placement, pairs)  # "cat" was placed 0 steps ago, and "the" 1
"""

from libc.limits cimport INT_MAX
from libc.string cimport memset

from linearize.core._hashing cimport atom_t, fold
from linearize.encoding._bag cimport edge_word

from ._features cimport Vocabulary
from ._pairs cimport (
    DEPENDENT_LEFT, FARTHEST, HEAD_PLACED, HIDDEN, NEAREST, PLACED, UNCONNECTED, relation_of
)

cdef int MAX_ITEMS = 2048  # long phrases lose words from their middle to keep the item count near this limit


cdef atom_t identify_token(const Token* token, int index) noexcept nogil:
    """Equal for tokens whose placing leaves the same bag behind."""
    cdef atom_t key = fold(max(token.head, NO_ITEM), index + 1 if token.size > 1 else 0)
    cdef int form
    for form in range(token.form_count):
        key = fold(key, token.forms[form].text)
    return key


cdef class Items:
    def __init__(self, Bag bag not None, Vocabulary vocabulary not None, open_classes=()):
        cdef int token, form, longest = max(2, MAX_ITEMS // bag.form_count)
        self.pool, self.bag, self.count, self.targets = Pool(), bag, 1, 1 + bag.form_count
        for token in range(bag.length):
            for form in range(bag.tokens[token].form_count):
                self.count += min(bag.tokens[token].forms[form].part_count or 1, longest)
        self.items = <Item*>self.pool.alloc(self.count, sizeof(Item))
        self.routes = <Route*>self.pool.alloc(bag.length, sizeof(Route))
        self.token_pairs = <pair_t*>self.pool.alloc(bag.length, sizeof(pair_t))
        self.items[BOUNDARY].token = self.items[BOUNDARY].following = NO_ITEM
        vocabulary.read_boundary(open_classes, &self.items[BOUNDARY].rows)
        self.list_words(vocabulary, longest)
        wanted = {each for name in open_classes for each in vocabulary.classes[name]}
        self.offered = [index for index, each in enumerate(vocabulary.insertable) if each in wanted] if wanted else []
        self.pointable = self.targets + len(self.offered)

    cdef int list_words(self, words, int longest) except -1:
        cdef Vocabulary vocabulary = words
        cdef const Token* token
        cdef const Token* form
        cdef Item* item
        cdef atom_t key
        cdef int i, j, part, row, spare = self.targets
        duplicates = {}
        for i in range(self.bag.length):
            token = &self.bag.tokens[i]
            for j in range(token.form_count):
                form, item = &token.forms[j], &self.items[first_item(token) + j]
                vocabulary.read_word(edge_word(form, 0), token, &item.rows)
                key = fold(form.text, identify_token(token, i) if vocabulary.reads_arcs else 0)
                for row in item.rows.rows[:item.rows.count]:
                    key = fold(key, row)
                item.token, item.duplicate = i, duplicates.setdefault(key, first_item(token) + j)
                for part in range(max(1, form.part_count - longest + 1), form.part_count):
                    item.following, item = spare, &self.items[spare]
                    vocabulary.read_word(&form.parts[part], token, &item.rows)
                    item.token, item.duplicate, spare = i, spare, spare + 1
                item.following = NO_ITEM
        return 0

    cdef void find_routes(self, int start) noexcept nogil:
        """Fill `routes` and `token_pairs` with the way from a token to each. Heads come before their dependents."""
        cdef int token, head, up = 0
        for token in range(self.bag.length):
            self.routes[token].up = NO_ITEM
        while start >= 0:
            self.routes[start], start, up = Route(up, 0), self.bag.tokens[start].head, up + 1
        for token in range(self.bag.length):
            head = self.bag.tokens[token].head
            if self.routes[token].up == NO_ITEM and head >= 0:
                self.routes[token] = Route(self.routes[head].up, self.routes[head].down + 1)
            up = self.routes[token].up
            self.token_pairs[token] = UNCONNECTED if up == NO_ITEM else relation_of(up, self.routes[token].down)

    cdef void relate(self, int item, pair_t* pairs) noexcept nogil:
        """The item's pair with each item, for the encoder."""
        cdef int other
        self.find_routes(self.items[item].token)
        pairs[BOUNDARY] = relation_of(0, 0) if item == BOUNDARY else UNCONNECTED
        for other in range(1, self.count):
            pairs[other] = self.token_pairs[self.items[other].token]

    cdef void start(self, Placement* placement) noexcept nogil:
        placement[0] = Placement(0, 0, 0, NO_ITEM, self.bag.required, self.bag.form_count, placement.places)
        memset(placement.places, LEFT, self.count * sizeof(int))

    cdef void place(self, Placement* placement, int item) noexcept nogil:
        """Place a form with all its words, or insert a word."""
        if item >= self.count:
            placement.length += 1
            placement.inserted += 1
            return
        cdef const Token* token = &self.bag.tokens[self.items[item].token]
        cdef int form, word
        placement.anchor = self.items[item].token
        placement.tokens += 1
        placement.required -= not token.optional
        placement.forms -= token.form_count
        for form in range(first_item(token), first_item(token) + token.form_count):
            word = form
            while word != NO_ITEM:
                placement.length += form == item
                placement.places[word] = placement.length if form == item else UNCHOSEN
                word = self.items[word].following

    cdef void survey(self, const Placement* placement, pair_t* pairs) noexcept nogil:
        """Each item's pair with the prefix, for the decoder."""
        cdef const Token* tokens = self.bag.tokens
        cdef int token, item, head, place, nearest = INT_MAX
        self.find_routes(placement.anchor)
        for token in range(self.bag.length):
            head = tokens[token].head
            if head >= 0 and placement.places[first_item(&tokens[head])] != LEFT:
                self.token_pairs[token] |= 1 << HEAD_PLACED
            if placement.places[first_item(&tokens[token])] == LEFT:
                if head >= 0:
                    self.token_pairs[head] |= 1 << DEPENDENT_LEFT
                if self.routes[token].up != NO_ITEM:
                    nearest = min(nearest, self.routes[token].up)
        pairs[BOUNDARY] = relation_of(0, 0) | 1 << NEAREST if placement.anchor == NO_ITEM else UNCONNECTED
        for item in range(1, self.count):
            token, place = self.items[item].token, placement.places[item]
            if place == UNCHOSEN:
                pairs[item] = HIDDEN
            elif place == LEFT:
                pairs[item] = self.token_pairs[token] | (self.routes[token].up == nearest) << NEAREST
            else:
                pairs[item] = self.token_pairs[token] | 1 << PLACED + min(placement.length - place, <int>FARTHEST)

    def duplicates(self):
        """For each form, by its `form_id`, the first that the network cannot tell from it."""
        return [self.items[item].duplicate - 1 for item in range(1, self.targets)]
