"""The sentences of a file, with what a run over them needs to know besides."""

from collections import deque
from collections.abc import Iterable, Iterator

from .errors import InputError
from .sentence import Sentence

# A sentence or its error, and its lines as they came. Those of a sentence that is past the limit are not kept.
Read = tuple[Sentence | InputError, bytes | None]


class SentenceStream(Iterator[Sentence]):
    """It takes the sentences that arrived together. After the error for a bad one, it can go on."""

    def __init__(self, batches: Iterable[tuple[bool, list[Read]]], live: bool) -> None:
        """With each batch comes whether it is lines of text."""
        self.batches, self.live, self.is_text = iter(batches), live, False
        self.arrived: deque[Read] = deque()

    def __next__(self) -> Sentence:
        if (read := self.take()) is None:
            raise StopIteration
        if isinstance(read[0], InputError):
            raise read[0]
        return read[0]

    def take(self) -> Read | None:
        """None at the end. An error that ends the file is raised."""
        while not self.arrived:
            if (batch := next(self.batches, None)) is None:
                return None
            self.is_text = batch[0]
            self.arrived.extend(batch[1])
        return self.arrived.popleft()

    def may_wait(self) -> bool:
        """Whether the next sentence may come only once the earlier ones are answered."""
        return self.live and not self.arrived
