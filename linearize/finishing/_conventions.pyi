import re

PENN_MARKS: dict[str, str]
LEFT: str
RIGHT: str
FREE: str
WITHOUT_SPACES: re.Pattern[str]

def list_leanings(forms: list[str]) -> list[str]: ...
def usual_spaces(forms: list[str], leanings: list[str]) -> list[bool]: ...
def is_word(form: str) -> bool: ...
