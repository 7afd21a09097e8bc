"""What the grammar knows of a configuration: its edited, fine and coarse rules, and its orders' probabilities."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from enum import StrEnum, auto
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, Self

from ._sequences import SequenceModel, Sequences
from .rules import Configuration, Pattern, RuleSet, Symbol, generalise

CLOSED_SHARE = 0.25  # this share of a gap rule's count goes to the same order without gaps, which always fits
REMEMBERED = 20_000  # the number of distributions to cache
Rules = list[tuple[Pattern, float]]  # the rules of one configuration, with their counts
Table = dict[Configuration, Rules]


class Switches(NamedTuple):
    backoff: bool
    smoothing: bool
    rerank: bool
    gaps: bool

    @classmethod
    def among(cls, options: Mapping[str, object]) -> "Switches":
        return cls(*[bool(options.get(name, True)) for name in cls._fields])


class Level(StrEnum):
    """Which tags of a member count."""

    FINE = auto()  # both XPOS and UPOS
    COARSE = auto()
    XPOS = auto()  # all that a printed fine rule shows


class Tables:
    """The rules by configuration, and the sequence model; all with labels, or all without."""

    def __init__(self, rules: RuleSet, labelled: bool) -> None:
        self.labelled = labelled
        fine, coarse = (rules.generalised(fine=fine, labelled=labelled) for fine in (True, False))
        self.levels = {Level.FINE: by_configuration(fine), Level.COARSE: by_configuration(coarse)}
        self.edits: Table = {}
        orders: Counter[tuple[Symbol, ...]] = Counter()
        for pattern, count in fine.items():
            orders[pattern.members] += count
        self.model = SequenceModel(orders)
        self.distribution = lru_cache(REMEMBERED)(partial(Distribution, self))

    def with_edits(self, edits: Mapping[Pattern, float]) -> Self:
        weights: dict[Pattern, float] = {}
        for (members, layout), weight in edits.items():
            pattern = Pattern(tuple(self.view(members, Level.FINE)), layout)
            weights[pattern] = weights.get(pattern, 0) + weight
        edited = copy(self)
        edited.edits = by_configuration(weights)
        edited.distribution = lru_cache(REMEMBERED)(partial(Distribution, edited))
        return edited

    def view(self, members: Sequence[Symbol], level: Level) -> Sequence[Symbol]:
        if level is Level.XPOS:
            members = [Symbol(label, fine, fine) for label, fine, _ in members]
        if level is not Level.COARSE and self.labelled:
            return members
        return [generalise(member, fine=level is not Level.COARSE, labelled=self.labelled) for member in members]

    def edited(self, members: Sequence[Symbol]) -> tuple[Level, Rules] | None:
        for level in (Level.XPOS, Level.COARSE) if self.edits else ():
            if rules := self.edits.get(tuple(sorted(self.view(members, level)))):
                return level, rules
        return None

    def covering(self, members: Sequence[Symbol], backoff: bool) -> Iterator[tuple[Level, Rules]]:
        """Yield the levels that have rules for the configuration, finest first. Edited rules replace all others."""
        if edited := self.edited(members):
            yield edited
            return
        for level in self.levels if backoff else [Level.FINE]:
            if rules := self.levels[level].get(tuple(sorted(self.view(members, level)))):
                yield level, rules


class Distribution:
    """The probabilities of one configuration's orders."""

    def __init__(self, tables: Tables, members: Configuration, options: Switches) -> None:
        copies = Counter(members)
        self.kinds = list(copies)
        self.gapped: list[tuple[float, Level, Pattern]] = []
        self.best: tuple[float, tuple[int, ...]] | None = None
        self.levels: list[tuple[Level, list[tuple[Configuration, float]]]] = []
        self.shares: list[float] = []  # each rule's probability, summed over placements of equal members
        self.tables, self.options, rest = tables, options, 1.0
        smoothed = options.smoothing and not tables.edited(members)
        for level, rules in tables.covering(members, options.backoff):
            total = sum([count for _, count in rules])
            # Witten-Bell: unseen orders count as much as there are kinds of seen ones.
            share = rest * (total / (total + len(rules)) if smoothed else 1)
            rest -= share
            placements = sum(math.lgamma(alike + 1) for alike in Counter(rules[0][0].members).values())
            unit = max(share / total * math.exp(-placements), 1e-300)
            plain: dict[tuple[Symbol, ...], float] = {}
            for pattern, count in rules:
                probability = count * unit
                if pattern.layout and options.gaps:
                    self.gapped.append((math.log(probability * (1 - CLOSED_SHARE)), level, pattern))
                    probability *= CLOSED_SHARE
                plain[pattern.members] = plain.get(pattern.members, 0) + probability
            self.levels.append((level, sorted(plain.items(), key=lambda rule: -rule[1])))
            self.shares += [probability / unit * share / total for _, probability in self.levels[-1][1]]
            if not options.smoothing:
                break
        self.guessed = not (self.levels or options.backoff or options.smoothing)
        self.rest, self.copies = rest, list(copies.values())
        self.earlier: list[set[int]] | None = None

    def sequences(self) -> Sequences:
        levels = [(self.tables.view(self.kinds, level), rules) for level, rules in self.levels]
        model = self.tables.model, self.rest, self.options.backoff, self.options.smoothing
        return Sequences(self.kinds, self.copies, levels, *model, self.earlier)

    def narrowed(self, kinds: list[Symbol], copies: list[int], earlier: list[set[int]]) -> Self:
        """Return a copy with equal members split into kinds, so that each can follow its `earlier` ones.

        No probability changes.
        """
        narrow = copy(self)
        narrow.kinds, narrow.copies, narrow.earlier, narrow.best = kinds, copies, earlier, None
        if not self.rest and next(narrow.sequences(), None) is None:  # no rule allows it
            narrow.levels, narrow.shares, narrow.rest, narrow.guessed = [], [], 1.0, True
        return narrow

    def ranked(self, is_greedy: bool) -> Iterator[tuple[float, tuple[int, ...]]]:
        """The sequences of kinds without gaps, most probable first. Most callers stop at the first, so it is kept."""
        if self.best is not None:
            yield self.best
            yield from islice(self.sequences(), 1, None)
        elif is_greedy:
            yield self.sequences().pop(0)
        else:
            sequences = self.sequences()
            self.best = best = next(sequences)
            yield best
            yield from sequences


def by_configuration(counts: Mapping[Pattern, float]) -> Table:
    table: Table = {}
    for pattern, count in counts.items():
        table.setdefault(tuple(sorted(pattern.members)), []).append((pattern, count))
    return table
