import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache, partial
from random import Random
from typing import Self

from linearize.core.budget import Steps
from linearize.core.lazy import Lazy
from linearize.core.sentence import AppliedRule, Word
from linearize.core.steps import immediately
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.base import Engine, Refusal, refuse_partial_trees
from linearize.engines.sampling import StepwiseSampler
from linearize.scoring.scorer import add_scores, ranked
from linearize.storage.model_file import Part
from .candidates import RuleCandidates, pairs_by_head
from .draws import Lottery
from .edits import RuleLines, parse_rules
from .forest import Derivation, Forest, ways_in
from .rules import Pattern, RuleSet, families, patterns
from .tables import Level, Switches, Tables

EDITIONS = 4  # edited grammars to cache, so that a call per sentence does not parse the rules again


class GrammarEngine(Engine, StepwiseSampler):
    name = "grammar"
    warning: str | None = None  # a warning about its edited rules

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.tables = rules, Lazy[bool, Tables](partial(Tables, rules))  # with labels, and without
        self.edited = lru_cache(EDITIONS)(self.edit)

    def edit(self, lines: RuleLines) -> Self:
        """The grammar in which those rules replace its own for their configurations."""
        other = copy(self)
        edits, other.warning = parse_rules(lines, self.rules)
        other.tables = Lazy(lambda labelled: self.tables[labelled].with_edits(edits))
        return other

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        return refuse_partial_trees(cls.name, words, bag)

    def pack(self) -> Part:
        return self.rules.pack()

    @classmethod
    def unpack(cls, part: Part) -> Self:
        return cls(RuleSet.unpack(part))

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        bag, budget, options, sources = task.bag, task.budget, Switches.among(task.options), task.bag.sources
        listed = max(count, budget.beam or task.tuning.grammar_reranked) if options.rerank else count
        forest = Forest(task, self.tables, options, listed)
        fallback = (yield from budget.finish(forest)) or forest.guessed
        results: list[Result] = []
        for derivation in forest.derivations():
            if results and budget.is_overdue():
                break
            order = [sources[token] for token in derivation.blocks[0]]
            rules = partial(self.explain, bag, derivation, options)
            results.append(Result(derivation.logprob, order, fallback=fallback, rules=rules))
        return ranked(with_ngrams(task, results, options))[:count]

    def draws(self, task: Task, count: int, random: Random) -> Iterator[Result | None]:
        options, sources = Switches.among(task.options), task.bag.sources
        lottery = Lottery(task, self.tables, options)
        yield from lottery.fill()
        while True:
            derivation = lottery.draw(random)
            order = [sources[token] for token in derivation.blocks[0]]
            rules = partial(self.explain, task.bag, derivation, options)
            yield Result(derivation.logprob, order, fallback=lottery.guessed, rules=rules)

    def score(self, task: Task) -> Steps[float]:
        bag, options, duplicates = (
            task.bag,
            Switches.among(task.options),
            [duplicate for _, duplicate, *_ in task.bag.outline()],
        )
        pairs, positions = pairs_by_head(bag), bag.sources
        logprob = sum(
            RuleCandidates(self.tables[family.labelled], family, duplicates, options, pairs[family.tokens[0]]).score(
                rule, positions
            )
            for family, rule in patterns(bag)
        )
        return immediately(with_ngrams(task, [Result(logprob, list(range(bag.length)))], options)[0].score)

    def coverage(self, bag: Bag, backoff: bool) -> list[bool]:
        """For each head, whether a rule has its configuration."""
        heads = [family for family in families(bag) if len(family.tokens) > 1]
        return [any(self.tables[family.labelled].covering(family.members, backoff)) for family in heads]

    def explain(self, bag: Bag, derivation: Derivation, options: Switches) -> tuple[AppliedRule, ...]:
        by_head, sources, applied = families(bag), bag.sources, []
        for logprob, tokens, layout in ways_in(derivation):
            family = by_head[min(tokens)]
            tables, members = self.tables[family.labelled], dict(zip(*family, strict=True))
            ordered = [members[token] for token in tokens]
            source = "pairwise" if options.backoff else "unseen"
            pattern = Pattern(tuple(tables.view(ordered, Level.FINE)), layout)
            for level, rules in tables.covering(ordered, options.backoff):
                seen = tuple(tables.view(ordered, level))
                if any(rule.members == seen and layout in (None, rule.layout) for rule, _ in rules):
                    source, pattern = "edited" if tables.edited(ordered) else level.value, Pattern(seen, layout)
                    break
            head, order = sources[min(tokens)] + 1, self.rules.describe(pattern)
            applied.append(AppliedRule(input_id=head, order=order, source=source, probability=math.exp(logprob)))
        return tuple(sorted(applied, key=lambda rule: rule.input_id))


def with_ngrams(task: Task, results: list[Result], options: Switches) -> list[Result]:
    """Add the n-gram models' scores if reranking is on, converting them from base 10 to natural logarithms."""
    if not options.rerank:
        return results
    weight = task.tuning.grammar_ngram_weight * math.log(10)
    return add_scores(results, weight, [task.bag.fluency(result.order) for result in results])
