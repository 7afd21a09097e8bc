"""Drafts for keywords: a search over them and the inventory selects the words and forms of the sentence.

The usual engine, whose weights are better at order, then orders each draft anew.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from linearize.completion.draft import Draft, marked
from linearize.core._word import picked
from linearize.core.budget import Budget, OutOfTime, Steps
from linearize.core.sentence import Sentence, Word
from linearize.core.tuning import Tuning
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.beam.engine import BeamEngine
from linearize.finishing.forms.tags import features, tags_of
from linearize.finishing.inflector import Inflector, is_inflected
from linearize.language._language import Language
from linearize.scoring._incremental import IncrementalScorer
from linearize.scoring._weights import Weights
from linearize.scoring.scorer import Weighted
from ._bias import Bias
from .inserter import Inserter
from .inventory import FINAL_MARK

MAX_DRAFTS = 16


def are_keywords(sentence: Sentence) -> bool:
    """Whether the input is keywords: most words lack a head, and no word has a Tense without a VerbForm.

    Such a verb would be waiting for a subject to agree with.
    """
    has_tense = any({"Tense", "VerbForm"} & features(tags_of(word)).keys() == {"Tense"} for word in sentence)
    return not has_tense and 2 * sum(word.head is not None for word in sentence) < len(sentence)


class BiasedBeam(BeamEngine):
    def __init__(self, weights: Weights, bias: Bias) -> None:
        super().__init__(weights, {})
        self.bias = bias

    def incrementals(self, task: Task) -> list[IncrementalScorer]:
        return [self.bias, *super().incrementals(task)]


class KeywordProposer:
    def __init__(
        self,
        inserter: Inserter,
        inflector: Inflector,
        language: Language,
        tuning: Tuning,
        scorers: Callable[[Bag], Sequence[Weighted]],
    ) -> None:
        self.inserter, self.inflector, self.language = inserter, inflector, language
        self.tuning, self.scorers, self.lemmas = tuning, scorers, inserter.lemmas[inflector, language]

    def drafts(self, sentence: Sentence, budget: Budget, count: int) -> Steps[Sequence[Draft]]:
        given = self.lemmas.with_choices(sentence.words)
        words = self.inflector.out_of_context(given, self.language.share) if any(map(is_inflected, given)) else given
        words = [*words, *(() if all(word.optional for word in words) else self.inserter.inventory.offer(words))]
        results = yield from self.search(sentence.words, words, budget.half(), min(count, MAX_DRAFTS))
        if not results:
            return [Draft(sentence.words, partial(self.postprocess, len(given), {}), fallback=True)]
        distinct = {tuple(sorted(result.forms(words))): result for result in reversed(results)}
        best_first = sorted(distinct.values(), key=results.index)
        return [self.draft(given, words, result, results[0].score) for result in best_first]

    def search(self, given: Sequence[Word], offered: Sequence[Word], budget: Budget, count: int) -> Steps[list[Result]]:
        """The results, or none if time runs out, since a search that finishes greedily adds words at random."""
        bag, kind, tuning = Bag(offered, self.language), self.inserter.inventory.kind, self.tuning
        forms, scorers = bag.forms(), self.scorers(bag)
        bonus = sum(tuning.keyword_add_bonus * each.weight for each in scorers) - tuning.keyword_add_cost
        amounts = [bonus if index >= len(given) else -cost(given[index], choice, tuning) for index, choice, _ in forms]
        finals = [index >= len(given) and kind(offered[index].form) == FINAL_MARK for index, _, _ in forms]
        beam = BiasedBeam(self.inserter.weights, Bias(amounts, finals))
        try:
            results = yield from beam.search(Task(offered, bag, budget, {}, tuning, scorers), count)
        except OutOfTime:
            return []
        return [each for each in results if not each.fallback]

    def draft(self, given: Sequence[Word], offered: Sequence[Word], result: Result, baseline: float) -> Draft:
        """The draft for a result.

        Its first word is capitalised, which tells the engine that it may start the sentence.
        """
        words, chosen = list(given), picked(offered, result.order, result.choices)
        plain = {}  # The forms without that capital, by word number.
        forms = self.inflector.with_first_capital([word.form for word in chosen])
        for index, word, form in zip(result.order, chosen, forms, strict=True):
            if index >= len(given):
                words.append(Word(form))
                plain[len(words)] = word.form
            elif not is_inflected(given[index]):  # A single choice keeps the inflector from changing it.
                words[index] = replace(word, choices=[Word(form, phrase_head=word.phrase_head)])
                plain[index + 1] = word.form
        return Draft(words, partial(self.postprocess, len(given), plain), result.score - baseline)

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


def cost(word: Word, choice: int, tuning: Tuning) -> float:
    return tuning.keyword_change_cost if choice and not (word.lemma or word.choices) else 0
