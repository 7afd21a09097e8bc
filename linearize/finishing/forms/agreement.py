"""Learning from a treebank which features agree across which dependency links."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from linearize.core.sentence import Word
from linearize.treebank.trees import Tree
from .backoff import Case, answers, checked, learn_rules
from .links import Link, as_tree, links_of
from .tags import Tags, features, tags_of, with_features

MIN_GAIN = 0.6  # A feature agrees if Cohen's kappa is above this: the share of chance disagreements that are absent.
MIN_CASES = 3
MIN_GAINED = 2  # An exception to a rule must get this many more values right.


class Agreement:
    """The table has rules for the value of each feature that agrees across a link. If none applies, it is copied.

    English has {"subject verb ": {"Number": {"and Sing": "Plur"}, "Person": {"upos NOUN": "3"}}} and more.
    """

    def __init__(self, table: Any) -> None:
        self.table = {link: {name: checked(rules) for name, rules in names.items()} for link, names in table.items()}

    def passed(self, link: Link, source: Word, tags: Tags) -> Iterator[tuple[str, str]]:
        """The features that a source with these tags passes on."""
        for name, special in self.table.get(link.name, {}).items():
            contexts = list(chain.from_iterable(situations(link, source, tags, name)))
            if value := next(answers(special, contexts), features(tags).get(name)):
                yield name, value

    def supplied(self, tree: Tree) -> Tree:
        """The tree with its determiners' features filled in by agreement: French l' has no gender in some treebanks."""
        nodes, words = as_tree(tree), list(tree)
        for index, word in enumerate(tree):
            for link in links_of(nodes[index]) if word.feats and word.upos == "DET" else ():
                passed = dict(self.passed(link, tree[link.source], tags_of(tree[link.source])))
                if passed.keys() - features(tags_of(word)).keys():
                    feats = map("=".join, (passed | features(tags_of(word))).items())
                    words[index] = replace(word, feats=with_features(tags_of(word), feats)[2])
        return tuple(words)


def situations(link: Link, source: Word, tags: Tags, name: str) -> Iterator[list[str]]:
    """The contexts that may decide a feature's value, as chains that end with the most specific."""
    if value := features(tags).get(name):
        yield [f"has {value}"]
    else:
        yield ["", f"upos {tags[0]}", f"lemma {tags[0]} {(source.lemma or '').lower()}"]
    if link.conjunction:
        yield [f"{link.conjunction} {value}"]


def learn_agreement(trees: Sequence[Tree]) -> dict[str, Any]:
    pairs: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    special: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for tree in trees:
        nodes = as_tree(tree)
        for index, word in enumerate(tree):
            for link in links_of(nodes[index]) if word.feats else ():
                source = tree[link.source]
                tags = tags_of(source)
                for name, value in features(tags_of(word)).items():
                    if name in features(tags) and not link.conjunction:
                        pairs[link.name, name][value, features(tags)[name]] += 1
                    special[link.name, name] += [(each, value) for each in situations(link, source, tags, name)]
    table: dict[str, Any] = defaultdict(dict)
    for (link_name, name), seen in pairs.items():
        if agrees(seen):
            cases = special[link_name, name]
            counts = Counter(contexts[0] for contexts, _ in cases)
            table[link_name][name] = learn_rules(
                (each for each in cases if counts[each[0][0]] >= MIN_CASES), MIN_GAINED
            )
    return table


def agrees(pairs: Counter[tuple[str, str]]) -> bool:
    """Whether the paired values agree more than by chance, as measured by Cohen's kappa."""
    ours, theirs, total = Counter[str](), Counter[str](), pairs.total()
    for (value, other), count in pairs.items():
        ours[value] += count
        theirs[other] += count
    chance = sum(ours[value] * theirs[value] for value in ours) / total**2
    observed = sum(pairs[value, value] for value in ours) / total
    return total >= MIN_CASES and observed - chance > MIN_GAIN * (1 - chance)
