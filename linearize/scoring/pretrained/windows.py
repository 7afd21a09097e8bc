"""Sliding-window attention over a tree of tokens, with the window counted among ancestors, not along the sequence."""

from functools import partial
from typing import Any

import torch

ANY_LENGTH = 1 << 24


def follow_ancestors(model: Any) -> None:
    """Make each local layer of the base model narrow the mask that it is given."""
    config = model.config.get_text_config()
    if config.model_type == "gpt_neo":
        window, layers, kinds = config.window_size, model.h, config.attention_layers
        for layer in layers:  # disable the layer's own mask, which goes by position in the sequence
            layer.attn.attention.bias = torch.tensor(True, device=model.device).expand(1, 1, ANY_LENGTH, ANY_LENGTH)
    else:
        window, layers = getattr(config, "sliding_window", None), getattr(model, "layers", [])
        kinds = getattr(config, "layer_types", None) or ["local"] * len(layers)
    for layer, kind in zip(layers, kinds, strict=False):
        if window and kind in ("local", "sliding_attention"):
            layer.register_forward_pre_hook(partial(narrow, window), with_kwargs=True)


def narrow(window: int, _: torch.nn.Module, arguments: Any, keywords: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Limit each token's mask to its last `window` ancestors, which appear in the sequence in order."""
    mask = keywords.get("attention_mask")
    if mask is not None and mask.is_floating_point() and mask.shape[-1] > window:
        distances = (mask == 0).flip(-1).cumsum(-1).flip(-1)
        keywords["attention_mask"] = mask.masked_fill(distances > window, torch.finfo(mask.dtype).min)
    return arguments, keywords
