"""A pretrained language model as a scorer."""

from collections.abc import Sequence

import torch

from linearize.core.errors import ModelError
from linearize.core.tuning import Tuning, Weighting
from linearize.encoding.task import Result, Task
from .causal_model import CausalModel
from .searches import IncrementalTextScorer, TextRescoring
from .trie import Trie
from .writing import Joiner, TextBuilder

NO_TREES = "cannot score a tree of texts"


def agree(logits: torch.Tensor, others: torch.Tensor) -> bool:
    return torch.allclose(logits.log_softmax(-1), others.log_softmax(-1), atol=0.02)


class PretrainedScorer:
    time_share = 0.5

    def __init__(self, name: str, device: str | None, join: Joiner | None) -> None:
        self.causal, self.join = CausalModel(name, device), join
        self.check(name)

    def check(self, name: str) -> None:
        """Reject architectures that ignore the mask or the positions, which would silently give wrong scores."""
        tokens = [*self.causal.encode("It is"), *self.causal.encode(" so")]
        try:
            trie = Trie(self.causal, tokens)
            other, last = trie.root.extended(tokens[::-1]), trie.root.extended(tokens)
            trie.run_some([other, last.parent or last])
            trie.run_some([last])
            assert last.state is not None
            with torch.inference_mode():
                text = torch.tensor([[self.causal.start, *tokens]], device=self.causal.device)
                plain = self.causal.logits(self.causal.model.base_model(text).last_hidden_state[0, -1])
                fault = None if agree(self.causal.logits(last.state), plain) else NO_TREES
                if not fault and not agree(plain, self.causal.model(text).logits[0, -1]):
                    fault = "changes its logits in a way that linearize does not know"
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
            fault = NO_TREES
        if fault:
            raise ModelError(f"{name}: this architecture {fault}; use one like GPT-2 or Llama")

    def weighting(self, engine: str, tuning: Tuning) -> Weighting:
        return tuning.pretrained.get(engine, tuning.pretrained["other"])

    def incremental_scorer(self, task: Task, weight: float) -> IncrementalTextScorer:
        forms = task.forms()
        return IncrementalTextScorer(*self.open([form.text for form in forms]), forms, weight)

    def rescore(self, task: Task, results: Sequence[Result]) -> TextRescoring:
        sentences = [task.spell(result, task.words) for result in results]
        return TextRescoring(*self.open(sentences[0]), sentences)

    def open(self, forms: list[str]) -> tuple[Trie, TextBuilder]:
        trie = Trie(self.causal, (token for form in forms for token in self.causal.encode(" " + form)))
        return trie, TextBuilder(trie, self.join)
