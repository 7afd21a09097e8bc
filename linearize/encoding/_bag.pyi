from collections.abc import Iterable, Sequence

from linearize.core._kernel import Kernel
from linearize.core.sentence import Word
from linearize.language._language import Language
from ._schedule import Schedule

ROOT_LABEL: str

class Bag(Kernel):
    length: int
    fragments: int
    tagged: bool
    labelled: bool
    rooted: bool
    required: int
    has_alternatives: bool
    form_count: int
    pairs: list[tuple[int, int, int]]
    schedule: Schedule | None
    unpaired: tuple[int, str] | None
    unseen: list[tuple[int, str, str]]
    sources: list[int]
    def __init__(self, words: Sequence[Word], language: Language, later: bool = False) -> None: ...
    def forms(self) -> list[tuple[int, int, bool]]: ...
    def outline(self) -> list[tuple[int, ...]]: ...
    def fluency(self, order: Iterable[int]) -> float: ...
    def ngram_shares(self) -> list[float]: ...
    def alike(self, words: Sequence[Word]) -> Bag: ...
    def is_nested(self) -> bool: ...
