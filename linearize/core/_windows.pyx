"""Whether some order meets a sentence's `position`, `before` and `lin`; and if none does, which words are to blame.

This is the scheduling of unit-time jobs. Each word has a window of places, which its precedences narrow. An order
exists if each word finds a free place in its window when the earliest windows to close choose first.
Optional words fill what is left, so each length of sentence is tried.

    find_conflict([Word("a", before=[2]), Word("b", position=1)])  # (0, "no order meets the constraints on ...")
"""

from libc.stdint cimport uint64_t

from ._memory cimport NONE, bit
from ._table cimport Table, as_table
from ._word cimport Word

from itertools import pairwise

cdef int MAX_NAMED = 10  # words, in an error


def pairs_of_marks(marks):
    """From (head, lin, word) for each marked word: (head, first, second) with its head, and with the next mark."""
    pairs = [(head, head, word) if lin > 0 else (head, word, head) for head, lin, word in marks]
    return pairs + [(a[0], a[2], b[2]) for a, b in pairwise(sorted(marks)) if a[0] == b[0]]


def first_constrained(words):
    """The index of the first word with `position` or `before`, or None."""
    cdef Table table = as_table(words)
    cdef int index
    for index in range(table.length):
        if table.rows[index].constrained:
            return index
    return None


def precedences(words):
    """For each word, the indices of those that `before` or `lin` puts after it."""
    cdef Word word
    cdef int number
    later = [[number - 1 for number in word.before or ()] for word in words]
    marks = [(word.head - 1, word.lin, index) for index, word in enumerate(words) if word.lin and word.head]
    for _, first, second in pairs_of_marks(marks):
        later[first].append(second)
    return later


def meets_constraints(words, order):
    """For an order of the words' indices, which has all that a constraint names."""
    places = {index: place for place, index in enumerate(order, 1)}
    for index, later in enumerate(precedences(words)):
        position = words[index].position
        if position and places[index] != (position if position > 0 else len(places) + 1 + position):
            return False
        if later and places[index] >= min([places[other] for other in later]):
            return False
    return True


