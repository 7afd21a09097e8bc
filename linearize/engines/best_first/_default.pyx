"""The default output of a best-first search that reached no goal.

It takes the largest chart hypotheses that do not overlap, and single words for the remaining required ones.
Given arcs between these pieces are built first; then the pieces are joined in order of decreasing size.
With "the old dog", "old dog" and "ran home" in the chart, default_output() joins the first, the last and ".".
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort

from linearize._features cimport Subtree
from linearize._search cimport Candidate, Search, collide, lacks_head, may_attach, may_join
from linearize.core._memory cimport NONE
from linearize.encoding._constraints cimport LEFT


cdef struct Piece:
    int subtree
    int size
    float total


cdef int largest_first(const void* first, const void* second) noexcept nogil:
    cdef const Piece* a = <const Piece*>first
    cdef const Piece* b = <const Piece*>second
    return b.size - a.size or (b.total > a.total) - (b.total < a.total) or a.subtree - b.subtree


cdef inline Piece piece(Search search, int subtree) noexcept nogil:
    return Piece(subtree, search.subtrees[subtree].size, search.subtrees[subtree].total)


cdef inline int root_token(Search search, int subtree) noexcept nogil:
    return search.leaves[search.subtrees[subtree].root].token


cdef bint claim(Search search, int subtree, uint64_t* used) noexcept nogil:
    """Add the subtree's words to `used` if the bag still has them."""
    cdef const uint64_t* usage = &search.usage[<size_t>subtree * search.blocks]
    cdef int block
    if collide(search, used, usage):
        return False
    for block in range(search.blocks):
        used[block] += usage[block]
    return True


cdef int best_leaf(Search search, int token, long long limit) except -1 nogil:
    cdef Candidate candidate, best = search.propose(search.first_leaf[token], NONE, LEFT)
    cdef int leaf
    for leaf in range(search.first_leaf[token] + 1, search.first_leaf[token + 1] if search.steps < limit else 0):
        candidate = search.propose(leaf, NONE, LEFT)
        if candidate.score > best.score:
            best = candidate
    return search.build(best)


cdef inline bint is_needed(Search search, int subtree) noexcept nogil:
    """Whether to use the subtree. One rooted in an optional word that lacks its given head may contain that head."""
    cdef int root = search.subtrees[subtree].root
    return search.subtrees[subtree].required and not (search.leaves[root].form.optional and lacks_head(search, root))


cdef int cover(Search search, Piece* pieces, uint64_t* used, long long limit) except -1 nogil:
    """Choose pieces that hold every required word once, and return their number."""
    cdef int i, subtree, count = 0, entries = search.chart.count
    for i in range(entries):
        pieces[i] = piece(search, search.chart.items[i].head)
    qsort(pieces, entries, sizeof(Piece), largest_first)
    for i in range(entries):
        if is_needed(search, pieces[i].subtree) and claim(search, pieces[i].subtree, used):
            pieces[count] = pieces[i]
            count += 1
    for i in range(search.bag.length):
        if search.kind(i) == i and (not search.bag.tokens[i].optional or not search.bag.required and not count):
            subtree = best_leaf(search, i, limit)
            while claim(search, subtree, used):
                pieces[count] = piece(search, subtree)
                count += 1
    return count


cdef bint improve(Search search, int head, int dependent, Candidate* best) noexcept nogil:
    """Replace `best` if attaching `dependent` to `head` gains more; `score` holds the gain."""
    cdef Candidate candidate
    cdef bint improved = False
    cdef int side
    if may_attach(search, &search.subtrees[head], &search.subtrees[dependent]):
        for side in range(2):
            if not may_join(search, head, dependent, side):
                continue
            candidate = search.propose(head, dependent, side)
            candidate.score = candidate.total - search.subtrees[head].total - search.subtrees[dependent].total
            if candidate.score > best.score:
                best[0] = candidate
                improved = True
    return improved


cdef int build_given_arcs(Search search, Piece* pieces, int count, long long limit) except -1 nogil:
    """Attach the pieces whose heads are given, deepest first, and return how many pieces remain."""
    cdef int token, head, i, chosen = 0
    cdef Candidate best
    for token in reversed(range(search.bag.length)):
        head = 0
        while head < count and root_token(search, pieces[head].subtree) != token:
            head += 1
        while head < count and search.subtrees[pieces[head].subtree].missing:
            best.score = -INFINITY
            for i in range(count):
                if search.bag.tokens[root_token(search, pieces[i].subtree)].head == token:
                    if improve(search, pieces[head].subtree, pieces[i].subtree, &best):
                        chosen = i
                        if search.steps >= limit:
                            break
            pieces[head] = piece(search, search.build(best))
            count -= 1
            pieces[chosen] = pieces[count]
            if head == count:
                head = chosen
    return count


cdef int join_by_size(Search search, Piece* pieces, int count, long long limit) except -1 nogil:
    cdef Candidate best
    count = build_given_arcs(search, pieces, count, limit)
    qsort(pieces, count, sizeof(Piece), largest_first)
    cdef int i, whole = pieces[0].subtree
    for i in range(1, count):
        best.score = -INFINITY
        improve(search, whole, pieces[i].subtree, &best)
        improve(search, pieces[i].subtree, whole, &best)
        whole = search.build(best)
    return whole


cdef int join_neighbours(Search search, Piece* pieces, int count) except -1 nogil:
    """When the order is fixed: take the best join of two neighbours, again and again."""
    cdef int i, j, kept = 0, dropped = 0
    cdef Candidate best
    while count > 1:
        best.score = -INFINITY
        for i in range(count):
            for j in range(count):
                if improve(search, pieces[i].subtree, pieces[j].subtree, &best):
                    kept, dropped = i, j
        if best.score == -INFINITY:
            with gil:
                raise ValueError("given arcs cross")
        pieces[kept] = piece(search, search.build(best))
        count -= 1
        pieces[dropped] = pieces[count]
    return pieces[0].subtree


def default_output(Search search not None, long long patience):
    """Return a complete hypothesis like those of Search.results(). After `patience` steps, take the first that fits."""
    cdef long long limit = search.steps + patience
    cdef Pool pool = Pool()
    cdef Piece* pieces = <Piece*>pool.alloc(search.chart.count + search.bag.length, sizeof(Piece))
    cdef uint64_t* used = <uint64_t*>pool.alloc(search.blocks, sizeof(uint64_t))
    cdef int whole, count
    cdef Candidate ending
    cdef const Subtree* last
    with nogil:
        count = cover(search, pieces, used, limit)
        if search.in_order:
            whole = join_neighbours(search, pieces, count)
        else:
            whole = join_by_size(search, pieces, count, limit)
        last = &search.subtrees[whole]
        if not last.ended:
            ending = Candidate(0, last.total, last.head, last.dependent, last.side, False)
            search.end(&ending)
            whole = search.build(ending)
    return search.read(whole)
