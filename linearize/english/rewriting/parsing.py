"""Parsing typed text for rewriting: its sentences, their tokens, and further parses where the first is doubtful."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

from linearize.core._word import with_form
from linearize.core.sentence import Span, Word
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.finishing.splitter import Split
from .questions import Analyse, Rank, is_operator, question_trees
from .tags import tag_start, tagged_tree

MAX_OTHER_VERBS, MIN_WORDS = 3, 3
FINITE_TAGS = ("VBD", "VBZ", "VBP")
BEFORE_NOUNS = lexicon.listed("a an the my your his her its our their to of for in on with")


class Typed(NamedTuple):
    """One sentence."""

    forms: list[str]
    seen: list[str]  # the same tokens as the model knows them
    spaces: list[str]  # what stands before each


def sentences_of(split: Split) -> list[Typed]:
    """With the treebank's tokens, such as `do` and `n't`."""
    sentences, line, before = list[Typed](), split.line, 0
    for indices in split.sentences():
        sentences.append(typed := Typed([], [], []))
        for (start, end), seen in (piece for at in indices for piece in pieces_of(split.spans[at], split.seen[at])):
            for column, value in zip(
                typed, (line[start:end], seen or line[start:end], line[before:start]), strict=True
            ):
                column.append(value)
            before = end
    return sentences


def pieces_of(span: Span, seen: str) -> list[tuple[Span, str]]:
    parts, (start, end) = seen.split(" "), span
    if len(parts) == 1 or sum(map(len, parts)) != end - start:
        return [(span, seen if len(parts) == 1 else "")]
    return list(zip(pairwise(accumulate(map(len, parts), initial=start)), parts, strict=True))


def parses(typed: Typed, analyse: Analyse, rank: Rank, forms: Forms) -> Iterator[list[Word]]:
    """The trees to try: those of a question, the parser's own best, and then those with another word as the verb."""
    words = [Word(form) for form in typed.seen]
    others = map(analyse, chain([words], with_other_verbs(words, forms)))
    start = tag_start(typed.seen)
    first = [tagged_tree(words, start, analyse)] if start else question_trees(words, analyse, rank, forms)
    for tree in chain(first, others):
        yield [with_lemma(with_form(word, form), forms) for word, form in zip(tree, typed.forms, strict=True)]


def with_other_verbs(words: Sequence[Word], forms: Forms) -> Iterator[list[Word]]:
    """Only a sentence with a final mark is taken to have a verb that the parser missed."""
    is_sentence = len(words) > MIN_WORDS and words[-1].form in ".!"
    found = (
        [*words[:index], verb, *words[index + 1 :]]
        for index, (before, word) in enumerate(pairwise(words if is_sentence else ()), 1)
        if before.form.lower() not in BEFORE_NOUNS
        and before.form[0].isalnum()
        and (verb := as_finite_verb(word.form, forms))
    )
    return islice(found, MAX_OTHER_VERBS)


def as_finite_verb(form: str, forms: Forms) -> Word | None:
    if form in lexicon.AUXILIARY_FORMS:
        return Word(form, xpos=lexicon.AUXILIARY_FORMS[form][1]) if is_operator(form) and form != "'s" else None
    for xpos in FINITE_TAGS if form.islower() else ():
        lemma = forms.lemma(form, xpos)
        if forms.is_verb(lemma) and forms.inflected(lemma, xpos) == form:
            return Word(form, upos="VERB", xpos=xpos, head=0)
    return None


def with_lemma(word: Word, forms: Forms) -> Word:
    """Only verbs and common nouns need one."""
    if word.lemma or word.upos not in ("VERB", "NOUN") or not word.xpos or word.xpos[:2] not in ("VB", "NN"):
        return word
    return replace(word, lemma=forms.lemma(word.form, word.xpos))


def spaces_in(text: str, words: Sequence[Word]) -> list[str] | None:
    """What stands before each word and after the last, if the text is those words and white space."""
    spaces = []
    for word in words:
        rest = text.lstrip()
        if not rest.startswith(word.form):
            return None
        spaces.append(text[: len(text) - len(rest)])
        text = rest[len(word.form) :]
    return None if text.strip() else [*spaces, text]
