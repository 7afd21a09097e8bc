"""The options of `rewrite`."""

from typing import Literal, TypedDict

from .errors import OptionError

VALUES = {
    "tense": ("past", "present", "future"),
    "aspect": ("simple", "progressive", "perfect"),
    "subject": ("singular", "plural"),
}
OPPOSITES = ("negate", "affirm"), ("question", "statement"), ("passive", "active")


class Changes(TypedDict, total=False):
    tense: Literal["past", "present", "future"] | None
    aspect: Literal["simple", "progressive", "perfect"] | None
    negate: bool
    affirm: bool
    question: bool
    statement: bool
    passive: bool
    active: bool
    subject: Literal["singular", "plural"] | None


def check_changes(changes: Changes) -> None:
    if unknown := changes.keys() - Changes.__optional_keys__:
        raise TypeError(f"there is no change {min(unknown)!r}; choose from {', '.join(Changes.__annotations__)}")
    for name, value in changes.items():
        if name in VALUES and value is not None and value not in VALUES[name]:
            raise ValueError(f"{name} must be one of {', '.join(VALUES[name])}, not {value!r}")
    for pair in OPPOSITES:
        if all(map(changes.get, pair)):
            raise OptionError(f"{pair[0]} and {pair[1]} are opposites; ask for one of them")
