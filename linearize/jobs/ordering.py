"""The job of `order`: the best orders of each sentence, finished."""

from functools import partial

from linearize.core.budget import OutOfTime, Steps
from linearize.core.errors import InputError
from linearize.core.sentence import Ordering, Sentence, failed, spaced_text
from linearize.encoding.task import Result, Task
from linearize.engines.fallback import fallback_result
from linearize.finishing.finish import Build
from linearize.model.model import Model
from linearize.model.parts import INFLECTOR, NETWORK, PARSER
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item, require_one_sentence

Begun = tuple[str, Task, Steps[list[Result]]]

WORK_PER_ORDER, WORK_PER_WORD = 1000, 30  # in reading out a list


class OrderJob(Job[list[Ordering]]):
    repeats = False  # whether a list may have a text twice

    def answer(self, item: Item, count: int | None = None) -> Steps[list[Ordering]]:
        sentence, count = item.sentence, count or self.count
        if not sentence.rows:
            return [Ordering("", 0.0, self.engines.name, False, sentence.id, None, sentence)]
        require_one_sentence(item)
        name, task, search = yield from self.search(item, count)
        try:
            results = yield from search
        except OutOfTime:
            results = [fallback_result(task.bag)]
        if task.hint and results[0].fallback and may_stay(task):  # A hurried search is worse than the hint.
            results = [Result(0, list(range(task.bag.length)), fallback=True)]
        return self.conclude(item, name, task, results, count)

    def skipped(self, error: InputError, given: Sentence) -> list[Ordering]:
        return [failed(error, given)]

    def search(self, item: Item, count: int) -> Steps[Begun]:
        """The engine's name, its task, and its search."""
        engine, task = yield from self.begin(item)
        search = engine.order(*shortened(task, count))
        if task.bag.has_alternatives and task.scorers and not item.is_foreign and knows_grammar(item.model):
            from linearize.pipeline.agreement import with_agreement

            search = with_agreement(search, task, item.model)
        return engine.name, task, search

    def as_ordered(self, item: Item, engine: str, order: list[int]) -> Steps[Ordering]:
        """An order that another search has found, finished."""
        return self.conclude(item, engine, (yield from self.task_for(item)), [Result(0, order)], 1)[0]

    def conclude(self, item: Item, engine: str, task: Task, results: list[Result], count: int) -> list[Ordering]:
        """Up to `count` of the results, finished."""
        sentence, finish = item.sentence, self.finish_for(item)
        kept: dict[str | int, Ordering] = {}
        work = task.budget.affordable() / min(count, len(results))  # for each tree, whenever it is asked for
        is_calibrated = task.calibration and not results[0].fallback
        confidences = task.calibration.confidences(results) if is_calibrated else [None] * len(results)
        for result, confidence in zip(results, confidences, strict=True):
            forms = task.spell(result, task.words) if finish.inflector else None
            build: Build = partial(item.model.tree_of, task.words, result, work)
            build, spacing = (build, ()) if item.split else finish.apply(build, forms)
            text = spaced_text(spacing) if spacing else " ".join(forms or result.forms(task.words))
            facts = text, result.score, engine, result.fallback, sentence.id, None, sentence
            ordering = Ordering(*facts, build, result.rules, spacing, confidence=confidence)
            if item.split:
                ordering = self.model.splitter.restore(item.split, ordering, result.order)
            kept.setdefault(len(kept) if self.repeats else ordering.text, ordering)
            if len(kept) == count or task.budget.is_overdue():
                break
        return list(kept.values())


def knows_grammar(model: Model) -> bool:
    """Whether it parses English. A model with a network of the first design must order as it always did."""
    has_parts = all(key in model for key in (NETWORK, PARSER, INFLECTOR))
    return has_parts and model[NETWORK].vocabulary.reads_arcs and model[INFLECTOR].is_english


def may_stay(task: Task) -> bool:
    """Whether the input's order is an answer as it is."""
    bag = task.bag
    is_whole = task.hint is not None and len(task.hint.order) == bag.length
    return is_whole and not bag.has_alternatives and not bag.schedule and bag.is_nested()


def shortened(task: Task, count: int) -> tuple[Task, int]:
    """Under a timeout, a list is no longer than there is time to read out."""
    if count == 1 or task.budget.timeout is None:
        return task, count
    work = WORK_PER_ORDER + WORK_PER_WORD * task.bag.length
    count = min(count, int(task.budget.affordable() // work))
    return task._replace(budget=task.budget.sparing(count * work)), count
