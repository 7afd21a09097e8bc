"""The one place that hands scorers to engines: which have a say in a sentence, and with what weight and width."""

import math

from linearize.core.tuning import Tuning, Weighting
from linearize.encoding._bag import Bag
from linearize.model.model import Model
from linearize.model.parts import NETWORK, TREE
from linearize.scoring.scorer import Scorer, Weighted


def scorers_for(model: Model, engine: str, bag: Bag, network: bool | None) -> list[Weighted]:
    """Unless it is asked for, the network stays out where a full tree leaves it little to gain."""
    is_open = bag.fragments > 1 or bag.has_alternatives
    found = network_for(model, engine, bag) if (is_open if network is None else network) else []
    for scorer in model.scorers:
        if weighting := scorer.weighting(engine, model.tuning):
            found.append(Weighted(scorer, *weighting))
    return found


def network_for(model: Model, engine: str, bag: Bag, instead: Weighting | None = None) -> list[Weighted]:
    """The network, if the model has one that helps that engine. It has no more than its own weight in `instead`."""
    network = model.get(NETWORK)
    if network is None or not (weighting := network.weighting(engine, model.tuning)):
        return []
    if instead:
        weighting = instead._replace(weight=min(instead.weight, weighting.weight))
    if engine == TREE.name and (bag.fragments > 1 or bag.has_alternatives):
        return [Weighted(network, *weighting)]  # It judges between trees, which the given arcs do not tell apart.
    return [discounted(network, weighting, bag, model.tuning)]


def discounted(network: Scorer, weighting: Weighting, bag: Bag, tuning: Tuning) -> Weighted:
    """With less weight the more arcs the bag has, as the network cannot see them; and narrower on a huge bag."""
    arcs = (bag.length - bag.fragments) / max(bag.length - 1, 1)
    discount = 1 + (tuning.network_tree_discount - 1) * arcs
    narrowing = min(1, tuning.network_huge_bag / bag.form_count)
    return Weighted(network, weighting.weight / discount, math.ceil(weighting.width * narrowing), weighting.threshold)
