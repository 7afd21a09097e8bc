"""Which dependents leave their head's block, so that their arc crosses others.

A lifted word is ordered in the family of an ancestor, its host. It rises one head at a time, and a logistic model
gives the log odds of each step. In "What are you looking at", "at" depends on "What" and rises to "looking":

    find_lifts(acc, bag, members, 0, found)  # finds (2.4, 4, 3): the score, and the word's and its host's input indices
    Lifts(bag, weights).score({4: 3})        # 2.4
"""

from libc.math cimport expf, fabsf
from libc.stdlib cimport free

from linearize.core._hashing cimport atom_t, fold
from linearize.core._memory cimport NONE, cleared
from linearize.encoding._bag cimport Bag, Token
from linearize.scoring._family cimport Families, Member, describe_families, size_class
from linearize.scoring._weights cimport Learner, Accumulator, T, Weights, add1, add2, add3, add4, total

cdef float PRIOR = -3  # the log odds of a step before any training
cdef float CAUTION = 1  # subtracted from a lift's log odds, as a wrong lift costs more than a missed one
cdef float RATE = 0.25, NEGLIGIBLE = 1e-3  # AdaGrad's rate; an error in probability too small for an update
cdef int MAX_NEIGHBOURS = 10


cdef void add_neighbours(Accumulator* acc, atom_t key, const Member* head, const Member* apart) noexcept nogil:
    """Add a feature for the role of each dependent of `head` except `apart`."""
    cdef const Member* child = head + 1
    for _ in range(MAX_NEIGHBOURS):
        if child < head + head.token.size:
            if child != apart:
                add1(acc, key, child.role)
            child += child.token.size


cdef float score_rise(Accumulator* acc, const Member* members, int word, int passed) noexcept nogil:
    """The log odds that a word which has risen to the token `passed` goes on to that one's head."""
    cdef const Member* d = &members[word]
    cdef const Member* h = &members[passed]
    cdef const Member* g = &members[h.token.head]
    cdef const Token* m = d.token
    cdef bint first = m.head == passed, starts = h.own_capital > d.capital and h.own_capital >= g.capital
    cdef atom_t kind = fold(d.kind, first), kinds = fold(kind, h.kind), upos = fold(m.upos, first)
    cdef int rest = size_class(h.token.size - m.size)
    add1(acc, T("^"), first)
    add1(acc, T("^ kind"), kind)
    add2(acc, T("^ kindh"), first, h.kind)
    add3(acc, T("^ role roleh"), first, d.role, h.role)
    add2(acc, T("^ kinds above"), kinds, g.kind)
    add3(acc, T("^ kind tag tagh"), kind, d.tag, h.tag)
    add3(acc, T("^ kinds xpos xposh"), kinds, m.xpos, h.token.xpos)
    add2(acc, T("^ kinds tagg"), kinds, g.tag)
    add3(acc, T("^ kind tagh xposg"), kind, h.tag, g.token.xpos)
    add3(acc, T("^ tag kindh"), first, d.tag, h.kind)
    add2(acc, T("^ kind word"), kind, m.word)
    add2(acc, T("^ kinds lexemeh"), kinds, h.token.lexeme)
    add2(acc, T("^ kinds lexemeg"), kinds, g.token.lexeme)
    add3(acc, T("^ kind size rest"), kind, d.size, rest)
    add2(acc, T("^ kinds size"), kinds, d.size)
    add3(acc, T("^ kind opener marker"), kind, d.opener, d.marker)
    add2(acc, T("^ kind parts"), kind, d.parts)
    add2(acc, T("^ kinds markerh"), kinds, h.marker)
    add2(acc, T("^ kinds marksh"), kinds, h.marks)
    add3(acc, T("^ kind markerg tagg"), kind, g.marker, g.tag)
    add3(acc, T("^ kinds xposh rest"), kinds, h.token.xpos, rest)
    add3(acc, T("^ kind wordh rest"), kind, h.token.word, rest)
    add3(acc, T("^ kind tagh asks"), kind, h.tag, g.asks)
    add3(acc, T("^ kind asks starts"), kind, g.asks, starts)
    add3(acc, T("^ upos xposh rest"), upos, h.token.xpos, rest)
    add3(acc, T("^ upos xposh asks"), upos, h.token.xpos, g.asks)
    add4(acc, T("^ upos wordh rest asks"), upos, h.token.word, rest, g.asks)
    add3(acc, T("^ upos xposh starts"), upos, h.token.xpos, starts)
    add4(acc, T("^ capitals top"), first, d.capital, h.own_capital, g.token.head < 0)
    add_neighbours(acc, fold(T("^ kinds sibling"), kinds), h, d)
    add_neighbours(acc, fold(T("^ kind uncle"), kind), g, h)
    return PRIOR + total(acc)


cdef int find_lifts(Accumulator* acc, Bag bag, const Member* members, float floor, Lift* found) noexcept nogil:
    """List in canonical order those whose score stays above `floor` at every step up the tree; return their number."""
    cdef const Token* tokens = bag.tokens
    cdef int word, host, count = 0
    cdef float score
    for word in range(bag.length):
        host, score = tokens[word].head, -CAUTION
        for _ in range(MAX_HEIGHT):
            if not has_head(bag, host):
                break
            score, host = score + score_rise(acc, members, word, host), tokens[host].head
            if score <= floor:
                break
            found[count], count = Lift(score, tokens[word].source, tokens[host].source), count + 1
    return count


cdef inline bint has_head(Bag bag, int token) noexcept nogil:
    return token >= 0 and bag.tokens[token].head >= 0


cdef class Lifts:
    """Scores given lifts, or learns from them."""

    cdef Bag bag
    cdef Weights weights
    cdef Families families

    def __init__(self, Bag bag not None, Weights weights not None):
        self.bag, self.weights = bag, weights
        self.families = describe_families(bag, cleared(2 * bag.length, sizeof(Member)))

    def __dealloc__(self):
        free(self.families.dependents)

    cdef float rise(self, Accumulator* acc, int word, int passed) noexcept nogil:
        return score_rise(acc, self.families.dependents, word, passed)

    def score(self, dict hosts not None):
        """The score of lifting each word of `hosts` to its host."""
        cdef const Token* tokens = self.bag.tokens
        cdef int word, host, goal
        cdef double score = -CAUTION * len(hosts)
        cdef Accumulator acc
        self.weights.open(&acc)
        for word in range(self.bag.length):
            host, goal = tokens[word].head, hosts.get(tokens[word].source, NONE)
            while goal != NONE and has_head(self.bag, host) and tokens[host].source != goal:
                score, host = score + self.rise(&acc, word, host), tokens[host].head
        return score

    def learn(self, dict hosts not None):
        """Move the weights towards those lifts, and away from all others."""
        cdef Learner learner = <Learner?>self.weights
        cdef const Token* tokens = self.bag.tokens
        cdef int word, host, goal
        cdef bint rises
        cdef float error
        cdef Accumulator acc
        self.weights.open(&acc)
        for word in range(self.bag.length):
            host, goal, rises = tokens[word].head, hosts.get(tokens[word].source, NONE), True
            while rises and has_head(self.bag, host):
                rises = goal != NONE and tokens[host].source != goal
                error = rises - 1 / (1 + expf(-self.rise(&acc, word, host)))
                if fabsf(error) > NEGLIGIBLE:
                    learner.record(&acc, error)
                    self.rise(&acc, word, host)
                    learner.open(&acc)
                host = tokens[host].head
        learner.step_adagrad(RATE)
