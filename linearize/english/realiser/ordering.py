"""From slots to an order: the whole order if grammar and the input decide it, and else constraints for an engine."""

from collections.abc import Sequence
from itertools import pairwise

from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import VERBS
from . import slots
from .fronting import is_of_degree
from .slots import Slot, at
from .tree import Phrase, is_time_adverbial

ADVERBIALS = ("obl", "advmod", "advcl")
POSTMODIFIERS = (*ADVERBIALS, "nmod", "acl", "appos", "xcomp", "ccomp")
OPEN = (slots.CONJUNCTION, slots.FINAL_MARK - 1)


def slot_of(node: Phrase, head: Phrase, is_relaxed: bool) -> Slot:
    """For a word that no rule has placed. If `is_relaxed`, adverbials go wherever the input's constraints want them."""
    relation, lin = node.relation, node.word.lin
    if lin and relation in POSTMODIFIERS and node.label != "nmod:poss" and (lin > 0 or head.frame):
        return shifted(pinned_slot(node, head), head if relation in ADVERBIALS else None)
    if relation in ADVERBIALS:
        return slots.ANYWHERE if is_relaxed else adverbial_slot(node, head)
    if place := special_place(node, head):
        return at(place)
    return slots.BY_LABEL.get(node.label) or slots.BY_LABEL.get(relation, OPEN)


def shifted(slot: Slot, clause: Phrase | None) -> Slot:
    return (slot[0] + clause.shift, slot[1] + clause.shift) if clause else slot


def pinned_slot(node: Phrase, head: Phrase) -> Slot:
    """`lin` puts a modifier on one side. On the left it opens the clause, though an adverb may follow the subject."""
    if (node.word.lin or 0) > 0:
        return at(slots.PINNED)
    opening = slots.FRONTED if head.first_conjunct().relation == "root" else slots.QUESTION_WORD + 1
    return opening, slots.MID_ADVERB if node.relation == "advmod" else opening


def adverbial_slot(node: Phrase, head: Phrase) -> Slot:
    """Only a main clause that is no question can open with one."""
    is_adverb = node.relation == "advmod"
    if is_adverb and head.upos not in VERBS and (not head.frame or is_of_degree(node, head)):
        is_before = head.upos in ("ADJ", "ADV", "NUM") and node.lemma not in ("enough", "ago")
        return at(slots.INTENSIFIER) if is_before else slots.ANYWHERE
    if not head.frame:
        is_measure = node.label == "obl:unmarked" and head.upos in ("ADJ", "ADV")
        return at(slots.NUMERAL) if is_measure else slots.AFTER_OBJECT
    if node.label == "obl:unmarked" and head.upos == "ADJ" and node.first("nummod"):
        return at(slots.NUMERAL)
    if is_adverb and node.lemma in lexicon.MID_ADVERBS:
        return at(slots.AFTER_BE + 2 if head.is_finite_be else slots.MID_ADVERB + head.shift)
    may_open = not head.head and not head.is_inverted and not any(child.is_fronted for child in head.children)
    if is_adverb and not node.first("obl", "advcl") and "Degree" not in node.feats:
        return slots.ANYWHERE if may_open else shifted(slots.AFTER_SUBJECT, head)
    is_free = node.relation == "advcl" or (not node.first("case") and is_time_adverbial(node))
    return slots.ANYWHERE if may_open and is_free else shifted(slots.AFTER_OBJECT, head)


def special_place(node: Phrase, head: Phrase) -> float | None:
    relation, lemma = node.relation, node.lemma
    if relation == "mark" and lemma == "to":
        return slots.TO
    if (
        relation == "amod"
        and (lemma in lexicon.SEQUENCING or node.feats.get("Degree") == "Sup")
        and head.first("nummod")
    ):
        return slots.SEQUENCING
    if relation == "amod" and (node.first("obl", "xcomp", "ccomp", "advcl") or head.lemma in lexicon.OTHER_PRONOUNS):
        return slots.MODIFIER
    if relation == "det" and lemma in ("all", "both", "half", "such") and len(head.dependents("det", "nmod")) > 1:
        return slots.PREDETERMINER
    if relation == "nummod" and (head.lemma in "$£€¥" or (node.word.lin or 0) > 0 or head.upos == "PROPN"):
        return slots.NAME
    if node.label == "compound:prt" and (taken := head.first("obj")) and taken.is_personal:
        return slots.LATE_PARTICLE
    if relation == "xcomp" and not node.frame:
        return slots.COMPLEMENT
    if lemma == "," and head.relation in ("conj", "appos", "acl") and len(head.dependents("punct")) == 1:
        return slots.OPENING_MARK
    return None


