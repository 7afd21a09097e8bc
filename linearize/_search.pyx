"""Best-first search: Algorithm 1 of Zhang (2013).

A hypothesis is an ordered subtree. The agenda starts with each word under each of its tags. The best hypothesis is
taken from it, joined with each chart entry in four ways, and added to the chart: "dog" and "The" give "The dog" and
"dog The", each with either word as the head. The results go on the agenda, and one that has every word is a goal.

    search = Search(bag, weights, steps=20_000)
    while not search.advance(work): ...  # the caller watches the clock
    search.results()                     # empty if no goal was reached: see engines/best_first/_default.pyx
"""

from libc.stdlib cimport free
from libc.string cimport memmove, memset

from ._features cimport (
    MAX_JOINS, describe_arc, expect_join, identify, attach, score_completion, score_join, score_sentence, score_word,
    from_leaf,
)
from .core._hashing cimport fold, string_atom
from .core._memory cimport NONE, bit, count_bits, lowest_bit, resize
from .encoding._bag cimport FREE, Token, count_dependents, edge_word
from .encoding._constraints cimport LEFT, RIGHT
from .scoring._sums cimport Memo, open_sums, settle
from .scoring._weights cimport ROW, T, add1, add2, total_rows

cdef enum:
    CHART_PER_WORD = 16
    AGENDA_LIMIT = 1 << 20    # past this, the worse half is dropped
    COLLECT_FROM = 1 << 18    # subtrees built before unreachable ones are freed
    SAMPLE = 255              # candidates from which the median is judged
    ACCEPTED_BITS = 12
    MEMO_BITS = 13
    MIN_ROOM = 256            # the entries that a growing array gains beyond doubling
    KEPT_CLASSES = 8          # buckets for the number, and for the share, of optional words that a sentence keeps
    WORK_PER_HYPOTHESIS = 16  # in units of work, where reading a chart entry costs 1


