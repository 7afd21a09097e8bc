"""The options of the calls that order words."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, TypedDict


class Options(TypedDict, total=False):
    engine: Any  # a name, or an `Orderer`
    timeout: float | None
    steps: int | None
    beam: int | None
    network: bool | None
    hint: bool
    complete: bool
    inflect: bool
    detokenize: bool
    backoff: bool
    smoothing: bool
    rerank: bool
    gaps: bool
    rules: str | PathLike[str] | Iterable[object] | None
    seed: int
