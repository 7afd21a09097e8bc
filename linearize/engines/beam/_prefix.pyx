"""The beam engine's search space: the prefixes of a sentence, the moves that may follow each, and their scores.

Given heads make a stack of open subtrees. The next word belongs to the innermost one, or it starts an untouched
fragment, so there are no dead ends. Fragments count as the members of one more family, whose head is NONE.
When a member's first word is placed, it is charged its regrets against all the members that are still unplaced.

Once a family has only optional words left, a step may drop one instead of placing it. So every sentence takes the same
number of steps, however many words it has.

Under `position` or `before`, the Schedule says which words may come next, and given arcs may cross at a high cost.
So there are no dead ends there either.

Given only that "The" depends on "dog": after "The", the subtree of "dog" is open, so "dog" may follow, or a fragment
such as "old" that then stands inside it. prepare() fills the tables, start() makes the empty prefix, and extend() takes
an option. An option's score is the sum of its entry in `edges`, its entry from score_structure(), and score_trail().
"""

from libc.math cimport INFINITY, expf, logf
from libc.string cimport memcpy

from linearize.core._hashing cimport fold, join
from linearize.core._memory cimport NONE, zeros
from linearize.encoding._bag cimport FREE, count_dependents, edge_word
from linearize.encoding._constraints cimport may_come_next
from linearize.encoding._schedule cimport may_drop, may_say
from linearize.language._lexicon cimport MAX_GUESSES
from linearize.language._ngram cimport ABSENT, END, MAX_ORDER, START
from linearize.scoring._family cimport add_succession, compare_pair, defer_pair, describe_families, record_regret
from linearize.scoring._freedom cimport add_freedom, freedom
from linearize.scoring._sums cimport Memo, defer, open_sums, recall, remember, settle
from linearize.scoring._weights cimport Learner, T, add2, add3, add4, bucket, total, weigh, weigh_softly
from ._chain cimport add_bigram, add_drop, add_insertion, add_trail, add_word, describe_option, extend_trail
from ._crossings cimport CROSSING, find_ripeness, foresee_crossings

cdef float KEEP_BONUS = 0.6      # outside training: a missing word does more harm than a needless one
cdef float TEMPERATURE = 1.5     # the temperature of the soft maximum over a word's edges in find_shifts()
cdef float MAX_EXPONENT = 30
cdef double UNIGRAM_SCALE = 0.3  # centres a word's log probability on -1

cdef enum:
    BALANCING_ROUNDS = 6
    WORK_PER_EDGE = 8
    MEMO_BITS = 11
    PLENTY = 4  # the bucket for a bag with as many optional words as required ones
    MAX_PLENTY = 8


cdef inline int parent(const Token* token) noexcept nogil:
    return max(token.head, <int>NONE)


cdef inline bint starts_form(const Option* option) noexcept nogil:
    """Whether this is the first option of its form. It must not be START_OPTION."""
    return not option.dropped and option.token != (option - 1).token


cdef bint is_placed(const void* prefix, int token) noexcept nogil:
    return progress_of(<Prefix*>prefix)[token].placed


cdef void find_shifts(float* kernel, int size, float* outward, float* inward) noexcept nogil:
    """Sinkhorn's algorithm: what to add to each row and column of scores for their soft maxima to be equal."""
    cdef int a, b
    cdef float mass
    for a in range(size * size):
        kernel[a] = expf(min(max(kernel[a] / TEMPERATURE, -MAX_EXPONENT), MAX_EXPONENT))
    for b in range(size):
        inward[b] = 1
    for _ in range(BALANCING_ROUNDS):
        for a in range(size):
            mass = 0
            for b in range(size):
                mass += kernel[a * size + b] * inward[b]
            outward[a] = 1 / mass
        for b in range(size):
            inward[b] = 0
        for a in range(size):
            for b in range(size):
                inward[b] += kernel[a * size + b] * outward[a]
        for b in range(size):
            inward[b] = 1 / inward[b]
    for a in range(size):
        outward[a], inward[a] = TEMPERATURE * logf(outward[a]), TEMPERATURE * logf(inward[a])


