"""Rules: a local configuration and one order of it. They are induced from trees, stored, and printed."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from linearize.encoding._bag import Bag
from linearize.language._spelling import word_key
from linearize.storage.model_file import Part, as_array

HEAD = 1  # the label atom of a family's head; 0 is a missing label or tag


class Symbol(NamedTuple):
    """A head or a dependent as the grammar sees it, in atoms."""

    label: int
    fine: int
    coarse: int


# A subtree comes out as blocks of adjacent words, with gaps between them. A layout lists each block's pieces,
# and a piece is (member index, index of that member's block).
Layout = tuple[tuple[tuple[int, int], ...], ...]
Configuration = tuple[Symbol, ...]  # sorted


class Pattern(NamedTuple):
    members: tuple[Symbol, ...]  # in the surface order of the members' head words
    layout: Layout | None  # None if neither the subtree nor a dependent's has a gap


class Family(NamedTuple):
    """A head and its dependents. Both tuples start with the head."""

    tokens: tuple[int, ...]
    members: tuple[Symbol, ...]

    @property
    def labelled(self) -> bool:
        return all(member.label for member in self.members)


def families(bag: Bag) -> list[Family]:
    """The family of each token of a full tree. Heads come before their dependents."""
    rows = bag.outline()
    tokens = [[index] for index in range(len(rows))]
    members = [[Symbol(HEAD, fine, coarse)] for _, _, _, _, _, fine, coarse in rows]
    for index, (head, _, _, _, label, fine, coarse) in enumerate(rows[1:], 1):
        tokens[head].append(index)
        members[head].append(Symbol(label, fine, coarse))
    return [Family(tuple(each), tuple(kinds)) for each, kinds in zip(tokens, members, strict=True)]


def patterns(bag: Bag) -> Iterator[tuple[Family, Pattern]]:
    """The rule that each head shows in the input's own order."""
    positions = bag.sources
    starts = [[(position, position + 1)] for position in positions]  # each subtree's blocks, as ranges
    for family in reversed(families(bag)):
        if len(family.tokens) == 1:
            continue
        ranked = sorted(zip(family.tokens, family.members, strict=True), key=lambda pair: positions[pair[0]])
        pieces = sorted(
            (start, end, index, block)
            for index, (token, _) in enumerate(ranked)
            for block, (start, end) in enumerate(starts[token])
        )
        ranges: list[tuple[int, int]] = []
        layout: list[list[tuple[int, int]]] = []
        for start, end, index, block in pieces:
            if not ranges or ranges[-1][1] != start:
                ranges.append((start, end))
                layout.append([])
            ranges[-1] = (ranges[-1][0], end)
            layout[-1].append((index, block))
        starts[family.tokens[0]] = ranges
        gapped = len(layout) > 1 or len(pieces) > len(ranked)
        yield family, Pattern(tuple(member for _, member in ranked), tuple(map(tuple, layout)) if gapped else None)


@lru_cache(1 << 16)
def generalise(member: Symbol, *, fine: bool, labelled: bool) -> Symbol:
    label = member.label if labelled or member.label == HEAD else 0
    return Symbol(label, member.fine if fine else member.coarse, member.coarse)


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One order of a configuration, with its count in the treebank and its share of the configuration's."""

    order: str
    count: int
    probability: float
    tags: tuple[str, ...]
    labels: tuple[str, ...]


class RuleSet:
    """The patterns of a treebank with their counts, and the names behind their atoms."""

    def __init__(self, counts: Counter[Pattern], names: Iterable[str]) -> None:
        self.counts = counts
        self.names = {word_key(name): name for name in names}

    @classmethod
    def induce(cls, bags: Iterable[Bag], names: Iterable[str]) -> "RuleSet":
        return cls(Counter(pattern for bag in bags for _, pattern in patterns(bag)), names)

    def pack(self) -> Part:
        members = sorted({member for pattern in self.counts for member in pattern.members})
        ids = {member: index for index, member in enumerate(members)}
        rules = [
            [count, [ids[each] for each in pattern.members], pattern.layout] for pattern, count in self.counts.items()
        ]
        content = {"names": list(self.names.values()), "members": members, "rules": rules}
        return Part({}, {"rules": as_array(content)})

    @classmethod
    def unpack(cls, part: Part) -> "RuleSet":
        content = json.loads(part.arrays["rules"].tobytes())
        members = [Symbol(*map(int, member)) for member in content["members"]]
        if not all(0 <= atom < 2**64 for member in members for atom in member):
            raise ValueError("a tag or label is out of range")
        counts: Counter[Pattern] = Counter()
        for count, ids, layout in content["rules"]:
            blocks = tuple(tuple((int(index), int(block)) for index, block in pieces) for pieces in layout or ())
            pattern = Pattern(tuple([members[index] for index in ids]), blocks or None)
            heads = [member.label for member in pattern.members].count(HEAD)
            if not 1 <= count < 2**31 or heads != 1 or not is_whole(pattern):
                raise ValueError("a rule is malformed")
            counts[pattern] = int(count)
        return cls(counts, content["names"])

    def generalised(self, *, fine: bool, labelled: bool) -> Counter[Pattern]:
        counts: Counter[Pattern] = Counter()
        for (members, layout), count in self.counts.items():
            seen = tuple([generalise(member, fine=fine, labelled=labelled) for member in members])
            counts[Pattern(seen, layout)] += count
        return counts

    def listing(self, *, fine: bool) -> list[Rule]:
        """Most frequent first."""
        counts, totals = self.generalised(fine=fine, labelled=True), Counter[tuple[Symbol, ...]]()
        for pattern, count in counts.items():
            totals[tuple(sorted(pattern.members))] += count
        return [
            Rule(
                order=self.describe(pattern),
                count=count,
                probability=count / totals[tuple(sorted(pattern.members))],
                tags=self.named(tag for member in pattern.members for tag in member[1:]),
                labels=self.named(member.label for member in pattern.members),
            )
            for pattern, count in counts.most_common()
        ]

    def named(self, atoms: Iterable[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names[atom] for atom in atoms if atom in self.names))

    def describe(self, pattern: Pattern) -> str:
        """Like `det/DT [NN] | acl/VBG`: the head is in brackets, `|` is a split, and `#2` marks a second block."""
        words = []
        for member in pattern.members:
            label, tag = (self.names.get(atom, "_") for atom in member[:2])
            words.append(f"[{tag}]" if member.label == HEAD else f"{label}/{tag}")
        if pattern.layout is None:
            return " ".join(words)
        blocks = fan_outs(pattern.layout, len(words))
        return " | ".join(
            " ".join(words[index] + (f"#{block + 1}" if blocks[index] > 1 else "") for index, block in pieces)
            for pieces in pattern.layout
        )


def fan_outs(layout: Layout, size: int) -> Sequence[int]:
    """How many blocks the layout expects of each member."""
    used = Counter(index for pieces in layout for index, _ in pieces)
    return [used[index] for index in range(size)]


def is_whole(pattern: Pattern) -> bool:
    """Whether the layout uses each block of each member once, and so can neither lose nor repeat a word."""
    if pattern.layout is None:
        return True
    blocks = fan_outs(pattern.layout, len(pattern.members))
    expected = [(index, block) for index, count in enumerate(blocks) for block in range(count or 1)]
    return sorted(piece for pieces in pattern.layout for piece in pieces) == expected
