"""A beam search by the network alone, which orders a bag and inserts function words as it goes.

    search = InsertionSearch(decoder, biases, width=16, threshold=8, most_inserted=5)
    budget.spend(search)
    search.results()  # [(score, log probability, path), ...], best first

A path counts the bag's forms by their `form_id`, and then the words that the decoder was offered. `biases` has a number
to add for each of these, by [whether the last word was inserted, the number of the bag's words that are placed, move].
The last row serves for all larger numbers. Minus infinity closes a move, so rows can fix the order of the bag.
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE
from linearize.scoring._incremental cimport END_COLUMN, FIRST_FORM, IncrementalScorer, Step
from ._decoder cimport Decoder
from ._items cimport LEFT, Items, Placement, item_of


cdef struct Link:
    float score, logprob
    int previous  # a link, or NONE
    int column


cdef struct Candidate:
    Link link
    int parent    # in the beam


cdef class InsertionSearch(Kernel):
    cdef Pool pool
    cdef Decoder decoder
    cdef IncrementalScorer inversions  # None without a hint
    cdef Items items
    cdef const float[:, :, ::1] biases
    cdef int width, most_inserted
    cdef float threshold
    cdef Step step
    cdef Link* links
    cdef int link_count
    cdef int first_link          # The beam's prefixes end in the links from here on; NONE at the start.
    cdef Placement* placements   # by prefix of the beam
    cdef Placement* spare        # for the next beam
    cdef Candidate* candidates   # the best moves of this step, best first
    cdef int candidate_count
    cdef Candidate* finished     # the best sentences, best first
    cdef int finished_count
    cdef int* tried              # scratch, by duplicate: whether the prefix has taken one of them

    def __init__(self, Decoder decoder not None, const float[:, :, ::1] biases not None, *, int width,
                 float threshold, int most_inserted, IncrementalScorer inversions=None):
        cdef Items items = decoder.items
        cdef int prefix, columns = END_COLUMN + items.pointable
        if len(biases) != 2 or not biases.shape[1] or biases.shape[2] != columns - FIRST_FORM:
            raise ValueError("the biases do not fit the bag")
        self.pool, self.decoder, self.items, self.biases = Pool(), decoder, items, biases
        self.width, self.threshold, self.most_inserted, self.first_link = width, threshold, most_inserted, NONE
        self.inversions = inversions
        cdef int* moves = <int*>self.pool.alloc(2 * width, sizeof(int))
        self.step = Step(1, columns, moves, moves + width, <float*>self.pool.alloc(width, columns * sizeof(float)))
        moves[0] = moves[width] = NONE
        self.links = <Link*>self.pool.alloc(width, (items.bag.length + most_inserted) * sizeof(Link))
        self.candidates = <Candidate*>self.pool.alloc(2 * width, sizeof(Candidate))
        self.placements = <Placement*>self.pool.alloc(2 * width, sizeof(Placement))
        self.finished, self.spare = self.candidates + width, self.placements + width
        for prefix in range(2 * width):
            self.placements[prefix].places = <int*>self.pool.alloc(items.count, sizeof(int))
        self.tried = <int*>self.pool.alloc(items.targets, sizeof(int))
        items.start(self.placements)

    cdef void keep(self, Candidate candidate, Candidate* best, int* count) noexcept nogil:
        cdef int place = min(count[0], self.width - 1)
        if candidate.link.score <= (best[place].link.score if count[0] == self.width else -INFINITY):
            return
        while place and best[place - 1].link.score < candidate.link.score:
            best[place], place = best[place - 1], place - 1
        best[place], count[0] = candidate, min(count[0] + 1, self.width)

    cdef void list_moves(self, int prefix) noexcept nogil:
        cdef const Placement* placement = &self.placements[prefix]
        cdef const float* logprobs = self.step.scores + <size_t>prefix * self.step.width + END_COLUMN
        cdef int item, previous = NONE if self.first_link == NONE else self.first_link + prefix
        cdef Link link, before = Link(0, 0, NONE, 0) if previous == NONE else self.links[previous]
        cdef int has_inserted = before.column - END_COLUMN >= self.items.targets
        cdef const float* biases = &self.biases[has_inserted, min(placement.tokens, self.biases.shape[1] - 1), 0]
        memset(self.tried, 0, self.items.targets * sizeof(int))
        for item in range(self.items.pointable):
            link = Link(before.score + logprobs[item], before.logprob + logprobs[item], previous, END_COLUMN + item)
            if not item:
                if placement.tokens and not placement.required:
                    self.keep(Candidate(link, prefix), self.finished, &self.finished_count)
                continue
            link.score += biases[item - 1]
            if item >= self.items.targets:
                if placement.inserted < self.most_inserted:
                    self.keep(Candidate(link, prefix), self.candidates, &self.candidate_count)
            elif placement.places[item] == LEFT and link.score > -INFINITY:
                if not self.tried[self.items.items[item].duplicate]:
                    self.keep(Candidate(link, prefix), self.candidates, &self.candidate_count)
                self.tried[self.items.items[item].duplicate] = True

    cdef void take_step(self) noexcept nogil:
        cdef int prefix, kept = 0
        cdef int* places
        cdef Candidate candidate
        self.candidate_count = 0
        for prefix in range(self.step.count):
            self.list_moves(prefix)
        cdef float best = self.finished[0].link.score if self.finished_count else -INFINITY
        best = max(best, self.candidates[0].link.score)
        self.first_link = self.link_count
        for candidate in self.candidates[:self.candidate_count]:
            if candidate.link.score < best - self.threshold:
                break
            places, self.spare[kept] = self.spare[kept].places, self.placements[candidate.parent]
            self.spare[kept].places = <int*>memcpy(places, self.spare[kept].places, self.items.count * sizeof(int))
            self.items.place(&self.spare[kept], item_of(self.items, candidate.link.column - END_COLUMN))
            self.step.parents[kept], self.step.columns[kept] = candidate.parent, candidate.link.column
            self.links[self.link_count] = candidate.link
            self.link_count, kept = self.link_count + 1, kept + 1
        self.placements, self.spare, self.step.count = self.spare, self.placements, kept
        memset(self.step.scores, 0, sizeof(float) * kept * self.step.width)

    cdef bint work(self, long long work) except -1 nogil:
        while self.step.count and work > 0 and self.decoder.score_next(&self.step, &work):
            work -= <long long>self.step.count * self.step.width
            if self.inversions is not None:
                self.inversions.score_next(&self.step, &work)
            self.take_step()
        if not self.step.count:
            self.decoder.close()
        return not self.step.count

    def results(self):
        cdef Candidate sentence
        cdef int link
        found = []
        for sentence in self.finished[:self.finished_count]:
            path, link = [], sentence.link.previous
            while link != NONE:
                path.append(self.links[link].column - FIRST_FORM)
                link = self.links[link].previous
            found.append((sentence.link.score, sentence.link.logprob, path[::-1]))
        return found
