"""Learning the inflector's tables from a treebank and a lexicon."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from linearize.core.sentence import Word
from linearize.scoring._weights import Weights
from linearize.treebank.trees import Tree
from ..base import fit
from .agreement import Agreement, learn_agreement
from .lexicon import Lexicon
from .links import as_tree, roles_of
from .morphemes import learn_joints
from .paradigms import Cell, Paradigms
from .sounds import learn_onsets
from .suffixes import Suffixes, learn_suffixes, split
from .tags import TYPO, Tags, as_key, listed, tag_features, tags_of, with_features

Sightings = Mapping[Tags, Mapping[str, Counter[str]]]  # how often each lemma has each form
MIN_ALTERNATIVE = 2  # A form must occur this often to be an alternative to the commonest one, or to override a lexicon.
MAX_ALTERNATIVES = 6
CAPITALS_ODDS = 5
IMPERFECT = {"Aspect=Imp", "Tense=Past"}  # as UniMorph has it; some treebanks say Tense=Imp
DOTLESS = "\N{LATIN SMALL LETTER DOTLESS I}"
MIN_DOTLESS = 0.02  # the share of words with that letter, in a language that has it


def learn_tables(trees: Sequence[Tree], lexicon: Lexicon) -> tuple[dict[str, Any], Weights | None]:
    """The tables, and the weights that compose suffixes if the language is agglutinative."""
    words = [word for tree in trees for word in tree]
    dotted = sum(DOTLESS in word.form for word in words) > MIN_DOTLESS * len(words)
    key = partial(as_key, dotted=dotted)
    sightings: dict[Tags, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    roles: dict[Tags, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        nodes = as_tree(tree)
        for index, word in enumerate(tree):
            if word.lemma is not None:
                tags = with_features(tags_of(word), listed(tags_of(word)))
                sightings[tags][key(word.lemma)][key(word.form)] += 1
                roles[tags].update(roles_of(nodes[index]))
    agreement = learn_agreement(trees)
    for tree, supplied in zip(trees, map(Agreement(agreement).supplied, trees), strict=True):
        for given, word in zip(tree, supplied, strict=True):
            if word is not given and (seen := sightings.get(tags_of(word), {}).get(key(word.lemma or ""))):
                seen[key(word.form)] += 1
    repeats = {
        tags: {lemma: seen.total() for lemma, seen in lemmas.items() if seen.total() > 1}
        for tags, lemmas in sightings.items()
    }
    tables = {
        "capitalises": sum(tree[0].form[0].isupper() - tree[0].form[0].islower() for tree in trees) > 0,
        "dotted": dotted,
        "counts": [[roles[tags], repeats[tags]] for tags in sightings],
        "agreement": agreement,
        "capitals": learn_capitals(words, lexicon, key),
        "onsets": learn_onsets(lexicon.onsets),
        **learn_spelling(sightings, lexicon, key),
    }
    tables["suffixes"], composer = learn_composing(tables["forms"])
    return tables, composer


def learn_spelling(sightings: Sightings, lexicon: Lexicon, key: Callable[[str], str]) -> dict[str, Any]:
    """The tables of a Speller. `key` normalises a lemma or form to lower case."""
    forms = {tags: {lemma: alternatives(seen) for lemma, seen in lemmas.items()} for tags, lemmas in sightings.items()}
    cells = adapted(lexicon, sightings, key)
    places = Paradigms([(upos, feats, {}, {}) for upos, _, feats in cells], forms)
    pooled = {place: {lemma: each[0] for lemma, each in lemmas.items()} for place, lemmas in cells.items()}
    for tags in sorted(forms, key=lambda tags: (len(listed(tags)), -len(forms[tags]))):
        if (place := places.place(tags)) and TYPO not in tag_features(tags):
            for lemma, seen in sightings[tags].items():
                known = cells[place].get(lemma)
                if known and forms[tags][lemma][0] not in known and max(seen.values()) < MIN_ALTERNATIVE:
                    forms[tags][lemma] = known[:1]
                pooled[place].setdefault(lemma, forms[tags][lemma][0])
    learnt = {place: Cell.learn(lemmas) for place, lemmas in pooled.items()}
    rows = [
        [place[0], place[2], cell.rules, cell.exceptions, variants(cells[place], cell)]
        for place, cell in learnt.items()
    ]
    return {
        "forms": [[*tags, lemmas] for tags, lemmas in forms.items()],
        "paradigms": rows,
        "joints": learn_joints({lemma: each[0] for lemmas in forms.values() for lemma, each in lemmas.items()}),
    }


def variants(listed_forms: Mapping[str, Sequence[str]], cell: Cell) -> dict[str, list[str]]:
    others = {lemma: sorted({*forms} - {cell.inflect(lemma)}) for lemma, forms in listed_forms.items() if forms[1:]}
    return {lemma: forms for lemma, forms in others.items() if forms}


def learn_capitals(words: Sequence[Word], lexicon: Lexicon, key: Callable[[str], str]) -> list[str]:
    """The adjectives and the lexicon's lemmas that are hardly ever written without capitals."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    listed_lemmas = dict.fromkeys(lemma for entries in lexicon.forms.values() for lemma, _ in entries)
    for lemma in chain(listed_lemmas, (word.lemma for word in words if word.lemma)):
        spellings[key(lemma)][lemma] += 1
    common = {key(word.lemma) for word in words if word.lemma and word.upos == "ADJ"}.union(map(key, listed_lemmas))
    usual = ((small, *seen.most_common(1)[0], seen[small]) for small, seen in spellings.items() if small in common)
    return [lemma for small, lemma, count, without in usual if lemma != small and count > CAPITALS_ODDS * without]


def learn_composing(rows: Any) -> tuple[dict[str, Any] | None, Weights | None]:
    """The table and the weights of Suffixes, from the rows of a FormTable."""
    found = (
        split(lemma, forms[0], (upos, xpos, feats))
        for upos, xpos, feats, lemmas in rows
        for lemma, forms in lemmas.items()
        if feats and TYPO not in feats
    )
    splits = list(filter(None, found))
    table = learn_suffixes(splits)
    return table, fit(list(Suffixes(table).examples(splits)), 1) if table else None


def adapted(lexicon: Lexicon, sightings: Sightings, key: Callable[[str], str]) -> dict[Tags, dict[str, list[str]]]:
    """The lexicon's forms by tags and lemma, with the features converted to the treebank's conventions."""
    has_imperfect = any("Tense=Imp" in tag_features(tags) for tags in sightings)
    cells: dict[Tags, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for tags, entries in lexicon.forms.items():
        is_imperfect = has_imperfect and IMPERFECT.issubset(tag_features(tags))
        place = with_features(tags, {*listed(tags), "Tense=Imp"} - IMPERFECT) if is_imperfect else tags
        for lemma, form in sorted(entries, key=lambda entry: entry[0] != key(entry[0])):  # man before Man
            cells[place][key(lemma)].append(key(form))
    return cells


def alternatives(seen: Counter[str]) -> list[str]:
    return [
        form
        for rank, (form, count) in enumerate(seen.most_common(MAX_ALTERNATIVES))
        if not rank or count >= MIN_ALTERNATIVE
    ]
