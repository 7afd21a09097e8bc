"""The job of `Linearizer.inflect`: forms for words that are in order already."""

from linearize.core.budget import Steps
from linearize.core.sentence import Sentence, reworded
from linearize.core.steps import immediately
from linearize.model.parts import INFLECTOR
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item


class InflectJob(Job[Sentence]):
    def prepare(self, sentence: Sentence) -> Item:
        """Each word of the input is one of the output, so a typed line is not split."""
        return super().prepare(reworded(sentence, sentence.words, sentence.markup._replace(is_typed=False)))

    def answer(self, item: Item) -> Steps[Sentence]:
        words, inflector = item.sentence, self.model[INFLECTOR]
        if item.is_foreign:
            return immediately(Sentence(words.words, id=words.id))
        inflected = inflector.inflect(list(words), self.model.language.share, not words.markup.has_forms)
        return immediately(Sentence(inflected, id=words.id))
