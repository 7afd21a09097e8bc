import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from linearize.core.sentence import Sentence, Word

COLUMNS: int
DECLARED_COLUMNS: re.Pattern[str]
SENT_ID: re.Pattern[str]
NOT_A_WORD: re.Pattern[str]

class Block(Iterable[str]):
    content: bytes | None
    may_be_of_task: bool
    def __init__(self, lines: list[str]) -> None: ...
    def __iter__(self) -> Iterator[str]: ...

def split_blocks(batches: Iterable[list[str]], comments_wait: bool = True) -> Iterator[list[tuple[int, Block]]]: ...
def write_rows(words: Sequence[Word], deps: Sequence[str]) -> str: ...
def parse_block(
    block: Block,
    source: str,
    first: int,
    widths: Sequence[int] = ...,
    convert: Callable[[list[str]], list[str]] | None = None,
) -> Sentence | None: ...
