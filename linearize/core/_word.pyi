from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

@dataclass(frozen=True)
class Word:
    form: str = ""
    _: KW_ONLY
    upos: str | None = None
    xpos: str | None = None
    head: int | None = None
    label: str | None = None
    lemma: str | None = None
    feats: str | None = None
    misc: str | None = None
    input_id: int | None = None
    phrase_head: int | None = None
    choices: Sequence[Word | str] | None = None
    optional: bool | None = None
    lin: int | None = None
    position: int | None = None
    before: Sequence[int] | None = None
    children: Sequence[Word | str] | None = None

FIELDS: tuple[str, ...]
MAX_WORDS: int

def choose(word: Word, index: int) -> Word: ...
def split_phrase(form: str) -> list[str]: ...
def picked(words: Sequence[Word], order: list[int], choices: list[int] | None) -> list[Word]: ...
def arranged(words: Sequence[Word], order: list[int], choices: list[int] | None) -> list[Word]: ...
def placed(word: Word, head: int | None, input_id: int | None, *upos_xpos_label: str | None) -> Word: ...
def renumbered(word: Word, new_id: Mapping[Any, Any]) -> Word: ...
def sharing(word: Word, strings: dict[str | None, str | None]) -> Word: ...
def with_misc(word: Word, misc: str | None) -> Word: ...
def as_dependent(
    word: Word, label: str | None, lin: int | None = None, children: Sequence[Word | str] | None = None
) -> Word: ...
def with_form(word: Word, form: str) -> Word: ...
def changed(word: Word, **values: Any) -> Word: ...
def with_tags(word: Word, upos: str | None, xpos: str | None, feats: str | None) -> Word: ...
