"""From a sentence as it was given to what an engine searches: its tokens, its scheme, its language and its bag."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from linearize.core.budget import Budget, Steps
from linearize.core.sentence import Markup, Sentence, Word, error_at, reworded
from linearize.encoding._bag import Bag
from linearize.formats.sr import is_deep
from linearize.formats.typed import is_typed
from linearize.model.model import Model
from linearize.model.parts import IDENTIFIER, SCHEMES
from .warnings import Warnings

if TYPE_CHECKING:
    from linearize.finishing.splitter import Split

COLOUR_CODE = "\x1b["
DEEP_TREE = "this is a deep tree of the shared task, without function words; use --complete to add them"


@dataclass(slots=True)
class Item:
    """A sentence on its way through the pipeline."""

    sentence: Sentence  # with the tokens that the model sees
    model: Model  # as it serves the sentence's annotation scheme
    budget: Budget  # Its clock is running.
    split: "Split | None" = None  # of typed text
    is_foreign: bool = False  # whether it is plainly not in the model's language
    warnings: Warnings = field(default_factory=dict)
    added: int = 0  # how many of its last words the input did not have

    @property
    def typed_words(self) -> tuple[Word, ...]:
        """The tokens of typed text as they were typed; for other input, none."""
        return tuple(map(Word, self.split.forms)) if self.split else ()

    def warn(self, index: int, cause: str) -> None:
        """About the word at that index."""
        self.warnings.setdefault((cause, index), str(error_at(self.sentence, index, f"warning: {cause}")))


def prepare(sentence: Sentence, model: Model, budget: Budget) -> Item:
    item, markup, line = Item(sentence, model, budget), sentence.markup, sentence.markup.line or ""
    if is_typed(line, model.language.count) if markup.is_typed is None else markup.is_typed:
        if COLOUR_CODE in line:
            raise error_at(sentence, 0, "the line has a terminal's colour codes, which would become words; remove them")
        item.split = model.splitter.split(line, markup.pieces, budget.deadline)
        seen = [Word(form, phrase_head=1 if " " in form else None) for form in item.split.seen]
        item.sentence = reworded(sentence, seen, Markup(passage=markup.passage))
    if IDENTIFIER in model and model.language.has_rare_words(item.sentence.rows):
        identifier = model[IDENTIFIER]
        nameless = (word.form for word in sentence if word.upos != "PROPN")  # A name's lemma may have no capital.
        if identifier.is_foreign(item.split.forms if item.split else nameless, not markup.has_forms):
            advice = "use -m with a model that `linearize train` made from a treebank or text of its language"
            item.is_foreign = True
            item.warn(0, f"this is not {identifier.language}, so no word is added, changed or corrected; {advice}")
    return item


def require_one_sentence(item: Item) -> None:
    """The words of several typed sentences would come out as one blend."""
    if item.split and (count := item.model.splitter.count_sentences(item.split)) > 1:
        cause = f"the line has {count} marks that end a sentence, and its sentences would be mixed"
        raise error_at(item.sentence, 0, f"{cause}; give one sentence a line")


def encode(item: Item, words: Sequence[Word], unhurried: Budget) -> Steps[Bag]:
    """Even a fallback needs the bag, so its budget has no deadline."""
    bag = Bag(words, item.model.language, later=True)
    if not bag.length:
        yield bag, unhurried
    if unseen := bag.unseen:
        warn_of_unseen(item, unseen)
    return bag


def warn_of_unseen(item: Item, unseen: Sequence[tuple[int, str, str]]) -> None:
    """Of what no scheme of the model has. A short tree of one scheme may be taken for the other's."""
    model = item.model
    for index, name, value in unseen:
        if SCHEMES in model and any(value in each.known[name.lower()] for each in (model.language, model[SCHEMES])):
            continue
        if name == "label" and is_deep(item.sentence):
            item.warn(0, DEEP_TREE)
            break
        item.warn(index, f"the model never saw the {name} {value[:50]!r}; it is kept, but does not guide the order")
