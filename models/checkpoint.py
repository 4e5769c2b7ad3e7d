"""A training run's whole state: weights, optimizer, random generators and place in the epoch."""

import pickle
from pathlib import Path
from typing import Any

import torch
from torch import nn

from latsum.errors import LatsumError
from latsum.models.devices import device_of


def save_checkpoint(
    path: Path, module: nn.Module, optimizer: torch.optim.Optimizer, progress: dict[str, Any]
) -> None:
    device = device_of(module)
    state = {
        "weights": module.state_dict(),
        "optimizer": optimizer.state_dict(),
        "cpu_random": torch.get_rng_state(),
        "cuda_random": torch.cuda.get_rng_state(device) if device.type == "cuda" else None,
        "progress": progress,
    }
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def load_checkpoint(
    path: Path, module: nn.Module, optimizer: torch.optim.Optimizer
) -> dict[str, Any]:
    """Restore everything in place, and return the saved progress."""
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
        raise LatsumError(f"{path} is damaged. Delete it to train from the start.") from error
    module.load_state_dict(state["weights"])
    optimizer.load_state_dict(state["optimizer"])
    torch.set_rng_state(state["cpu_random"])
    device = device_of(module)
    if device.type == "cuda" and state["cuda_random"] is not None:
        torch.cuda.set_rng_state(state["cuda_random"], device)
    progress: dict[str, Any] = state["progress"]
    return progress
