"""JSON Lines: an object a sentence, with `words` for input and `orderings` for output."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..errors import InputError, input_error
from ..sentence import Ordering, Sentence, Word, located_sentence

WORD_KEYS = ("form", "input_id", "upos", "xpos", "head", "label", "lemma", "feats", "misc")
SURROGATE = re.compile("[\ud800-\udfff]")
OBJECT_START = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def recognises(line: str) -> bool:
    """Whether a file that starts with this line is JSON Lines, be it a faulty one."""
    return OBJECT_START.match(line) is not None


def parse(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    return (orders[0] for orders in parse_lists(lines, source))


def parse_lists(lines: Iterable[str], source: str) -> Iterator[list[Sentence]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                lists, id = parse_line(line)
            except InputError as error:
                raise input_error(source, number, str(error)) from None
            yield [located_sentence(words, id, source, (number,)) for words in lists]


def parse_line(line: str) -> tuple[list[list[Word]], str | int | None]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise InputError(f"this is not JSON ({cause}); give one object a line") from None
    match record:
        case {"orderings": [_, *_] as orders} if "words" not in record:
            lists = [parse_words(order) for order in orders]
        case _:
            lists = [parse_words(record)]
    if not isinstance(id := record.get("id"), str | int | None) or SURROGATE.search(str(id)):
        raise InputError(f"the id is {id!r}; give a valid string or a whole number")
    return lists, id


def parse_words(record: Any) -> list[Word]:
    if not isinstance(record, dict) or not isinstance(record.get("words"), list):
        raise InputError('the line has no list of words; give an object like {"words": ["a", "b"]}')
    return [parse_word(word, number) for number, word in enumerate(record["words"], 1)]


def parse_word(word: Any, number: int) -> Word:
    if isinstance(word, str):
        return Word(word)
    if not isinstance(word, dict):
        raise InputError(f"word {number} is {json.dumps(word)}; give a string or an object")
    if unknown := word.keys() - WORD_KEYS:
        raise InputError(f"word {number} has the key {min(unknown)!r}; use only {', '.join(WORD_KEYS)}")
    fields = dict(word)
    if fields.get("form") is None:
        if "lemma" not in fields:
            raise InputError(f"word {number} has no form; give a form or a lemma")
        fields["form"] = fields["lemma"]
    if isinstance(feats := fields.get("feats"), dict):
        fields["feats"] = "|".join(f"{name}={feats[name]}" for name in sorted(feats, key=str.lower)) or None
    return Word(**fields)


def render(sentence: Sentence | Ordering, number: int) -> str:
    if isinstance(sentence, Ordering):
        return render_list([sentence], number)
    return render_line(sentence, number, words=render_words(sentence))


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    records = [
        {
            "text": each.text,
            "score": each.score,
            "engine": each.engine,
            "fallback": each.fallback,
            "words": render_words(each),
        }
        | ({"rules": [vars(rule) for rule in each.rules]} if each.rules else {})
        for each in orderings
    ]
    return render_line(orderings[0], number, orderings=records)


def render_line(sentence: Sentence | Ordering, number: int, **content: Any) -> str:
    return json.dumps({"id": str(number) if sentence.id is None else sentence.id, **content}, ensure_ascii=False) + "\n"


def render_words(sentence: Sentence | Ordering) -> list[dict[str, Any]]:
    return [{key: value for key in WORD_KEYS if (value := getattr(word, key)) is not None} for word in sentence.words]