cdef class Prefixes(Kernel):
    def __init__(self, Bag bag not None, Weights weights not None):
        cdef size_t length = bag.length
        self.pool = Pool()
        self.bag, self.weights = bag, weights
        self.keep_bonus = 0 if isinstance(weights, Learner) else KEEP_BONUS
        weights.open(&self.acc)
        self.families = describe_families(bag, self.pool.alloc(2 * bag.length, sizeof(Member)))
        self.list_options()
        self.prefix_size = sizeof(Prefix) + length * sizeof(Progress)
        self.schedule, self.orders_duplicates = bag.constraints.schedule, True
        if self.schedule is not None:
            self.prefix_size += self.schedule.agenda_size
            self.prefix_size += -self.prefix_size % sizeof(void*)
            self.ripe = find_ripeness(bag, self.schedule, self.pool)
        self.bigrams = <Bigram*>zeros(self.pool, (bag.form_count + 1) * (bag.form_count + 1), sizeof(Bigram))
        self.edges = <float*>zeros(self.pool, <size_t>self.option_count * self.option_count, sizeof(float))
        self.regrets = <float*>zeros(self.pool, length * length, sizeof(float))
        cdef int bits = MEMO_BITS if bag.fragments < bag.length else 1
        open_sums(&self.sums, self.pool.alloc(1 << bits, sizeof(Memo)), bits)
        self.balance = <float*>zeros(self.pool, (length + 1) * (length + 3), sizeof(float))
        self.alone = <float*>self.pool.alloc(self.option_count, sizeof(float))

    cdef int list_options(self) except -1:
        cdef int index, form, guess, length = self.bag.length
        cdef size_t most = 2 + length + MAX_GUESSES * self.bag.form_count, phrases = 0
        cdef const Token* token
        cdef Option* option
        for index in range(length):
            for form in range(self.bag.tokens[index].form_count):
                phrases += self.bag.tokens[index].forms[form].part_count > 0
        self.options = <Option*>self.pool.alloc(most + 2 * MAX_GUESSES * phrases, sizeof(Option))
        self.spare_edges = self.options + most
        self.gates = <int*>self.pool.alloc(most, sizeof(int))
        self.first_option = <int*>self.pool.alloc(length + 1, sizeof(int))
        for index in range(2):
            self.ends[index].word_id = self.ends[index].word_class = END if index else START
            self.ends[index].word = self.ends[index].spelling.shape = T("end") + index
            self.ends[index].head, self.ends[index].form_id = FREE, NONE
            option = &self.options[index]
            option.token, option.member, option.index = &self.ends[index], &self.end_members[index], NONE
            option.edges[0] = option.edges[1] = option
        self.option_count = 2
        for index in range(length):
            token = &self.bag.tokens[index]
            self.first_option[index] = self.option_count
            for form in range(token.form_count):
                for guess in range(token.forms[form].guesses.count):
                    self.add_option(index, &token.forms[form], guess)
            if token.optional:
                option = &self.options[self.option_count]
                option.token, option.member, option.index = token, &self.families.dependents[index], index
                option.dropped, self.gates[self.option_count] = True, 2 * length + index
                self.option_count += 1
        self.first_option[length] = self.option_count
        return 0

    cdef void add_option(self, int index, const Token* form, int guess) noexcept:
        cdef Option* option = &self.options[self.option_count]
        cdef Option* edge
        cdef int side
        option.token, option.member = form, &self.families.dependents[index]
        option.index = self.gates[self.option_count] = index
        self.option_count += 1
        option.tag, option.logprob = form.guesses.tags[guess] + 1, logf(form.guesses.probabilities[guess])
        describe_option(option, self.bag.language.lexicon.upos[option.tag - 1])
        for side in range(2):
            edge = option
            if form.part_count and form.head_part != side * (form.part_count - 1):
                edge = self.spare_edges
                self.spare_edges += 1
                edge.token = edge_word(form, side)
                edge.tag = edge.token.guesses.tags[0] + 1
                describe_option(edge, self.bag.language.lexicon.upos[edge.tag - 1])
            option.edges[side] = edge

    # Tables, filled once

    cdef bint prepare(self, long long* work) noexcept nogil:
        """Fill the tables in three passes over the options, while there is work; return whether they are full."""
        cdef int option, count = self.option_count
        while self.prepared < 3 * count and work[0] > 0:
            option = self.prepared % count
            if self.prepared < count:
                self.alone[option] = self.score_word(option) if option > END_OPTION else 0
                work[0] -= WORK_PER_EDGE * WORK_PER_EDGE
            elif self.prepared < 2 * count:
                self.fill_row(option)
                work[0] -= WORK_PER_EDGE * count
            else:
                self.balance_row(option)
                work[0] -= count
            self.prepared += 1
        return self.prepared == 3 * count

    cdef Bigram* bigram(self, const Token* first, const Token* second) noexcept nogil:
        return &self.bigrams[(first.form_id + 1) * <size_t>(self.bag.form_count + 1) + second.form_id + 1]

    cdef void fill_bigrams(self, const Token* form) noexcept nogil:
        """Look up all n-gram nodes before scoring them, so that the independent lookups can overlap."""
        cdef const Token* x = edge_word(form, 1)
        cdef const Token* y
        cdef Bigram* bigram
        cdef int b
        for b in range(END_OPTION, self.option_count):
            if starts_form(&self.options[b]):
                y, bigram = self.options[b].edges[0].token, self.bigram(form, self.options[b].token)
                bigram.word_node = self.bag.language.word_model.find(x.word_id, y.word_id)
                bigram.class_node = self.bag.language.class_model.find(x.word_class, y.word_class)
        for b in range(END_OPTION, self.option_count):
            if starts_form(&self.options[b]):
                y, bigram = self.options[b].edges[0].token, self.bigram(form, self.options[b].token)
                bigram.words = self.bag.language.word_model.bigram(x.word_id, y.word_id, bigram.word_node)
                bigram.classes = self.bag.language.class_model.bigram(x.word_class, y.word_class, bigram.class_node)

    cdef void fill_row(self, int a) noexcept nogil:
        """Fill in the table entries for option `a` followed by every other option."""
        cdef const Option* option = &self.options[a]
        cdef int b, token = option.index, size = self.bag.length + 1
        cdef float* row = &self.edges[a * <size_t>self.option_count]
        cdef float* best = &self.balance[(token + 1) * size]  # the score of the token's best edge to each token
        if a == END_OPTION:
            return
        if a == START_OPTION or a == self.first_option[token]:
            for b in range(size):
                best[b] = -INFINITY
            if a != START_OPTION:
                self.fill_regrets(token)
        if option.dropped:
            best[token + 1] = self.alone[a]
            return
        if a == START_OPTION or starts_form(option):
            self.fill_bigrams(option.token)
        for b in range(END_OPTION, self.option_count):
            if self.options[b].index != token and not self.options[b].dropped:
                defer(&self.sums, &self.acc, &row[b], self.add_edge(a, b), 0)
        settle(&self.sums, &self.acc)
        for b in range(END_OPTION, self.option_count):
            if self.options[b].index != token:
                row[b] += self.alone[b]
                if not self.options[b].dropped:
                    best[self.options[b].index + 1] = max(best[self.options[b].index + 1], row[b])

    cdef bint is_paired(self, int token, int other) noexcept nogil:
        """Whether the earlier token `other` is the token's head or sibling. Optional words are never paired."""
        cdef const Token* tokens = self.bag.tokens
        if tokens[token].optional or tokens[other].optional:
            return False
        return other == tokens[token].head or parent(&tokens[other]) == parent(&tokens[token])

    cdef void fill_regrets(self, int token) noexcept nogil:
        cdef float* before = &self.regrets[token]
        cdef float* after = &self.regrets[token * <size_t>self.bag.length]
        cdef size_t other, length = self.bag.length
        for other in range(<size_t>token):
            if self.is_paired(token, other):
                defer_pair(&self.sums, &self.acc, &self.families, token, other, &before[other * length], &after[other])
        settle(&self.sums, &self.acc)
        for other in range(<size_t>token):
            if self.is_paired(token, other):
                compare_pair(&before[other * length], &after[other])

    cdef void balance_row(self, int a) noexcept nogil:
        """Shift the edge scores so that every word's incoming edges, and outgoing edges, have the same soft maximum.

        Every sentence takes one edge into and one out of each word, so all move by the same amount;
        but a prefix can no longer get ahead by using up the easy words. Dropping is a word's edge to itself.
        """
        cdef int b, source, size = self.bag.length + 1
        cdef float* outward = self.balance + size * size
        cdef float* inward = outward + size
        if not a:
            find_shifts(self.balance, size, outward, inward)
        for b in range(self.option_count):
            source = self.options[b if self.options[b].dropped else a].index
            self.edges[a * <size_t>self.option_count + b] += outward[source + 1] + inward[self.options[b].index + 1]

    # Scores

    cdef float score_word(self, int option) noexcept nogil:
        cdef const Option* b = &self.options[option]
        cdef int plenty = min(PLENTY * (self.bag.length - self.bag.required) // (self.bag.required or 1), MAX_PLENTY)
        if b.dropped:
            add_drop(&self.acc, b, self.bag.tokens, plenty)
            return total(&self.acc) - self.keep_bonus
        add_word(&self.acc, b)
        if freedom(b.token):
            add_freedom(&self.acc, b.token, b.tag, self.bag.tokens, self.bag.length)
        cdef float unigram = UNIGRAM_SCALE * self.bag.language.word_model.unigram(b.token.word_id) + 1
        return (
            weigh(&self.acc, T("tag logprob"), b.logprob)
            + weigh(&self.acc, T("log share"), b.token.choice.log_share)
            + weigh(&self.acc, join(T("word unigram"), freedom(b.token)), unigram) + total(&self.acc)
        )

    cdef float add_edge(self, int a, int b) noexcept nogil:
        """Add the features of two neighbours to the accumulator, and return the score of the real-valued ones."""
        cdef const Option* first = &self.options[a]
        cdef const Option* second = &self.options[b]
        if second.dropped:
            return 0
        cdef const Bigram* bigram = self.bigram(first.token, second.token)
        cdef float words = bigram.words - self.bag.language.word_model.unigram(second.edges[0].token.word_id)
        cdef float classes = bigram.classes - self.bag.language.class_model.unigram(second.edges[0].token.word_class)
        cdef atom_t tags = join(join(T("word bigram upos upos"), first.edges[1].upos), second.edges[0].upos)
        add_bigram(&self.acc, first, second, self.bag.tokens, self.bag.cased)
        add2(&self.acc, T("bigram seen lift"), bigram.word_node == ABSENT, bucket(words, 2, 20))
        return (
            weigh(&self.acc, T("word bigram"), words) + weigh(&self.acc, T("class bigram"), classes)
            + weigh_softly(&self.acc, tags, words)
        )

    cdef float score_entry(self, const Prefix* prefix, int head, int token) noexcept nogil:
        """`token` is the next member of the family of `head`: the head itself, a dependent, or a fragment."""
        cdef const Progress* family = &progress_of(prefix)[head]
        cdef atom_t key = join(join(join(T("entry"), head), family.latest), 2 * token + family.placed)
        cdef float score = 0
        if recall(&self.sums, &self.acc, key, &score):
            return score
        cdef const Member* host = &self.families.dependents[head]
        cdef const Member* member = &(self.families.heads if token == head else self.families.dependents)[token]
        cdef const Member* previous
        if family.latest == NONE:
            add3(&self.acc, T("first role upos above"), member.role, host.token.upos, host.kind)
            add3(&self.acc, T("first role upos parts"), member.role, host.token.upos, host.parts)
            add2(&self.acc, T("first role upos"), member.role, host.token.upos)
        else:
            previous = &(self.families.heads if family.latest == head else self.families.dependents)[family.latest]
            if token != head and member.token.head < 0:
                add_insertion(&self.acc, host, previous, member, family.placed)
            else:
                add_succession(&self.acc, previous, member, host, family.placed)
                if previous.token != host.token and previous.token.head < 0:
                    add4(&self.acc, T("resume"), family.placed, host.token.upos, previous.kind, member.kind)
        return remember(&self.sums, key, total(&self.acc))

    cdef int next_drop(self, const Prefix* prefix) noexcept nogil:
        """The open family's first optional word, if no required one is left in it; else NONE."""
        cdef const Progress* progress = progress_of(prefix)
        cdef int token = prefix.open + 1
        if prefix.open == NONE:
            if prefix.trail.words_left or prefix.option == START_OPTION:
                return NONE
        elif progress[prefix.open].left != progress[prefix.open].spare:
            if self.schedule is None or prefix.trail.words_left:
                return NONE
            token = 0  # crossing arcs have left optional words behind
        while progress[token].placed:
            token += 1
        return token

    cdef void score_structure(self, const Prefix* prefix, float* scores) noexcept nogil:
        """What each token would add through the families that it opens; -INFINITY if it may not come next.

        The middle third of `scores` is scratch, and the last third holds the scores for dropping each token.
        """
        cdef int i, dropped
        if self.bag.required < self.bag.length:
            dropped = self.next_drop(prefix)
            for i in range(self.bag.length):
                scores[i] = -INFINITY
                scores[2 * self.bag.length + i] = 0 if i == dropped else -INFINITY
            if prefix.closing:
                return
        if self.bag.fragments == self.bag.length:
            self.score_unattached_words(prefix, scores)
        else:
            self.score_families(prefix, scores)
        if self.schedule is not None:
            self.apply_schedule(prefix, scores)

    cdef void score_unattached_words(self, const Prefix* prefix, float* scores) noexcept nogil:
        """A faster score_families() for a bag without arcs. A lookup table replaces an unpredictable branch."""
        cdef const Progress* progress = progress_of(prefix)
        cdef const Token* tokens = self.bag.tokens
        cdef float[2] toll = [-INFINITY, 0]
        cdef int i, waiting = 0  # whether the token before must be placed first, if it is a duplicate
        for i in range(self.bag.length):
            scores[i] = progress[i].opening + toll[progress[i].left & ~(waiting & (tokens[i].duplicate != i))]
            waiting = progress[i].left & self.orders_duplicates

    cdef void score_families(self, const Prefix* prefix, float* scores) noexcept nogil:
        cdef const Progress* progress = progress_of(prefix)
        cdef const Token* tokens = self.bag.tokens
        cdef const Token* token
        cdef float* entering = scores + self.bag.length
        cdef int i, open = prefix.open
        cdef bint free = self.bag.constraints.bonds == NULL
        cdef float entry, crossing = -INFINITY if self.schedule is None else -<float>CROSSING
        for i in range(self.bag.length):
            token = &tokens[i]
            scores[i] = entering[i] = -INFINITY
            if not progress[i].left:
                continue
            if progress[i].left < token.size:
                entry = 0 if i == open else crossing
            elif token.duplicate != i and progress[i - token.size].left == token.size and self.orders_duplicates:
                continue
            elif token.head >= 0:
                if entering[token.head] == -INFINITY:
                    continue
                entry = entering[token.head] + progress[i].opening + self.score_entry(prefix, token.head, i)
                if not (free or may_come_next(self.bag.constraints, token.head, i, is_placed, prefix)):
                    entry += crossing
            elif open == NONE:
                entry = progress[i].opening
            elif token.head == FREE:
                entry = progress[i].opening + self.score_entry(prefix, open, i)
            else:
                entry = progress[i].opening + crossing  # the root would stand inside another subtree
            entering[i] = entry
            if token.size == 1:
                scores[i] = entry
            elif not progress[i].placed and entry > -INFINITY:
                scores[i] = entry + progress[i].heading + self.score_entry(prefix, i, i)
                if not (free or may_come_next(self.bag.constraints, i, i, is_placed, prefix)):
                    scores[i] += crossing

    cdef void apply_schedule(self, const Prefix* prefix, float* scores) noexcept nogil:
        """Forbid the moves after which the constraints could not be met."""
        cdef const Agenda* agenda = agenda_of(self, prefix)
        cdef int token, spare, length = self.bag.length
        for token in range(length):
            if scores[token] > -INFINITY and not may_say(self.schedule, agenda, token):
                scores[token] = -INFINITY
        if self.bag.required < length and (token := self.next_drop(prefix)) != NONE:
            spare = length - agenda.said - agenda.dropped  # one drop begins a run of them
            if prefix.open != NONE and progress_of(prefix)[prefix.open].left == progress_of(prefix)[prefix.open].spare:
                spare = progress_of(prefix)[prefix.open].spare
            if not may_drop(self.schedule, agenda, spare):
                scores[2 * length + token] = -INFINITY
        if self.ripe:
            foresee_crossings(self, prefix, scores)

    cdef float score_trail(self, const Prefix* prefix, int option, Context* words, Context* classes) noexcept nogil:
        """What an option adds beyond its edge and its families; also gives the n-gram contexts after it."""
        cdef float gains = self.add_move(prefix, option, words, classes)
        return gains + total(&self.acc)

    cdef float add_move(self, const Prefix* prefix, int option, Context* words, Context* classes) noexcept nogil:
        """Like score_trail(), but leave the binary features in the accumulator and score only the real-valued ones."""
        cdef const Option* next = &self.options[option]
        if next.dropped:
            words[0], classes[0] = prefix.words, prefix.classes
            return 0
        cdef const Bigram* bigram = self.bigram(self.options[prefix.option].token, next.token)
        cdef const Token* word = edge_word(next.token, 0)
        cdef Context before
        cdef int part
        add_trail(&self.acc, &prefix.trail, next)
        cdef float word_gain = (
            self.bag.language.word_model.extend(&prefix.words, word.word_id, bigram.word_node, words) - bigram.words
        )
        cdef float class_gain = (
            self.bag.language.class_model.extend(&prefix.classes, word.word_class, bigram.class_node, classes)
            - bigram.classes
        )
        add2(&self.acc, T("matched"), prefix.words.length, words.length)
        for part in range(max(1, next.token.part_count - MAX_ORDER), next.token.part_count):
            before = words[0]
            self.bag.language.word_model.score(&before, word[part].word_id, words)
            before = classes[0]
            self.bag.language.class_model.score(&before, word[part].word_class, classes)
        return weigh(&self.acc, T("word n-gram"), word_gain) + weigh(&self.acc, T("class n-gram"), class_gain)

    # Moves

    cdef void start(self, Prefix* prefix) noexcept nogil:
        cdef Progress* progress = progress_of(prefix)
        cdef const Option* start = &self.options[START_OPTION]
        cdef const Token* tokens = self.bag.tokens
        cdef int a, b, length = self.bag.length
        prefix.score = prefix.used = prefix.text = prefix.trail.brackets = prefix.trail.verbs_left = 0
        prefix.open, prefix.link, prefix.option, prefix.closing = NONE, NONE, START_OPTION, False
        prefix.trail.last[0] = prefix.trail.last[1] = prefix.trail.last[2] = start
        prefix.trail.verb = prefix.trail.anchor = start
        prefix.trail.words_left = self.bag.required
        prefix.words = self.bag.language.word_model.after(START)
        prefix.classes = self.bag.language.class_model.after(START)
        if self.schedule is not None:
            self.schedule.start(agenda_of(self, prefix))
        for a in range(length):
            prefix.trail.verbs_left += self.options[self.first_option[a]].verbal and not tokens[a].optional
            progress[a] = Progress(0, 0, tokens[a].size, count_dependents(&tokens[a], True), NONE, NONE, False)
            for b in range(length):
                if tokens[b].head == a:
                    progress[a].heading += self.regrets[b * <size_t>length + a]
                else:
                    progress[a].opening += self.regrets[b * <size_t>length + a]

    cdef void open_member(self, Progress* progress, int head, int member) noexcept nogil:
        """Remove the regrets against `member` from the rest of its family, which can no longer come before it."""
        cdef const float* regrets = &self.regrets[member * <size_t>self.bag.length]
        cdef int other = head + 1, end = head + self.bag.tokens[head].size if head != NONE else self.bag.length
        if self.bag.fragments == self.bag.length:  # no need to look up where the next member is
            for other in range(head + 1, end):
                progress[other].opening -= regrets[other]
            other = end
        while other < end:
            progress[other].opening -= regrets[other]
            other += self.bag.tokens[other].size
        if head != NONE:
            progress[head].heading -= regrets[head]
            progress[head].latest = member

    cdef void extend(self, const Prefix* prefix, int option, Prefix* longer) noexcept nogil:
        """Take an option; the score and the n-gram contexts are left to the caller."""
        cdef const Token* tokens = self.bag.tokens
        cdef Progress* progress = progress_of(longer)
        cdef int word = self.options[option].index, node = word, root = word
        memcpy(longer, prefix, self.prefix_size)
        if not self.options[option].dropped:
            extend_trail(&longer.trail, &self.options[option])
            longer.option = option
            longer.text = fold(longer.text, self.options[option].token.text)
        if self.schedule is not None:
            if self.options[option].dropped:
                self.schedule.drop(agenda_of(self, longer))
            else:
                self.schedule.say(agenda_of(self, longer), word)
        if tokens[word].optional and tokens[word].head >= 0:
            progress[tokens[word].head].spare -= 1
        longer.used += fold(word, 1)
        progress[word].placed = True
        self.open_member(progress, word, word)
        longer.open = NONE
        while node != NONE:
            if progress[node].left == tokens[node].size:
                self.open_member(progress, parent(&tokens[node]), node)
                if tokens[node].head < 0:
                    progress[node].host = prefix.open
                    if prefix.open != NONE:
                        progress[prefix.open].latest = node
            progress[node].left -= 1
            if progress[node].left and longer.open == NONE:
                longer.open = node
            root, node = node, parent(&tokens[node])
        if longer.open == NONE:
            longer.open = progress[root].host
        while longer.open != NONE and not progress[longer.open].left:  # finished across other arcs
            node = longer.open
            longer.open = tokens[node].head if tokens[node].head >= 0 else progress[node].host
        longer.closing = self.options[option].dropped and longer.open == prefix.open

    # Training

    cdef void record_step(self, const Prefix* prefix, int option) noexcept nogil:
        """Pass every feature of placing an option through the accumulator, even those that the search tabulates."""
        cdef const Progress* progress = progress_of(prefix)
        cdef int head, node = self.options[option].index
        cdef Context words, classes
        self.add_edge(prefix.option, option)
        total(&self.acc)
        self.score_trail(prefix, option, &words, &classes)
        if node == NONE:
            return
        self.score_word(option)
        if self.options[option].dropped:
            return
        if self.bag.tokens[node].size > 1:
            self.score_entry(prefix, node, node)
            self.record_regrets(prefix, node, node)
        while node != NONE and progress[node].left == self.bag.tokens[node].size:
            head = parent(&self.bag.tokens[node])
            if head != NONE or prefix.open != NONE:
                self.score_entry(prefix, head if head != NONE else prefix.open, node)
            self.record_regrets(prefix, head, node)
            node = head

    cdef void record_regrets(self, const Prefix* prefix, int head, int member) noexcept nogil:
        cdef const Progress* progress = progress_of(prefix)
        cdef const Token* tokens = self.bag.tokens
        cdef int other
        for other in range(0 if tokens[member].optional else self.bag.length):
            if other != member and not tokens[other].optional and (
                not progress[other].placed if other == head
                else parent(&tokens[other]) == head and progress[other].left == tokens[other].size
            ):
                record_regret(&self.acc, &self.families, member, other)
