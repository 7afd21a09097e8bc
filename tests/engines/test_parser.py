from itertools import product

import numpy as np
import pytest

from linearize.engines.parser._eisner import best_heads


def is_projective_tree(heads):
    def ancestors(word):
        found = [word]
        while found[-1] and len(found) <= len(heads):
            found.append(heads[found[-1] - 1])
        return found

    return heads.count(0) == 1 and all(
        0 in ancestors(word)
        and all(head in ancestors(between) for between in range(min(head, word) + 1, max(head, word)))
        for word, head in enumerate(heads, 1)
    )


@pytest.mark.parametrize(("length", "count"), [(1, 1), (2, 2), (3, 7), (4, 30), (5, 143)])
def test_the_parser_finds_the_best_of_all_projective_trees(length, count):
    trees = list(filter(is_projective_tree, product(range(length + 1), repeat=length)))
    assert len(trees) == count
    for seed in range(30):
        random = np.random.default_rng(seed)
        scores = random.normal(size=(length + 1, length + 1)).astype(np.float32)
        for word, head in enumerate(trees[seed % count], 1):  # a given arc closes all others into its word
            if random.random() < 0.3:
                scores[np.arange(length + 1) != head, word] = -np.inf
        best = max(trees, key=lambda heads: scores[heads, range(1, length + 1)].sum())
        assert best_heads(scores) == list(best)
