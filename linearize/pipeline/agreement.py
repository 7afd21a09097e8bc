"""Reranking orders with choices by the rule that an English verb agrees with its subject.

Statistics alone go by the nearest words, so they would write `He and I was late`.
"""

from linearize.core.budget import Steps
from linearize.encoding.task import Result, Task
from linearize.english.grammar.agreement import disagrees
from linearize.english.grammar.nodes import Constituent
from linearize.model.model import Model
from linearize.scoring.scorer import ranked


def with_agreement(search: Steps[list[Result]], task: Task, model: Model) -> Steps[list[Result]]:
    """The rule is only a cost, as it reads a predicted tree."""
    results, checked = (yield from search), []
    cost = task.tuning.disagreement_nats * task.scorers[0].weight
    for result in results:
        if result.fallback or task.budget.is_overdue():
            return results
        nodes = Constituent.all_of(model.tree_of(task.words, result, task.budget.affordable() / len(results)))
        chosen = (
            node for node, index in zip(nodes, result.order, strict=True) if len(task.words[index].choices or ()) > 1
        )
        checked.append(result._replace(score=result.score - cost * sum(map(disagrees, chosen))))
    return ranked(checked)
