import re
from collections.abc import Iterable, Iterator

from .sentence import Sentence

COLUMNS: int
SENT_ID: re.Pattern[str]
NOT_A_WORD: re.Pattern[str]

def parse(lines: Iterable[str], source: str) -> Iterator[Sentence]: ...
