"""Bring batches to a device. A GPU's next batch is made and pinned while it works on this one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from torch import Tensor

# A tensor, or a tuple of batches.
Batch = TypeVar("Batch")
Item = TypeVar("Item")


def moved(batch: Batch, device: torch.device) -> Batch:
    return _each_tensor(batch, lambda tensor: tensor.to(device, non_blocking=True))


def fed(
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
