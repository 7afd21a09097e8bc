"""The tree engine: order each head with its dependents, from the leaves up.

A family's order scores the sum over all pairs "a before b", and over each member given the two before it,
with the words at the edges of their subtrees. A beam search places members from left to right.
Each subtree keeps a few good orders with different edges, and the family above chooses among them.
For "ran" over "dog" over "The": the family of "dog" keeps "The dog" and perhaps "dog The"; that of "ran" tries each.

    search = TreeSearch(bag, weights, width=8, threshold=6, kept=3)
    budget.finish(search)  # calls advance(), and finish_greedily() if the time is up
    search.results()
"""

from cymem.cymem cimport Pool
from libc.limits cimport INT_MAX, LLONG_MAX
from libc.math cimport INFINITY, expf, fabsf, logf
from libc.stdlib cimport free, qsort
from libc.string cimport memset

from linearize.encoding._bag cimport Bag, Token, count_dependents, edge_word
from linearize.encoding._constraints cimport LEFT, RIGHT, may_come_next
from linearize.scoring._family cimport Families, Member, compare_pair, defer_pair, describe_families, record_regret
from linearize.scoring._hint cimport Inversions
from linearize.core._hashing cimport atom_t, fold, join
from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE, cleared, leading_zeros, resize
from ._lifts cimport MAX_HEIGHT, Lift, find_lifts
from ._seams cimport FamilyProgress, Variant, add_edge, add_place, add_seam, add_triple, identify_place, look_up_edges
from ._seams cimport progress_with
from linearize.scoring._sums cimport Memo, Sums, defer, memo_for, open_sums, recall, remember, settle
from linearize.scoring._weights cimport Learner, Accumulator, T, Weights, total

cdef float VARIANT_THRESHOLD = 3  # how far behind its subtree's best an order may be, and still be offered to the head
cdef float MIN_EARLY_THRESHOLD = 9    # the least early threshold; one step's features hardly ever make up this much
# the first template version with early pruning; older models score every step, to keep their results
cdef int PRUNING = 3
cdef float HANDICAP = 1, RATE = 0.04  # in training: the margin added to a wrong neighbour, and AdaGrad's rate
# the least probability of a competitor, and credit of a step, to learn from
cdef float MIN_SHARE = 0.02, MIN_CREDIT = 1e-3

cdef enum:
    MEMO_BITS = 10
    MEMO_BITS_PER_MEMBER = 6  # memo bits beyond those needed for the size of the largest family
    MAX_TRIALS = 24  # candidate steps whose weights are fetched together
    FEW_MEMBERS = 8  # members whose pair weights are fetched together
    WORK_PER_CANDIDATE = 30
    SHORT_SORT = 32
    # The i-th best order seldom wins with a subtree's j-th best unless i * j <= width. Trying only up to i * j <= REACH
    # * width keeps the time for an n-best list nearly proportional to its length.
    REACH = 3


# A family's order so far, as a linked list.
cdef struct Placement:
    float score
    int previous  # a step, or NONE
    int variant
    int member    # its index in the family; 0 is the head
    int row       # the previous step's row in `ahead`
    float credit  # in training: how fast the loss falls as its score rises
    FamilyProgress progress


cdef int highest_first(const void* first, const void* second) noexcept nogil:
    cdef const Placement* a = <const Placement*>first
    cdef const Placement* b = <const Placement*>second
    return (a.score < b.score) - (a.score > b.score) or a.row - b.row or a.member - b.member or a.variant - b.variant


# One order in the beam, as the constraints see it.
cdef struct SeamRow:
    const float* ahead
    const int* ranks


cdef bint is_placed(const void* row, int token) noexcept nogil:
    return (<SeamRow*>row).ahead[(<SeamRow*>row).ranks[token]] == -INFINITY


cdef int mark_lifted(Bag bag, Families* families, dict origins) except -1:
    """`origins` has the given head of each word that the bag attaches higher up, by their indices in the input."""
    cdef Pool pool = Pool()
    cdef int* by_source = bag.invert_sources(pool)
    cdef int word, head
    cdef Member* member
    for word, head in origins.items():
        member, head = &families.dependents[by_source[word]], by_source[head]
        member.role, member.kind = fold(member.role, T("lifted")), fold(member.kind, T("lifted"))
        while head >= 0 and bag.tokens[head].head != member.token.head:
            head = bag.tokens[head].head
        member.carrier = &bag.tokens[head] if head >= 0 else NULL
    return 0


