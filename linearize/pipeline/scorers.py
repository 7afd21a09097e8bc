"""The one place that hands scorers to engines: which have a say in a sentence, and with what weight and width."""

import math

from linearize.core.tuning import Tuning, Weighting
from linearize.encoding._bag import Bag
from linearize.encoding.task import Hint, Task
from linearize.model.model import Model
from linearize.model.parts import BEAM, BEST_FIRST, GRAMMAR, NETWORK, TREE
from linearize.scoring.scorer import Scorer, Weighted


def case_of(engine: str, bag: Bag) -> str:
    """The name under which a network stores its weighting and its calibration for such input."""
    if engine not in (BEAM.name, TREE.name):
        return engine
    has_arcs = bag.fragments < bag.length or bag.rooted
    if bag.has_alternatives:
        return f"{engine}, {'arcs and choices' if has_arcs else 'choices'}"
    if bag.fragments == 1:
        return f"{engine}, {'labels' if bag.labelled else 'full tree'}"
    return f"{engine}, {'arcs' if has_arcs else 'tags' if bag.tagged else 'bag'}"


def with_scorers(task: Task, model: Model, engine: str) -> Task:
    """Only the scores of the engine and the network, without any others, are calibrated, and only with rivals."""
    wanted = task.options.get("network")
    if engine == GRAMMAR.name and not task.options.get("rerank", True):
        wanted = bool(wanted)  # The scores are to be the grammar's own probabilities.
    found = network_for(model, engine, task, wanted)
    is_calibrated = found and not model.scorers and task.budget.beam != 1
    calibration = model[NETWORK].calibrations.get(case_of(engine, task.bag)) if is_calibrated else None
    for scorer in model.scorers:
        if weighting := scorer.weighting(engine, model.tuning):
            found.append(Weighted(scorer, *weighting))
    return task._replace(scorers=found, calibration=calibration) if found else task


def with_hint(task: Task, engine: str, count: int) -> Task:
    """The order of the first `count` words is evidence. No calibration knows how good it is."""
    tuning = task.tuning
    own = {TREE.name: tuning.hint_tree, BEST_FIRST.name: tuning.hint_best_first, GRAMMAR.name: tuning.hint_grammar}
    nats = tuning.hint_reranking_nats if engine in own else tuning.hint_nats
    cost = own.get(engine, tuning.hint_beam) + nats * sum(each.weight for each in task.scorers)
    return task._replace(hint=Hint(cost, range(count)), calibration=None)


def network_for(model: Model, engine: str, task: Task, wanted: bool | None = None) -> list[Weighted]:
    """The network, if the model has one that helps that engine with such input. A huge bag gets a narrower beam."""
    network, bag = None if wanted is False else model.get(NETWORK), task.bag
    if network is None:
        return []
    if not network.vocabulary.reads_arcs:
        is_open = bag.fragments > 1 or bag.has_alternatives
        weighting = network.weighting(engine, model.tuning) if is_open or wanted else None
        if weighting and engine == TREE.name and is_open:
            return [Weighted(network, *weighting)]  # It judges between trees, which the given arcs do not tell apart.
        return [discounted(network, weighting, bag, model.tuning)] if weighting else []
    if not (weighting := network.weighting(case_of(engine, bag), model.tuning)):
        return []
    width = min(narrowed(weighting.width, bag, model.tuning), task.budget.beam or weighting.width)
    is_relative = engine == TREE.name and bag.fragments == 1 and not bag.has_alternatives
    # Reading a tree costs the network more than its orders do, so a narrow beam must also ask it less often.
    threshold = weighting.threshold * (min(1, (task.budget.beam or math.inf) / weighting.width) if is_relative else 1)
    return [Weighted(network, weighting.weight, width, threshold, is_relative)]


def discounted(network: Scorer, weighting: Weighting, bag: Bag, tuning: Tuning) -> Weighted:
    """A network of the first design cannot see arcs, so it has less weight the more of them the bag has."""
    arcs = (bag.length - bag.fragments) / max(bag.length - 1, 1)
    discount = 1 + (tuning.network_tree_discount - 1) * arcs
    return Weighted(network, weighting.weight / discount, narrowed(weighting.width, bag, tuning), weighting.threshold)


def narrowed(width: int, bag: Bag, tuning: Tuning) -> int:
    return math.ceil(width * min(1, tuning.network_huge_bag / bag.form_count))
