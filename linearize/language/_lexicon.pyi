from collections.abc import Sequence
from typing import TypeAlias

from linearize.core.sentence import Word
from linearize.storage.model_file import Arrays
from ._spelling import KeyIndex

_Tag: TypeAlias = tuple[str | None, str | None]

def choose_tags(words: Sequence[Word]) -> list[_Tag]: ...
def count_tags(tags: list[_Tag], words: Sequence[Word], classes: KeyIndex, delexicalized: bool) -> Arrays: ...

class TagDictionary:
    tags: list[_Tag]
    def tag_index(self, upos: str | None, xpos: str | None) -> int: ...
