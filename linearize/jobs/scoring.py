"""The job of `score`: the score of a sentence in the order given, and each word's share of it."""

import math
from dataclasses import dataclass, field, replace

from linearize.core._windows import meets_constraints
from linearize.core.budget import Steps
from linearize.core.errors import InputError, OptionError
from linearize.core.options import Options
from linearize.core.sentence import Id, Sentence, Word, reworded
from linearize.encoding.task import Result
from linearize.model.model import Model
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item


@dataclass(frozen=True, kw_only=True)
class Appraisal:
    """`shares` has a number for each of the `words`, and they sum to `score`; it is empty if that is minus infinity."""

    text: str
    score: float
    words: tuple[Word, ...]
    shares: tuple[float, ...]
    id: Id
    error: str | None = None  # why the sentence was skipped
    given: Sentence = field(repr=False, compare=False)


class ScoreJob(Job[Appraisal]):
    """It leaves the shares out, as they take another search."""

    with_shares = False

    def __init__(self, model: Model, options: Options, count: int = 1) -> None:
        if options.get("complete"):
            raise OptionError("complete adds words, and a score is for the words as they stand; leave it out")
        super().__init__(model, options, count)

    def answer(self, item: Item) -> Steps[Appraisal]:
        sentence, score, shares = item.sentence, -math.inf if item.sentence else 0.0, list[float]()
        if sentence and meets_constraints(sentence.rows, range(len(sentence))):
            if any(word.optional for word in sentence):
                item.sentence = reworded(sentence, [replace(word, optional=None) for word in sentence])
            engine, task = yield from self.begin(item)
            task = task._replace(budget=self.budget, spell=Result.forms)  # It has no deadline, and is spelled as it is.
            score = yield from engine.appraise(task)
            if self.with_shares and score > -math.inf:
                *shares, end = yield from engine.shares(task)
                shares[-1] += end
                rest = (score - sum(shares)) / len(shares)
                shares = [share + rest for share in shares]
        text, words = item.split.line if item.split else sentence.text, item.typed_words or sentence.words
        return Appraisal(text=text, score=score, words=words, shares=tuple(shares), id=sentence.id, given=sentence)

    def skipped(self, error: InputError, given: Sentence) -> Appraisal:
        return Appraisal(text="", score=-math.inf, words=(), shares=(), id=given.id, error=str(error), given=given)


class AppraiseJob(ScoreJob):
    with_shares = True
