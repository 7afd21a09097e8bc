"""The job of `rewrite`: each sentence parsed if need be, with its main clause changed and all else as it came."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from linearize.core.budget import Steps
from linearize.core.changes import Changes, check_changes
from linearize.core.errors import InputError, ModelError
from linearize.core.sentence import (
    Id,
    Markup,
    Ordering,
    Sentence,
    Spaced,
    Word,
    error_at,
    failed,
    reworded,
    unconstrained,
)
from linearize.core.steps import immediately
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.english.rewriting.changes import change, main_clauses
from linearize.english.rewriting.parsing import parses, sentences_of, spaces_in, with_lemma
from linearize.english.rewriting.tokens import CannotChange, Tokens
from linearize.finishing.capitals import tree_starts
from linearize.finishing.gaps import SPACE, marks_spaces, read_gaps, text_of
from linearize.model.model import Model
from linearize.model.parts import DETOKENIZER, INFLECTOR, NETWORK, PARSER
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item
from linearize.pipeline.run import run_one

SpacedTree = tuple[Sequence[Word], Sequence[str]]  # the words of one tree, and what stands before each


@dataclass(frozen=True, kw_only=True)
class Parse:
    """A text with its tree. `refusal` says why a sentence of it could not take a change, and so is as it came.

    `error` says why the input was skipped, and then there are no words.
    """

    text: str
    words: tuple[Word, ...]
    id: Id
    refusal: str | None = None
    error: str | None = None
    # The package alone uses the rest.
    given: Sentence = field(repr=False, compare=False)
    spaces: Sequence[str] = field(default=(), repr=False, compare=False)  # before each word
    model: Model = field(repr=False, compare=False)

    def change(self, **changes: Unpack[Changes]) -> "Parse":
        """The same text with its main clause changed as the options of `rewrite` say."""
        is_guess = self.given.markup.line == self.text  # A change may find another parse of it better.
        sentence = self.given if is_guess else reworded(self.given, self.words, Markup(text=self.text))
        return run_one(RewriteJob(self.model, changes), sentence)

    def as_written(self) -> Sentence | Ordering:
        """For CoNLL-U. A parsed sentence that is unchanged keeps all its columns, and any other keeps its comments."""
        if self.error:
            return failed(InputError(self.error), self.given)
        if self.given.text == Sentence(self.words).text and all(word.head is not None for word in self.given):
            return self.given
        given = reworded(self.given, (), Markup(comments=self.given.markup.comments))
        spacing = [
            Spaced(at, at + 1, word.form, bool(space))
            for at, (word, space) in enumerate(zip(self.words, [*self.spaces[1:], " "], strict=False))
        ]
        return Ordering(self.text.strip(), 0, "", False, self.id, None, given, lambda: self.words, spacing=spacing)


class RewriteJob(Job[Parse]):
    def __init__(self, model: Model, changes: Changes) -> None:
        check_changes(changes)
        super().__init__(model, {})
        if not model[INFLECTOR].is_english or not model[PARSER].options["parses"]:
            raise ModelError(f"{model.file.name}: rewrite needs an English model that parses; use the bundled one")
        self.changes, self.forms = changes, model.forms

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, dict(sorted(self.changes.items())))

    def prepare(self, sentence: Sentence) -> Item:
        """A line is split as typed text even if it is tokenised, which keeps its spaces."""
        if sentence.markup.line is not None:
            sentence = reworded(sentence, sentence.rows, sentence.markup._replace(is_typed=True))
        return super().prepare(sentence)

    def skipped(self, error: InputError, given: Sentence) -> Parse:
        return Parse(
            text=given.markup.line or "", words=(), id=given.id, error=str(error), given=given, model=self.model
        )

    def answer(self, item: Item) -> Steps[Parse]:
        sentence, words, spaces, refusals = item.sentence, list[Word](), list[str](), list[str]()
        trees, end = self.typed_trees(item) if item.split else self.given_trees(item)
        for candidates, before in trees:
            tree, after = self.rewritten(candidates, before, item, refusals)
            words += [shifted(word, len(words), len(spaces)) for word in tree]
            spaces += after
        text = "".join(space + word.form for space, word in zip(spaces, words, strict=True)) + end
        refusal = refusals[0] if refusals else None
        found = Parse(text=text, words=tuple(words), id=sentence.id, refusal=refusal, given=sentence, model=self.model)
        return immediately(replace(found, spaces=spaces))

    def typed_trees(self, item: Item) -> tuple[list[tuple[Iterable[Sequence[Word]], Sequence[str]]], str]:
        """For each sentence, its parses and its spaces; and what follows the last."""
        assert item.split
        line, spans = item.split.line, item.split.spans
        found = [
            (parses(each, self.model.analyse, self.rank, self.forms), each.spaces) for each in sentences_of(item.split)
        ]
        return [*found], line[spans[-1][1] :] if spans else line

    def rank(self, words: Sequence[Word], orders: list[list[int]]) -> Sequence[float]:
        """By the network if there is one, and else by the n-gram models."""
        bag = Bag(words, self.model.language)
        if not (network := self.model.get(NETWORK)):
            return [bag.fluency(order) for order in orders]
        self.budget.run(
            replay := network.rescore(Task(words, bag, self.budget, {}), [Result(0, each) for each in orders])
        )
        return replay.scores()

    def given_trees(self, item: Item) -> tuple[list[tuple[Iterable[Sequence[Word]], Sequence[str]]], str]:
        sentence = item.sentence
        if not sentence:
            return [], ""
        if loose := next((at for at, word in enumerate(sentence, 1) if word.choices or word.optional), None):
            raise error_at(
                sentence, loose - 1, f"word {loose} is optional or has choices; give a sentence as it stands"
            )
        given = [replace(unconstrained(word), input_id=None) for word in sentence]
        words = [with_lemma(word, self.forms) for word in item.model.analyse(given)]
        *spaces, end = self.spaces_of(sentence, words)
        return [([tree], spaces[start : start + len(tree)]) for start, tree in separate_trees(words)], end

    def spaces_of(self, sentence: Sentence, words: Sequence[Word]) -> list[str]:
        """From the sentence's text if it has one, else from its MISC, and else as the detokenizer would have them."""
        if spaces := spaces_in(sentence.markup.text or text_of(sentence), words):
            return spaces
        if marks_spaces(sentence):
            return ["", *(" " * (gap == SPACE) for gap in read_gaps(sentence, True)[:-1]), ""]
        spaced = {token.end for token in self.model[DETOKENIZER].space_out(words) if token.space_after}
        return [*(" " * (place in spaced) for place in range(len(words))), ""]

    def rewritten(
        self, parses: Iterable[Sequence[Word]], spaces: Sequence[str], item: Item, refusals: list[str]
    ) -> SpacedTree:
        """By the first parse whose main clause gives its own words back; or else the best parse as it is."""
        best, cause = None, None
        for words in parses:
            best, tokens = best or words, Tokens(words, spaces)
            refusals += ["it is not English"] * item.is_foreign
            if item.is_foreign or not any(self.changes.values()) or not tokens.first_word.is_word:
                return best, spaces
            try:
                clauses = main_clauses(tokens, self.forms)
            except CannotChange as error:
                cause = cause or error
                continue
            if cause and not (clauses[0].subject and clauses[0].agrees):  # A further parse must be a good one.
                continue
            try:
                change(clauses, self.changes)
                return tokens.finished()
            except CannotChange as error:
                cause = error
                break
        refusals.append(str(cause))
        item.warn(0, f"the sentence stays as it is, as {cause}")
        return best or (), spaces


def separate_trees(words: Sequence[Word]) -> list[tuple[int, list[Word]]]:
    """Each tree that stands by itself, with the index of its first word, and its heads counted from there."""
    starts = [0, *tree_starts(words)]
    return [
        (start, [shifted(word, -start, -start) for word in words[start:end]])
        for start, end in zip(starts, [*starts[1:], len(words)], strict=True)
    ]


def shifted(word: Word, heads: int, ids: int) -> Word:
    if not heads:
        return word
    return replace(word, head=word.head and word.head + heads, input_id=word.input_id and word.input_id + ids)
