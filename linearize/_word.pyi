from dataclasses import KW_ONLY, dataclass

@dataclass(frozen=True)
class Word:
    form: str
    _: KW_ONLY
    upos: str | None = None
    xpos: str | None = None
    head: int | None = None
    label: str | None = None
    lemma: str | None = None
    feats: str | None = None
    misc: str | None = None
    input_id: int | None = None

def find_fault(words: tuple[Word, ...]) -> tuple[int, str] | None: ...
