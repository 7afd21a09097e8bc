"""The commas and spaces of an ordered sentence. A comma is known by the place of the word after it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linearize.core.sentence import Spaced
from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import SUBJECTS
from linearize.english.grammar.verbs import GERUND, PARTICIPLE
from .fronting import is_of_degree, is_restrictive
from .ordering import ADVERBIALS
from .tree import Phrase

SET_OFF = ("vocative", "discourse", "parataxis")
RELATIONS = frozenset([*SET_OFF, *ADVERBIALS, "conj", "appos", "acl"])
CORE = ("expl", *SUBJECTS, "aux", "cop")
ADDED_MARKS, CLITICS = frozenset([",", ".", "?", "!", "'s", "’s"]), lexicon.NEGATORS - {"not"}
CONTRASTING = lexicon.listed("although though whereas")
LIGHT_ADVERBS = lexicon.listed("then now so here there also soon sometimes often maybe perhaps please only just")


class Comma(NamedTuple):
    place: int
    head: Phrase
    is_usage: bool = False  # whether grammar would also allow it to be left out


def list_commas(ordered: Sequence[Phrase]) -> dict[int, Comma]:
    """None stands at either end or beside another mark, so the second of a pair merges with a full stop."""
    places, commas = {node.index: place for place, node in enumerate(ordered)}, dict[int, Comma]()
    for node in ordered:
        if node.relation in RELATIONS and node.head:
            spanned = [places[each.index] for each in node.subtree() if each.index in places]
            for comma in commas_of(node, node.head, min(spanned), max(spanned) + 1, places):
                if 0 < comma.place < len(ordered) and is_free(*ordered[comma.place - 1 : comma.place + 1]):
                    commas[comma.place] = min(comma, commas.get(comma.place, comma), key=lambda each: each.is_usage)
    return commas


def is_free(left: Phrase, right: Phrase) -> bool:
    is_marked = (
        left.form[-1] in ",;:(–—-" or (right.upos == "PUNCT" and right.form not in "\"“‘'") or right.xpos == "POS"
    )
    return not is_marked


def commas_of(node: Phrase, head: Phrase, start: int, end: int, places: dict[int, int]) -> Iterator[Comma]:
    relation = node.relation
    if relation == "conj":
        if not node.labelled("cc"):
            yield Comma(start, node)
        elif node.first("expl", *SUBJECTS) and not head.head:
            yield Comma(start, node, is_usage=True)
    elif relation in ADVERBIALS:
        yield from around_adverbial(node, head, start, end, places)
    elif is_set_off(node) and not any(each.form in "(-–—" for each in node.children):
        yield from (Comma(start, node), Comma(end, node))


def is_set_off(node: Phrase) -> bool:
    return node.lemma != "please" if node.relation in SET_OFF else not is_restrictive(node)


def around_adverbial(node: Phrase, clause: Phrase, start: int, end: int, places: dict[int, int]) -> Iterator[Comma]:
    if not clause.frame or node.is_fronted or node.is_negator or is_of_degree(node, clause):
        return
    core = (places[each.index] for each in clause.children if each.relation in CORE and each.index in places)
    opening, is_clause = min([places[clause.index], *core]), node.relation == "advcl"
    if end <= opening:
        if node.children or node.lemma not in LIGHT_ADVERBS | lexicon.MID_ADVERBS:
            yield Comma(end, node, is_usage=not is_clause)
    elif (is_clause and (end <= places[clause.index] or is_afterthought(node))) or node.lemma == "however":
        yield from (Comma(start, node), Comma(end, node))


def is_afterthought(clause: Phrase) -> bool:
    markers = {each.lemma for each in clause.dependents("mark")}
    is_participle = clause.frame is not None and clause.frame.form in (GERUND, PARTICIPLE)
    return bool(markers & CONTRASTING) or (
        is_participle and not markers and not any(c.is_fronted for c in clause.children)
    )


def plain_spacing(forms: Sequence[str]) -> list[Spaced] | None:
    """For words and the marks that rules add. Any other mark needs the detokenizer."""
    if not all(
        form in ADDED_MARKS or (form[0].isalnum() and form[-1].isalnum() and form not in CLITICS) for form in forms
    ):
        return None
    pairs = enumerate(zip(forms, [*forms[1:], ""], strict=True))
    return [
        Spaced(at, at + 1, form, after not in ADDED_MARKS and (form, after) != ("can", "not"))
        for at, (form, after) in pairs
    ]
