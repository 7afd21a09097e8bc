"""The job of `expand`: the network inflects a telegraphic line and inserts words, and rules judge its list."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from linearize.completion.draft import ADDED
from linearize.completion.keywords.searches import insert
from linearize.core.budget import Steps
from linearize.core.errors import InputError, ModelError
from linearize.core.sentence import Ordering, Sentence, Word, error_at, failed, reworded
from linearize.core.tuning import Weighting
from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint, Result, Task
from linearize.english.telegraphic.faults import count_faults
from linearize.english.telegraphic.offer import make_offer
from linearize.english.telegraphic.signals import read_signals
from linearize.english.telegraphic.writing import Token, gist_of, spaced, spelt, typed_sentences
from linearize.model.model import Model
from linearize.model.parts import BEAM, INFLECTOR, NETWORK
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item

EXPANSION = "expansion"  # the case under which a network stores its calibration for this
MAX_DOUBTED = 12  # tokens; a longer sentence that is finished is not telegraphic
MAX_LENGTH = 60  # tokens of a sentence that is not finished
WIDTH, THRESHOLD = 24, 8  # of the search; the second is in nats, for each reading that is wanted
LISTED = 4  # sentences for each reading that is wanted
FIXED = 100  # nats, which no better order makes up for


class Reading(NamedTuple):
    result: Result
    tokens: list[Token]
    confidence: float | None = None
    faults: float = 0


class ExpandJob(Job[list[Ordering]]):
    def __init__(self, model: Model, count: int = 1) -> None:
        super().__init__(model, {}, count)
        if not (model[INFLECTOR].is_english and model[NETWORK].vocabulary.insertable):
            cause = "expand needs an English model whose network inserts words"
            raise ModelError(f"{model.file.name}: {cause}; use the bundled one, or train one with --network")
        self.network, self.forms = model[NETWORK], model.forms

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.count)

    def prepare(self, sentence: Sentence) -> Item:
        line = sentence.text if sentence.markup.line is None else sentence.markup.line
        return super().prepare(reworded(sentence, sentence.rows, sentence.markup._replace(line=line, is_typed=True)))

    def skipped(self, error: InputError, given: Sentence) -> list[Ordering]:
        return [failed(error, given)]

    def answer(self, item: Item) -> Steps[list[Ordering]]:
        assert item.split
        best = [Reading(Result(0, []), [], 1)]
        for typed in typed_sentences(item.split):
            readings = distinct((yield from self.readings(item, typed)))[: self.count]
            best = heapq.nlargest(self.count, map(joined, product(best, readings)), key=lambda each: each.result.score)
        return [self.finished(item, reading) for reading in best]

    def readings(self, item: Item, typed: list[Token]) -> Steps[list[Reading]]:
        """Of one sentence, best first. One that looks finished changes only where that gains much."""
        seen, tuning = [token.seen for token in typed], self.model.tuning
        signals = read_signals(seen, self.forms)
        is_finished = signals.is_finished
        if item.is_foreign or not any(map(str.isalpha, "".join(seen))) or (is_finished and len(typed) > MAX_DOUBTED):
            return [Reading(Result(0, []), typed)]
        if len(typed) > MAX_LENGTH:
            cause = f"a sentence has more than the limit of {MAX_LENGTH} words and marks"
            raise error_at(item.sentence, 0, f"{cause}; split it with full stops")
        offer, extra = make_offer(seen, signals, self.forms), tuning.expansion_finished_cost * is_finished
        words = [Word(choices=each) if len(each) > 1 else Word(each[0]) for each in offer.choices]
        hint = Hint(FIXED, offer.fixed)
        task = Task(words, Bag(words, self.model.language), item.budget, {}, tuning, hint=hint)
        bonuses = dict.fromkeys(offer.insertable, tuning.expansion_add_bonus - extra / 2)
        costs = [tuning.expansion_change_cost + extra / 2] * len(words)
        width = max(WIDTH, LISTED * self.count)
        results, offered = yield from insert(
            task, costs, bonuses, self.network, Weighting(1, width, THRESHOLD * self.count), 1
        )
        readings = [Reading(Result(0, [], logprob=0), typed)] * (not results)
        for result in results:
            tokens = spelt(typed, offer, result.order, result.forms(offered), self.forms)
            if len(readings) >= self.count and result.score < max(each.result.score for each in readings) - THRESHOLD:
                break
            faults = count_faults(tokens, self.model.analyse(as_words(tokens)), signals, self.forms)
            if is_finished and all(token.source is not None and not token.is_changed for token in tokens):
                result, tokens, faults = result._replace(score=result.score + extra), typed, 0
            score = result.score - tuning.expansion_fault_cost * faults
            readings.append(Reading(result._replace(score=score), tokens, faults=faults))
        readings.sort(key=lambda each: -each.result.score)
        if calibration := self.network.calibrations.get(EXPANSION):
            confidences = calibration.confidences([each.result for each in readings])
            return [each._replace(confidence=share) for each, share in zip(readings, confidences, strict=True)]
        return readings

    def finished(self, item: Item, reading: Reading) -> Ordering:
        assert item.split
        tokens, given = reading.tokens, item.sentence
        text, spacing = spaced(tokens, item.split, self.model.splitter) if tokens else (item.split.line, [])

        def build_words() -> tuple[Word, ...]:
            return tuple(
                replace(word, form=token.form, phrase_head=None, input_id=None, misc=ADDED)
                if token.source is None
                else replace(word, form=token.form, phrase_head=None, input_id=token.source + 1)
                for word, token in zip(self.model.analyse(as_words(tokens)) if tokens else (), tokens, strict=True)
            )

        facts = text, reading.result.score, BEAM.name, False, given.id, None, given, build_words
        return Ordering(*facts, spacing=spacing, confidence=reading.confidence)


def as_words(tokens: Sequence[Token]) -> list[Word]:
    return [Word(token.seen, phrase_head=1 if " " in token.seen else None) for token in tokens]


def distinct(readings: Sequence[Reading]) -> list[Reading]:
    """The best of those that say the same, without any that has a plain fault more than the first."""
    best: dict[tuple[str, ...], Reading] = {}
    for reading in readings:
        if reading.faults < readings[0].faults + 1:
            best.setdefault(gist_of(reading.tokens), reading)
    return list(best.values())


def joined(pair: tuple[Reading, Reading]) -> Reading:
    """Of two sentences that follow each other."""
    first, second = pair
    confidence = None if first.confidence is None or second.confidence is None else first.confidence * second.confidence
    return Reading(Result(first.result.score + second.result.score, []), first.tokens + second.tokens, confidence)
