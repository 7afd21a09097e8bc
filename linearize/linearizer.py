"""A loaded model: chooses an engine for each sentence and turns its results into orderings."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

from ._bag import Bag
from ._lexicon import Lexicon
from .budget import Budget
from .engines import ENGINES
from .engines.base import Engine, Result
from .errors import ModelError
from .files import FilePath, replacing
from .model import ModelFile
from .sentence import Ordering, Sentence, SentenceLike, Word, as_sentence

BUNDLED_MODEL = Path(__file__).parent / "data" / "english.model"


class Linearizer:
    """A model, from `load` or `train`. It is thread-safe and picklable."""

    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._lexicon = file.unpack("lexicon", lambda part: Lexicon(part.settings["tags"], **part.arrays))
        self._loaded: dict[str, Engine] = {}
        self._loading = Lock()
        if not self.engines:
            raise ModelError(f"{file.name}: the model has no engine that this release knows; upgrade linearize")

    def __reduce__(self) -> tuple[Any, ...]:
        return Linearizer, (self._file,)

    @property
    def engines(self) -> tuple[str, ...]:
        """The names of the engines that were trained."""
        return tuple(name for name in ENGINES if name in self._file.settings)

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

    def order(
        self, words: SentenceLike, *, engine: str = "auto", timeout: float | None = None, steps: int | None = None
    ) -> Ordering:
        """The best order of the words. `timeout` (in seconds) and `steps` limit the search."""
        return self._order(as_sentence(words), engine, Budget(timeout=timeout, steps=steps))

    def order_many(
        self,
        sentences: Iterable[SentenceLike],
        *,
        engine: str = "auto",
        timeout: float | None = None,
        steps: int | None = None,
    ) -> Iterator[Ordering]:
        """Like `order` for each sentence: lazy, and in input order."""
        budget = Budget(timeout=timeout, steps=steps)
        self._choose(engine)
        return (self._order(as_sentence(words), engine, budget) for words in sentences)

    def _choose(self, name: str) -> Engine:
        if name == "auto":
            name = self.engines[0]
        elif name not in ENGINES:
            raise ValueError(f"there is no engine {name!r}; choose from auto, {', '.join(ENGINES)}")
        elif name not in self.engines:
            raise ModelError(f"{self._file.name}: the model has no {name} engine; use auto or train one")
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = self._file.unpack(name, ENGINES[name].unpack)
        return self._loaded[name]

    def _order(self, sentence: Sentence, name: str, budget: Budget) -> Ordering:
        engine, words = self._choose(name), sentence.words
        result = engine.search(Bag(words, self._lexicon), budget, 1)[0] if words else Result(0.0, [], [], [])
        text = " ".join([words[index].form for index in result.order])
        return Ordering(
            text, result.score, engine.name, result.fallback, sentence.id, partial(self._tree, words, result)
        )

    def _tree(self, words: tuple[Word, ...], result: Result) -> tuple[Word, ...]:
        ordered = []
        for index, tag, head in zip(result.order, result.tags, result.heads, strict=True):
            word, (upos, xpos) = words[index], self._lexicon.tags[tag]
            head = 0 if word.head == 0 else head
            ordered.append(replace(word, upos=word.upos or upos, xpos=word.xpos or xpos, head=head, input_id=index + 1))
        return tuple(ordered)


def load(path: FilePath | None = None) -> Linearizer:
    """Open a model file; without a path, the bundled English model."""
    return bundled() if path is None else Linearizer(ModelFile.read(path))


@cache
def bundled() -> Linearizer:
    return load(BUNDLED_MODEL)


def order(
    words: SentenceLike, *, engine: str = "auto", timeout: float | None = None, steps: int | None = None
) -> Ordering:
    """`Linearizer.order` with the bundled English model."""
    return bundled().order(words, engine=engine, timeout=timeout, steps=steps)
