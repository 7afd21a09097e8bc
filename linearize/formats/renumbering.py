"""Carrying CoNLL-U's comments, ranges, empty nodes, DEPS and MISC from a sentence over to its ordering."""

import re
from collections.abc import Sequence
from functools import cached_property

from linearize.core._table import forms_of, has_misc
from linearize.core._word import changed, with_misc
from linearize.core.sentence import Markup, Ordering, Range, Word, error_at

# What reordering makes false.
POSITIONAL_COMMENT = re.compile(r"#\s*(text|translit|rank|score)\s*=")
POSITIONAL_MISC = re.compile(
    "(SpaceAfter|SpacesAfter|SpacesBefore|CorrectSpaceAfter|NewPar"  # what stands between words
    "|TokenRange|start_char|end_char|InputId"  # places
    "|Entity|Bridge|SplitAnte|coref_chains|Discourse|PDTB|XML)="  # spans, and links between them
)
FIRST_RANK_COMMENT = re.compile(r"#\s*(global\.\w+|newdoc|newpar|parallel_id)\b")  # false or invalid if repeated
REFERRING_MISC = re.compile(r"(CopyOf|CxnElt)=")
REFERENCE = re.compile(r"(?<=[=,])[0-9]+(\.[0-9]+)?(?=:|$)")
NO_SPACE = "SpaceAfter=No"


class Renumbering:
    """The columns that refer to words, as they are in an ordering."""

    def __init__(self, ordering: Ordering) -> None:
        self.ordering = ordering

    @cached_property
    def new_id(self) -> dict[str, str]:
        new_id = {"0": "0"} | {str(word.input_id): str(number) for number, word in enumerate(self.ordering.words, 1)}
        for node in self.ordering.given.markup.empty_nodes:
            word_id, _, place = node[0].partition(".")
            new_id[node[0]] = f"{new_id[str(int(word_id))]}.{place}"
        return new_id

    def deps(self, column: str, index: int) -> str:
        new_id, arcs = self.new_id, [arc.partition(":") for arc in column.split("|") if arc != "_"]
        if lost := [head for head, _, _ in arcs if head not in new_id]:
            cause = f"DEPS has the head {lost[0]!r}"
            raise error_at(self.ordering.given, index, f"{cause}; give the ID of a word or empty node")
        renumbered = sorted((id_order(new_id[head]), label, new_id[head]) for head, _, label in arcs)
        return "|".join(f"{head}:{label}" for _, label, head in renumbered) or "_"

    def misc(self, column: str | None) -> str | None:
        items = [item for item in (column or "_").split("|") if item != "_" and not POSITIONAL_MISC.match(item)]
        items = [
            REFERENCE.sub(lambda id: self.new_id.get(id[0], id[0]), item) if REFERRING_MISC.match(item) else item
            for item in items
        ]
        return "|".join(items) or None


def carry_over(ordering: Ordering, rank: int | None) -> tuple[Sequence[Word], Markup]:
    old, new = ordering.given.markup, Renumbering(ordering)
    deps, misc = new.deps, new.misc
    words = ordering.rows
    if has_misc(words):
        words = [with_misc(word, misc(word.misc)) if word.misc else word for word in words]
    empty_nodes = [[new.new_id[row[0]], *row[1:8], deps(row[8], 0), misc(row[9]) or "_"] for row in old.empty_nodes]
    if ordering.spacing:
        ranges = space_out(ordering, words := list(words))
    else:
        ranges = [(start, end, [*row[:9], misc(row[9]) or "_"]) for start, end, row in surviving_ranges(ordering)]
    comments = [
        comment
        for comment in old.comments
        if not POSITIONAL_COMMENT.match(comment) and (rank in (None, 1) or not FIRST_RANK_COMMENT.match(comment))
    ]
    if rank is not None:
        comments += [f"# rank = {rank}", f"# score = {ordering.score:.4f}"]
    comments.append(f"# text = {ordering.text if ordering.spacing else surface(words, ranges)}")
    arcs = [
        f"{word.head}:{word.label}" if word.input_id is None else deps(old.deps[word.input_id - 1], word.input_id - 1)
        for word in (words if old.deps else ())
    ]
    return words, Markup(comments, ranges, empty_nodes, arcs)


def id_order(id: str) -> tuple[int, ...]:
    return tuple(map(int, id.split(".")))


def surviving_ranges(ordering: Ordering) -> list[Range]:
    """Those whose words came out adjacent, in order and as they were."""
    if not ordering.given.markup.ranges:
        return []
    given, found = ordering.given.words, [(word.input_id, word.form) for word in ordering.words]
    position = {input_id: index for index, (input_id, _) in enumerate(found)}
    return [
        (first, first + end - start, row)
        for start, end, row in ordering.given.markup.ranges
        if found[(first := position[start + 1]) : first + end - start]
        == [(index + 1, given[index].form) for index in range(start, end)]
    ]


def space_out(ordering: Ordering, words: list[Word]) -> list[Range]:
    """Say in ranges, and in the words' MISC, how the text was detokenized."""
    ranges: list[Range] = []
    for start, end, form, spaced in ordering.spacing:
        if end > start + 1:
            ranges.append((start, end, ["", form, *"_" * 7, "_" if spaced else NO_SPACE]))
        else:  # the form must be that in the text, which may be elided
            misc = "|".join(filter(None, [words[start].misc, None if spaced else NO_SPACE]))
            words[start] = changed(words[start], form=form, misc=misc or None)
    return ranges


def surface(words: Sequence[Word], ranges: list[Range]) -> str:
    forms = forms_of(words)
    for start, end, row in sorted(ranges, reverse=True):
        forms[start:end] = [row[1]]
    return " ".join(forms)