def lift_comparisons(adjective: Phrase) -> None:
    """What a compared adjective is compared with follows the noun: a bigger house than ours."""
    for standard in adjective.dependents("obl", "advcl"):
        if adjective.head and any(each.lemma in ("than", "as") for each in standard.dependents("case", "mark")):
            standard.attach(adjective.head)
            standard.slot = at(slots.MODIFIER + 0.5)


def members_of(head: Phrase) -> list[tuple[Slot, Phrase]]:
    """The head and those of its dependents that have a slot, from left to right as far as that is decided."""
    members = [(child.slot, child) for child in head.children if child.slot]
    members.append((at(slots.HEAD), head))
    members.sort(key=lambda member: (member[0], (member[1] is not head and member[1].word.lin) or 0))
    for turn in range(1, len(members)):
        if members[turn - 1][0] == members[turn][0] and (members[turn][1].word.before or members[turn][1].later):
            return in_given_order(members)
    return members


def in_given_order(members: list[tuple[Slot, Phrase]]) -> list[tuple[Slot, Phrase]]:
    """Within a slot, a word comes the earlier the longer the chain of siblings that it is to precede."""
    by_index, depths = {node.index: node for _, node in members}, dict[int, int]()
    for _, node in members:
        path = list[Phrase]()
        while node.index not in depths and (following := next_of(node, by_index)) and len(path) < len(members):
            path.append(node)
            node = following
        depth = depths.setdefault(node.index, 0)
        depths.update((each.index, depth + height) for height, each in enumerate(reversed(path), 1))
    return sorted(members, key=lambda member: (member[0], member[1].word.lin or 0, -depths[member[1].index]))


def next_of(node: Phrase, siblings: dict[int, Phrase]) -> Phrase | None:
    named = (siblings[number - 1] for number in node.word.before or () if number - 1 in siblings)
    return next(iter(node.later), None) or next(named, None)


def precedes(first: tuple[Slot, Phrase], second: tuple[Slot, Phrase]) -> bool:
    (slot, node), (other_slot, other) = first, second
    is_marked = node.word.lin and other.word.lin and node.word.lin < other.word.lin
    is_named = other.index + 1 in (node.word.before or ()) or other in node.later
    return slot[1] < other_slot[0] or (bool(is_marked or is_named) and slot == other_slot)


def whole_order(root: Phrase) -> list[int] | None:
    """The indices of the tree's words from left to right, unless something is left to usage."""
    order, stack = [], [(root, False)]
    while stack:
        node, is_ready = stack.pop()
        if is_ready or not node.children:
            order.append(node.index)
            continue
        members = members_of(node)
        if len(members) <= len(node.children) or not all(precedes(*pair) for pair in pairwise(members)):
            return None
        stack += [(member, member is node) for _, member in reversed(members)]
    return order


def precedences(nodes: Sequence[Phrase]) -> list[list[int]]:
    """For each word, the numbers of the siblings, or of the head or dependents, that must come after it."""
    later: list[list[int]] = [[each.index + 1 for each in node.later] for node in nodes]
    for head in nodes:
        members = [(slot, node) for slot, node in members_of(head) if not node.word.optional]
        for turn, ((_, end), node) in enumerate(members):
            following = [(slot, other) for slot, other in members[turn + 1 :] if slot[0] > end]
            nearest_end = min((slot[1] for slot, _ in following), default=end)
            later[node.index] += [other.index + 1 for slot, other in following if slot[0] <= nearest_end]
    return later
