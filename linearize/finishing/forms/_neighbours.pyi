from collections.abc import Sequence

from linearize.core.sentence import Word

CLITIC_MARKS: tuple[str, ...]
MAX_SILENT: int

def is_clitic(form: str) -> bool: ...
def describe(words: Sequence[Word], forms: list[str], index: int, lemma: str, version: int) -> bytes: ...
