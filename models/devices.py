"""Where and how torch runs."""

import ctypes
import platform

import torch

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
