"""The fallback for a very long sentence whose time is up: an unscored order that only meets the input's constraints."""

from graphlib import TopologicalSorter

from linearize.encoding._bag import Bag
from linearize.encoding.task import Result

FRAGMENTS = -1  # the pseudo-head of the family that the fragments form


def fallback_result(bag: Bag) -> Result:
    """Each word has its likeliest form. Subtrees are blocks and optional words are left out, if constraints allow."""
    families: dict[int, TopologicalSorter[int]] = {}
    for token, (head, *_) in enumerate(bag.outline()):
        families.setdefault(max(head, FRAGMENTS), TopologicalSorter()).add(token)
        families[token] = TopologicalSorter({token: ()})
    for head, first, second in bag.pairs:
        families[head].add(second, first)
    order, stack, sources = [], [*families.pop(FRAGMENTS).static_order()], bag.sources
    while stack:
        if (token := stack.pop()) in families:
            stack += reversed([*families.pop(token).static_order()])
        else:
            order.append(token)
    forms = {source: (choice, optional) for source, choice, optional in reversed(bag.forms())}
    required = [token for token in order if not forms[sources[token]][1]] or order[:1]
    order = [sources[token] for token in (bag.schedule.nearest(order) if bag.schedule else required)]
    return Result(0.0, order, [forms[source][0] for source in order], fallback=True)
