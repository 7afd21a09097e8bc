from collections.abc import Sequence

from ._weights import Weights

def hash_features(features: list[tuple[str | int | None, ...]]) -> bytes: ...
def classify(
    weights: Weights,
    features: bytes,
    outcomes: Sequence[str],
    right: str | None = None,
    leads: Sequence[float] | None = None,
) -> str: ...
def rank(
    weights: Weights,
    candidates: list[bytes],
    name: str,
    leads: Sequence[float],
    right: int | None = None,
    rate: float = ...,
) -> list[float]: ...