cdef class PositionWindows:
    def __init__(self, words, sources):
        """Here the words are numbered in the order of `sources`, which has their indices."""
        cdef int word, other, position, size = len(words)
        cdef list number = [0] * size, later = precedences(words)
        for word in range(size):
            number[sources[word]] = word
        self.pool, self.size = Pool(), size
        self.positions = [words[source].position for source in sources]
        self.later = [[number[other] for other in later[source]] for source in sources]
        self.windows = <Window*>self.pool.alloc(size, sizeof(Window))
        self.waiting = <int*>self.pool.alloc(size, sizeof(int))
        self.occupants = <int*>self.pool.alloc(size + 2, sizeof(int))
        for others in self.later:
            for word in <list>others:
                self.waiting[word] += 1
        heads = {given.head for given in words}
        for word in range(size):
            given, position = words[sources[word]], self.positions[word] or 0
            self.windows[word] = (
                Window(position, position, -FAR, 0, False) if position > 0
                else Window(1, FAR, position + 1, position + 1, False) if position
                else Window(1, FAR, -FAR, 0, False)
            )
            if given.optional and not (position or self.later[word] or self.waiting[word]):
                self.windows[word].optional = given.head != 0 and sources[word] + 1 not in heads
            self.required += not self.windows[word].optional
        self.narrow()
        lengths = () if self.stuck else range(self.required, size + 1)
        self.lengths = [length for length in lengths if self.find_misfit(length) == NONE]

    cdef int narrow(self) except -1:
        """A word's window opens after those of the words before it, and closes before those of the words after it."""
        cdef int a, b
        cdef int* waiting = <int*>self.pool.alloc(self.size, sizeof(int))
        cdef Window* windows = self.windows
        for a in range(self.size):
            waiting[a] = self.waiting[a]
        cdef list ready = [a for a in range(self.size) if not waiting[a]]
        for a in ready:
            for b in <list>self.later[a]:
                windows[b].first = max(windows[b].first, windows[a].first + 1)
                windows[b].first_from_end = max(windows[b].first_from_end, windows[a].first_from_end + 1)
                waiting[b] -= 1
                if not waiting[b]:
                    ready.append(b)
        for a in reversed(ready):
            for b in <list>self.later[a]:
                windows[a].last = min(windows[a].last, windows[b].last - 1)
                windows[a].last_from_end = min(windows[a].last_from_end, windows[b].last_from_end - 1)
        self.stuck = [a for a in range(self.size) if waiting[a]]
        return 0 if self.stuck else self.thin_out(ready)

    cdef int thin_out(self, list order) except -1:
        """Keep only the precedences that do not follow from others. `order` is one that meets them all."""
        cdef Pool pool = Pool()
        cdef int a, b, block, blocks = self.size // 64 + 1
        cdef uint64_t* after = <uint64_t*>pool.alloc(self.size * blocks, sizeof(uint64_t))  # a bit set for each word
        for a in reversed(order):
            later, self.later[a] = self.later[a], []
            for b in <list>later:
                for block in range(blocks):
                    after[a * blocks + block] |= after[b * blocks + block]
            for b in <list>later:
                if after[a * blocks + b // 64] & bit(b):
                    self.waiting[b] -= 1
                else:
                    after[a * blocks + b // 64] |= bit(b)
                    self.later[a].append(b)
        return 0

    cdef int find_misfit(self, int length) except -2:
        """Fill in `occupants`. The first word that finds no place, or NONE."""
        cdef Pool pool = Pool()
        cdef int* closing = <int*>pool.alloc(2 * (length + 2) + self.size, sizeof(int))  # by place, a list of words
        cdef int* skip = closing + length + 2  # by place, a later one that may be free
        cdef int* following = skip + length + 2  # by word, in those lists
        cdef int word, place, last
        for place in range(length + 2):
            closing[place], skip[place], self.occupants[place] = NONE, place, NONE
        for word in range(self.size):
            last = last_place(&self.windows[word], length)
            if first_place(&self.windows[word], length) > last:
                return word
            if not self.windows[word].optional:
                following[word], closing[last] = closing[last], word
        for last in range(1, length + 1):
            word = closing[last]
            while word != NONE:
                place = first_place(&self.windows[word], length)
                while skip[place] != place:
                    skip[place] = skip[skip[place]]
                    place = skip[place]
                if place > last:
                    return word
                self.occupants[place], skip[place], word = word, place + 1, following[word]
        return NONE

    # Blame

    cdef list earlier(self):
        cdef list earlier = [[] for _ in range(self.size)]
        for word, later in enumerate(self.later):
            for other in later:
                earlier[other].append(word)
        return earlier

    cdef list cycle(self):
        earlier, stuck, path, word = self.earlier(), set(self.stuck), [], self.stuck[0]
        while word not in path:
            path.append(word)
            word = min(stuck.intersection(earlier[word]))
        return path[path.index(word):]

    cdef set crowd(self, int length):
        """Words with too few places between them, and those that keep them there."""
        cdef int word = self.find_misfit(length), place = last_place(&self.windows[word], length)
        first = [first_place(&self.windows[at], length) for at in range(self.size)]
        last = [last_place(&self.windows[at], length) for at in range(self.size)]
        crowd, start = [word], first[word]
        while place >= start:
            crowd.append(self.occupants[place])
            start, place = min(start, first[self.occupants[place]]), place - 1
        blamed = set()
        for bounds, neighbours, step in ((first, self.earlier(), -1), (last, self.later, 1)):
            chain, seen = list(crowd), set(crowd)
            for word in chain:
                position = self.positions[word]
                if bounds[word] not in (position, position and length + 1 + position):
                    causes = [other for other in neighbours[word] if bounds[other] == bounds[word] + step]
                    if causes and seen.isdisjoint(causes):
                        chain.append(min(causes))
                        seen.add(min(causes))
            blamed |= seen
        return blamed


def find_conflict(words):
    """If no order meets the constraints: the index of a word to blame, and what is wrong. Else None."""
    if first_constrained(words) is None:
        return None
    cdef PositionWindows windows = PositionWindows(words, range(len(words)))
    if windows.lengths:
        return None
    blamed = sorted(windows.cycle() if windows.stuck else windows.crowd(windows.required) | windows.crowd(windows.size))
    names = [f"{index + 1} ({words[index].form!r})" for index in blamed[:MAX_NAMED]]
    if len(blamed) > MAX_NAMED:
        names.append(f"{len(blamed) - MAX_NAMED} more")
    last = names.pop()
    named = f"words {', '.join(names)} and {last}" if names else f"word {last}"
    cause = "a word would come before itself" if windows.stuck else "they leave a word no place"
    return blamed[0], f"no order meets the constraints on {named}, as {cause}; change or remove one"
