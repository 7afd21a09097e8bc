"""Rules with exceptions, and exceptions to those: a table in which the most specific context decides.

rules = learn_rules([(["", "t"], "s"), (["", "y", "ay"], "s"), (["", "y", "ty"], "ies")])  # {"": "s", "ty": "ies"}
next(answers(rules, ["", "y", "ty"]))  # "ies"
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

Rules = Mapping[str, str]
Case = tuple[Sequence[str], str]  # Contexts from the most general to the most specific, and the answer.


def learn_rules(cases: Iterable[Case], support: int = 1) -> dict[str, str]:
    """A context gets a rule only if that gives `support` more right answers than the more general rules do."""
    rules: dict[str, str] = {}
    groups: list[tuple[list[Case], int, str | None]] = [(list(cases), 0, None)]
    while groups:
        group, depth, inherited = groups.pop()
        narrower = defaultdict(list)
        for case in group:
            if depth < len(case[0]):
                narrower[case[0][depth]].append(case)
        for context, members in narrower.items():
            counts = Counter(answer for _, answer in members)
            best = max(counts, key=counts.__getitem__)
            if inherited is None or counts[best] - counts[inherited] >= support:
                rules[context] = best
            else:
                best = inherited
            if len(members) - counts[best] >= support:
                groups.append((members, depth + 1, best))
    return rules


def answers(rules: Rules, contexts: Sequence[str]) -> Iterator[str]:
    """The answers of the rules that apply, most specific first."""
    return (rules[context] for context in reversed(contexts) if context in rules)


def checked(rules: Rules) -> dict[str, str]:
    """Copy rules with their answers forced to strings, since a model file may hold anything."""
    return {context: str(answer) for context, answer in rules.items()}
