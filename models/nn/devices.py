"""Where torch runs, in what precision, and how batches get there."""

import ctypes
import platform
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from torch import Tensor

from latsum.errors import LatsumError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare_device(name: str, threads: int) -> torch.device:
    """`auto` is CUDA where there is one, and otherwise the CPU."""
    torch.set_num_threads(threads)
    # Saturated LSTM gates give denormal gradients, which x86 handles very slowly.
    torch.set_flush_denormal(True)
    _keep_freed_memory()
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise LatsumError(
            f"There is no device {name} here: torch sees {torch.cuda.device_count()} GPUs. "
            "Name another, or cpu, in runtime.device, runtime.devices or the worker's --device."
        )
    return device


def _keep_freed_memory() -> None:
    """glibc gives each large tensor back to the kernel, and faults it in again at the next step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**29)


def device_of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters()).device


class Precision:
    def __init__(self, device: torch.device, half: torch.dtype | None) -> None:
        self.autocast = torch.autocast(device.type, half, enabled=half is not None)
        # bfloat16 gets one too, since cuDNN may run an LSTM in float16 all the same.
        self.scaler = torch.GradScaler(device.type, enabled=half is not None)


def precision_for(device: torch.device) -> Precision:
    if device.type != "cuda":
        return Precision(device, None)
    has_bfloat16 = torch.cuda.get_device_capability(device) >= (8, 0)
    return Precision(device, torch.bfloat16 if has_bfloat16 else torch.float16)


# A tensor, or a tuple of batches.
Batch = TypeVar("Batch")
Item = TypeVar("Item")


def moved(batch: Batch, device: torch.device) -> Batch:
    return _each_tensor(batch, lambda tensor: tensor.to(device, non_blocking=True))


def prefetched(
    make: Callable[[Item], Batch], items: Iterable[Item], device: torch.device
) -> Iterator[Batch]:
    """`make` works on the CPU, and must draw no random numbers, since it may run ahead."""
    if device.type != "cuda":
        return map(make, items)

    def make_pinned(item: Item) -> Batch:
        with torch.cuda.device(device):  # a new thread would open a context on the first GPU
            return _each_tensor(make(item), Tensor.pin_memory)

    return (moved(batch, device) for batch in one_ahead(make_pinned, items))


def one_ahead(make: Callable[[Item], Batch], items: Iterable[Item]) -> Iterator[Batch]:
    with ThreadPoolExecutor(1) as thread:
        due = None
        for item in items:
            due, ready = thread.submit(make, item), due
            if ready:
                yield ready.result()
        if due:
            yield due.result()


def _each_tensor(batch: Batch, change: Callable[[Tensor], Tensor]) -> Batch:
    changed: Any
    if isinstance(batch, tuple):
        parts = [_each_tensor(part, change) for part in batch]
        changed = getattr(batch, "_make", tuple)(parts)
    else:
        assert isinstance(batch, Tensor)
        changed = change(batch)
    return changed  # type: ignore[no-any-return]
