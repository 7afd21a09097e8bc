"""JSON Lines: an object a sentence, with `words` for input and `orderings` for output."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from linearize.core._nesting import MAX_DEPTH, TOO_DEEP, flattened
from linearize.core._word import FIELDS, MAX_WORDS
from linearize.core.errors import InputError, input_error
from linearize.core.sentence import Markup, Ordering, Sentence, Word, located_sentence
from .base import Reader, Record, Writer, single_lines

WORD_KEYS = tuple(dict.fromkeys(["form", "input_id", *FIELDS]))
SURROGATE = re.compile("[\ud800-\udfff]")


def parse_number(text: str) -> float | None:
    """A data frame turns whole numbers with gaps into floats and NaN."""
    number = float(text)
    return int(number) if number.is_integer() else None if math.isnan(number) else number


DECODER = json.JSONDecoder(parse_float=parse_number, parse_constant=parse_number)


def parse(lines: list[str], source: str, number: int) -> Sentence | None:
    orders = parse_orders(lines[0], source, number)
    if len(orders) > 1:
        orders[0].markup = Markup(other_orders=orders[1:])
    return orders[0] if orders else None


def parse_lists(records: Iterable[Record], source: str) -> Iterator[list[Sentence]]:
    return filter(None, (parse_orders(line, source, number) for number, (line,) in records))


def parse_orders(line: str, source: str, number: int) -> list[Sentence]:
    if not (line := line.strip()):
        return []
    try:
        try:
            lists, id = parse_line(line)
        except InputError as error:
            raise input_error(source, number, str(error)) from None
        return [located_sentence(words, id, source, (number,)) for words in lists]
    except RecursionError:  # in decoding, or in showing a bad value
        raise input_error(source, number, TOO_DEEP) from None


def parse_line(line: str) -> tuple[list[Sequence[Word]], str | int | None]:
    if line[0] == "[":
        raise InputError('this is a JSON array; give one object a line, like {"words": ["a", "b"]}')
    try:
        record = DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg} at column {error.colno}); give one object a line") from None
    except ValueError:
        raise InputError("a number is longer than Python's limit; shorten it") from None
    match record:
        case {"orderings": [_, *_] as orders} if "words" not in record:
            lists = [parse_words(order) for order in orders]
        case {"error": str()} if "words" not in record:
            lists = [[]]
        case _:
            lists = [parse_words(record)]
    if not isinstance(id := record.get("id"), str | int | None) or isinstance(id, bool) or SURROGATE.search(str(id)):
        raise InputError(f"the id is {id!r}; give a valid string or a whole number")
    return lists, id


def parse_words(record: Any) -> Sequence[Word]:
    if not isinstance(record, dict) or not isinstance(record.get("words"), list):
        raise InputError('the line has no list of words; give an object like {"words": ["a", "b"]}')
    words = enumerate(record["words"][: MAX_WORDS + 1], 1)
    return flattened([parse_word(word, f"word {number}") for number, word in words])


def parse_word(word: Any, name: str, is_choice: bool = False, depth: int = 1) -> Word:
    if isinstance(word, str):
        return Word(word)
    if not isinstance(word, dict):
        raise InputError(f"{name} is {json.dumps(word)[:40]}; give a string or an object")
    if unknown := word.keys() - WORD_KEYS:
        raise InputError(f"{name} has the key {min(unknown)!r}; use only {', '.join(WORD_KEYS)}")
    fields = {key: value for key, value in word.items() if value is not None}
    if isinstance(choices := fields.get("choices"), list) and not is_choice:
        fields["choices"] = [parse_word(choice, f"a choice of {name}", is_choice=True) for choice in choices]
    if isinstance(children := fields.get("children"), list):
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        below = name if depth > 1 else f"a word under {name}"
        fields["children"] = [parse_word(child, below, depth=depth + 1) for child in children[: MAX_WORDS + 1]]
    if not fields.keys() & {"form", "lemma", "choices"}:
        raise InputError(f"{name} has no form; give a form, a lemma or choices")
    if isinstance(feats := fields.get("feats"), dict):
        fields["feats"] = "|".join(f"{name}={feats[name]}" for name in sorted(feats, key=str.lower)) or None
    return Word(**fields)


def render(sentence: Sentence | Ordering, number: int) -> str:
    if isinstance(sentence, Ordering):
        return (
            render_line(sentence, number, error=sentence.error) if sentence.error else render_list([sentence], number)
        )
    return render_line(sentence, number, words=render_words(sentence))


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    records = [
        {
            "text": each.text,
            "score": each.score,
            "confidence": each.confidence,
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
    return [render_word(word) for word in sentence.words]


def render_word(word: Word | str) -> dict[str, Any]:
    fields = {key: value for key in WORD_KEYS if (value := getattr(word, key)) is not None}
    if "choices" in fields:
        fields["choices"] = [render_word(choice) for choice in fields["choices"]]
    return fields


READER = Reader(single_lines, parse, parse_lists)
WRITER = Writer(render, render_list, shows_trees=False)
