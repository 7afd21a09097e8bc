"""A loaded model: chooses an engine for each sentence and turns its results into orderings."""

import copy
import logging
import math
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, Unpack, cast

from ._bag import Bag
from ._language import Language
from .analyser import Analyser
from .budget import MAX_WIDTH, Budget
from .engines import ENGINES
from .engines.base import Component, Engine, Result
from .engines.grammar import Grammar
from .errors import ModelError, require_count
from .files import FilePath, replacing
from .grammar.rules import Rule
from .model import ModelFile
from .options import GrammarOptions, Options
from .sentence import Ordering, Sentence, SentenceLike, Word, as_sentence, error_at
from .threads import map_in_order

logger = logging.getLogger(__name__)

BUNDLED_MODEL = Path(__file__).parent / "data" / "english.model"
C = TypeVar("C", bound=Component)


class Linearizer:
    """A model, from `load` or `train`. It is thread-safe and picklable.

    The methods that order words share these options. `engine` is "auto" or one of `engines`. `timeout` is the
    seconds that one sentence's search may take. `steps` limits best-first, and `beam` is the other engines' width.
    `backoff`, `smoothing`, `rerank` and `gaps` are the grammar engine's, and are on unless set to False.
    """

    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._language = file.unpack("language", Language.unpack)
        self._kinds = [kind for name, kind in ENGINES.items() if name in file.settings]
        self._loaded: dict[str, Component] = {}
        self._lock = Lock()
        self._warned = False
        if not self._kinds:
            raise ModelError(f"{file.name}: the model has no engine that this release knows; upgrade linearize")

    def __reduce__(self) -> tuple[Any, ...]:
        return Linearizer, (self._file,)

    @property
    def engines(self) -> tuple[str, ...]:
        """The names of the engines that were trained."""
        return tuple(kind.name for kind in self._kinds)

    @property
    def info(self) -> dict[str, Any]:
        """What the model is and how it was trained."""
        return {
            "format": self._file.version,
            "bytes": len(self._file.content),
            "engines": list(self.engines),
            "training": copy.deepcopy(self._file.settings.get("training", {})),
        }

    def save(self, path: FilePath) -> None:
        """Write the model; an existing file is replaced only once the new one is whole."""
        with replacing(path) as stream:
            stream.write(self._file.content)

    def order(self, words: SentenceLike, **options: Unpack[Options]) -> Ordering:
        """The best order of the words."""
        return self.nbest(words, 1, **options)[0]

    def nbest(self, words: SentenceLike, n: int, **options: Unpack[Options]) -> list[Ordering]:
        """Up to `n` orders with distinct texts, best first."""
        return next(self.nbest_many([words], n, **options))

    def order_many(
        self, sentences: Iterable[SentenceLike], *, jobs: int = 1, **options: Unpack[Options]
    ) -> Iterator[Ordering]:
        """`order` for each sentence, on `jobs` threads: lazy, and in input order."""
        return (orderings[0] for orderings in self.nbest_many(sentences, 1, jobs=jobs, **options))

    def nbest_many(
        self, sentences: Iterable[SentenceLike], n: int, *, jobs: int = 1, **options: Unpack[Options]
    ) -> Iterator[list[Ordering]]:
        """`nbest` for each sentence, on `jobs` threads: lazy, and in input order."""
        require_count("n", n, MAX_WIDTH)
        require_count("jobs", jobs)
        kinds, budget = self._plan(**options)
        work = partial(self._nbest, kinds, budget, n)
        return map(work, sentences) if jobs == 1 else map_in_order(work, sentences, jobs, budget.stop)

    def score(self, words: SentenceLike, **options: Unpack[Options]) -> float:
        """The score of the words in the order given, on the scale of `Ordering.score` for the same input.

        It is minus infinity for an order that the engine cannot produce, such as one in which given arcs cross.
        """
        sentence, (kinds, budget) = as_sentence(words), self._plan(**options)
        if not sentence.words:
            return 0.0
        bag = self._encode(sentence)
        chosen = self._choose(kinds, sentence, bag)
        return chosen.score(bag, budget) if chosen.crosses_arcs or bag.is_nested() else -math.inf

    def rules(self, *, tag: str | None = None, label: str | None = None, coarse: bool = False) -> list[Rule]:
        """The grammar's rules, most frequent first; on request, only those that mention a tag or a label."""
        listing = self._grammar().rules.listing(fine=not coarse)
        return [rule for rule in listing if tag in (None, *rule.tags) and label in (None, *rule.labels)]

    def coverage(self, words: SentenceLike, *, backoff: bool = True) -> list[bool]:
        """For each head of a full tree, whether the grammar has a rule for it; with `backoff`, a coarse one will do."""
        sentence, grammar = as_sentence(words), self._grammar()
        if not sentence.words:
            return []
        bag = self._encode(sentence)
        self._choose([Grammar], sentence, bag)
        return grammar.coverage(bag, backoff)

    def _grammar(self) -> Grammar:
        self._candidates(Grammar.name)
        return self._component(Grammar)

    def _plan(
        self,
        engine: str = "auto",
        timeout: float | None = None,
        steps: int | None = None,
        beam: int | None = None,
        **switches: bool,
    ) -> tuple[list[type[Engine]], Budget]:
        if unknown := switches.keys() - GrammarOptions._fields:
            raise TypeError(f"there is no option {min(unknown)!r}")
        return self._candidates(engine), Budget(
            timeout=timeout, steps=steps, beam=beam, grammar=GrammarOptions(**switches)
        )

    def _candidates(self, name: str) -> list[type[Engine]]:
        if name == "auto":
            return self._kinds
        if name not in ENGINES:
            raise ValueError(f"there is no engine {name!r}; choose from auto, {', '.join(ENGINES)}")
        if name not in self.engines:
            raise ModelError(f"{self._file.name}: the model has no {name} engine; train one with --engine {name}")
        return [ENGINES[name]]

    def _choose(self, kinds: list[type[Engine]], sentence: Sentence, bag: Bag) -> Engine:
        for kind in kinds:
            if bag.fragments == 1 or not kind.needs_tree:
                return self._component(kind)
        headless = [index for index, word in enumerate(sentence) if word.head is None]
        fault = f"word {headless[-1] + 1} has no head, and the {kind.name} engine needs a full tree"
        raise error_at(sentence, headless[-1], f"{fault}; give all heads, or order it with a model's beam engine")

    def _component(self, kind: type[C]) -> C:
        if kind.name not in self._loaded:
            with self._lock:
                if kind.name not in self._loaded:
                    self._loaded[kind.name] = self._file.unpack(kind.name, kind.unpack)
        return cast(C, self._loaded[kind.name])

    def _encode(self, sentence: Sentence) -> Bag:
        bag = Bag(sentence.words, self._language)
        if bag.unseen:
            with self._lock:
                if not self._warned:
                    self._warned = True
                    message = (
                        "the model never saw the {} {!r}; such tags and labels are kept, but do not guide the order"
                    )
                    logger.warning(
                        "%s", error_at(sentence, bag.unseen[0][0], "warning: " + message.format(*bag.unseen[0][1:]))
                    )
        return bag

    def _nbest(self, kinds: list[type[Engine]], budget: Budget, count: int, words: SentenceLike) -> list[Ordering]:
        sentence = as_sentence(words)
        if not sentence.words:
            return [Ordering("", 0.0, kinds[0].name, False, sentence.id, tuple)]
        bag = self._encode(sentence)
        engine, asked = self._choose(kinds, sentence, bag), count
        orderings = self._distinct(sentence, engine, engine.search(bag, budget, count))
        may_widen = engine.repeats_texts and budget.timeout is None
        while may_widen and len(orderings) < count and (asked := 8 * asked) <= MAX_WIDTH:
            wider = self._distinct(sentence, engine, engine.search(bag, budget, asked))
            may_widen, orderings = len(wider) > len(orderings), max(orderings, wider, key=len)
        return orderings[:count]

    def _distinct(self, sentence: Sentence, engine: Engine, results: list[Result]) -> list[Ordering]:
        orderings: dict[str, Ordering] = {}
        forms = [word.form for word in sentence.words]
        for result in results:
            text = " ".join([forms[index] for index in result.order])
            if text not in orderings:
                complete = partial(self._complete, sentence, result)
                orderings[text] = Ordering(
                    text, result.score, engine.name, result.fallback, sentence.id, complete, result.rules
                )
        return list(orderings.values())

    def _complete(self, sentence: Sentence, result: Result) -> tuple[Word, ...]:
        return self._component(Analyser).complete(sentence.words, self._language, result)


def load(path: FilePath | None = None) -> Linearizer:
    """Open a model file; without a path, the bundled English model."""
    return bundled() if path is None else Linearizer(ModelFile.read(path))


@cache
def bundled() -> Linearizer:
    return load(BUNDLED_MODEL)


def order(words: SentenceLike, **options: Unpack[Options]) -> Ordering:
    """`Linearizer.order` with the bundled English model."""
    return bundled().order(words, **options)
