"""A parsed sentence as a list of tokens that can be moved, added and removed, each with the space before it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from linearize.completion.draft import ADDED
from linearize.core.casing import cased_like, with_capital
from linearize.core.sentence import Word
from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import SPACY_LABELS, Constituent, as_dict


class CannotChange(Exception):
    """The sentence cannot take the change. The message says why."""


class Token(Constituent):
    space = " "
    previous: "Token | None" = None  # in the sentence as it came
    opens = False  # whether it is a mark that touches the next word, as an opening bracket does
    is_added = False

    @property
    def is_word(self) -> bool:
        return any(map(str.isalnum, self.form))

    @property
    def leans_left(self) -> bool:
        return not self.space and (not self.is_word or self.lemma in lexicon.NEGATORS or self.form[0] in "'’")

    def respell(self, form: str, xpos: str | None = None, feats: str | None = None) -> None:
        """It keeps its capitals, and no longer leans on the word before it. `feats` replace those of their names."""
        if form.lower() != self.form.lower():
            if not self.space and self.previous and self.previous.is_word:
                self.space = " "
            is_plain = self.form in ("I", "A") or not self.form[0].isalpha() or not form.islower()
            self.form = form if is_plain else cased_like(form, self.form)
        self.xpos, self.feats = xpos or self.xpos, self.feats | as_dict(feats)


class Tokens(list[Token]):
    def __init__(self, words: Sequence[Word], spaces: Sequence[str]) -> None:
        """`spaces` has what stands before each word."""
        super().__init__(Token.all_of(words))
        for token, space in zip(self, spaces, strict=True):
            token.space = space
        for left, right in pairwise(self):
            right.previous, left.opens = (
                left,
                not (left.is_word or right.space) and bool(left.space or not left.previous),
            )
        self.start, self.first_word = spaces[0], next((token for token in self if token.is_word), self[0])
        self.has_capital = self.first_word.form[0].isupper()
        self.is_spacy = any(word.label == "ROOT" for word in words)

    def span(self, head: Token) -> list[Token]:
        """From the first word of its phrase to the last. A mark at either end stays, unless it is one of a pair."""
        places = sorted(map(self.index, (token for token in head.subtree() if token.form not in ",.;:!?")))
        if not places:
            return [head]
        span, following = self[places[0] : places[-1] + 1], self[places[-1] + 1 :][:1]
        is_paired = sum(token.form == "," for token in span) % 2 and not head.first("conj")
        return span + [token for token in following if token.form == "," and is_paired]

    def move(self, moved: Sequence[Token], before: Token | None) -> None:
        """To just before another token, or to the end."""
        if before not in moved:
            self[:] = [token for token in self if token not in moved]
            place = self.index(before) if before else len(self)
            self[place:place] = moved

    def after(self, token: Token) -> Token | None:
        return next(iter(self[self.index(token) + 1 :]), None)

    def add(self, form: str, upos: str, xpos: str, label: str, head: Token, before: Token | None) -> Token:
        token = Token(Word(form, lemma=form, upos=upos, xpos=xpos, label=label), -1)
        token.is_added = True
        token.attach(head)
        self.move([token], before)
        return token

    def drop(self, tokens: Iterable[Token]) -> None:
        for token in list(tokens):
            self.remove(token)
            if token.head:
                token.head.children.remove(token)
            heir = token.head or token.children[0]
            heir.head = heir.head if token.head else None
            for child in [each for each in token.children if each is not heir]:
                child.attach(heir)

    def finished(self) -> tuple[list[Word], list[str]]:
        """The words and the space before each. The first capital goes to the word that is now first."""
        first, old = next((token for token in self if token.is_word), self[0]), self.first_word
        if self.has_capital and first is not old and not keeps_capital(old):
            old.form = old.form[0].lower() + old.form[1:]
        if self.has_capital and first.form.islower():
            first.form = with_capital(first.form)
        numbers = {token: number for number, token in enumerate(self, 1)}
        words = [self.as_word(token, numbers[token.head] if token.head else 0) for token in self]
        return words, [self.start, *(space_between(*pair) for pair in pairwise(self))]

    def as_word(self, token: Token, head: int) -> Word:
        word, label = token.word, token.label
        if not token.is_added and label == Token(word, 0).label:
            label = word.label
        elif self.is_spacy:
            label = "neg" if token.is_negator else SPACY_LABELS.get(label or "", label)
        is_same = token.xpos == word.xpos and token.feats == Token(word, 0).feats
        feats = "|".join(f"{name}={token.feats[name]}" for name in sorted(token.feats, key=str.lower)) or None
        return Word(
            token.form,
            lemma=word.lemma,
            upos=token.upos,
            xpos=token.xpos,
            feats=word.feats if is_same else feats,
            head=head,
            label=label,
            misc=ADDED if token.is_added else word.misc,
            phrase_head=word.phrase_head,
            input_id=None if token.is_added else token.index + 1,
        )


def keeps_capital(token: Token) -> bool:
    is_name = token.upos == "PROPN" and token.lemma not in lexicon.DETERMINERS
    is_named_so = (token.word.lemma or "")[:1].isupper() or token.form[1:] != token.form[1:].lower()
    return (
        (token.form.isupper() and token.form != "A") or is_name or (is_named_so and token.upos not in ("PRON", "AUX"))
    )


def space_between(left: Token, right: Token) -> str:
    if right.previous is left:
        return right.space
    return "" if left.opens or (right.leans_left and not right.opens) else " "
