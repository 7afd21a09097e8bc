"""Loading a causal language model and its tokenizer."""

import inspect
from functools import lru_cache
from threading import Lock
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoTokenizer

from linearize.core.errors import ModelError
from linearize.scoring.devices import find_device
from .packing import HalfLinear, pack_weights
from .windows import follow_ancestors

ANCHOR = "a"  # some tokenizers treat a text's start specially, so later pieces are tokenized after this

Rows = tuple[torch.Tensor, torch.Tensor | None]  # weights and biases


class CausalModel:
    def __init__(self, name: str, device: str | None) -> None:
        self.device = find_device(device)
        verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model: Any = AutoModelForCausalLM.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except Exception as error:  # the hub, the file formats and each architecture raise their own error types
            cause = str(error).strip().partition("\n")[0][:200]
            advice = "give a folder, or a causal model's name on Hugging Face, that needs no code of its own"
            raise ModelError(f"{name}: the language model cannot be loaded ({cause}); {advice}") from None
        finally:
            transformers.logging.set_verbosity(verbosity)
            if bars:
                transformers.logging.enable_progress_bar()
        self.model = model.to(self.device).eval().requires_grad_(False)
        if self.device.type == "cpu" and HalfLinear.is_available():
            pack_weights(self.model.base_model)
        follow_ancestors(self.model.base_model)
        # transformers is renaming this argument.
        renamed = "cache" in inspect.signature(self.model.base_model.forward).parameters
        self.cache_argument = "cache" if renamed else "past_key_values"
        self.head = self.model.get_output_embeddings()
        config = self.model.config.get_text_config()
        # Cohere multiplies its logits, Granite divides them, and Gemma 2 caps them.
        self.scale = (getattr(config, "logit_scale", None) or 1) / (getattr(config, "logits_scaling", None) or 1)
        self.cap: float | None = getattr(config, "final_logit_softcapping", None)
        self.positions: int = getattr(config, "max_position_embeddings", None) or 2048
        self.lock = Lock()  # tokenizers are not thread-safe
        self.encode = lru_cache(1 << 16)(self.tokenize)
        # Qwen names its start token in the configuration alone.
        marks = (self.tokenizer.bos_token_id, getattr(config, "bos_token_id", None), self.tokenizer.eos_token_id)
        known = (token for token in (*marks, *self.encode("\n"), 0) if token is not None)
        self.start = next(token for token in known if 0 <= token < len(self.head.weight))
        self.end = (*self.encode("\n"), *self.encode(" ."), self.start)[0]

    def logits(self, states: torch.Tensor, rows: Rows | None = None) -> torch.Tensor:
        """Compute the logits for the given rows of the output layer, or for the whole vocabulary."""
        logits = torch.nn.functional.linear(states, *(rows or (self.head.weight, self.head.bias)))
        logits = logits if self.scale == 1 else logits * self.scale
        return (logits / self.cap).tanh() * self.cap if self.cap else logits

    def tokenize(self, piece: str) -> tuple[int, ...]:
        """A piece that starts with white space continues a text; any other begins one."""
        anchor = ANCHOR if piece[0].isspace() else ""
        with self.lock:
            whole, start = self.tokenizer([anchor + piece, anchor], add_special_tokens=False, verbose=False).input_ids
        return tuple(whole[len(start) :])
