"""The job of `order --complete`: a proposer drafts the sentence, and another job orders and inflects each draft."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from linearize.completion.draft import Draft
from linearize.completion.keywords.proposer import KeywordProposer, are_keywords
from linearize.completion.trees.proposer import TreeProposer, asks_for_words
from linearize.completion.usage import reconsidered
from linearize.core.budget import Budget, Steps
from linearize.core.errors import InputError
from linearize.core.options import Options
from linearize.core.sentence import Markup, Ordering, Sentence, Word, failed, reworded, spaced_text
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result
from linearize.english.realiser.realiser import Realiser
from linearize.formats.sr import is_deep
from linearize.model.model import Model
from linearize.model.parts import BEAM, COMPLETER, DETOKENIZER, INFLECTOR, INSERTER, NETWORK, TREE
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item, encode, require_one_sentence
from linearize.pipeline.scorers import discounted
from linearize.scoring.network.scorer import NetworkScorer
from linearize.scoring.scorer import Weighted
from .ordering import OrderJob


class CompleteJob(Job[list[Ordering]]):
    def __init__(self, model: Model, options: Options, count: int, kind: type[OrderJob]) -> None:
        self.inner = kind(model, options | {"inflect": False, "detokenize": False, "complete": False}, count)
        super().__init__(model, options | {"rules": None, "inflect": True}, count)  # The inner job has read the rules.
        self.finishing = Options(inflect=bool(options.get("inflect")), detokenize=bool(options.get("detokenize")))
        model.require(DETOKENIZER)

    @cached_property
    def inflecting(self) -> OrderJob:
        return type(self.inner)(self.model, self.inner.options | {"inflect": True}, self.count)

    def __reduce__(self) -> tuple[Any, ...]:
        options = self.options | self.finishing | {"rules": self.inner.options.get("rules")}
        return CompleteJob, (self.model, dict(sorted(options.items())), self.count, type(self.inner))

    @cached_property
    def trees(self) -> TreeProposer:
        model = self.model
        return TreeProposer(model[COMPLETER], model[INFLECTOR], model.language, model.tuning)

    @cached_property
    def realiser(self) -> Realiser:
        return Realiser(self.model[COMPLETER], self.model.forms, self.model.tuning)

    @cached_property
    def keywords(self) -> KeywordProposer:
        model = self.model
        parts = model[INSERTER], model[INFLECTOR], model.language, model.tuning
        return KeywordProposer(*parts, self.network, self.keyword_scorers, bool(self.options.get("hint")))

    @cached_property
    def network(self) -> NetworkScorer | None:
        return None if self.options.get("network") is False else self.model.get(NETWORK)

    @cached_property
    def parsing(self) -> OrderJob:
        network, hint = self.options.get("network"), bool(self.options.get("hint"))
        return OrderJob(self.model, {"inflect": True, "network": network, "hint": hint})

    def keyword_scorers(self, bag: Bag) -> list[Weighted]:
        """A network of the first design has learnt from bags that have the inventory as optional words."""
        network, tuning = self.network, self.model.tuning
        if not network or not (own := network.weighting(BEAM.name, tuning)):
            return []
        weighting = tuning.keyword_network._replace(weight=min(tuning.keyword_network.weight, own.weight))
        return [discounted(network, weighting, bag, tuning)]

    def skipped(self, error: InputError, given: Sentence) -> list[Ordering]:
        return [failed(error, given)]

    def answer(self, item: Item) -> Steps[list[Ordering]]:
        require_one_sentence(item)
        given = reworded(item.sentence, item.typed_words) if item.split else item.sentence
        if not given:
            return (yield from self.inner.answer(item))
        drafts, found, baseline = (yield from self.drafts(item, given)), dict[str | int, Ordering](), None
        if drafts[0].is_unchanged:
            return (yield from self.as_given(item))
        for index, cause in drafts[0].warnings:
            item.warn(index, cause)
        for rank, draft in enumerate(drafts[:1] if self.inner.repeats else drafts, 1):
            job = self.inner if draft.is_inflected else self.inflecting
            if draft.order and self.may_order:
                orderings = [(yield from self.as_ordered(item, given, draft, job))]
            else:  # The i-th best draft seldom has more than 1/i of the list.
                drafted = self.item_of(item, job, given, draft.words, item.budget)
                orderings = yield from job.answer(drafted, self.count // rank or 1)
            baseline = orderings[0].score if baseline is None else baseline  # Scores compare only within a draft.
            for ordering in orderings:
                score = baseline + draft.score + ordering.score - orderings[0].score
                network = self.network if rank == 1 else None  # The other drafts are there for their other guesses.
                words = yield from reconsidered(
                    draft.postprocess(ordering.build_words()), network, self.model.language, item.budget
                )
                done = self.finished(ordering, tuple(words), draft, given, score, item)
                found.setdefault(len(found) if self.inner.repeats else done.text, done)
            if self.count == 1 or item.budget.is_overdue():
                break
        listed = list(found.values())
        return listed if self.inner.repeats else sorted(listed, key=lambda each: -each.score)[: self.count]

    def drafts(self, item: Item, given: Sentence) -> Steps[Sequence[Draft]]:
        """At least one, best first."""
        if item.is_foreign:
            return [Draft(given.words, tuple)]
        if (
            any(word.head is None for word in given)
            and INSERTER in self.model
            and BEAM in self.inner.engines.keys
            and are_keywords(given)
            and not asks_for_words(given)
        ):
            return (yield from self.keywords.drafts(given, item.budget, self.count, self.may_order))
        is_full = all(word.head is not None for word in given)
        words = given.words if is_full else (yield from self.attached(item, given))
        is_deep_tree = is_deep(given) and not any(word.xpos for word in given)  # spaCy has the label ROOT too.
        if self.model[COMPLETER].vocabulary.has_rules and self.model[INFLECTOR].is_english and not is_deep_tree:
            bag = yield from encode(item, words, self.budget)
            return self.realiser.drafts(given, words, bag, item.budget, self.count)
        return self.trees.drafts(given, words, item.budget, self.count)

    @property
    def may_order(self) -> bool:
        """Whether a proposer's own order may stand, which no other scorer or engine was asked about."""
        return not (self.model.scorers or self.inner.repeats) and self.options.get("engine", "auto") == "auto"

    def as_ordered(self, item: Item, given: Sentence, draft: Draft, job: OrderJob) -> Steps[Ordering]:
        """A draft in its own order. Unless its forms are final, it still needs its tree and its inflection."""
        order = draft.order or []
        if not draft.is_inflected:
            drafted = self.item_of(item, job, given, draft.words, item.budget)
            return (yield from job.as_ordered(drafted, BEAM.name, order))
        build = partial(self.model.tree_of, draft.words, Result(0, order))
        return Ordering("", 0.0, TREE.name, False, given.id, None, given, build)

    def as_given(self, item: Item) -> Steps[list[Ordering]]:
        """A sentence that lacks nothing comes out as it does without `complete`."""
        options = self.inner.options | self.finishing
        return type(self.inner)(self.model, options, self.count).answer(item)

    def attached(self, item: Item, given: Sentence) -> Steps[list[Word]]:
        """The words with the heads that they have in their best order. A word that it lacks hangs on the root."""
        (best,) = yield from self.parsing.answer(
            self.item_of(item, self.parsing, given, given.words, item.budget.half())
        )
        heads = {word.input_id: word.head and best.words[word.head - 1].input_id for word in best.words}
        root = next(number for number, head in heads.items() if not head)
        return [
            replace(word, head=heads.get(number, root)) if word.head is None else word
            for number, word in enumerate(given, 1)
        ]

    def item_of(self, item: Item, job: OrderJob, given: Sentence, words: Sequence[Word], budget: Budget) -> Item:
        """Other words for the same sentence, to which their warnings go."""
        sentence = reworded(given, words, Markup(has_forms=given.markup.has_forms))
        added = max(len(words) - len(given), 0)
        return Item(sentence, job.engines.model_for(words), budget, None, item.is_foreign, item.warnings, added)

    def finished(
        self, ordering: Ordering, words: tuple[Word, ...], draft: Draft, given: Sentence, score: float, item: Item
    ) -> Ordering:
        """An ordering of a draft, as one of the given words."""
        forms, is_spaced = [word.form for word in words], item.split or self.options.get("detokenize")
        spacing = (draft.space(forms) or self.model[DETOKENIZER].space_out(words)) if is_spaced else ()
        return Ordering(
            spaced_text(spacing) or " ".join(forms),
            score,
            ordering.engine,
            ordering.fallback or draft.fallback,
            given.id,
            None,
            given,
            partial(tuple, words),
            ordering.build_rules,
            spacing,
            confidence=draft.confidence,  # That of the draft's order knows nothing of the words that were added.
        )
