"""The beam engine's search space: the starts of a sentence, what may follow each, and what that scores.

Given heads make a stack of open subtrees. The next word belongs to the innermost one, or it starts an untouched
fragment, so there are no dead ends. Fragments count as the members of one more family, whose head is NONE.
A member pays for coming before all that are left at the moment when its first word is placed.
"""

from libc.math cimport INFINITY, expf, logf
from libc.string cimport memcpy

from ._bag cimport FREE
from ._chain cimport add_before, add_bigram, add_insertion, add_trail, add_word, describe_option, extend_trail
from ._family cimport add_precedence, add_succession, describe_families
from ._hashing cimport fold, join
from ._lexicon cimport MAX_GUESSES
from ._ngram cimport ABSENT, END, START
from ._weights cimport T, add2, add3, add4, total, weigh

cdef float TEMPERATURE = 1.5  # how softly an edge counts as one of its words' best

cdef enum:
    BALANCING_ROUNDS = 6
    WORK_PER_EDGE = 8


cdef inline int parent(const Token* token) noexcept nogil:
    return max(token.head, <int>NONE)


cdef class Prefixes:
    def __init__(self, Bag bag not None, Weights weights not None):
        cdef size_t length = bag.length
        self.pool = Pool()
        self.bag, self.weights = bag, weights
        weights.open(&self.sink)
        describe_families(bag, self.pool, &self.families)
        self.list_options()
        self.prefix_size = sizeof(Prefix) + length * sizeof(Progress)
        self.bigrams = <Bigram*>self.pool.alloc((length + 1) * (length + 1), sizeof(Bigram))
        self.edges = <float*>self.pool.alloc(<size_t>self.option_count * self.option_count, sizeof(float))
        self.regrets = <float*>self.pool.alloc(length * length, sizeof(float))
        self.memos = <Memo*>self.pool.alloc(1 << MEMO_BITS, sizeof(Memo))
        self.balance = <float*>self.pool.alloc((length + 1) * (length + 3), sizeof(float))
        self.alone = <float*>self.pool.alloc(self.option_count, sizeof(float))

    cdef int list_options(self) except -1:
        cdef int index, guess, tag, count = 2
        cdef const Token* token
        self.options = <Option*>self.pool.alloc(2 + MAX_GUESSES * self.bag.length, sizeof(Option))
        self.first_option = <int*>self.pool.alloc(self.bag.length + 1, sizeof(int))
        for index in range(2):
            self.ends[index].word_id = self.ends[index].word_class = END if index else START
            self.ends[index].word = self.ends[index].spelling.shape = T("end") + index
            self.ends[index].head = FREE
            self.options[index] = Option(&self.ends[index], &self.end_members[index], NONE, 0, 0, 0, False, False)
        for index in range(self.bag.length):
            token = &self.bag.tokens[index]
            self.first_option[index] = count
            for guess in range(token.guesses.count):
                tag = token.guesses.tags[guess]
                self.options[count] = Option(
                    token, &self.families.dependents[index], index, tag + 1, 0,
                    logf(token.guesses.probabilities[guess]), False, False,
                )
                describe_option(&self.options[count], self.bag.language.lexicon.upos[tag])
                count += 1
        self.first_option[self.bag.length] = self.option_count = count
        return 0

    # Tables, filled once

    cdef bint prepare(self, long long* work) noexcept nogil:
        """Fill the tables until the work is used up; return whether they are full."""
        cdef int option
        while self.rows_ready <= self.bag.length:
            if work[0] <= 0:
                return False
            if not self.rows_ready:
                for option in range(2, self.option_count):
                    self.alone[option] = self.score_word(option)
            self.fill_row(self.rows_ready - 1)
            self.rows_ready += 1
            work[0] -= WORK_PER_EDGE * 2 * self.option_count
            if self.rows_ready > self.bag.length:
                self.balance_edges()
        return True

    cdef void fill_row(self, int token) noexcept nogil:
        """All that depends on one token, or the start, and any other."""
        cdef int other, a, b, length = self.bag.length
        cdef const Token* tokens = self.bag.tokens
        cdef const Token* x = &tokens[token] if token != NONE else &self.ends[0]
        cdef const Token* y
        cdef Bigram* bigram
        cdef float lead
        for other in range(NONE, length):
            y = &tokens[other] if other != NONE else &self.ends[1]
            bigram = &self.bigrams[(token + 1) * <size_t>(length + 1) + other + 1]
            bigram.word_node = self.bag.language.word_model.find(x.word_id, y.word_id)
            bigram.class_node = self.bag.language.class_model.find(x.word_class, y.word_class)
            bigram.words = self.bag.language.word_model.bigram(x.word_id, y.word_id, bigram.word_node)
            bigram.classes = self.bag.language.class_model.bigram(x.word_class, y.word_class, bigram.class_node)
        cdef int first = self.first_option[token] if token != NONE else START_OPTION
        for a in range(first, self.first_option[token + 1] if token != NONE else first + 1):
            for b in range(END_OPTION, self.option_count):
                if self.options[b].index != token:
                    self.edges[a * <size_t>self.option_count + b] = self.score_edge(a, b) + self.alone[b]
        for other in range(token):
            if other == x.head or parent(&tokens[other]) == parent(x):
                lead = self.score_pair(token, other) - self.score_pair(other, token)
                self.regrets[other * <size_t>length + token] = min(lead, <float>0)
                self.regrets[token * <size_t>length + other] = min(-lead, <float>0)

    cdef void balance_edges(self) noexcept nogil:
        """Shift the edges' scores so that each word's ways in, and ways out, are worth the same.

        Every sentence takes one edge into and one out of each word, so all move by the same amount;
        but a prefix can no longer get ahead by using up the easy words.
        """
        cdef int a, b, size = self.bag.length + 1
        cdef size_t count = self.option_count
        cdef float* kernel = self.balance
        cdef float* outward = kernel + <size_t>size * size
        cdef float* inward = outward + size
        cdef float* cell
        cdef float mass
        for a in range(size * size):
            kernel[a] = -INFINITY
        for a in range(self.option_count):
            for b in range(END_OPTION, self.option_count):
                if self.options[a].index != self.options[b].index and a != END_OPTION:
                    cell = &kernel[(self.options[a].index + 1) * size + self.options[b].index + 1]
                    cell[0] = max(cell[0], self.edges[a * count + b])
        for a in range(size * size):
            kernel[a] = expf(min(max(kernel[a] / TEMPERATURE, <float>-30), <float>30))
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
        for a in range(self.option_count):
            for b in range(self.option_count):
                self.edges[a * count + b] += outward[self.options[a].index + 1] + inward[self.options[b].index + 1]

    # Scores

    cdef float score_word(self, int option) noexcept nogil:
        cdef const Option* b = &self.options[option]
        add_word(&self.sink, b)
        return (
            weigh(&self.sink, T("tag logprob"), b.logprob)
            + weigh(&self.sink, T("word unigram"), 0.3 * self.bag.language.word_model.unigram(b.token.word_id) + 1)
            + total(&self.sink)
        )

    cdef float score_edge(self, int a, int b) noexcept nogil:
        cdef const Option* first = &self.options[a]
        cdef const Option* second = &self.options[b]
        cdef const Bigram* bigram = &self.bigrams[(first.index + 1) * <size_t>(self.bag.length + 1) + second.index + 1]
        cdef float words = bigram.words - self.bag.language.word_model.unigram(second.token.word_id)
        cdef float classes = bigram.classes - self.bag.language.class_model.unigram(second.token.word_class)
        add_bigram(&self.sink, first, second, self.bag.tokens, self.bag.cased)
        add2(&self.sink, T("bigram seen lift"), bigram.word_node == ABSENT, <int>(2 * words + 20))
        return (
            weigh(&self.sink, T("word bigram"), words) + weigh(&self.sink, T("class bigram"), classes)
            + weigh(&self.sink, join(join(T("word bigram upos upos"), first.upos), second.upos), 0.5 * words)
            + total(&self.sink)
        )

    cdef float score_pair(self, int a, int b) noexcept nogil:
        """Token `a` comes before token `b`, as members of one family."""
        cdef const Member* dependents = self.families.dependents
        cdef int above_a = self.bag.tokens[a].head, above_b = self.bag.tokens[b].head
        if above_a == b:
            add_precedence(&self.sink, &dependents[a], &self.families.heads[b], &dependents[b])
        elif above_b == a:
            add_precedence(&self.sink, &self.families.heads[a], &dependents[b], &dependents[a])
        elif above_a >= 0:
            add_precedence(&self.sink, &dependents[a], &dependents[b], &dependents[above_a])
        else:
            add_before(&self.sink, &dependents[a], &dependents[b])
        return total(&self.sink)

    cdef float score_entry(self, const Prefix* prefix, int head, int token) noexcept nogil:
        """`token` is the next member of the family of `head`: the head itself, a dependent, or a fragment."""
        cdef const Progress* family = &progress_of(prefix)[head]
        cdef atom_t key = join(join(join(T("entry"), head), family.latest), 2 * token + family.placed)
        cdef Memo* memo = &self.memos[key >> (64 - MEMO_BITS)]
        if memo.key == key and self.sink.gradient == NULL:
            return memo.score
        cdef const Member* host = &self.families.dependents[head]
        cdef const Member* member = &(self.families.heads if token == head else self.families.dependents)[token]
        cdef const Member* previous
        if family.latest == NONE:
            add3(&self.sink, T("first role upos above"), member.role, host.token.upos, host.kind)
            add3(&self.sink, T("first role upos parts"), member.role, host.token.upos, host.parts)
            add2(&self.sink, T("first role upos"), member.role, host.token.upos)
        else:
            previous = &(self.families.heads if family.latest == head else self.families.dependents)[family.latest]
            if token != head and member.token.head < 0:
                add_insertion(&self.sink, host, previous, member, family.placed)
            else:
                add_succession(&self.sink, previous, member, host, family.placed)
                if previous.token != host.token and previous.token.head < 0:
                    add4(&self.sink, T("resume"), family.placed, host.token.upos, previous.kind, member.kind)
        memo[0] = Memo(key, total(&self.sink))
        return memo.score

    cdef void score_structure(self, const Prefix* prefix, float* scores) noexcept nogil:
        """What each token would add through the families that it opens; -INFINITY if it may not come next.

        The second half of `scores` is scratch.
        """
        cdef const Progress* progress = progress_of(prefix)
        cdef const Token* token
        cdef float* entering = scores + self.bag.length
        cdef int i, open = prefix.open
        for i in range(self.bag.length):
            token = &self.bag.tokens[i]
            scores[i] = entering[i] = -INFINITY
            if progress[i].left < token.size:
                if i != open:
                    continue
                entering[i] = 0
            elif token.twin != i and progress[i - token.size].left == token.size:
                continue  # equal subtrees come in one order only
            elif token.head >= 0:
                if entering[token.head] == -INFINITY:
                    continue
                entering[i] = entering[token.head] + progress[i].opening + self.score_entry(prefix, token.head, i)
            elif open == NONE:
                entering[i] = progress[i].opening
            elif token.head == FREE:
                entering[i] = progress[i].opening + self.score_entry(prefix, open, i)
            else:
                continue  # the root cannot stand inside another subtree
            if token.size == 1:
                scores[i] = entering[i]
            elif not progress[i].placed:
                scores[i] = entering[i] + progress[i].heading + self.score_entry(prefix, i, i)

    cdef float score_trail(self, const Prefix* prefix, int option, Context* words, Context* classes) noexcept nogil:
        """What an option adds beyond its edge and its families; also gives the n-gram contexts after it."""
        cdef const Option* next = &self.options[option]
        cdef const Bigram* bigram = &self.bigrams[
            (prefix.trail.last[0].index + 1) * <size_t>(self.bag.length + 1) + next.index + 1
        ]
        add_trail(&self.sink, &prefix.trail, next)
        cdef float word_gain = (
            self.bag.language.word_model.extend(&prefix.words, next.token.word_id, bigram.word_node, words)
            - bigram.words
        )
        cdef float class_gain = (
            self.bag.language.class_model.extend(&prefix.classes, next.token.word_class, bigram.class_node, classes)
            - bigram.classes
        )
        add2(&self.sink, T("matched"), prefix.words.length, words.length)
        return (
            weigh(&self.sink, T("word n-gram"), word_gain) + weigh(&self.sink, T("class n-gram"), class_gain)
            + total(&self.sink)
        )

    # Moves

    cdef void start(self, Prefix* prefix) noexcept nogil:
        cdef Progress* progress = progress_of(prefix)
        cdef const Option* start = &self.options[START_OPTION]
        cdef const Token* tokens = self.bag.tokens
        cdef int a, b, length = self.bag.length
        prefix.score = prefix.used = prefix.text = prefix.trail.brackets = prefix.trail.verbs_left = 0
        prefix.open, prefix.link, prefix.option = NONE, NONE, START_OPTION
        prefix.trail.last[0] = prefix.trail.last[1] = prefix.trail.last[2] = start
        prefix.trail.verb = prefix.trail.anchor = start
        prefix.trail.words_left = length
        prefix.words = self.bag.language.word_model.after(START)
        prefix.classes = self.bag.language.class_model.after(START)
        for a in range(length):
            prefix.trail.verbs_left += self.options[self.first_option[a]].verbal
            progress[a] = Progress(0, 0, tokens[a].size, NONE, NONE, False)
            for b in range(length):
                if tokens[b].head == a:
                    progress[a].heading += self.regrets[b * <size_t>length + a]
                else:
                    progress[a].opening += self.regrets[b * <size_t>length + a]

    cdef void open_member(self, Progress* progress, int head, int member) noexcept nogil:
        """The others of the family need no longer pay for coming before `member`."""
        cdef const float* regrets = &self.regrets[member * <size_t>self.bag.length]
        cdef int other = head + 1, end = head + self.bag.tokens[head].size if head != NONE else self.bag.length
        while other < end:
            progress[other].opening -= regrets[other]
            other += self.bag.tokens[other].size
        if head != NONE:
            progress[head].heading -= regrets[head]
            progress[head].latest = member

    cdef void extend(self, const Prefix* prefix, int option, Prefix* longer) noexcept nogil:
        """Place an option; the score and the n-gram contexts are left to the caller."""
        cdef const Token* tokens = self.bag.tokens
        cdef Progress* progress = progress_of(longer)
        cdef int word = self.options[option].index, node = word, root = word
        memcpy(longer, prefix, self.prefix_size)
        extend_trail(&longer.trail, &self.options[option])
        longer.option = option
        longer.used += fold(word, 1)
        longer.text = fold(longer.text, tokens[word].text)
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

    # Training

    cdef void record_step(self, const Prefix* prefix, int option) noexcept nogil:
        """Pass every feature of placing an option through the sink, where the search has read tables."""
        cdef const Progress* progress = progress_of(prefix)
        cdef int head, node = self.options[option].index
        cdef Context words, classes
        self.score_edge(prefix.option, option)
        self.score_trail(prefix, option, &words, &classes)
        if node == NONE:
            return
        self.score_word(option)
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
        cdef int other
        cdef size_t length = self.bag.length
        cdef float regret
        cdef bint waits
        for other in range(self.bag.length):
            if other == head:
                waits = not progress[other].placed
            else:
                waits = parent(&self.bag.tokens[other]) == head and progress[other].left == self.bag.tokens[other].size
            regret = self.regrets[other * length + member]
            # In a tie either way round may count as the worse one, but one must.
            if waits and (regret < 0 or other < member and self.regrets[member * length + other] == 0):
                self.score_pair(member, other)
                self.sink.scale = -self.sink.scale
                self.score_pair(other, member)
                self.sink.scale = -self.sink.scale