cdef class TreeSearch(Kernel):
    cdef Bag bag
    cdef Weights weights
    cdef Inversions inversions  # None without a hint
    cdef Accumulator* acc
    cdef Families families
    cdef Sums* sums
    cdef bint rehearsing        # whether steps are being scored only to fill the memos
    cdef int width              # the beam width
    cdef float threshold        # the beam threshold: how far behind the best an order may fall
    cdef float early_threshold  # the beam threshold applied before an order's last step is scored
    cdef int kept               # orders kept for each subtree
    cdef bint distinct          # whether orders with equal edges are worth keeping

    cdef Variant* variants  # the first `length` are the single words
    cdef int* first_variant  # by token: where its subtree's orders start; `variant_count` has their number
    cdef int* variant_count
    cdef int variant_total
    cdef Placement* steps
    cdef int step_count, step_capacity

    cdef int head                    # the head of the current family; heads go from the last token to the first
    cdef const Member* family        # that head, as a member of the family above
    cdef int* members                # the current family's tokens
    cdef int* ranks                  # by token: its index in `members`
    cdef int size, compared, placed
    cdef float ideal  # the starting score of an order: every pair in its better order, and every subtree at its best
    cdef int beam_start, beam_count  # the current beam, as a range of `steps`
    cdef int row, offered            # the beam's next order to extend; the number of extensions stored after `steps`
    cdef float floor                 # the score that an extension must beat
    cdef Placement* trials           # extensions that still lack their last step's score
    cdef int trial_count
    cdef float best_trial
    cdef float* regrets              # [a, b]: what "a before b" scores below the better way round
    cdef float* ahead                # two beams of rows: each member's regret against those left; -INFINITY once placed

    # What is left when the search is over.
    cdef float lift_floor  # the score that a lift must beat to be listed
    cdef Lift* found_lifts
    cdef int lift_count, order_count
    cdef float* scores
    cdef int* orders  # [order, place]

    def __init__(self, Bag bag not None, Weights weights not None, dict origins=None, *, int width, int kept,
                 float threshold=INFINITY, bint distinct=False, hint=None, float lift_floor=INFINITY):
        if bag.fragments != 1 or bag.required < bag.length:
            raise ValueError("the tree engine needs a full tree")
        self.bag, self.weights, self.inversions = bag, weights, Inversions(bag, hint) if hint else None
        self.width, self.threshold, self.kept, self.distinct = width, threshold, kept, distinct
        self.lift_floor = lift_floor
        self.early_threshold = max(threshold, MIN_EARLY_THRESHOLD) if weights.version >= PRUNING else INFINITY
        if origins:
            self.set_up()
            mark_lifted(bag, &self.families, origins)

    def __dealloc__(self):
        TreeSearch.release(self)
        free(self.found_lifts)
        free(self.scores)

    cdef void release(self) noexcept nogil:
        """Free the search's memory as soon as it is over, so that the next one finds it in the cache."""
        if self.acc == NULL:
            return
        free(self.families.dependents)
        free(self.variants)
        free(self.first_variant)
        free(self.regrets)
        free(self.steps)
        free(self.acc)
        self.acc = NULL

    cdef int set_up(self) except -1 nogil:
        """Allocate on the first slice of work, which needs no GIL."""
        if self.variant_total:
            return 0
        cdef int token, largest = 1, length = self.bag.length
        for token in range(length):
            largest = max(largest, count_dependents(&self.bag.tokens[token], False) + 1)
        cdef int bits = min(64 - leading_zeros(largest) + MEMO_BITS_PER_MEMBER, <int>MEMO_BITS)
        cdef size_t scratch = sizeof(Accumulator) + sizeof(Sums) + MAX_TRIALS * sizeof(Placement)
        resize(&self.acc, 1, scratch + (sizeof(Memo) << bits))
        self.sums = <Sums*>(self.acc + 1)
        self.trials = <Placement*>(self.sums + 1)
        self.weights.open(self.acc)
        self.families = describe_families(self.bag, cleared(2 * length, sizeof(Member)))
        open_sums(self.sums, memset(self.trials + MAX_TRIALS, 0, sizeof(Memo) << bits), bits)
        self.variants = <Variant*>cleared(<size_t>length * (self.kept + 3), sizeof(Variant))
        self.first_variant = <int*>cleared(4 * length, sizeof(int))
        self.variant_count, self.members = self.first_variant + length, self.first_variant + 2 * length
        self.ranks = self.first_variant + 3 * length
        self.regrets = <float*>cleared(largest * (largest + 2 * <size_t>self.width), sizeof(float))
        self.ahead = self.regrets + <size_t>largest * largest
        for token in range(length):
            self.start_word(token)
        self.variant_total = self.head = length
        return 0

    cdef void start_word(self, int token) noexcept nogil:
        cdef Variant* word = &self.variants[token]
        word.member = &(self.families.heads if self.bag.tokens[token].size > 1 else self.families.dependents)[token]
        word.token, word.last_step = token, NONE
        word.first[0], word.last[0] = edge_word(word.member.token, 0), edge_word(word.member.token, 1)
        if word.member.token.part_count:
            word.first[1], word.last[1] = word.first[0] + 1, word.last[0] - 1
        look_up_edges(word, self.bag.language.word_model)
        self.first_variant[token], self.variant_count[token] = token, 1

    # Scoring

    cdef float sum_up(self, atom_t key, float start) noexcept nogil:
        """Finish a memo's sum. While `rehearsing`, only claim its slot and defer the sum."""
        if not self.rehearsing:
            return remember(self.sums, key, start + total(self.acc))
        memo_for(self.sums, key).key = key
        defer(self.sums, self.acc, NULL, start, key)
        return 0

    cdef float score_edge(self, int variant, int side) noexcept nogil:
        cdef atom_t key = join(join(T("edge"), self.head), 2 * variant + side)
        cdef float score = 0
        if recall(self.sums, self.acc, key, &score):
            return score
        return self.sum_up(key, add_edge(self.acc, self.bag.language, self.family, &self.variants[variant], side))

    cdef float score_seam(self, int a, int b, int side) noexcept nogil:
        cdef atom_t key = join(join(T("seam"), a), 2 * b + side)
        cdef float score = 0
        if recall(self.sums, self.acc, key, &score):
            return score
        score = add_seam(self.acc, self.bag.language, self.family, &self.variants[a], &self.variants[b], side)
        return self.sum_up(key, score)

    cdef float score_triple(self, const Member* a, const Member* b, const Member* c, int side) noexcept nogil:
        cdef atom_t key = join(join(join(T("triple") + side, <size_t>a), <size_t>b), <size_t>c)
        cdef float score = 0
        if recall(self.sums, self.acc, key, &score):
            return score
        add_triple(self.acc, self.family, a, b, c, side)
        return self.sum_up(key, 0)

    cdef float score_place(self, const FamilyProgress* so_far, const Member* member) noexcept nogil:
        cdef atom_t key = join(identify_place(so_far), <size_t>member)
        cdef float score = 0
        if recall(self.sums, self.acc, key, &score):
            return score
        add_place(self.acc, self.family, self.size, so_far, member)
        return self.sum_up(key, 0)

    cdef float score_step(self, int previous, int variant, bint final) noexcept nogil:
        """What placing a variant after the step `previous` adds, apart from pairs and its own score."""
        if previous == NONE:
            return self.score_edge(variant, LEFT)
        cdef const Placement* step = &self.steps[previous]
        cdef const Member* a = NULL
        cdef const Member* b = self.variants[step.variant].member
        cdef const Member* c = self.variants[variant].member
        if step.previous != NONE:
            a = self.variants[self.steps[step.previous].variant].member
        cdef int side = step.progress.distance > 0
        cdef float edge, score = self.score_seam(step.variant, variant, side)
        score += self.score_triple(a, b, c, side)
        score += self.score_place(&step.progress, c)
        if final:
            edge = self.score_edge(variant, RIGHT)
            score += edge + self.score_triple(b, c, NULL, RIGHT)
        return score

    # Search

    cdef void list_members(self) noexcept nogil:
        cdef int child = self.head + 1
        self.family = &self.families.dependents[self.head]
        self.members[0], self.ranks[self.head], self.size = self.head, 0, 1
        while child < self.head + self.bag.tokens[self.head].size:
            self.members[self.size], self.ranks[child] = child, self.size
            self.size += 1
            child += self.bag.tokens[child].size

    cdef int reserve_steps(self, int count) except -1 nogil:
        if self.step_count + count > self.step_capacity:
            resize(&self.steps, 2 * (<size_t>self.step_count + count), sizeof(Placement))
            self.step_capacity = 2 * (self.step_count + count)
        return 0

    cdef void open_family(self) noexcept nogil:
        cdef int token
        self.list_members()
        self.placed, self.compared, self.beam_count, self.ideal = 0, 0, 1, 0
        for token in self.members[:self.size]:
            self.bag.language.word_model.expect_children(&self.variants[self.first_variant[token]].context)

    cdef float hint_cost(self, int a, int b) noexcept nogil:
        """For the member `a` before the member `b`."""
        cdef int first = self.members[a], second = self.members[b]
        cdef const Token* tokens = self.bag.tokens
        return self.inversions.between(first, tokens[first].size if a else 1, second, tokens[second].size if b else 1)

    cdef int compare_members(self) noexcept nogil:
        """Fill in more members' regrets and their share of `ideal`; return the number of pairs scored."""
        cdef int a, b, size = self.size, first = self.compared
        cdef float* regrets = self.regrets
        self.compared = min(max(first + 1, <int>FEW_MEMBERS), size)
        for a in range(first, self.compared):
            for b in range(a):
                defer_pair(
                    self.sums, self.acc, &self.families, self.members[a], self.members[b],
                    &regrets[a * size + b], &regrets[b * size + a],
                )
        settle(self.sums, self.acc)
        for a in range(first, self.compared):
            self.ahead[a] = regrets[a * size + a] = 0
            self.ideal += self.variants[self.first_variant[self.members[a]]].score
            for b in range(a):
                if self.inversions is not None:
                    regrets[a * size + b] -= self.hint_cost(a, b)
                    regrets[b * size + a] -= self.hint_cost(b, a)
                self.ideal += compare_pair(&regrets[a * size + b], &regrets[b * size + a])
                self.ahead[a] += regrets[a * size + b]
                self.ahead[b] += regrets[b * size + a]
        return (self.compared - first) * (self.compared + first - 1) // 2

    cdef Placement follow(self, int previous, int variant, float score, int member) noexcept nogil:
        cdef FamilyProgress so_far = self.steps[previous].progress if previous != NONE else FamilyProgress(0, 0, 0, 0)
        so_far = progress_with(so_far, self.variants[variant].member, member == 0)
        return Placement(score, previous, variant, member, self.row, 0, so_far)

    cdef float handicap(self, int previous, int token) noexcept nogil:
        return 0

    cdef bint must_wait(self, int member, const float* ahead) noexcept nogil:
        cdef int token = self.members[member]
        cdef SeamRow row = SeamRow(ahead, self.ranks)
        if member and self.bag.tokens[token].duplicate != token:
            return ahead[member - 1] != -INFINITY  # equal subtrees come in one order only
        return not may_come_next(self.bag.constraints, self.head, token, is_placed, &row)

    cdef float* row_of(self, int placed, int row) noexcept nogil:
        return self.ahead + (placed % 2 * <size_t>self.width + row) * self.size

    cdef int grow_row(self) except -1 nogil:
        """Try each extension of the beam's next order by one member, and return the number tried."""
        if not self.row:
            self.reserve_steps(2 * self.width + 1)
            self.offered, self.floor, self.best_trial = 0, -INFINITY, -INFINITY
        cdef const float* ahead = self.row_of(self.placed, self.row)
        cdef int member, token, variant, first, previous = self.beam_start + self.row if self.placed else NONE
        cdef int tried = 0, reach = REACH * self.width // (self.row + 1) if self.threshold else 1
        cdef float base, score
        for member in range(self.size):
            token = self.members[member]
            if ahead[member] == -INFINITY or self.must_wait(member, ahead):
                continue
            base = (self.steps[previous].score if self.placed else self.ideal) + ahead[member]
            base += self.handicap(previous, token)
            first = self.first_variant[token]
            for variant in range(first, first + min(self.variant_count[token], reach)):
                score = base + (self.variants[variant].score - self.variants[first].score)
                if score < self.best_trial - self.early_threshold:
                    break
                self.trials[self.trial_count] = self.follow(previous, variant, score, member)
                self.trial_count, self.best_trial, tried = self.trial_count + 1, max(self.best_trial, score), tried + 1
                if self.trial_count == MAX_TRIALS:
                    self.offer_trials()
        self.row += 1
        return tried

    cdef void offer_trials(self) noexcept nogil:
        """Score the trials twice: the first pass prefetches all the weights, and the second reads the memoised sums."""
        cdef Placement* offers = &self.steps[self.step_count]
        cdef Placement* trial
        cdef bint final = self.placed + 1 == self.size
        cdef int i, count = 0
        self.rehearsing = True
        for i in range(self.trial_count):
            if not self.trials[i].score < self.best_trial - self.early_threshold:
                self.trials[count], count = self.trials[i], count + 1
        for i in range(count):
            self.score_step(self.trials[i].previous, self.trials[i].variant, final)
        settle(self.sums, self.acc)
        self.rehearsing, self.trial_count = False, 0
        for i in range(count):
            trial = &self.trials[i]
            trial.score += self.score_step(trial.previous, trial.variant, final)
            if trial.score > self.floor or not self.offered:
                offers[self.offered] = trial[0]
                self.offered, self.floor = self.offered + 1, max(self.floor, trial.score - self.threshold)
                if self.offered > 2 * self.width:
                    self.keep_offers()

    cdef void keep_offers(self) noexcept nogil:
        cdef Placement* offers = &self.steps[self.step_count]
        cdef Placement offer
        cdef int i, place
        if self.offered > SHORT_SORT:
            qsort(offers, self.offered, sizeof(Placement), highest_first)
        for i in range(1, self.offered):  # by insertion, which is quicker for a few
            offer, place = offers[i], i
            while place and offers[place - 1].score < offer.score:
                offers[place], place = offers[place - 1], place - 1
            offers[place] = offer
        if self.offered >= self.width:
            self.offered, self.floor = self.width, max(self.floor, offers[self.width - 1].score)
        while offers[self.offered - 1].score < offers[0].score - self.threshold:
            self.offered -= 1

    cdef int place_member(self) except -1 nogil:
        """Make the best extensions the next beam."""
        cdef int rank, member
        cdef const Placement* step
        cdef const float* before
        cdef float* ahead
        self.offer_trials()
        self.keep_offers()
        for rank in range(self.offered):
            step = &self.steps[self.step_count + rank]
            before, ahead = self.row_of(self.placed, step.row), self.row_of(self.placed + 1, rank)
            for member in range(self.size):
                ahead[member] = before[member] - self.regrets[member * self.size + step.member]
            ahead[step.member] = -INFINITY
        self.beam_start, self.beam_count = self.step_count, self.offered
        self.step_count, self.placed, self.row = self.step_count + self.offered, self.placed + 1, 0
        return 0

    cdef Variant summarise(self, int last_step) noexcept nogil:
        cdef int second_step = last_step
        while self.steps[self.steps[second_step].previous].previous != NONE:
            second_step = self.steps[second_step].previous
        cdef const Variant* first = &self.variants[self.steps[self.steps[second_step].previous].variant]
        cdef const Variant* second = &self.variants[self.steps[second_step].variant]
        cdef const Variant* penultimate = &self.variants[self.steps[self.steps[last_step].previous].variant]
        cdef const Variant* last = &self.variants[self.steps[last_step].variant]
        cdef Variant whole = first[0]
        whole.member, whole.token = self.family, self.head
        whole.score, whole.last_step = self.steps[last_step].score, last_step
        whole.last[0] = last.last[0]
        whole.first[1] = first.first[1] if first.first[1] else second.first[0]
        whole.last[1] = last.last[1] if last.last[1] else penultimate.last[0]
        whole.opening, whole.closing = first.member.role, last.member.role
        return whole

    cdef void close_family(self) noexcept nogil:
        self.keep_variants(0)

    cdef void keep_variants(self, int count) noexcept nogil:
        """Add the beam's best orders to the `count` variants that the subtree has already."""
        cdef Variant* kept = &self.variants[self.variant_total]
        cdef int step, other
        for step in range(self.beam_start, self.beam_start + self.beam_count):
            if count >= self.kept:
                break
            if count and not self.distinct and self.steps[step].score < kept[0].score - VARIANT_THRESHOLD:
                break
            kept[count] = self.summarise(step)
            other = count if self.distinct else 0
            while kept[other].first[0] != kept[count].first[0] or kept[other].last[0] != kept[count].last[0]:
                other += 1
            count += other == count
        for other in range(count):
            look_up_edges(&kept[other], self.bag.language.word_model)
        self.first_variant[self.head], self.variant_count[self.head] = self.variant_total, count
        self.variant_total += count

    cdef bint work(self, long long work) except -1 nogil:
        if self.order_count:
            return True
        self.set_up()
        while work > 0:
            if self.placed == self.size:
                self.head -= 1
                while self.head >= 0 and self.bag.tokens[self.head].size == 1:
                    self.head -= 1
                if self.head < 0:
                    self.conclude()
                    return True
                self.open_family()
            elif self.compared < self.size:
                work -= WORK_PER_CANDIDATE * self.compare_members()
            elif self.row < self.beam_count:
                work -= self.size + WORK_PER_CANDIDATE * self.grow_row()
            else:
                self.place_member()
                if self.placed == self.size:
                    self.close_family()
        return False

    def finish_greedily(self):
        """From here on, keep only the best order."""
        self.threshold, self.kept, self.beam_count, self.lift_floor = 0, 1, 1, INFINITY

    cdef int* read_out(self, int variant, int* end) noexcept nogil:
        """Write a variant's words backwards from `end`, and return where they start."""
        cdef int step = self.variants[variant].last_step
        if step == NONE:
            (end - 1)[0] = self.bag.tokens[self.variants[variant].token].source
            return end - 1
        while step != NONE:
            end, step = self.read_out(self.steps[step].variant, end), self.steps[step].previous
        return end

    cdef int conclude(self) except -1 nogil:
        cdef size_t rank, length = self.bag.length, count = self.variant_count[0]
        resize(&self.scores, count, sizeof(float) + length * sizeof(int))
        self.orders = <int*>(self.scores + count)
        for rank in range(count):
            self.scores[rank] = self.variants[self.first_variant[0] + rank].score
            self.read_out(self.first_variant[0] + rank, self.orders + (rank + 1) * length)
        if self.lift_floor < INFINITY:
            resize(&self.found_lifts, MAX_HEIGHT * length, sizeof(Lift))
            self.lift_count = find_lifts(
                self.acc, self.bag, self.families.dependents, self.lift_floor, self.found_lifts
            )
            resize(&self.found_lifts, self.lift_count, sizeof(Lift))
        self.order_count = count
        self.release()
        return 0

    def results(self, int most=INT_MAX):
        """The orders of the whole tree, best first: a score and input indices for each."""
        cdef size_t rank, length = self.bag.length
        cdef int word
        self.work(LLONG_MAX)
        return [
            (self.scores[rank], [word for word in self.orders[rank * length : (rank + 1) * length]])
            for rank in range(min(self.order_count, most))
        ]

    def lifts(self):
        """After the search: the score, word and host of each lift above the floor, in canonical order."""
        cdef Lift lift
        return [(lift.score, lift.word, lift.host) for lift in self.found_lifts[:self.lift_count]]


