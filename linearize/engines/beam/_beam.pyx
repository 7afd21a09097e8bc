"""The beam engine: build the sentence from left to right, keeping the best prefixes of each length.

A step first ranks every move by its tabulated scores, then scores the most promising ones in full.
Prefixes that hold the same words and end alike are merged. At width 2, the bag "dog The ran" might keep "The" and
"dog", then "The dog" and "The ran", then "The dog ran" and "The ran dog".

    search = BeamSearch(bag, weights, width=32, incrementals=[...])  # incremental scorers add to every step
    budget.finish(search)  # calls advance(), and finish_greedily() if the time is up
    search.results(1)
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.string cimport memset

from linearize.core._hashing cimport atom_t, fold
from linearize.core._memory cimport NONE, lowest_bit, zeros
from linearize.encoding._bag cimport Bag, Token
from linearize.scoring._incremental cimport DROP_COLUMN, END_COLUMN, FIRST_FORM, IncrementalScorer, Step
from linearize.scoring._sums cimport defer, settle
from linearize.scoring._weights cimport Learner, Weights
from ._chain cimport identify_trail
from ._moves cimport Transition, Stops, select_best, sort_moves, stops_for
from ._prefix cimport END_OPTION, Prefix, Prefixes, prefix_at, progress_of

# In training: the margins added to a wrong neighbour, a wrong drop and a wrong alternative, and AdaGrad's rate.
cdef float HANDICAP = 3, DROP_HANDICAP = 8, CHOICE_HANDICAP = 5, RATE = 0.05
cdef float TOLERANCE = 1e-3  # scores closer than this differ only by rounding

cdef enum:
    WORK_PER_MOVE = 20  # for a move scored in full, in units of work where a word of a prefix costs 1


cdef class BeamSearch(Prefixes):
    def __init__(self, Bag bag not None, Weights weights not None, *, int width, bint distinct=False,
                 float threshold=INFINITY, incrementals=()):
        Prefixes.__init__(self, bag, weights)
        self.width, self.shortlist, self.distinct, self.threshold = width, 5 * width // 2 + 4, distinct, threshold
        self.work_per_prefix = bag.length + 2 * WORK_PER_MOVE + (self.schedule.work if self.schedule else 0)
        self.beam = zeros(self.pool, 2 * (width + 1), self.prefix_size)
        self.next_beam = prefix_at(self, self.beam, width + 1)
        self.moves = <Transition*>self.pool.alloc(3 * self.shortlist, sizeof(Transition))
        self.stops = <Stops*>self.pool.alloc(stops_for(3 * self.shortlist), sizeof(Stops))
        self.scored = <NgramScores*>self.pool.alloc(self.shortlist, sizeof(NgramScores))
        self.structure = <float*>self.pool.alloc(3 * bag.length, sizeof(float))
        self.seen_mask = (4 << int(width).bit_length()) - 1
        self.seen = <atom_t*>self.pool.alloc(self.seen_mask + 1, sizeof(atom_t))
        self.links = <BackPointer*>zeros(self.pool, <size_t>width * bag.length, sizeof(BackPointer))
        self.incrementals, self.scorer_count, self.consulted = list(incrementals), len(incrementals), NONE
        self.scorers = <void**>self.pool.alloc(self.scorer_count + 1, sizeof(void*))
        for index, incremental in enumerate(self.incrementals):
            self.scorers[index] = <void*><IncrementalScorer?>incremental
        cdef int option, columns = FIRST_FORM + bag.form_count
        self.columns = <int*>self.pool.alloc(self.option_count, sizeof(int))
        for option in range(self.option_count):  # the end's `form_id` is -1, which makes END_COLUMN
            self.columns[option] = (
                DROP_COLUMN if self.options[option].dropped else self.options[option].token.form_id + FIRST_FORM
            )
        cdef int* moved = <int*>self.pool.alloc(2 * width, sizeof(int))
        self.incremental = Step(0, columns, moved, moved + width, NULL)
        moved[0] = moved[width] = NONE
        if incrementals:
            self.incremental.scores = <float*>zeros(self.pool, width, columns * sizeof(float))

    cdef float handicap(self, const Prefix* prefix, int option) noexcept nogil:
        return 0

    cdef float* steered(self, int prefix) noexcept nogil:
        return &self.incremental.scores[prefix * <size_t>self.incremental.width]

    cdef float added_by(self, int index, int option) noexcept nogil:
        """What the scorers give to a prefix of the beam with one more option."""
        cdef int link = prefix_at(self, self.beam, index).link
        if not self.scorer_count:
            return 0
        return self.steered(index)[self.columns[option]] + (self.links[link].added if link != NONE else 0)

    cdef bint consult(self, long long* work) except -1 nogil:
        """Show the scorers which moves are open, and let each add its scores; return whether all have."""
        cdef int index, option
        cdef size_t cell
        if self.consulted == NONE:
            self.consulted, self.incremental.count = 0, self.count
            for cell in range(self.count * <size_t>self.incremental.width):
                self.incremental.scores[cell] = -INFINITY
            for index in range(self.count):
                if self.placed == self.bag.length:
                    self.steered(index)[END_COLUMN] = 0
                    continue
                self.score_structure(prefix_at(self, self.beam, index), self.structure)
                for option in range(self.first_option[0], self.option_count):
                    if self.structure[self.gates[option]] > -INFINITY:
                        self.steered(index)[self.columns[option]] = 0
        while self.consulted < self.scorer_count:
            if not (<IncrementalScorer>self.scorers[self.consulted]).score_next(&self.incremental, work):
                return False
            self.consulted += 1
        self.consulted = NONE
        return True

    cdef uint64_t estimate_moves(self, int index, int first, int count, float floor, float* scores) noexcept nogil:
        """From the tables, score up to 64 options after a prefix; return a bit for each that is above the floor."""
        cdef const Prefix* prefix = prefix_at(self, self.beam, index)
        cdef const float* edges = &self.edges[prefix.option * <size_t>self.option_count + first]
        cdef const float* structure = self.structure
        cdef const float* steered = self.steered(index) if self.scorer_count else NULL
        cdef const int* gates = self.gates + first
        cdef float score, so_far = prefix.score
        cdef uint64_t above = 0
        cdef int i
        for i in reversed(range(count)):
            score = so_far + structure[gates[i]] + edges[i]
            if steered:
                score += steered[self.columns[first + i]]
            scores[i], above = score, 2 * above + (score > floor)
        return above

    cdef int list_moves(self) noexcept nogil:
        """Put the most promising moves at the start of `moves`, and return their number."""
        cdef int i, index, start, count = 0, first = 0, end = self.bag.length
        cdef const Prefix* prefix
        cdef float[64] scores
        cdef float floor = -INFINITY
        cdef uint64_t above
        if self.forced:
            first, end = self.forced[self.placed], self.forced[self.placed] + 1
        first, end = self.first_option[first], self.first_option[end]
        for index in range(self.count):
            prefix = prefix_at(self, self.beam, index)
            self.bag.language.word_model.expect_children(&prefix.words)
            self.bag.language.class_model.expect_children(&prefix.classes)
            self.score_structure(prefix, self.structure)
            for start in range(first, end, 64):
                above = self.estimate_moves(index, start, min(end - start, 64), floor, scores)
                while above:
                    i, above = lowest_bit(above), above & (above - 1)
                    if scores[i] > floor:
                        self.moves[count], count = Transition(scores[i], index, start + i, 0), count + 1
                    if count == 3 * self.shortlist:
                        select_best(self.moves, count, self.shortlist, self.stops)
                        count, floor = self.shortlist, self.moves[self.shortlist - 1].score
        if count > self.shortlist:
            select_best(self.moves, count, self.shortlist, self.stops)
        return min(count, self.shortlist)

    cdef void score_moves(self, int count) noexcept nogil:
        cdef Transition* move
        cdef NgramScores* after
        cdef float gains
        cdef int i
        for i in range(count):
            move, after = &self.moves[i], &self.scored[i]
            gains = self.add_move(prefix_at(self, self.beam, move.prefix), move.option, &after.words, &after.classes)
            defer(&self.sums, &self.acc, &move.score, gains, 0)
        settle(&self.sums, &self.acc)
        for i in range(count):
            move = &self.moves[i]
            move.slot = i
            move.score += self.handicap(prefix_at(self, self.beam, move.prefix), move.option)

    cdef bint is_new(self, const Prefix* prefix) noexcept nogil:
        cdef atom_t key = fold(fold(identify_trail(&prefix.trail), prefix.used), 2 * prefix.open + prefix.closing)
        if self.distinct:
            key = fold(key, prefix.text)
        cdef int slot = key & self.seen_mask
        while self.seen[slot] and self.seen[slot] != key:
            slot = (slot + 1) & self.seen_mask
        cdef bint new = not self.seen[slot]
        self.seen[slot] = key
        return new

    cdef void place_word(self) noexcept nogil:
        cdef int i, kept = 0, count = self.list_moves()
        cdef Transition* move
        cdef Prefix* prefix
        cdef Prefix* longer
        self.score_moves(count)
        sort_moves(self.moves, count, self.stops)
        memset(self.seen, 0, (self.seen_mask + 1) * sizeof(atom_t))
        for i in range(count):
            move = &self.moves[i]
            if kept == self.width or move.score < self.moves[0].score - self.threshold:
                break
            prefix, longer = prefix_at(self, self.beam, move.prefix), prefix_at(self, self.next_beam, kept)
            self.extend(prefix, move.option, longer)
            if self.is_new(longer):
                longer.score, longer.link = move.score, self.link_count
                longer.words, longer.classes = self.scored[move.slot].words, self.scored[move.slot].classes
                self.bag.language.word_model.expect(&longer.words)
                self.bag.language.class_model.expect(&longer.classes)
                self.links[self.link_count] = BackPointer(
                    prefix.link, move.option, move.score, self.added_by(move.prefix, move.option)
                )
                self.incremental.parents[kept], self.incremental.columns[kept] = move.prefix, self.columns[move.option]
                self.link_count, kept = self.link_count + 1, kept + 1
        self.beam, self.next_beam, self.count = self.next_beam, self.beam, kept

    cdef float score_end(self, const Prefix* prefix) noexcept nogil:
        cdef NgramScores after
        return (
            self.edges[prefix.option * <size_t>self.option_count + END_OPTION]
            + self.score_trail(prefix, END_OPTION, &after.words, &after.classes)
        )

    cdef void step(self) noexcept nogil:
        """Place one more word. After the last word, `moves` ranks the complete sentences."""
        cdef int i
        cdef float score
        cdef Prefix* prefix
        if self.placed < self.bag.length:
            self.place_word()
        else:
            for i in range(self.count):
                prefix = prefix_at(self, self.beam, i)
                score = prefix.score + self.score_end(prefix) + self.handicap(prefix, END_OPTION)
                score += self.steered(i)[END_COLUMN] if self.scorer_count else 0
                self.moves[i] = Transition(score, i, END_OPTION, 0)
            sort_moves(self.moves, self.count, self.stops)
        self.placed += 1

    cdef bint work(self, long long work) except -1 nogil:
        while self.prepare(&work) and work > 0 and self.placed <= self.bag.length:
            if not self.count:
                self.start(<Prefix*>self.beam)
                self.count = 1
            if self.scorer_count and not self.consult(&work):
                break
            work -= 1 + self.count * self.work_per_prefix
            self.step()
        return self.placed > self.bag.length

    def finish_greedily(self):
        """From here on, keep only the best prefix, by the engine's own scores."""
        self.width, self.shortlist, self.count, self.scorer_count = 1, 2, min(self.count, 1), 0

    def force_input(self):
        """Before a search: allow the input's order alone. Its tags are still chosen."""
        self.forced, self.orders_duplicates = self.bag.invert_sources(self.pool), False

    cdef void apportion(self, float* shares) noexcept nogil:
        """After the search: what each step adds to the best sentence's score, and then what the end adds."""
        cdef int step, link = prefix_at(self, self.beam, self.moves[0].prefix).link
        shares[self.bag.length] = self.moves[0].score
        for step in reversed(range(self.bag.length)):
            shares[step] = self.links[link].score
            shares[step + 1] -= shares[step]
            link = self.links[link].previous

    def shares(self):
        cdef float* shares = <float*>self.pool.alloc(self.bag.length + 1, sizeof(float))
        self.apportion(shares)
        return [shares[step] for step in range(self.bag.length + 1)]

    cdef list options_of(self, int link):
        options = []
        while link != NONE:
            options.append(self.links[link].option)
            link = self.links[link].previous
        return options[::-1]

    def results(self, int limit):
        """Up to `limit` sentences with distinct texts, best first.

        Each has a score, input indices, choices, and the scorers' part of the score.
        """
        cdef const Prefix* prefix
        cdef int i, option
        results = {}
        for i in range(self.count):
            prefix = prefix_at(self, self.beam, self.moves[i].prefix)
            if prefix.text not in results:
                kept = [option for option in self.options_of(prefix.link) if not self.options[option].dropped]
                results[prefix.text] = (
                    self.moves[i].score,
                    [self.options[option].token.source for option in kept],
                    [self.options[option].token.choice.index for option in kept],
                    self.added_by(self.moves[i].prefix, END_OPTION),
                )
                if len(results) == limit:
                    break
        return list(results.values())


