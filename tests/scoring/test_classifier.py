import pytest

from linearize.scoring._classifier import classify, hash_features
from linearize.scoring._weights import Learner


@pytest.mark.parametrize("count", [1, 64, 65, 5000])
def test_the_last_of_any_number_of_features_counts(count):
    learner, examples = Learner(18), {name: hash_features([("same",)] * (count - 1) + [(name,)]) for name in "ab"}
    for _ in range(40):
        for name, features in examples.items():
            classify(learner, features, "ab", name)
    assert [classify(learner, features, "ab") for features in examples.values()] == ["a", "b"]
