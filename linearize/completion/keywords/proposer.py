"""Drafts for keywords: a search selects the words and forms of the sentence.

The network's order stands. The usual engine orders a draft anew if it comes from the linear search, whose weights are
worse at order, or if the input has something that the network's search does not obey.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from linearize.completion.draft import Draft, marked
from linearize.core._table import is_inflected
from linearize.core._windows import first_constrained
from linearize.core._word import picked
from linearize.core.budget import Budget, Steps
from linearize.core.sentence import Sentence, Word
from linearize.core.tuning import Tuning
from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint, Result, Task
from linearize.finishing.forms.tags import features, tags_of
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from linearize.scoring.network.scorer import NetworkScorer
from linearize.scoring.scorer import Weighted
from .inserter import Inserter
from .searches import Found, insert, select

KEYWORDS = "keywords"  # the case under which a network stores its weighting and its calibration for them
MAX_DRAFTS = 16


def are_keywords(sentence: Sentence) -> bool:
    """Whether the input is keywords: most words lack a head, and no word has a Tense without a VerbForm.

    Such a verb would be waiting for a subject to agree with.
    """
    has_tense = any({"Tense", "VerbForm"} & features(tags_of(word)).keys() == {"Tense"} for word in sentence)
    return not has_tense and 2 * sum(word.head is not None for word in sentence) < len(sentence)


class KeywordProposer:
    def __init__(
        self,
        inserter: Inserter,
        inflector: Inflector,
        language: Language,
        tuning: Tuning,
        network: NetworkScorer | None,
        scorers: Callable[[Bag], Sequence[Weighted]],
        is_hinted: bool,
    ) -> None:
        """The `scorers` steer the linear search, which serves unless the network has learnt to insert words."""
        self.inserter, self.inflector, self.language, self.tuning = inserter, inflector, language, tuning
        self.network = network if network and KEYWORDS in network.weightings else None
        self.scorers, self.is_hinted, self.lemmas = scorers, is_hinted, inserter.lemmas[inflector, language]

    def drafts(self, sentence: Sentence, budget: Budget, count: int, may_order: bool) -> Steps[Sequence[Draft]]:
        given = self.lemmas.with_choices(sentence.words)
        words = self.inflector.out_of_context(given, self.language.share) if any(map(is_inflected, given)) else given
        cost = self.tuning.keyword_change_nats if self.network else self.tuning.keyword_change_cost
        costs = [0 if word.lemma or word.choices else cost for word in sentence]
        results, offered = yield from self.search(words, costs, budget, count)
        if not results:
            return [Draft(sentence.words, partial(self.postprocess, len(given), {}), fallback=True)]
        if may_order and (self.network or self.is_hinted) and is_plain_bag(words):
            calibration = self.network.calibrations.get(KEYWORDS) if self.network and not self.is_hinted else None
            confidences = calibration.confidences(results) if calibration else [None] * len(results)
            return [
                self.draft(given, offered, result, results[0].score, is_ordered=True)._replace(confidence=confidence)
                for result, confidence in zip(results[: 2 * count - 1], confidences, strict=False)
            ]
        distinct = {tuple(sorted(result.forms(offered))): result for result in reversed(results[:count])}
        best_first = sorted(distinct.values(), key=results.index)
        return [self.draft(given, offered, result, results[0].score) for result in best_first]

    def search(self, words: Sequence[Word], costs: Sequence[float], budget: Budget, count: int) -> Steps[Found]:
        inventory, may_add = self.inserter.inventory, not all(word.optional for word in words)
        hint = Hint(self.tuning.hint_keywords, range(len(words))) if self.is_hinted else None
        if self.network and may_add:
            task = Task(words, Bag(words, self.language), budget.half(), {}, self.tuning, hint=hint)
            weighting, taken = self.network.weightings[KEYWORDS], inventory.kinds_in(words)
            forms = (form for form in self.network.vocabulary.insertable if inventory.kind(form) not in taken)
            # The weight is a bonus for each inserted word, as the likeliest sentences are too short.
            return insert(task, costs, dict.fromkeys(forms, weighting.weight), self.network, weighting, count)
        bag = Bag(offered := [*words, *(inventory.offer(words) if may_add else ())], self.language)
        hint = hint and hint._replace(cost=hint.cost * self.tuning.hint_beam)
        task = Task(offered, bag, budget.half(), {}, self.tuning, self.scorers(bag), hint=hint)
        return select(task, costs, self.inserter, min(count, MAX_DRAFTS))

    def draft(
        self, given: Sequence[Word], offered: Sequence[Word], result: Result, baseline: float, is_ordered: bool = False
    ) -> Draft:
        """The draft for a result.

        Its first word is capitalised, which tells the engine that it may start the sentence.
        """
        words, chosen = list(given), picked(offered, result.order, result.choices)
        plain, order = {}, []  # The forms without that capital, by word number.
        forms = self.inflector.with_first_capital([word.form for word in chosen])
        for index, word, form in zip(result.order, chosen, forms, strict=True):
            order.append(index if index < len(given) else len(words))
            if index >= len(given):
                words.append(Word(form))
                plain[len(words)] = word.form
            elif not is_inflected(given[index]):  # A single choice keeps the inflector from changing it.
                words[index] = replace(word, choices=[Word(form, phrase_head=word.phrase_head)])
                plain[index + 1] = word.form
        postprocess = partial(self.postprocess, len(given), plain)
        return Draft(words, postprocess, result.score - baseline, order=order if is_ordered else None)

    def postprocess(self, given: int, plain: Mapping[int, str], ordered: Sequence[Word]) -> list[Word]:
        """Fit added words to the next sound and the final mark to the opening, and capitalise only the first word."""
        inflector, forms = self.inflector, [plain.get(word.input_id or 0, word.form) for word in ordered]
        for index, word in enumerate(ordered):
            if (word.input_id or 0) > given and (by_sound := inflector.sounds.forms.get((word.upos, forms[index]))):
                forms[index] = by_sound.get(inflector.onset_after(forms, index) or "", forms[index])
        if (ordered[-1].input_id or 0) > given:
            forms[-1] = self.inserter.inventory.last_word(forms)
        pairs = zip(ordered, self.inflector.with_first_capital(forms), strict=True)
        return [marked(replace(word, form=form), given) for word, form in pairs]


def is_plain_bag(words: Sequence[Word]) -> bool:
    return first_constrained(words) is None and not any(word.head or word.optional or word.lin for word in words)
