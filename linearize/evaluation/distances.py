"""How far one sequence is from another, by bit-parallel methods: a column of the table is one integer."""

from collections.abc import Sequence


def places_of(items: Sequence[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, item in enumerate(items):
        places[item] = places.get(item, 0) | 1 << index
    return places


def ulam(expected: Sequence[str], found: Sequence[str]) -> float:
    """The longest common subsequence, as a share of the longer list."""
    places = places_of(expected)
    row = everything = (1 << len(expected)) - 1
    for word in found:
        matches = row & places.get(word, 0)
        row = ((row + matches) | (row - matches)) & everything
    return (len(expected) - row.bit_count()) / max(len(expected), len(found)) if expected or found else 1.0


def edit_distance(expected: Sequence[str], found: Sequence[str]) -> int:
    """Levenshtein distance by Myers's method. `rises` and `falls` mark the cells that differ from the one above."""
    places, everything = places_of(expected), (1 << len(expected)) - 1
    rises, falls = everything, 0
    for item in found:
        matches = places.get(item, 0)
        level = (((matches & rises) + rises) ^ rises) | matches | falls  # cells equal to their diagonal neighbour
        grew, shrank = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (shrank | ~(level | grew)) & everything, grew & level & everything
    return len(found) + rises.bit_count() - falls.bit_count()
