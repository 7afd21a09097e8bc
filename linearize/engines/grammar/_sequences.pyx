"""The orders of one configuration, most probable first, under a mixture of seen rules and a sequence model.

The sequence model picks the next member among those left. A member's probability is the product of its pairwise
probabilities of preceding each other member, and of its n-gram probability of following the last two when available.

    sequences = Sequences([noun, det, adjective], copies=[1, 1, 2], levels, model, rest, pairs=True, ngrams=True)
    next(sequences)  # (-0.8, (1, 2, 2, 0)), by an A* search over prefixes
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY, exp, lgamma, log
from preshed.maps cimport PreshMap

from linearize.core._hashing cimport atom_t, fold

from heapq import heappop, heappush

cdef enum:
    DEPTH = 4  # the number of back-off contexts, from the most general to the most specific
    HEAD = 1

cdef double PRIOR = 3  # how many observations the estimate from a more general context counts as
cdef long long PATIENCE = 20_000  # prefixes made for one order, before the best is completed greedily


cdef struct Kind:
    atom_t role    # the label, or without one the coarse tag
    atom_t coarse  # the coarse tag, hashed with the role
    atom_t fine


cdef Kind kind_of(member) except *:
    label, fine, coarse = member
    cdef atom_t role = label or coarse
    return Kind(role, fold(role, coarse), fold(fold(role, coarse), fine))


cdef void pair_keys(Kind a, Kind b, Kind head, atom_t* keys) noexcept:
    keys[0] = fold(fold(1, a.role), b.role)
    keys[1] = fold(keys[0], head.coarse)
    keys[2] = fold(fold(keys[1], a.coarse), b.coarse)
    keys[3] = fold(fold(fold(keys[2], a.fine), b.fine), head.fine)


cdef void ngram_keys(Kind a, Kind b, Kind c, Kind head, bint after_head, atom_t* keys) noexcept:
    keys[0] = fold(fold(2 + after_head, b.role), c.role)
    keys[1] = fold(fold(keys[0], head.coarse), c.coarse)
    keys[2] = fold(fold(keys[1], a.role), b.coarse)
    keys[3] = fold(fold(keys[2], b.fine), c.fine)


cdef class SequenceModel:
    cdef PreshMap counts  # key -> hits in the high half, and trials in the low

    def __init__(self, orders):
        """`orders` maps sequences of members to their counts."""
        cdef Kind a, b, c, head
        cdef atom_t[DEPTH] keys
        cdef size_t count
        cdef int i, j, at
        self.counts = PreshMap()
        for members, count in orders.items():
            at = [member[0] for member in members].index(HEAD)
            head, a, b = kind_of(members[at]), Kind(0, 0, 0), Kind(0, 0, 0)
            for i in range(len(members)):
                c = kind_of(members[i])
                ngram_keys(a, b, c, head, i > at, keys)
                self.observe(keys, count, count)
                for j in range(i + 1, len(members)):
                    if members[j] != members[i]:
                        pair_keys(c, kind_of(members[j]), head, keys)
                        self.observe(keys, count, count)
                        pair_keys(kind_of(members[j]), c, head, keys)
                        self.observe(keys, 0, count)
                        ngram_keys(a, b, kind_of(members[j]), head, i > at, keys)
                        self.observe(keys, 0, count)
                a, b = b, c

    cdef int observe(self, const atom_t* keys, size_t hits, size_t trials) except -1:
        cdef int i
        for i in range(DEPTH):
            self.counts.set(keys[i], <void*>(<size_t>self.counts.get(keys[i]) + (hits << 32) + trials))
        return 0

    cdef double log_chance(self, const atom_t* keys) noexcept:
        cdef double chance = 0.5
        cdef size_t seen
        cdef int i
        for i in range(DEPTH):
            seen = <size_t>self.counts.get(keys[i])
            chance = ((seen >> 32) + PRIOR * chance) / ((seen & 0xffffffffU) + PRIOR)
        return log(chance)


cdef class Sequences:
    """Iterates over (log probability, sequence of indices into `members`).

    `copies` says how many of each member there are, and `earlier` which others must all come before it.
    The probability is that of one way of putting the actual words in the sequence.
    `levels` holds (class of each member, [(sequence of classes, probability)]). Rules come most probable first.
    The sequence model has the weight `rest`; without `pairs` and `ngrams` it is uniform.
    """

    cdef SequenceModel model
    cdef Pool pool
    cdef Kind* kinds  # one per member, and one more for the start
    cdef double* before
    cdef double* chances
    cdef int* left
    cdef int size, head, length
    cdef bint ngrams, uniform
    cdef list copies, classes, heap
    cdef object earlier
    cdef tuple start
    cdef long long made

    def __init__(self, members, copies, levels, SequenceModel model not None, double rest, bint pairs, bint ngrams,
                 earlier=None):
        cdef int a, b, size = len(members)
        cdef atom_t[DEPTH] keys
        self.model, self.ngrams, self.size, self.copies, self.length = model, ngrams, size, list(copies), sum(copies)
        self.head = [member[0] for member in members].index(HEAD)
        self.pool, self.earlier = Pool(), earlier
        self.kinds = <Kind*>self.pool.alloc(size + 1, sizeof(Kind))
        self.before = <double*>self.pool.alloc(size * (size + 1), sizeof(double))
        self.chances = self.before + size * size
        self.left = <int*>self.pool.alloc(size, sizeof(int))
        for a in range(size):
            self.kinds[a] = kind_of(members[a])
        for a in range(size if pairs and rest else 0):
            for b in range(size):
                if members[a] != members[b]:
                    pair_keys(self.kinds[a], self.kinds[b], self.kinds[self.head], keys)
                    self.before[a * size + b] = model.log_chance(keys)
        self.classes = [classes for classes, _ in levels]
        cdef double share = log(rest) - sum([lgamma(count + 1) for count in copies]) if rest else -INFINITY
        self.uniform = not (pairs or ngrams)
        if self.uniform and rest:  # known at once, which spares the search a walk through equal prefixes
            share = log(rest) - lgamma(self.length + 1)
        # A prefix: minus its bound, a tie-breaker, its sequence, the model's score, and each level's rules that fit.
        self.start = (0.0, 0, (), share, [rules for _, rules in levels])
        self.heap = [self.start]

    cdef int weigh_next(self, tuple sequence) except -1:
        """Fill in `left`, and the log probability that each remaining member comes next."""
        cdef int a, b, size = self.size, placed = len(sequence)
        cdef atom_t[DEPTH] keys
        cdef double total = 0, best = -INFINITY
        for a in range(size):
            self.left[a] = self.copies[a]
        for a in sequence:
            self.left[a] -= 1
        cdef Kind last = self.kinds[<int>sequence[placed - 1] if placed else size]
        cdef Kind second = self.kinds[<int>sequence[placed - 2] if placed > 1 else size]
        for a in range(size):
            self.chances[a] = log(self.left[a])
            if self.left[a]:
                for b in range(size):
                    self.chances[a] += self.left[b] * self.before[a * size + b]
                if self.ngrams:
                    ngram_keys(second, last, self.kinds[a], self.kinds[self.head], not self.left[self.head], keys)
                    self.chances[a] += self.model.log_chance(keys)
                best = max(best, self.chances[a])
        for a in range(size):
            total += exp(self.chances[a] - best)
        for a in range(size):
            self.chances[a] -= best + log(total)
        return 0

    cdef bint must_wait(self, int member) except -1:
        cdef int other
        for other in self.earlier[member] if self.earlier else ():
            if self.left[other]:
                return True
        return False

    cdef list extend(self, tuple prefix):
        """The possible prefixes that are one longer. A bound is never below the probability of a completion."""
        cdef tuple sequence = prefix[2]
        cdef int member, placed = len(sequence)
        cdef double modelled, seen, bound
        cdef list longer = [], fitting, rules
        self.weigh_next(sequence)
        for member in range(self.size):
            if not self.left[member] or self.must_wait(member):
                continue
            modelled, seen, fitting = <double>prefix[3] + (0 if self.uniform else self.chances[member]), 0, []
            for classes, rules in zip(self.classes, prefix[4]):
                if rules:
                    wanted = classes[member]
                    rules = [rule for rule in rules if rule[0][placed] == wanted]
                    seen += rules[0][1] if rules else 0
                fitting.append(rules)
            bound = log(seen + exp(modelled)) if seen else modelled
            if bound > -INFINITY:
                self.made += 1
                longer.append((-bound, -self.made, sequence + (member,), modelled, fitting))
        return longer

    def __iter__(self):
        return self

    def __next__(self):
        return self.pop(PATIENCE // (1 + self.length // 16))

    def pop(self, long long patience):
        cdef long long limit = self.made + patience
        while self.heap:
            prefix = heappop(self.heap)
            while self.made >= limit and len(prefix[2]) < self.length and (longer := self.extend(prefix)):
                prefix = min(longer)
            if len(prefix[2]) == self.length:
                return -prefix[0], prefix[2]
            for prefix in self.extend(prefix):
                heappush(self.heap, prefix)
        raise StopIteration

    def draw(self, random):
        """Sample one sequence from the sequence model alone, respecting `earlier`."""
        cdef tuple sequence = ()
        cdef int member
        for _ in range(self.length):
            self.weigh_next(sequence)
            ready = [member for member in range(self.size) if self.left[member] and not self.must_wait(member)]
            best = max([self.chances[member] for member in ready])
            sequence += tuple(random.choices(ready, [exp(self.chances[member] - best) for member in ready]))
        return sequence

    def score(self, sequence):
        prefix = self.start
        for placed, member in enumerate(sequence):
            prefix = {each[2][placed]: each for each in self.extend(prefix)}.get(member)
            if prefix is None:
                return -INFINITY
        return -prefix[0]
