"""The network's log probabilities of whole orders.

    rescoring = Rescoring(decoder, paths)  # a path lists the columns of an order's forms
    budget.run(rescoring)
    rescoring.scores()

The paths are sorted, so that those which begin alike stand together and share their states. Unlike a search, this
needs no score before the end, so the states of several steps go through the attention blocks in one batch.
"""

from cymem.cymem cimport Pool

from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE
from linearize.scoring._incremental cimport END_COLUMN

from ._decoder cimport Decoder, DecoderState
from ._kernels cimport MAX_BATCH


cdef struct Path:
    int* columns  # The last is END_COLUMN.
    int length    # without that
    int shared    # the number of columns that it begins with like the path before it
    int given     # its index as it was given
    double score


# The state that a path reaches after some steps, and the following paths that begin alike.
cdef struct Prefix:
    int path, steps


cdef class Rescoring(Kernel):
    cdef Pool pool
    cdef readonly Decoder decoder
    cdef Path* paths
    cdef int count, longest
    cdef Prefix next                 # the first that has no state yet
    cdef Prefix waiting[MAX_BATCH]   # those of the decoder's queries
    cdef float* answers              # [query, item]

    def __init__(self, Decoder decoder not None, list paths not None):
        cdef Path* path
        cdef int place, column
        self.pool, self.decoder, self.longest = Pool(), decoder, max(map(len, paths))
        self.paths = <Path*>self.pool.alloc(len(paths), sizeof(Path) + (self.longest + 1) * sizeof(int))
        self.answers = <float*>self.pool.alloc(MAX_BATCH, decoder.items.pointable * sizeof(float))
        cdef int* columns = <int*>(self.paths + len(paths))
        for given in sorted(range(len(paths)), key=paths.__getitem__):
            path = &self.paths[self.count]
            path[0] = Path(columns, len(paths[given]), 0, given, 0)
            for place, column in enumerate(<list?>paths[given]):
                columns[place] = column
                path.shared += self.count and path.shared == place and (path - 1).columns[place] == column
            columns[path.length] = END_COLUMN
            columns, self.count = columns + self.longest + 1, self.count + 1

    cdef bint work(self, long long work) except -1 nogil:
        if self.next.steps > self.longest:
            return True
        if not self.decoder.encoder.advance(&work):
            return False
        while work > 0:
            self.ask(&work)
            if self.next.path == self.count:
                self.next = Prefix(0, self.next.steps + 1)
                self.decoder.old, self.decoder.fresh = self.decoder.fresh, self.decoder.old
            if self.decoder.waiting == MAX_BATCH or self.next.steps > self.longest:
                self.answer()
            self.decoder.layers.pay(&work)
            if self.next.steps > self.longest:
                self.decoder.close()
                return True
        return False

    cdef int ask(self, long long* work) except -1 nogil:
        """Make the next states of this step, as many as the batch has room for."""
        cdef DecoderState* batch[MAX_BATCH]
        cdef DecoderState* state
        cdef int index, known, count = 0, steps = self.next.steps, first = self.decoder.waiting
        if not self.next.path:
            self.decoder.make_room(self.count)
        while self.next.path < self.count and first + count < MAX_BATCH and work[0] > 0:
            index, known = self.next.path, self.decoder.fresh.count
            if index and steps <= self.paths[index].shared:
                self.decoder.fresh.of_prefix[index] = self.decoder.fresh.of_prefix[index - 1]
            elif steps <= self.paths[index].length:
                state = self.decoder.find_state(
                    index, index if steps else NONE, self.paths[index].columns[steps - 1] if steps else NONE
                )
                if self.decoder.has_choice(state):
                    batch[count], self.waiting[first + count] = state, self.next
                    count += 1
            self.next.path += 1
            work[0] -= 1 + (self.decoder.fresh.count - known) * self.decoder.items.count // 4
        self.decoder.read_forms(batch, count)
        for index in range(count):
            self.decoder.ask(batch[index], self.answers + (first + index) * self.decoder.items.pointable)
        return 0

    cdef void answer(self) noexcept nogil:
        cdef int row, index, steps, count = self.decoder.waiting
        cdef const float* scores
        self.decoder.point()
        for row in range(count):
            index, steps = self.waiting[row].path, self.waiting[row].steps
            scores = self.answers + row * self.decoder.items.pointable
            while index == self.waiting[row].path or index < self.count and steps <= self.paths[index].shared:
                self.paths[index].score += scores[self.paths[index].columns[steps] - END_COLUMN]
                index += 1

    def scores(self):
        cdef Path path
        scores = [0.0] * self.count
        for path in self.paths[:self.count]:
            scores[path.given] = path.score
        return scores
