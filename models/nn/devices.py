"""Where torch runs, in what precision, and how batches get there."""

import ctypes
import logging
import platform
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor

from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare_device(name: str, threads: int) -> torch.device:
    """`auto` is CUDA where there is a GPU that works, and otherwise the CPU."""
    torch.set_num_threads(threads)
    # Saturated LSTM gates give denormal gradients, which x86 handles very slowly.
    torch.set_flush_denormal(True)
    # Or cuDNN's LSTMs would keep only 10 bits of each 32-bit number's fraction.
    torch.backends.cudnn.allow_tf32 = False
    _keep_freed_memory()
    return _working_device(name)


@cache
def _working_device(name: str) -> torch.device:
    if name == "auto":
        device = torch.device("cuda" if torch.cuda.device_count() else "cpu")
        if fault := _fault_of(device):
            logger.warning("%s", fault)
            device = torch.device("cpu")
        logger.info("The device `auto` is %s.", device)
        return device
    device = torch.device(name)
    if fault := _fault_of(device):
        raise LatsumError(
            f"{fault} Or name another device, such as cpu, in runtime.device, runtime.devices "
            "or the worker's --device."
        )
    return device


def _fault_of(device: torch.device) -> str | None:
    """torch also counts a GPU that it has no code for, or whose driver is too old for it."""
    if device.type != "cuda":
        return None
    if (device.index or 0) >= (count := torch.cuda.device_count()):
        cure = "Check nvidia-smi." if torch.backends.cuda.is_built() else "Install one for CUDA."
        return (
            f"There is no device {device} here: this build of torch, {torch.__version__}, "
            f"sees {count} GPUs. {cure}"
        )
    try:
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        cure = "Free its memory." if "out of memory" in cause else _needed_build(device)
        return f"torch {torch.__version__} cannot run on the GPU {device}: {cause}. {cure}"
    return None


def _needed_build(device: torch.device) -> str:
    try:
        major, minor = torch.cuda.get_device_capability(device)
    except RuntimeError:  # CUDA did not start at all
        return (
            "Update the driver, or install a build of torch for a CUDA version that nvidia-smi "
            "allows, such as cu126 for CUDA 12."
        )
    # The builds for CUDA 12.6 span Maxwell to Hopper, and those for 13 begin with Turing.
    build = "CUDA 12.6 (cu126)" if major < 10 else "CUDA 13.0 (cu130) or later"
    return f"For its compute capability, {major}.{minor}, install the build of torch for {build}."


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


# A tensor, a tuple of batches, or what stays on the CPU, such as text.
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
        changed = change(batch) if isinstance(batch, Tensor) else batch
    return changed  # type: ignore[no-any-return]
