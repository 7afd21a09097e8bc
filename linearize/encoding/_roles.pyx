"""Distinguishes the words that constraints name, by hashes that do not depend on the input's order.

`before` links words by their numbers, and equal words may differ only in what they are linked to. So each word's hash
takes in those of its neighbours by precedence and by arc, until that splits no more words (colour refinement). Then one
of the words that still share a hash is singled out, and the refinement goes on. Such words are nearly always
interchangeable, but not on two cycles of different lengths, so each is tried and the resulting hashes decide.

With a first "the" before "dog" and a second before "cat", one round tells the two apart.

    Roles(words, looks).hashes()  # `looks` has a hash of each word by itself
"""

from cymem.cymem cimport Pool
from libc.string cimport memcpy, memset

from linearize.core._hashing cimport atom_t, fold
from linearize.core._memory cimport NONE

from linearize.core._windows import precedences

cdef long long MAX_WORK = 10_000_000  # the limit for refining, and again for trials; past it, the input's order decides
cdef int WORK_PER_WORD = 4  # per round, in units of work where a link costs 1

cdef enum:
    PRECEDENCE = 0  # kind + 1 stands for the same link seen from its other end
    ARC = 2


cdef struct RoleArc:
    int start, end, kind


cdef struct Role:
    atom_t hash
    atom_t around  # the sum of its neighbours' hashes in this round
    bint named     # whether a constraint names the word


cdef class Roles:
    cdef Pool pool
    cdef Role* roles  # one per word, followed by room for a copy
    cdef RoleArc* links
    cdef int size, link_count
    cdef atom_t* seen  # open hash set
    cdef int seen_mask
    cdef long long work, trial_work

    def __init__(self, words, looks):
        cdef list later = precedences(words)
        cdef int index, other
        self.pool, self.size, self.seen_mask = Pool(), len(words), (2 << len(words).bit_length()) - 1
        self.roles = <Role*>self.pool.alloc(2 * self.size, sizeof(Role))
        self.links = <RoleArc*>self.pool.alloc(self.size + sum(map(len, later)), sizeof(RoleArc))
        self.seen = <atom_t*>self.pool.alloc(self.seen_mask + 1, sizeof(atom_t))
        for index, word in enumerate(words):
            self.roles[index].named |= bool(word.position or word.before)
            for other in word.before or ():
                self.roles[other - 1].named = True
            for other in <list>later[index]:
                self.link(index, other, PRECEDENCE)
            if word.head:
                self.link(index, word.head - 1, ARC)
        for index, word in enumerate(words):
            self.roles[index].hash = fold(fold(looks[index], <long long>(word.position or 0)), self.roles[index].named)

    cdef void link(self, int start, int end, int kind) noexcept:
        self.links[self.link_count] = RoleArc(start, end, kind)
        self.link_count += 1

    cdef void refine(self) noexcept:
        cdef Role* roles = self.roles
        cdef RoleArc link
        cdef int index
        for link in self.links[:self.link_count]:
            roles[link.start].around += fold(roles[link.end].hash, link.kind)
            roles[link.end].around += fold(roles[link.start].hash, link.kind + 1)
        for index in range(self.size):
            roles[index].hash, roles[index].around = fold(roles[index].hash, roles[index].around), 0

    cdef int find_alike(self, int* kinds) noexcept:
        """Count the distinct hashes in `kinds`. Return the named word with the lowest shared hash, or NONE."""
        cdef int index, slot, alike = NONE
        cdef Role role
        kinds[0] = 0
        memset(self.seen, 0, (self.seen_mask + 1) * sizeof(atom_t))
        for index in range(self.size):
            role = self.roles[index]
            slot = role.hash & self.seen_mask
            while self.seen[slot] and self.seen[slot] != role.hash:
                slot = (slot + 1) & self.seen_mask
            if not self.seen[slot]:
                self.seen[slot], kinds[0] = role.hash, kinds[0] + 1
            elif role.named and (alike == NONE or role.hash < self.roles[alike].hash):
                alike = index
        return alike

    cdef int settle(self) noexcept:
        """Refine until that splits no more words, and return find_alike()."""
        cdef int kinds, known = 0, alike = self.find_alike(&kinds)
        while alike != NONE and kinds > known and self.work < MAX_WORK:
            self.refine()
            known, self.work = kinds, self.work + self.link_count + WORK_PER_WORD * self.size
            alike = self.find_alike(&kinds)
        return alike

    cdef int single_out(self, int word) noexcept:
        self.roles[word].hash = fold(self.roles[word].hash, 1)
        return self.settle()

    cdef int choose(self, int alike) noexcept:
        """Among the words with the hash of `alike`, return the one that gives the lowest hash sum when singled out."""
        cdef Role* saved = self.roles + self.size
        cdef long long start = self.work
        cdef atom_t total, lowest = ~<atom_t>0
        cdef int word, other, best = alike
        memcpy(saved, self.roles, self.size * sizeof(Role))
        for word in range(self.size):
            if saved[word].hash == saved[alike].hash and self.trial_work < MAX_WORK:
                self.single_out(word)
                total, self.trial_work, self.work = 0, self.trial_work + self.work - start + self.size, start
                for other in range(self.size):
                    total += self.roles[other].hash
                if total < lowest:
                    best, lowest = word, total
                memcpy(self.roles, saved, self.size * sizeof(Role))
        return best

    def hashes(self):
        """Map the index of each word that a constraint names to a unique hash."""
        cdef int index, alike = self.settle()
        while alike != NONE and self.work < MAX_WORK:
            alike = self.single_out(self.choose(alike))
        return {
            index: fold(self.roles[index].hash, index * (alike != NONE))
            for index in range(self.size) if self.roles[index].named
        }
