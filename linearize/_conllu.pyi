import re

from ._word import Word

COLUMNS: int
NOT_A_WORD: re.Pattern[str]

def parse_row(line: str, expected_id: int) -> Word | None: ...
