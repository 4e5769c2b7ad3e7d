"""A training run's whole state: weights, optimizer, random generators and place in the epoch."""

import io
import pickle
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from latsum.errors import LatsumError
from latsum.models.nn.devices import device_of
from latsum.whole_files import write_whole

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    pickle.UnpicklingError,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    TypeError,
)


class Trained(NamedTuple):
    weights: nn.Module
    optimizer: torch.optim.Optimizer
    scaler: torch.GradScaler


def save_checkpoint(path: Path, trained: Trained, progress: dict[str, Any]) -> None:
    device = device_of(trained.weights)
    state = {
        **{name: part.state_dict() for name, part in trained._asdict().items()},
        "cpu_random": torch.get_rng_state(),
        "cuda_random": torch.cuda.get_rng_state(device) if device.type == "cuda" else None,
        "progress": progress,
    }
    # On a full disk, torch's own writer would raise an error that does not say so.
    torch.save(state, content := io.BytesIO())
    write_whole(path, content.getvalue())


def load_checkpoint(path: Path, trained: Trained) -> dict[str, Any]:
    """Restore everything in place, whichever device wrote it, and return the saved progress."""
    content = path.read_bytes()
    try:
        if zipfile.ZipFile(io.BytesIO(content)).testzip():  # torch ignores its own checksums
            raise zipfile.BadZipFile
        state = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
        for name, part in trained._asdict().items():
            if state[name]:  # a CPU has no loss scale
                part.load_state_dict(state[name])
    except _DAMAGE as error:
        raise LatsumError(f"{path} is damaged. Delete it to train from the start.") from error
    torch.set_rng_state(state["cpu_random"])
    device = device_of(trained.weights)
    if device.type == "cuda" and state["cuda_random"] is not None:
        torch.cuda.set_rng_state(state["cuda_random"], device)
    progress: dict[str, Any] = state["progress"]
    return progress
