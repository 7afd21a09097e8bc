"""Choosing the device on which PyTorch runs."""

import torch

from linearize.core.errors import SetupError


def find_device(name: str | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise SetupError(f"the device {name!r} cannot be used ({cause}); give cpu, or a GPU that torch sees") from None
