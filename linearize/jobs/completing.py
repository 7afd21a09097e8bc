"""The job of `order --complete`: a proposer drafts the sentence, and another job orders and inflects each draft."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from linearize.completion.draft import Draft
from linearize.completion.keywords.proposer import KeywordProposer, are_keywords
from linearize.completion.trees.proposer import TreeProposer, asks_for_words
from linearize.core.budget import Budget, Steps
from linearize.core.errors import InputError
from linearize.core.options import Options
from linearize.core.sentence import Markup, Ordering, Sentence, Word, failed, reworded
from linearize.encoding._bag import Bag
from linearize.finishing.finish import Finish
from linearize.model.model import Model
from linearize.model.parts import BEAM, COMPLETER, DETOKENIZER, INFLECTOR, INSERTER, NETWORK
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item, require_one_sentence
from linearize.pipeline.scorers import discounted
from linearize.scoring.network.scorer import NetworkScorer
from linearize.scoring.scorer import Weighted
from .ordering import OrderJob


class CompleteJob(Job[list[Ordering]]):
    def __init__(self, model: Model, options: Options, count: int, kind: type[OrderJob]) -> None:
        self.inner = kind(model, options | {"inflect": True, "detokenize": False}, count)
        super().__init__(model, options | {"rules": None}, count)  # The inner job has read the rules.
        self.spacing = Finish(None, model[DETOKENIZER], model.language)

    def __reduce__(self) -> tuple[Any, ...]:
        options = self.options | {"rules": self.inner.options.get("rules")}
        return CompleteJob, (self.model, dict(sorted(options.items())), self.count, type(self.inner))

    @cached_property
    def trees(self) -> TreeProposer:
        model = self.model
        return TreeProposer(model[COMPLETER], model[INFLECTOR], model.language, model.tuning)

    @cached_property
    def keywords(self) -> KeywordProposer:
        model = self.model
        parts = model[INSERTER], model[INFLECTOR], model.language, model.tuning
        return KeywordProposer(*parts, self.network, self.keyword_scorers)

    @cached_property
    def network(self) -> NetworkScorer | None:
        return None if self.options.get("network") is False else self.model.get(NETWORK)

    @cached_property
    def parsing(self) -> OrderJob:
        return OrderJob(self.model, {"inflect": True, "network": self.options.get("network")})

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
        for index, cause in drafts[0].warnings:
            item.warn(index, cause)
        for rank, draft in enumerate(drafts[:1] if self.inner.repeats else drafts, 1):
            drafted = self.item_of(item, self.inner, given, draft.words, item.budget)
            if draft.order:
                orderings = self.inner.as_ordered(drafted, BEAM.name, draft.order)
            else:  # The i-th best draft seldom has more than 1/i of the list.
                orderings = yield from self.inner.answer(drafted, self.count // rank or 1)
            baseline = orderings[0].score if baseline is None else baseline  # Scores compare only within a draft.
            for ordering in orderings:
                score = baseline + draft.score + ordering.score - orderings[0].score
                done = self.finished(ordering, draft, given, score, item)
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
            INSERTER in self.model
            and BEAM in self.inner.engines.keys
            and are_keywords(given)
            and not asks_for_words(given)
        ):
            may_order = not (self.model.scorers or self.inner.repeats)
            return (yield from self.keywords.drafts(given, item.budget, self.count, may_order))
        proposer, is_full = self.trees, all(word.head is not None for word in given)
        words = given.words if is_full else (yield from self.attached(item, given))
        return proposer.drafts(given, words, item.budget, self.count)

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
        return Item(sentence, job.engines.model_for(words), budget, None, item.is_foreign, item.warnings)

    def finished(self, ordering: Ordering, draft: Draft, given: Sentence, score: float, item: Item) -> Ordering:
        """An ordering of a draft, as one of the given words."""
        words = tuple(draft.postprocess(ordering.words))
        forms, fallback = [word.form for word in words], ordering.fallback or draft.fallback
        build = partial(tuple, words)
        done = replace(ordering, text=" ".join(forms), score=score, fallback=fallback, given=given, build_words=build)
        done = replace(done, confidence=draft.confidence)  # That of the order alone knows nothing of the added words.
        return self.spacing.apply(done, forms) if item.split or self.options.get("detokenize") else done
