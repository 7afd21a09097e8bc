"""Faster linear layers for the CPU. With few tokens per pass, most of the time goes into fetching the weights."""

import torch
from transformers.pytorch_utils import Conv1D


class HalfLinear(torch.nn.Module):
    """Weights packed as 16-bit floats; the arithmetic stays at 32 bits."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), bias)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.quantized.linear_dynamic_fp16(inputs, self.packed)
        return outputs

    @classmethod
    def is_available(cls) -> bool:
        """Packing needs an x86 processor with AVX2, and a build of torch that has the operators."""
        try:
            cls(torch.ones(1, 1), None)(torch.ones(1, 1))
        except (AttributeError, RuntimeError):
            return False
        return True


def pack_weights(model: torch.nn.Module) -> None:
    for parent in list(model.modules()):
        for name, layer in list(parent.named_children()):
            if isinstance(layer, Conv1D):
                setattr(parent, name, HalfLinear(layer.weight.T, layer.bias))
            elif type(layer) is torch.nn.Linear:
                setattr(parent, name, HalfLinear(layer.weight, layer.bias))