# The beam at one length, with the gold order in it.
cdef struct Lesson:
    int start, end, truth  # indices into `steps`
    float doubt            # the negative log probability of the gold order in a softmax over these steps


cdef class LearningTree(TreeSearch):
    """A search that also follows the input's order, as the first variant of each subtree.

    In each family it notes the length at which that order has the lowest softmax probability. The loss is the negative
    log of that probability. Its gradient flows back through the steps as their `credit`, so that what the gold order
    shares with its competitors cancels out.
    """

    cdef Pool pool
    cdef int* gold        # the family's members, as indices, in the input's order
    cdef int* gold_next   # by token, the member that follows it in the family
    cdef int truth        # the gold step
    cdef Lesson lesson    # the current family's highest loss so far
    cdef int* first_step  # by head: where its family's steps begin
    cdef bint* behind     # scratch, by member

    def __init__(self, Bag bag not None, Weights weights not None, dict origins=None, **limits):
        TreeSearch.__init__(self, bag, weights, origins, **limits)
        self.set_up()
        self.pool, self.early_threshold = Pool(), INFINITY
        self.gold = <int*>self.pool.alloc(3 * bag.length, sizeof(int))
        self.gold_next, self.first_step = self.gold + bag.length, self.gold + 2 * bag.length
        self.behind = <bint*>self.pool.alloc(bag.length, sizeof(bint))

    cdef void release(self) noexcept nogil:
        """It learns from the finished search."""

    cdef void open_family(self) noexcept nogil:
        cdef const Token* tokens = self.bag.tokens
        cdef int i, j
        TreeSearch.open_family(self)
        for i in range(self.size):
            j = i
            while j and tokens[self.members[self.gold[j - 1]]].source > tokens[self.members[i]].source:
                self.gold[j] = self.gold[j - 1]
                j -= 1
            self.gold[j] = i
        for i in range(self.size):
            self.gold_next[self.members[self.gold[i]]] = self.members[self.gold[i + 1]] if i + 1 < self.size else NONE
        self.truth, self.lesson.doubt, self.first_step[self.head] = NONE, 0, self.step_count

    cdef float handicap(self, int previous, int token) noexcept nogil:
        """Add a margin to wrong neighbours, so that the gold order learns to win by that much."""
        if previous == NONE:
            return HANDICAP * (self.members[self.gold[0]] != token)
        return HANDICAP * (self.gold_next[self.variants[self.steps[previous].variant].token] != token)

    cdef int place_member(self) except -1 nogil:
        cdef int later, alternative, member = self.gold[self.placed], variant = self.first_variant[self.members[member]]
        cdef float score = self.steps[self.truth].score if self.placed else self.ideal
        score += self.score_step(self.truth, variant, self.placed + 1 == self.size)
        for later in range(self.placed + 1, self.size):
            score += self.regrets[member * <size_t>self.size + self.gold[later]]
        cdef Placement step = self.follow(self.truth, variant, score, member)
        TreeSearch.place_member(self)
        cdef int truth = self.beam_start
        while truth < self.step_count and (
            self.steps[truth].previous != step.previous or self.steps[truth].variant != variant
        ):
            truth += 1
        self.truth, self.step_count = truth, max(self.step_count, truth + 1)  # grow_row() left room
        self.steps[truth] = step
        cdef float mass = 0, top = max(score, self.steps[self.beam_start].score)
        for alternative in range(self.beam_start, self.step_count):
            mass += expf(self.steps[alternative].score - top)
        cdef Lesson lesson = Lesson(self.beam_start, self.step_count, truth, top + logf(mass) - score)
        if lesson.doubt > self.lesson.doubt:
            self.lesson = lesson
        return 0

    cdef void give_credit(self, Lesson lesson) noexcept nogil:
        cdef int step
        cdef float share
        for step in range(lesson.start, lesson.end):
            share = expf(self.steps[step].score - self.steps[lesson.truth].score - lesson.doubt)
            if share > MIN_SHARE:
                self.steps[step].credit -= share
                self.steps[lesson.truth].credit += share

    cdef void close_family(self) noexcept nogil:
        if self.lesson.doubt:
            self.give_credit(self.lesson)
        self.variants[self.variant_total] = self.summarise(self.truth)
        self.keep_variants(1)

    cdef void record_step(self, int index) noexcept nogil:
        """Pass a step's features through the accumulator, and its credit on to all that its score is built from."""
        cdef const Placement* step = &self.steps[index]
        cdef const Variant* variant = &self.variants[step.variant]
        cdef int member, best = self.first_variant[variant.token]
        self.acc.scale = step.credit
        self.score_step(step.previous, step.variant, step.progress.count == self.size)
        if step.previous != NONE:
            self.steps[step.previous].credit += step.credit
        if step.member and step.variant != best:
            self.steps[variant.last_step].credit += step.credit
            self.steps[self.variants[best].last_step].credit -= step.credit
        for member in range(self.size):
            self.behind[member] = True
        while index != NONE:
            self.behind[self.steps[index].member], index = False, self.steps[index].previous
        for member in range(self.size):
            self.regrets[step.member * <size_t>self.size + member] += step.credit * self.behind[member]

    cdef void record_family(self, int end) noexcept nogil:
        """Record the family's gradient. `regrets` is no longer needed, so it is reused to sum each pair's credit."""
        cdef int step, a, b
        self.list_members()
        memset(self.regrets, 0, sizeof(float) * self.size * self.size)
        for step in reversed(range(self.first_step[self.head], end)):
            if fabsf(self.steps[step].credit) > MIN_CREDIT:
                self.record_step(step)
        for a in range(self.size):
            for b in range(self.size):
                self.acc.scale = self.regrets[a * <size_t>self.size + b]
                if fabsf(self.acc.scale) > MIN_CREDIT:
                    record_regret(self.acc, &self.families, self.members[a], self.members[b])

    def learn(self, Learner learner not None):
        """After the search: move the weights towards the gold orders, and away from their competitors."""
        cdef int head, end = self.step_count
        learner.record(self.acc, 1)
        for head in range(self.bag.length):
            if self.bag.tokens[head].size > 1:
                self.head = head
                self.record_family(end)
                end = self.first_step[head]
        learner.step_adagrad(RATE)