cdef int heap_push(Heap* heap, Candidate candidate) except -1 nogil:
    cdef size_t hole = heap.count
    if hole == heap.capacity:
        resize(&heap.items, 2 * hole + MIN_ROOM, sizeof(Candidate))
        heap.capacity = 2 * hole + MIN_ROOM
    while hole and heap.items[(hole - 1) // 2].score < candidate.score:
        heap.items[hole] = heap.items[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap.items[hole] = candidate
    heap.count += 1
    return 0


cdef inline void sift_down(Heap* heap, size_t hole, Candidate candidate) noexcept nogil:
    cdef size_t child = 2 * hole + 1
    while child < heap.count:
        child += child + 1 < heap.count and heap.items[child + 1].score > heap.items[child].score
        if heap.items[child].score <= candidate.score:
            break
        heap.items[hole] = heap.items[child]
        hole, child = child, 2 * child + 1
    heap.items[hole] = candidate


cdef void heapify(Heap* heap) noexcept nogil:
    cdef size_t i
    for i in reversed(range(heap.count // 2)):
        sift_down(heap, i, heap.items[i])


cdef Candidate heap_pop(Heap* heap) noexcept nogil:
    cdef Candidate best = heap.items[0]
    heap.count -= 1
    sift_down(heap, 0, heap.items[heap.count])
    return best


cdef class Search(Kernel):
    def __init__(self, Bag bag not None, Weights weights not None, *, long long steps, int count=1,
                 bint in_order=False, bint unscaled=False, labels=(), bint ngram=False, costs=(), hint=None,
                 chart=None, size_t agenda=AGENDA_LIMIT, int collect_from=COLLECT_FROM):
        self.pool, self.bag, self.weights = Pool(), bag, weights
        self.scaled, self.in_order, self.step_limit, self.goal_limit = not unscaled, in_order, steps, count
        self.inversions = Inversions(bag, hint) if hint else None
        self.chart_limit = chart or CHART_PER_WORD * bag.length
        self.agenda_limit = max(agenda, <size_t>SAMPLE)
        self.collect_at = collect_from
        self.goals = <Goal*>self.pool.alloc(count + 1, sizeof(Goal))
        self.accepted = <Accepted*>self.pool.alloc(1 << ACCEPTED_BITS, sizeof(Accepted))
        self.sequence = <int*>self.pool.alloc(2 * bag.length, sizeof(int))
        self.lay_out_leaves()
        self.lay_out_counters()
        weights.open(&self.features.acc)
        self.label_count = min(len(labels), ROW)
        self.labels = <atom_t*>self.pool.alloc(ROW, sizeof(atom_t))
        for index in range(self.label_count):
            self.labels[index] = string_atom(labels[index])
        self.costs = <float*>self.pool.alloc(bag.form_count, sizeof(float))
        for index in range(min(len(costs), bag.form_count)):
            self.costs[index] = costs[index]
        self.features.leaves, self.features.tokens, self.features.length = self.leaves, bag.tokens, bag.length
        self.features.language = <void*>bag.language if ngram else NULL
        open_sums(&self.features.sums, self.pool.alloc(1 << MEMO_BITS, sizeof(Memo)), MEMO_BITS)

    def __dealloc__(self):
        free(self.subtrees)
        free(self.usage)
        free(self.agenda.items)
        free(self.chart.items)

    cdef int kind(self, int token) noexcept nogil:
        """Equal words without given dependents are interchangeable, and the first stands for all."""
        if self.in_order or self.inversions is not None or self.bag.tokens[token].size > 1:
            return token
        return self.bag.tokens[token].duplicate

    cdef uint64_t tags_of(self, const Token* form) noexcept:
        return self.bag.language.lexicon.allowed_tags(form.spelling.form, form.matching)

    cdef int lay_out_leaves(self) except -1:
        cdef Token* tokens = self.bag.tokens
        cdef const Token* form
        cdef const Token* word
        cdef int token, choice, side, count = 1, edge_count = 0
        cdef int[2] edges
        cdef uint64_t tags
        for token in range(self.bag.length):
            for choice in range(tokens[token].form_count):
                count += count_bits(self.tags_of(&tokens[token].forms[choice]))
                edge_count += 2 * (tokens[token].forms[choice].part_count > 0)
        self.leaves = <Leaf*>self.pool.alloc(count + edge_count, sizeof(Leaf))
        self.first_leaf = <int*>self.pool.alloc(self.bag.length + 1, sizeof(int))
        edge_count = count
        count = self.first_leaf[0] = 1
        for token in range(self.bag.length):
            for choice in range(tokens[token].form_count if self.kind(token) == token else 0):
                form = &tokens[token].forms[choice]
                for side in range(2):
                    edges[side] = 0
                    if form.part_count and form.head_part != side * (form.part_count - 1):
                        word = edge_word(form, side)
                        self.leaves[edge_count] = Leaf(word.word, word.guesses.tags[0] + 1, word, token, [0, 0])
                        edges[side] = edge_count
                        edge_count += 1
                tags = self.tags_of(form)
                while tags:
                    self.leaves[count] = Leaf(
                        form.word, lowest_bit(tags) + 1, form, token, [edges[0] or count, edges[1] or count]
                    )
                    count += 1
                    tags &= tags - 1
            self.first_leaf[token + 1] = count
        return 0

    cdef int lay_out_counters(self) except -1:
        """Give each kind of word a bit field just wide enough for its count, and a guard bit above it.

        Three copies of "the" get two bits and headroom 0: using two twice makes 0b100, which sets the guard.
        """
        cdef int token = 0, copies, width, start = 0, length = self.bag.length
        self.counter = <int*>self.pool.alloc(length, sizeof(int))
        self.headroom = <uint64_t*>self.pool.alloc(2 * length, sizeof(uint64_t))
        self.guards = self.headroom + length
        while token < length:
            copies = width = 1
            while token + copies < length and self.kind(token + copies) == token:
                copies += 1
            while copies >> width:
                width += 1
            if start % 64 + width >= 64:
                start += 64 - start % 64
            self.counter[token] = start
            self.headroom[start // 64] |= (bit(width) - 1 - copies) << (start % 64)
            self.guards[start // 64] |= bit(start + width)
            start += width + 1
            token += copies
        self.blocks = (start + 63) // 64
        return 0

    cdef void describe(self, Candidate candidate, Subtree* subtree) noexcept nogil:
        cdef const Subtree* dependent
        cdef const Token* token
        if candidate.dependent < 0:
            from_leaf(subtree, candidate.head, self.leaves)
            subtree.missing = count_dependents(&self.bag.tokens[self.leaves[candidate.head].token], False)
        else:
            dependent = &self.subtrees[candidate.dependent]
            attach(subtree, &self.subtrees[candidate.head], dependent, candidate.side, self.leaves)
            token = self.leaves[dependent.root].form
            subtree.missing -= token.head != FREE and not token.optional
        subtree.head, subtree.dependent, subtree.side = candidate.head, candidate.dependent, candidate.side
        subtree.total, subtree.ended = candidate.total, candidate.ended

    cdef void start_scoring(self, Candidate* candidate, int head, int dependent, int side) noexcept nogil:
        """Score the subtree `head` with `dependent` on one side; settle() and finish_scoring() must follow."""
        cdef const Subtree* part = &self.subtrees[dependent]
        candidate[0] = Candidate(0, self.subtrees[head].total + part.total + part.completion, head, dependent, side, 0)
        score_join(&self.features, &self.subtrees[head], part, side, &candidate.total)
        if self.inversions is not None:
            candidate.total -= self.hint_cost(dependent, head) if side == LEFT else self.hint_cost(head, dependent)

    cdef float hint_cost(self, int left, int right) noexcept nogil:
        """What joining two subtrees adds to the inversions that are certain.

        A required word outside a subtree must come before or after all of it, so the fewer of its pairs are certain.
        """
        cdef Words first = Words(&self.usage[<size_t>left * self.blocks], self.counter)
        cdef Words second = Words(&self.usage[<size_t>right * self.blocks], self.counter)
        cdef int token, lefts = 0, rights = 0, pairs = 0, all_lefts = 0, all_rights = 0
        cdef bint in_left, in_right
        for token in self.inversions.hinted[:self.inversions.count]:
            all_lefts, all_rights = all_lefts + uses(&first, token), all_rights + uses(&second, token)
        for token in self.inversions.hinted[:self.inversions.count]:
            in_left, in_right = uses(&first, token), uses(&second, token)
            pairs += in_left * rights
            if not self.bag.tokens[token].optional:
                pairs -= (not in_left) * min(lefts, all_lefts - lefts)
                pairs -= (not in_right) * min(rights, all_rights - rights)
                pairs += (not (in_left or in_right)) * min(lefts + rights, all_lefts + all_rights - lefts - rights)
            lefts, rights = lefts + in_left, rights + in_right
        return self.inversions.cost * pairs

    cdef void finish_scoring(self, Candidate* candidate) noexcept nogil:
        cdef int size = 1
        if candidate.dependent >= 0:
            size = self.subtrees[candidate.head].size + self.subtrees[candidate.dependent].size
        candidate.score = candidate.total * scale(self, size)
        if size == self.bag.length:
            self.end(candidate)
        self.steps += 1

    cdef float score_end(self, const Subtree* subtree) noexcept nogil:
        cdef int optional = self.bag.length - self.bag.required, kept = subtree.size - subtree.required
        if optional:
            add2(&self.features.acc, T("kept of"), min(kept, KEPT_CLASSES), min(optional, KEPT_CLASSES))
            add1(&self.features.acc, T("kept share"), KEPT_CLASSES * kept // optional)
        return score_sentence(&self.features, subtree)

    cdef void end(self, Candidate* candidate) noexcept nogil:
        """Score the candidate as a whole sentence, if it can be one."""
        cdef Subtree whole
        self.describe(candidate[0], &whole)
        if whole.required == self.bag.required and not lacks_head(self, whole.root):
            candidate.total += self.score_end(&whole)
            candidate.score, candidate.ended = candidate.total * scale(self, whole.size), True

    cdef int choose_label(self, const Subtree* subtree) noexcept nogil:
        """Return the best label for the subtree's last arc. The features stay in the accumulator."""
        cdef float[ROW] scores
        cdef int label, best = 0
        describe_arc(&self.features, &self.subtrees[subtree.head], &self.subtrees[subtree.dependent], subtree.side)
        total_rows(&self.features.acc, scores)
        for label in range(self.label_count):
            best = label if scores[label] > scores[best] else best
        return best

    cdef Candidate propose(self, int head, int dependent, int side) noexcept nogil:
        """Score the leaf `head`, or the subtree `head` with `dependent` on one side."""
        cdef Candidate candidate
        if dependent < 0:
            candidate = Candidate(0, score_word(&self.features, head), head, dependent, side, False)
            candidate.total -= self.costs[self.leaves[head].form.form_id]
        else:
            self.start_scoring(&candidate, head, dependent, side)
            settle(&self.features.sums, &self.features.acc)
        self.finish_scoring(&candidate)
        return candidate

    cdef int build(self, Candidate candidate) except -1 nogil:
        """Store the candidate as a subtree and return its index. Pointers to subtrees do not survive this."""
        cdef int block, counter, index = self.subtree_count
        cdef size_t blocks = self.blocks
        if index == self.subtree_capacity:
            resize(&self.subtrees, 2 * index + MIN_ROOM, sizeof(Subtree))
            resize(&self.usage, 2 * index + MIN_ROOM, blocks * sizeof(uint64_t))
            self.subtree_capacity = 2 * index + MIN_ROOM
        cdef Subtree* subtree = &self.subtrees[index]
        self.describe(candidate, subtree)
        if candidate.dependent >= 0 and self.label_count and not subtree.sides[subtree.side].outer_label:
            subtree.label = self.choose_label(subtree)
            subtree.sides[subtree.side].outer_label = self.labels[subtree.label]
            self.features.acc.count = 0
        subtree.completion = score_completion(&self.features, subtree)
        cdef uint64_t* usage = &self.usage[index * blocks]
        if candidate.dependent < 0:
            counter = self.counter[self.leaves[candidate.head].token]
            memset(usage, 0, blocks * sizeof(uint64_t))
            usage[counter // 64] = bit(counter)
        else:
            for block in range(self.blocks):
                usage[block] = (
                    self.usage[candidate.head * blocks + block] + self.usage[candidate.dependent * blocks + block]
                )
        self.subtree_count += 1
        return index

    cdef int offer(self, Candidate candidate) except -1 nogil:
        """Enqueue a candidate. If it has all the required words but could take more, also enqueue it as a sentence."""
        self.enqueue(candidate)
        if self.bag.required < self.bag.length and not candidate.ended:
            self.end(&candidate)
            if candidate.ended:
                self.enqueue(candidate)
        return 0

    cdef int enqueue(self, Candidate candidate) except -1 nogil:
        # A goal is never expanded, so it need not wait on the agenda.
        return self.add_goal(candidate) if candidate.ended else heap_push(&self.agenda, candidate)

    cdef const Token* form_of(self, int subtree) noexcept nogil:
        return self.leaves[self.subtrees[subtree].root].form

    cdef int add_goal(self, Candidate candidate) except -1 nogil:
        if self.goal_count == self.goal_limit and candidate.score <= self.goals[self.goal_count - 1].score:
            return 0
        cdef Goal goal = Goal(candidate.score, self.build(candidate), 0)
        cdef int i, rank = 0, replaced = 0
        self.flatten(goal.subtree)
        for i in range(self.subtrees[goal.subtree].size):
            goal.text = fold(goal.text, self.form_of(self.sequence[i]).text)
        while rank < self.goal_count and self.goals[rank].score >= goal.score:
            rank += 1
        while replaced < self.goal_count and self.goals[replaced].text != goal.text:
            replaced += 1
        if replaced >= rank:
            memmove(&self.goals[rank + 1], &self.goals[rank], (replaced - rank) * sizeof(Goal))
            self.goals[rank] = goal
            self.goal_count = min(self.goal_count + (replaced == self.goal_count), self.goal_limit)
        return 0

    cdef int enqueue_leaf(self) except -1 nogil:
        self.leaves_queued += 1
        return self.offer(self.propose(self.leaves_queued, NONE, LEFT))

    cdef int list_joins(self, Candidate* batch, int head, int dependent) noexcept nogil:
        """List `dependent` on each side of `head` where it may stand, and return how many those are."""
        cdef int side, count = 0
        if may_attach(self, &self.subtrees[head], &self.subtrees[dependent]):
            for side in range(2):
                if may_join(self, head, dependent, side):
                    batch[count].head, batch[count].dependent, batch[count].side = head, dependent, side
                    expect_join(&self.features, &self.subtrees[head], &self.subtrees[dependent], side)
                    count += 1
        return count

    cdef int enqueue_batch(self, Candidate* batch, int count) except -1 nogil:
        cdef int i
        for i in range(count):
            self.start_scoring(&batch[i], batch[i].head, batch[i].dependent, batch[i].side)
        settle(&self.features.sums, &self.features.acc)
        for i in range(count):
            self.finish_scoring(&batch[i])
        for i in range(count):
            self.offer(batch[i])
        return 0

    cdef int expand(self, int subtree) except -1 nogil:
        """Combine a subtree with the chart in all four ways, then add it to the chart."""
        cdef size_t entry, blocks = self.blocks
        cdef Candidate[MAX_JOINS] batch
        cdef int other, count = 0
        # The subtree is also combined with itself, since a bag may hold its words twice.
        heap_push(&self.chart, Candidate(
            -self.subtrees[subtree].total * scale(self, self.subtrees[subtree].size), 0, subtree, NONE, LEFT, False
        ))
        for entry in range(self.chart.count):
            other = self.chart.items[entry].head
            if collide(self, &self.usage[subtree * blocks], &self.usage[other * blocks]):
                continue
            count += self.list_joins(&batch[count], subtree, other)
            if other != subtree:
                count += self.list_joins(&batch[count], other, subtree)
            if count > MAX_JOINS - 4:
                self.enqueue_batch(batch, count)
                count = 0
        self.enqueue_batch(batch, count)
        if self.chart.count > self.chart_limit:
            heap_pop(&self.chart)
        return 0

    cdef bint step(self) except -1 nogil:
        """Expand the best hypothesis; return whether the search is over."""
        if not self.agenda.count or self.steps >= self.step_limit:
            return True
        if self.agenda.count > self.agenda_limit:
            self.prune_agenda()
        if self.subtree_count >= self.collect_at:
            self.collect_garbage()
        cdef Candidate best = heap_pop(&self.agenda)
        cdef Subtree subtree
        self.describe(best, &subtree)
        cdef atom_t identity = identify(&subtree)
        cdef Accepted* earlier = &self.accepted[identity >> (64 - ACCEPTED_BITS)]
        # Another derivation of an accepted tree can only win if it scores higher already.
        if earlier.identity != identity or earlier.total < best.total:
            earlier[0] = Accepted(identity, best.total)
            self.expand(self.build(best))
        return False

    cdef bint work(self, long long work) except -1 nogil:
        cdef bint over = False
        cdef long long before
        while work > 0 and self.leaves_queued + 1 < self.first_leaf[self.bag.length]:
            work -= WORK_PER_HYPOTHESIS
            self.enqueue_leaf()
        while work > 0 and not over:
            before = self.steps
            over = self.step()
            work -= 1 + <long long>self.chart.count + WORK_PER_HYPOTHESIS * (self.steps - before)
        return over

    cdef void prune_agenda(self) noexcept nogil:
        """Drop the candidates that score at or below the median of a sample."""
        cdef Candidate[SAMPLE] items
        cdef Heap sample = Heap(&items[0], SAMPLE, SAMPLE)
        cdef size_t i, kept = 0
        for i in range(sample.count):
            items[i] = self.agenda.items[i * (self.agenda.count // sample.count)]
        heapify(&sample)
        while sample.count > sample.capacity // 2:
            heap_pop(&sample)
        for i in range(self.agenda.count):
            if self.agenda.items[i].score > items[0].score or i < SAMPLE // 8:  # ties must not empty it
                self.agenda.items[kept] = self.agenda.items[i]
                kept += 1
        self.agenda.count = kept
        heapify(&self.agenda)

    cdef int collect_garbage(self) except -1 nogil:
        """Free the subtrees that neither agenda, chart nor goals lead to, and renumber the rest."""
        cdef int* moved = NULL
        cdef int i, kept = 0
        cdef size_t entry, blocks = self.blocks
        cdef Candidate* candidate
        cdef Subtree* subtree
        resize(&moved, self.subtree_count, sizeof(int))
        memset(moved, 0, self.subtree_count * sizeof(int))
        for entry in range(self.agenda.count):
            candidate = &self.agenda.items[entry]
            if candidate.dependent >= 0:
                moved[candidate.head] = moved[candidate.dependent] = True
        for entry in range(self.chart.count):
            moved[self.chart.items[entry].head] = True
        for i in range(self.goal_count):
            moved[self.goals[i].subtree] = True
        for i in reversed(range(self.subtree_count)):
            if moved[i] and self.subtrees[i].dependent >= 0:
                moved[self.subtrees[i].head] = moved[self.subtrees[i].dependent] = True

        for i in range(self.subtree_count):
            if moved[i]:
                moved[i] = kept
                subtree = &self.subtrees[kept]
                subtree[0] = self.subtrees[i]
                memmove(&self.usage[kept * blocks], &self.usage[i * blocks], blocks * sizeof(uint64_t))
                if subtree.dependent >= 0:
                    subtree.head, subtree.dependent = moved[subtree.head], moved[subtree.dependent]
                kept += 1
        for entry in range(self.agenda.count):
            candidate = &self.agenda.items[entry]
            if candidate.dependent >= 0:
                candidate.head, candidate.dependent = moved[candidate.head], moved[candidate.dependent]
        for entry in range(self.chart.count):
            self.chart.items[entry].head = moved[self.chart.items[entry].head]
        for i in range(self.goal_count):
            self.goals[i].subtree = moved[self.goals[i].subtree]
        self.subtree_count = kept
        self.collect_at = max(self.collect_at, 2 * kept)
        self.collections += 1
        free(moved)
        return 0

    cdef void flatten(self, int subtree) noexcept nogil:
        """Write the subtree's single words to the start of `sequence`, from left to right."""
        cdef int* stack = self.sequence + self.bag.length
        cdef int depth = 1, count = 0
        cdef const Subtree* top
        stack[0] = subtree
        while depth:
            top = &self.subtrees[stack[depth - 1]]
            if top.dependent < 0:
                depth -= 1
                self.sequence[count] = stack[depth]
                count += 1
            else:
                stack[depth - 1] = top.dependent if top.side == RIGHT else top.head
                stack[depth] = top.head if top.side == RIGHT else top.dependent
                depth += 1

    cdef tuple read(self, int subtree):
        """A goal as its score and, in surface order, input indices, choices, tags, heads and labels.

        Heads count from 1, and 0 is the root. A label is an index, or -1 where none was built.
        """
        cdef int i, start, head_start, dependent_start, position, length = self.subtrees[subtree].size
        cdef const Subtree* whole
        cdef const Leaf* leaf
        cdef const Token* token
        order, choices, tags, heads, labels, used = [], [], [], [0] * length, [-1] * length, [0] * self.bag.length
        self.flatten(subtree)
        for i in range(length):
            leaf = &self.leaves[self.subtrees[self.sequence[i]].root]
            token = &self.bag.tokens[leaf.token + <int>used[leaf.token]]
            used[leaf.token] += 1
            order.append(token.source)
            choices.append(token.forms[leaf.form - self.bag.tokens[leaf.token].forms].choice.index)
            tags.append(leaf.pos - 1)
        stack = [(subtree, 0)]
        while stack:
            i, start = stack.pop()
            whole = &self.subtrees[i]
            if whole.dependent >= 0:
                head_start = start + (self.subtrees[whole.dependent].size if whole.side == LEFT else 0)
                dependent_start = start + (self.subtrees[whole.head].size if whole.side == RIGHT else 0)
                position = dependent_start + self.subtrees[whole.dependent].sides[LEFT].width
                heads[position], labels[position] = start + whole.sides[LEFT].width + 1, whole.label
                stack += [(whole.head, head_start), (whole.dependent, dependent_start)]
        return self.subtrees[subtree].total * scale(self, length), order, choices, tags, heads, labels

    def results(self):
        return [self.read(self.goals[i].subtree) for i in range(self.goal_count)]

    def score_derivation(self, derivation):
        """For tests: the score of (input index, tag), or of (head derivation, dependent derivation, side)."""
        subtree = self.replay(derivation)
        return self.subtrees[subtree].total * scale(self, self.subtrees[subtree].size)

    def replay(self, derivation):
        if len(derivation) == 3:
            head, dependent, side = derivation
            return self.build(self.propose(self.replay(head), self.replay(dependent), side))
        leaf = self.find_leaf(self.bag.sources.index(derivation[0]), derivation[1])
        return self.build(self.propose(leaf, NONE, LEFT))

    cdef int find_leaf(self, int token, int tag) except -1:
        """Return the leaf for the token's first alternative with this tag."""
        cdef int leaf, choice = 0, kind = self.kind(token)
        while self.bag.tokens[token].forms[choice].choice.index:
            choice += 1
        cdef const Token* form = &self.bag.tokens[kind].forms[choice]
        for leaf in range(self.first_leaf[kind], self.first_leaf[kind + 1]):
            if self.leaves[leaf].pos == <atom_t>tag + 1 and self.leaves[leaf].form == form:
                return leaf
        raise ValueError("the word may not take that tag")
