"""From a typed line to its sentences' tokens, and from the network's choices back to text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from linearize.core.casing import with_capital
from linearize.core.sentence import Spaced
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.finishing.capitals import first_word, takes_capital
from linearize.finishing.splitter import Split, Splitter
from .offer import CLIPPED, Offer

INCIDENTAL = lexicon.listed("a an the , to")  # Readings that differ only in these say the same.


class Token(NamedTuple):
    form: str  # as it is written
    seen: str  # as the network knows it
    source: int | None = None  # its index among the line's tokens; None if it was added
    is_changed: bool = False  # in more than its capitals


def typed_sentences(split: Split) -> list[list[Token]]:
    forms = split.forms
    return [[Token(forms[at], split.seen[at], at) for at in each] for each in split.sentences(needs_capital=False)]


def spelt(typed: Sequence[Token], offer: Offer, order: Sequence[int], seen: Sequence[str], forms: Forms) -> list[Token]:
    """The tokens of one result of the search, with `a` fitted to the next sound and a capital at the start."""
    tokens = []
    for place, (index, form) in enumerate(zip(order, seen, strict=True)):
        if index >= len(typed):
            added = forms.article(seen[place + 1 : place + 5]) if form in ("a", "an") else form
            added = "'" if added == "'s" and place and seen[place - 1].endswith("s") else added
            tokens.append(Token(added, added))
        elif form.lower() != (token := typed[index]).seen.lower():
            is_changed = form != offer.choices[index][0] or token.form.lower() not in CLIPPED
            tokens.append(Token(form.replace(" ", ""), form, token.source, is_changed))
        else:
            written = token.form if form == token.seen else recased(token.form, form)
            tokens.append(token._replace(form=written, seen=form))
    first = first_word([token.form for token in tokens], 0)
    if takes_capital(tokens[first].form):
        tokens[first] = tokens[first]._replace(form=with_capital(tokens[first].form))
    return tokens


def recased(written: str, model: str) -> str:
    """The typed spelling, with its own apostrophe, in the model's capitals."""
    return written.upper() if model.isupper() else written.lower() if model.islower() else with_capital(written)


def gist_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.seen for token in tokens if token.source is not None or token.seen not in INCIDENTAL)


def spaced(tokens: Sequence[Token], split: Split, splitter: Splitter) -> tuple[str, list[Spaced]]:
    """The text and its spacing. Tokens that were typed side by side keep what stood between them."""
    spacing, spans = splitter.space_out([token.form for token in tokens]), split.spans
    pieces = [split.line[: spans[0][0]]]
    for place, (left, right) in enumerate(pairwise(tokens)):
        gap = " " * (spacing[place].space_after and right.form not in ("'s", "'"))
        if left.source is not None and right.source == left.source + 1:
            gap = split.line[spans[left.source][1] : spans[left.source + 1][0]]
        spacing[place] = spacing[place]._replace(space_after=bool(gap))
        pieces += [left.form, gap]
    return "".join([*pieces, tokens[-1].form, split.line[spans[-1][1] :]]), spacing
