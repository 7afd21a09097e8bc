from ._word import Word

MAX_DEPTH: int
TOO_DEEP: str

def flattened(words: list[Word]) -> list[Word]: ...
