"""The job of `order --sample`: orders drawn by their probability, instead of the best."""

from linearize.core.budget import Steps
from linearize.core.errors import OptionError
from linearize.core.options import Options
from linearize.core.sentence import error_at
from linearize.encoding._bag import Bag
from linearize.engines.sampling import NetworkSampler, Sampler
from linearize.model.model import Model
from linearize.model.parts import BEAM, GRAMMAR, NETWORK
from linearize.pipeline.prepare import Item
from .ordering import Begun, OrderJob, shortened


class SampleJob(OrderJob):
    """`auto` means the grammar for a full tree and else the network; `beam` means the network."""

    repeats = True

    def __init__(self, model: Model, options: Options, count: int = 1) -> None:
        super().__init__(model, options, count)
        self.wanted = options.get("engine", "auto")
        if not isinstance(self.engines.given, Sampler) and self.wanted not in ("auto", BEAM.name, GRAMMAR.name):
            cause = f"the {self.engines.name} engine has no probabilities to sample by"
            raise OptionError(f"{cause}; use auto, grammar or random")
        if options.get("hint"):
            raise OptionError("a hint has no say in a sample; leave it out")
        if model.scorers:
            raise OptionError("a pretrained language model has no say in a sample; leave it out")

    def search(self, item: Item, count: int) -> Steps[Begun]:
        task = yield from self.task_for(item)
        sampler = self.sampler(item, task.bag)
        if refusal := sampler.refusal(task.words, task.bag):
            raise error_at(item.sentence, refusal[0], f"cannot sample, as word {refusal[0] + 1} {refusal[1]}")
        return sampler.name, task, sampler.sample(*shortened(task, count))

    def sampler(self, item: Item, bag: Bag) -> Sampler:
        if isinstance(self.engines.given, Sampler):
            return self.engines.given
        is_tree = bag.fragments == 1 and not bag.has_alternatives and (bag.length > 1 or GRAMMAR in item.model.engines)
        if self.wanted == GRAMMAR.name or (self.wanted == "auto" and is_tree):
            return item.model[GRAMMAR]
        if self.options.get("network") is False:
            raise error_at(item.sentence, 0, "only the network can sample a bag; allow it, or give all heads")
        return NetworkSampler(item.model[NETWORK])
