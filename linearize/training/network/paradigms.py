"""The forms that a word of plain text could have had, as wrong choices for the network to learn from."""

from collections import Counter
from collections.abc import Sequence

from linearize.completion.keywords.lemmas import Lemmas, usual_cells
from linearize.core.casing import cased_like
from linearize.core.sentence import Word
from linearize.model.model import Model
from linearize.model.parts import INFLECTOR
from linearize.treebank.alternatives import Alternatives
from linearize.treebank.trees import Tree


class Paradigms:
    def __init__(self, trees: Sequence[Tree], model: Model) -> None:
        uses = Counter((word.form.lower(), word.upos, word.lemma) for tree in trees for word in tree if word.lemma)
        self.lemmas = {(form, upos): lemma for (form, upos, lemma), _ in reversed(uses.most_common())}
        self.alternatives, inflector = Alternatives(trees), model.get(INFLECTOR)
        self.keywords = inflector and Lemmas(usual_cells(trees), inflector, model.language)

    def other_forms(self, word: Word, as_keyword: bool) -> list[str]:
        """Those that the treebank has for its lemma and UPOS, or those that `--complete` tries for the bare lemma."""
        if not (lemma := self.lemmas.get((word.form.lower(), word.upos))):
            return []
        if not (as_keyword and self.keywords):
            return self.alternatives.other_forms(Word(word.form, lemma=lemma, upos=word.upos))
        forms = [lemma.lower(), *self.keywords.forms(lemma.lower(), None)]
        return [cased_like(form, word.form) for form in forms if form != word.form.lower()]
