"""A device that is named `cuda` and keeps CUDA's rules on mixing devices, but computes on the CPU.

`meta` and fake tensors hold no values, so they cannot run a search or read a length. Here a tensor
is on the GPU if its storage is marked, and every call that gets a marked tensor marks its results.
"""

from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from latsum.models.nn import devices, training

GPU, CPU = torch.device("cuda"), torch.device("cpu")


class WrongDeviceError(Exception):
    pass


def is_on_gpu(tensor):
    return hasattr(tensor.untyped_storage(), "on_gpu")


def tensors_in(values):
    return [value for value in tree_leaves(values) if isinstance(value, Tensor)]


def marked(result):
    for tensor in tensors_in(result):
        tensor.untyped_storage().on_gpu = True
    return result


class SimulatedGpu(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), function.__name__
        if name == "__get__":
            return self.attribute(function, args[0])
        if name in ("to", "cpu"):
            return self.move(*args, **kwargs) if name == "to" else self.move(args[0], CPU)
        if name == "pin_memory":
            self.refuse_gpu(args[0], name)
            return args[0]
        if name in ("numpy", "__array__"):
            self.refuse_gpu(args[0], name)
        if name in ("__set__", "_has_compatible_shallow_copy_type", "_parse_to", "copy_"):
            return function(*args, **kwargs)

        on_gpu = self.common_device(name, args, kwargs)
        if kwargs.get("device") is not None:
            on_gpu, kwargs["device"] = torch.device(kwargs["device"]).type == "cuda", CPU
        result = function(*args, **kwargs)
        if on_gpu and name == "_pack_padded_sequence":
            return marked(result[0]), result[1]  # the batch sizes stay on the CPU
        return marked(result) if on_gpu else result

    def attribute(self, getter, tensor):
        name, value = getter.__self__.__name__, getter(tensor)
        if not is_on_gpu(tensor):
            return value
        return marked({"device": GPU, "is_cpu": False}.get(name, value))

    def move(self, tensor, *args, copy=False, **kwargs):
        if args and isinstance(args[0], Tensor):
            device, dtype = GPU if is_on_gpu(args[0]) else CPU, args[0].dtype
        else:
            device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        to_gpu = is_on_gpu(tensor) if device is None else device.type == "cuda"
        result = tensor.to(dtype or tensor.dtype, copy=copy or to_gpu != is_on_gpu(tensor))
        return marked(result) if to_gpu else result

    def refuse_gpu(self, tensor, name):
        if is_on_gpu(tensor):
            raise WrongDeviceError(f"{name} needs a tensor on the CPU")

    def common_device(self, name, args, kwargs):
        """Whether the call runs on the GPU. A CPU may lend it single numbers, and indices."""
        given = tensors_in([args, kwargs])
        if name in ("__getitem__", "__setitem__"):
            parts = args[1] if isinstance(args[1], tuple) else (args[1],)
            if all(isinstance(part, int | slice | None | type(...)) for part in parts):
                return is_on_gpu(args[0])  # a view, or a copy into one
            if is_on_gpu(args[0]):
                given = tensors_in([args[0], args[2:]])
        elif name == "_pack_padded_sequence" or (name == "lstm" and isinstance(args[1], Tensor)):
            self.refuse_gpu(args[1], name)
            given = tensors_in([args[0], args[2:]])
        on_gpu = any(map(is_on_gpu, given))
        if on_gpu and any(tensor.dim() and not is_on_gpu(tensor) for tensor in given):
            raise WrongDeviceError(f"{name} got tensors on both the CPU and the GPU")
        states = tensors_in(args[1]) if name in ("lstm", "gru") else []
        if on_gpu and not all(state.is_contiguous() for state in states):
            raise WrongDeviceError("cuDNN needs a contiguous first state")
        return on_gpu


@contextmanager
def simulated_gpu(monkeypatch):
    """In 32 bits, and on one thread, since the mode watches only its own."""
    with monkeypatch.context() as patched:
        patched.setattr(training, "precision_for", lambda _: devices.Precision(CPU, None))
        patched.setattr(devices, "one_ahead", map)
        patched.setattr(torch.cuda, "device", nullcontext)
        patched.setattr(torch.cuda, "get_rng_state", lambda _: None)
        with SimulatedGpu():
            yield GPU
