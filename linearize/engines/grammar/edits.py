"""Rules as people edit them: the lines that `linearize rules` prints, with or without count and probability."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile
from typing import NamedTuple

from linearize.core.errors import InputError, input_error
from linearize.core.options import Options
from linearize.storage.files import source_name
from linearize.storage.lines import read_lines
from .rules import HEAD, Configuration, Pattern, Rule, RuleSet, Symbol

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
NUMBERED = re.compile(r"(.+)#([1-9]\d{0,3})")
QUOTED = re.compile(r'(?<![^\t])"([^\t"]*)"(?![^\t])')  # a spreadsheet's cell that has a comma
EXAMPLE = "`det/DT [NN] amod/JJ`"
MAX_COUNT = 2**31
ROUNDING = 0.001  # the largest rounding error of a printed probability


@dataclass(frozen=True)
class RuleLines:
    """What the option `rules` names, read once: workers may not have the file, and a pipe cannot be read again."""

    lines: tuple[str, ...]
    source: str = field(repr=False)

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines)


def with_rules_read(options: Options) -> Options:
    rules = options.get("rules")
    if rules is None or isinstance(rules, RuleLines):
        return options
    if isinstance(rules, str | os.PathLike):
        return options | {"rules": RuleLines(tuple(read_lines(rules)), source_name(rules))}
    if not isinstance(rules, Iterable):
        raise ValueError(f"rules must be a path or a list of rules, not {rules!r}")
    lines = (f"{rule.count} {rule.order}" if isinstance(rule, Rule) else str(rule) for rule in rules)
    return options | {"rules": RuleLines(tuple(lines), "rules")}


class Line(NamedTuple):
    number: int
    pattern: Pattern
    numbers: list[float]  # the first is its weight


def parse_rules(text: RuleLines, known: RuleSet) -> tuple[dict[Pattern, float], str | None]:
    """Return each rule's weight, and any warning. A member's written tag serves as both its fine and coarse tag."""
    parser, configurations = RuleReader(known), defaultdict[Configuration, list[Line]](list)
    for number, content in enumerate(text.lines, 1):
        if (fields := QUOTED.sub(r"\1", content).split()) and not fields[0].startswith("#"):
            try:
                line = parser.parse(number, fields)
            except InputError as error:
                raise input_error(text.source, number, str(error)) from None
            configurations[tuple(sorted(line.pattern.members))].append(line)
    if not configurations:
        raise input_error(text.source, None, f"there are no rules; give one a line, like {EXAMPLE}")
    warning = None
    if doubtful := next((lines for lines in configurations.values() if disagree(lines)), None):
        message = "warning: these probabilities do not fit the counts, which decide; remove the counts to use them"
        warning = str(input_error(text.source, doubtful[0].number, message))
    weights: dict[Pattern, float] = defaultdict(float)
    for line in chain.from_iterable(configurations.values()):
        weights[line.pattern] += line.numbers[0] if line.numbers else 1
    for lines in configurations.values():
        if not any(weights[line.pattern] for line in lines):
            raise input_error(text.source, lines[0].number, "all orders of these words have the weight 0; raise one")
    return {pattern: weight for pattern, weight in weights.items() if weight}, warning


def disagree(lines: list[Line]) -> bool:
    """Whether the probabilities sum to 1 but contradict the counts. Lines that differ only in UPOS sum to more."""
    pairs = [line.numbers for line in lines if len(line.numbers) == 2]
    total, whole = (sum(pair[column] for pair in pairs) for column in range(2))
    if abs(whole - 1) > ROUNDING * len(pairs):
        return False
    return any(abs(count - probability * total) > ROUNDING * total for count, probability in pairs)


class RuleReader:
    """Parses rules. It accepts only tags and labels that the grammar knows, as no other rule could ever apply."""

    def __init__(self, known: RuleSet) -> None:
        members = {member for pattern in known.counts for member in pattern.members}
        self.atoms = {name: atom for atom, name in known.names.items()} | {"_": 0}
        self.labels = {member.label for member in members} | {0}
        self.fine, self.coarse = {member.fine for member in members}, {member.coarse for member in members}

    def parse(self, number: int, fields: list[str]) -> Line:
        numbers = [float(text.replace(",", ".")) for text in takewhile(NUMBER.fullmatch, fields[:2])]
        if not all(0 <= each < MAX_COUNT for each in numbers):
            raise InputError(f"a count or probability is out of range; give one from 0 to {MAX_COUNT - 1:,}")
        pattern = self.pattern(fields[len(numbers) :])
        if [member.label for member in pattern.members].count(HEAD) != 1 or len(pattern.members) < 2:
            raise InputError(f"a rule needs one head, in brackets, and a dependent; write it like {EXAMPLE}")
        tags = {member.fine for member in pattern.members}
        if not (tags <= self.fine or tags <= self.coarse):
            raise InputError("the rule mixes XPOS and UPOS; use one kind of tag in a rule")
        return Line(number, pattern, numbers)

    def pattern(self, fields: list[str]) -> Pattern:
        """Parse a rule's members and layout. A later block goes to the first equal member that still lacks it."""
        members: list[Symbol] = []
        layout: list[list[tuple[int, int]]] = [[]]
        waiting = defaultdict[tuple[Symbol, int], deque[int]](deque)
        for text in fields:
            if text == "|":
                layout.append([])
                continue
            member, block = self.member(text)
            if block <= 1:
                members.append(member)
            elif not waiting[member, block]:
                raise InputError(f"{text!r} has no block {block - 1} before it; number a dependent's blocks from #1")
            index = len(members) - 1 if block <= 1 else waiting[member, block].popleft()
            if block:
                waiting[member, block + 1].append(index)
            layout[-1].append((index, max(block - 1, 0)))
        if any(block == 2 and indices for (_, block), indices in waiting.items()):
            raise InputError("a block #1 has no #2; add that, or remove the number")
        if len(layout) > 1 and not all(layout):
            raise InputError("a `|` has no words on one side; remove it")
        return Pattern(tuple(members), tuple(map(tuple, layout)) if waiting or len(layout) > 1 else None)

    def member(self, text: str) -> tuple[Symbol, int]:
        """Parse one member, and return it with its block number, or 0 if it has none."""
        if text[0] == "[" and text[-1] == "]" and text[1:-1]:
            label, tag, block = HEAD, text[1:-1], 0
        else:
            name, _, tag = text.partition("/")
            if not (name and tag):
                raise InputError(f"{text[:40]!r} is neither LABEL/TAG nor [TAG]; write a rule like {EXAMPLE}")
            numbered = tag not in self.atoms and NUMBERED.fullmatch(tag)
            tag, block = (numbered[1], int(numbered[2])) if numbered else (tag, 0)
            label = self.atom(name, "label", self.labels)
        atom = self.atom(tag, "tag", self.fine, self.coarse)
        return Symbol(label, atom, atom), block

    def atom(self, name: str, kind: str, *known: set[int]) -> int:
        if not any(self.atoms.get(name) in atoms for atoms in known):
            raise InputError(f"the model never saw the {kind} {name[:40]!r}; use those that `linearize rules` prints")
        return self.atoms[name]
