"""Versions of feature templates, side by side in one process."""

import numpy as np
import pytest

import linearize
from linearize import ModelError
from linearize.engines.tree.engine import TreeEngine
from linearize.model.model import Model
from linearize.model.parts import TREE
from linearize.storage.model_file import ModelFile


def with_tree(model, templates, levels):
    parts = {name: model.model.file.part(name) for name in model.model.file.parts}
    parts["tree"] = parts["tree"]._replace(settings={"templates": templates, "options": {}})
    parts["tree"].arrays["levels"] = np.full_like(parts["tree"].arrays["levels"], levels)
    return linearize.Linearizer(Model(ModelFile.assemble(parts)))


def test_a_new_template_is_on_in_one_model_and_off_in_another(treebank):
    """With equal weights a score counts features, and version 2 has three more between two neighbours."""
    model, words = linearize.train(treebank, engine="tree", epochs=1), treebank[6]
    old, new = with_tree(model, "families/2", 1), with_tree(model, "families/2 v2", 1)
    unit = model.model.file.part("tree").arrays["unit"].item()
    for _ in range(2):
        assert (new.score(words) - old.score(words)) / unit == pytest.approx(3 * (len(words) - 1), abs=0.01)


def test_training_uses_the_latest_version_and_the_model_keeps_it(treebank, monkeypatch):
    new = linearize.train(treebank, engine="tree", epochs=1)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(TreeEngine, "version", 1)
        old = linearize.train(treebank, engine="tree", epochs=1)
        with pytest.raises(ModelError, match="unknown feature templates 'families/2 v3'"):
            new.order(treebank[0])
    weights = [model.model[TREE].weights for model in (old, new)]
    assert [each.version for each in weights] == [1, 3]
    assert np.count_nonzero(weights[0].array) < np.count_nonzero(weights[1].array)
