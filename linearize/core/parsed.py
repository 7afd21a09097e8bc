"""Words from spaCy's and Stanza's objects, which are known by their attributes so that neither need be installed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, NamedTuple, Protocol, runtime_checkable

from ._word import MAX_WORDS, Word

Place = tuple[Hashable, int]  # a document, and a number that rises from sentence to sentence in it


@runtime_checkable
class Parsed(Protocol):
    """A spaCy Doc or Span, or a Stanza Sentence or Document."""

    @property
    def ents(self) -> Any: ...


class ParsedWord(NamedTuple):
    word: Word  # without its head
    sentence: Place
    number: int  # the parser's own, which is unique only within the sentence
    ancestors: Sequence[int] | None  # their numbers, nearest first; None if the text was not parsed


def parsed_words(given: Any) -> list[Any] | None:
    """From a document, a sentence or any run of a parser's tokens. Other items stay; None if it has no items."""
    if isinstance(given, Iterable):
        items = given
    elif hasattr(given, "sentences"):
        items = (word for sentence in given.sentences for word in sentence.words)
    elif hasattr(given, "words"):
        items = given.words
    else:
        return None
    found = list(islice(read_items(items), MAX_WORDS + 1))  # These are enough to be refused.
    parsed = {number: item for number, item in enumerate(found, 1) if isinstance(item, ParsedWord)}
    for number, word in linked(parsed) if parsed else ():
        found[number - 1] = word
    return found


def read_items(items: Iterable[Any]) -> Iterator[Any]:
    sentence, seen = 0, set[int]()
    for item in items:
        if isinstance(item, str | Word):
            yield item
        elif hasattr(item, "dep_"):
            if item.text.strip():
                yield from_spacy(item)
        elif hasattr(item, "deprel") or (hasattr(item, "words") and hasattr(item, "id")):
            for word in getattr(item, "words", [item]):  # One of Stanza's tokens has one word or several.
                if word.id in seen:
                    sentence, seen = sentence + 1, set()
                seen.add(word.id)
                yield from_stanza(word, sentence)
        else:
            yield item


def from_spacy(token: Any) -> ParsedWord:
    """White space is no word, so what hangs from it goes to its head."""
    above, top = list[Any](), token
    while top.head.i != top.i and len(above) < MAX_WORDS:  # A root is its own head. The limit ends a cycle.
        above.append(top := top.head)
    word = new_word(token.text, token.lemma_, token.pos_, token.tag_, str(token.morph), token.dep_)
    ancestors = [each.i for each in above if each.text.strip()]
    sentence = id(getattr(token, "doc", None)), top.i if len(above) < MAX_WORDS else -1
    return ParsedWord(word, sentence, token.i, ancestors if ancestors or token.dep_ else None)


def from_stanza(given: Any, turn: int) -> ParsedWord:
    """A word that does not know its sentence is in the `turn`th, as counted by the numbers that came again."""
    word = new_word(given.text, given.lemma, given.upos, given.xpos, given.feats, given.deprel)
    word = replace(word, phrase_head=0) if " " in word.form else word  # It is one word, as in CoNLL-U.
    owner, ancestors = getattr(given, "sent", None), [given.head] if given.head else []
    if owner is None:
        return ParsedWord(word, (None, turn), given.id, None if given.head is None else ancestors)
    while ancestors and len(ancestors) < MAX_WORDS and (head := owner.words[ancestors[-1] - 1].head):
        ancestors.append(head)
    place = (id(owner), 0) if getattr(owner, "index", None) is None else (id(owner.doc), owner.index)
    return ParsedWord(word, place, given.id, None if given.head is None else ancestors)


def new_word(text: str, *values: str | None) -> Word:
    lemma, upos, xpos, feats, label = (None if value in ("", "_") else value for value in values)
    return Word(" ".join(text.split()), lemma=lemma, upos=upos, xpos=xpos, feats=feats, label=label)


def linked(parsed: dict[int, ParsedWord]) -> Iterator[tuple[int, Word]]:
    """Each word with its head, by their numbers in the input. Several sentences stay apart, and come out in turn."""
    numbers = {(each.sentence, each.number): number for number, each in parsed.items()}
    heads: dict[int, int | None] = dict.fromkeys(parsed)
    members: dict[Place, list[int]] = defaultdict(list)
    for number, (_, sentence, _, ancestors) in parsed.items():
        if ancestors is not None:
            heads[number] = numbers.get((sentence, ancestors[0])) if ancestors else 0
            members[sentence].append(number)
    before: dict[int, set[int]] = defaultdict(set)
    if len(sentences := in_turn(members, heads)) > 1:
        roots = [close_tree(sentence, parsed, numbers, heads) for sentence in sentences]
        for (earlier, first_root), (later, second_root) in pairwise(zip(sentences, roots, strict=True)):
            for number in earlier:
                before[number].add(second_root)
            before[first_root].update(later)
    for number, each in parsed.items():
        yield number, replace(each.word, head=heads[number], before=sorted(before[number]))


def in_turn(members: dict[Place, list[int]], heads: dict[int, int | None]) -> list[list[int]]:
    """The words of each sentence. A subtree that is all that comes from its document is a phrase for another."""
    counts = Counter(document for document, _ in members)
    ranks = {document: rank for rank, document in enumerate(counts)}
    return [
        members[place]
        for place in sorted(members, key=lambda place: (ranks[place[0]], place[1]))
        if counts[place[0]] > 1 or [heads[number] for number in members[place] if not heads[number]] != [None]
    ]


def close_tree(
    sentence: list[int],
    parsed: dict[int, ParsedWord],
    numbers: dict[tuple[Place, int], int],
    heads: dict[int, int | None],
) -> int:
    """Give every word a head in its own sentence, or it could join another; and return the root.

    A word whose head was left out hangs from its nearest ancestor. If the root was, the largest subtree has it.
    """
    sizes = Counter[int]()
    for number in sentence:
        above = (numbers.get((parsed[number].sentence, each)) for each in parsed[number].ancestors or ())
        kept = [each for each in above if each]
        heads[number] = kept[0] if kept else heads[number]
        sizes[kept[-1] if kept else number] += 1
    tops = [number for number in sentence if not heads[number]] or sentence[:1]
    root = max(
        tops, key=lambda top: (heads[top] == 0, sizes[top], parsed[top].word.form[0].isalnum(), -parsed[top].number)
    )
    heads.update({top: 0 if top == root else root for top in tops if not heads[top]})
    return root
