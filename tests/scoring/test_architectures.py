"""Tiny random language models of the architectures that differ from GPT-2 and Llama."""

from types import SimpleNamespace

import pytest

import linearize
from linearize import ModelError
from linearize.core.budget import Budget

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

VOCABULARY = ["<unk>", "<turn>", "<start>", "\n", *"abcdefghIiost."]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 16}
LLAMA_LIKE = {"num_key_value_heads": 2, "head_dim": 8, "intermediate_size": 16}
ARCHITECTURES = {
    "gpt_neo": {"attention_types": [[["global", "local"], 1]], "window_size": 3},
    "qwen2": LLAMA_LIKE,
    "mistral": LLAMA_LIKE | {"sliding_window": 3},
    "gemma2": LLAMA_LIKE | {"sliding_window": 3, "final_logit_softcapping": 2.0},
    "granite": LLAMA_LIKE | {"logits_scaling": 4.0},
    "cohere": LLAMA_LIKE | {"logit_scale": 0.25},
}


def save(folder, kind):
    """As in Qwen, only the configuration names the start token."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers

    tokens = {"vocab_size": 20, "bos_token_id": 2, "eos_token_id": 1, "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, initializer_range=0.5, **tokens, **SIZES, **ARCHITECTURES[kind])
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    letters = Tokenizer(models.BPE({token: index for index, token in enumerate(VOCABULARY)}, []))
    letters.pre_tokenizer = pre_tokenizers.Split(Regex(" "), "removed")
    transformers.PreTrainedTokenizerFast(tokenizer_object=letters, eos_token="<turn>").save_pretrained(folder)
    return model


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_a_tree_of_texts_scores_as_the_model_scores_each(tmp_path, kind):
    from linearize.scoring.pretrained.scorer import PretrainedScorer
    from linearize.scoring.pretrained.searches import TextRescoring

    model, scorer = save(tmp_path, kind), PretrainedScorer(str(tmp_path), "cpu", None)
    # Together they are longer than the model's context, and each is longer than its window.
    texts = [list(text) for text in ("abcdefgh", "abhgfedc", "hgfedcba", "abcdehgf")]
    rescoring = TextRescoring(*scorer.open(texts[0]), texts)
    Budget().run(rescoring)
    for text, score in zip(texts, rescoring.scores(), strict=True):
        tokens = torch.tensor([*map(VOCABULARY.index, ["<start>", *text]), scorer.causal.end])
        logprobs = model(tokens[None]).logits[0, :-1].log_softmax(-1)
        assert score == pytest.approx(logprobs[range(len(tokens) - 1), tokens[1:]].sum().item(), abs=0.05)


def test_logits_that_are_changed_in_an_unknown_way_are_named_as_the_cause(tmp_path, monkeypatch):
    save(tmp_path, "granite")
    forward = transformers.GraniteForCausalLM.forward
    monkeypatch.setattr(
        transformers.GraniteForCausalLM, "forward", lambda *given: SimpleNamespace(logits=forward(*given).logits ** 3)
    )
    with pytest.raises(ModelError, match="changes its logits"):
        linearize.load(lm=tmp_path)