cdef class LearningBeam(BeamSearch):
    """A search for max-violation training: it learns at the length where the gold prefix is furthest behind."""

    cdef int* gold       # the option for each step
    cdef int* gold_next  # by token + 1, the option that follows it; NONE if the token is dropped
    cdef Prefix* truth   # the gold prefix, and room for the next
    cdef Prefix* spare
    cdef float violation
    cdef int alternative_link, alternative_length

    def __init__(self, Bag bag not None, Weights weights not None, tags, *, int width):
        """The bag's input starts with the gold sentence, which has these tags and each word's first choice."""
        BeamSearch.__init__(self, bag, weights, width=width)
        cdef int* by_source = bag.invert_sources(self.pool)
        cdef int position, option, token, previous = NONE
        self.gold = <int*>self.pool.alloc(2 * (bag.length + 1), sizeof(int))
        self.gold_next = self.gold + bag.length + 1
        for token in range(bag.length):
            self.gold_next[token + 1] = NONE
        for position in range(len(tags)):
            token = by_source[position]
            for option in range(self.first_option[token], self.first_option[token + 1] - bag.tokens[token].optional):
                # The likeliest tag stands in if the right one is not among the options.
                if not self.options[option].token.choice.index and (
                    not self.gold[position] or self.options[option].tag == tags[position] + 1
                ):
                    self.gold[position] = option
            self.gold_next[previous + 1], previous = self.gold[position], token
        self.gold_next[previous + 1] = END_OPTION
        self.truth = <Prefix*>self.pool.alloc(2, self.prefix_size)
        self.spare = prefix_at(self, self.truth, 1)

    cdef float handicap(self, const Prefix* prefix, int option) noexcept nogil:
        """Add a margin to wrong moves, so that the gold sentence learns to win by that much."""
        cdef int right = self.gold_next[self.options[prefix.option].index + 1]
        if self.options[option].dropped:
            return DROP_HANDICAP * (self.gold_next[self.options[option].index + 1] != NONE)
        cdef const Token* form = self.options[option].token
        return (
            HANDICAP * (right == NONE or self.options[right].token.signature != form.signature)
            + CHOICE_HANDICAP * (form.choice.index != 0)
        )

    cdef int next_gold(self) noexcept nogil:
        """Return the next gold option. A family drops its unwanted words once all its gold words are placed."""
        if self.placed == self.bag.length:
            return END_OPTION
        cdef int token, spare = self.next_drop(self.truth), open = self.truth.open
        for token in range(open + 1, open + self.bag.tokens[open].size if open != NONE else self.bag.length):
            if not progress_of(self.truth)[token].placed and self.gold_next[token + 1] != NONE:
                spare = NONE
        if spare != NONE:
            return self.first_option[spare + 1] - 1
        return self.gold_next[self.options[self.truth.option].index + 1]

    cdef void follow(self, int option) noexcept nogil:
        """Extend the gold prefix `truth` by the option."""
        cdef NgramScores after
        if option == END_OPTION:
            self.truth.score += self.score_end(self.truth)
            return
        self.score_structure(self.truth, self.structure)
        cdef float score = (
            self.truth.score + self.structure[self.gates[option]]
            + self.edges[self.truth.option * <size_t>self.option_count + option]
        )
        score += self.score_trail(self.truth, option, &after.words, &after.classes)
        self.extend(self.truth, option, self.spare)
        self.spare.score, self.spare.words, self.spare.classes = score, after.words, after.classes
        self.truth, self.spare = self.spare, self.truth

    cdef void step(self) noexcept nogil:
        if not self.placed:
            self.start(self.truth)
        self.gold[self.placed] = self.next_gold()
        self.follow(self.gold[self.placed])
        BeamSearch.step(self)
        cdef bint ended = self.placed > self.bag.length
        cdef Prefix* best = prefix_at(self, self.beam, self.moves[0].prefix if ended else 0)
        cdef float violation = (self.moves[0].score if ended else best.score) - self.truth.score
        if ended and abs(violation) < TOLERANCE:  # the gold sentence won after all
            self.violation = 0
        if violation > self.violation:
            self.violation, self.alternative_link, self.alternative_length = violation, best.link, self.placed

    def learn(self, Learner learner not None):
        """After the search: move the weights towards the gold prefix, and away from the best competing prefix."""
        cdef int i, option
        if self.violation < TOLERANCE:
            return
        alternative = (self.options_of(self.alternative_link) + [END_OPTION])[:self.alternative_length]
        for scale, options in ((1, [self.gold[i] for i in range(self.alternative_length)]), (-1, alternative)):
            self.start(self.truth)
            for option in options:
                learner.record(&self.acc, scale)
                self.record_step(self.truth, option)
                learner.open(&self.acc)
                self.follow(option)
        learner.step_adagrad(RATE)
