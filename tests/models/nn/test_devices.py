"""Choosing a device. The GPUs here are torch's answers about them, replaced."""

import logging

import pytest
import torch

from latsum.errors import LatsumError
from latsum.models.nn import devices
from latsum.models.nn.devices import prepare_device

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nSearch for..."
OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 12020)."


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(fault=None, capability=(8, 0)):
        def ones(size, device):
            if fault:
                raise RuntimeError(fault)
            return torch.zeros(size) + 1

        def get_capability(device):
            if fault == OLD_DRIVER:
                raise RuntimeError(fault)
            return capability

        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "get_device_capability", get_capability)

    devices._working_device.cache_clear()
    yield plug_in
    devices._working_device.cache_clear()


def test_an_absent_device_is_an_error():
    with pytest.raises(LatsumError, match="no device cuda:99"):
        prepare_device("cuda:99", threads=1)


@pytest.mark.parametrize(
    ("fault", "capability", "cure"),
    [
        (NO_KERNEL, (7, 0), r"no kernel image .* 7\.0, install .* \(cu126\)"),
        (NO_KERNEL, (12, 0), r"12\.0, install .* \(cu130\)"),
        (OLD_DRIVER, None, "too old .* Update the driver"),
        ("CUDA error: out of memory", (8, 0), "Free its memory"),
    ],
)
def test_a_gpu_that_is_counted_but_cannot_run_is_refused(plug_in, fault, capability, cure):
    plug_in(fault, capability)
    with pytest.raises(LatsumError, match=cure):
        prepare_device("cuda:0", threads=1)


@pytest.mark.parametrize(("fault", "chosen"), [(None, "cuda"), (NO_KERNEL, "cpu")])
def test_auto_takes_only_a_gpu_that_works_and_says_so(plug_in, caplog, fault, chosen):
    plug_in(fault, (7, 0))
    with caplog.at_level(logging.INFO, "latsum"):
        assert prepare_device("auto", threads=1).type == chosen
    assert f"`auto` is {chosen}" in caplog.text
    assert ("cu126" in caplog.text) == bool(fault)


def test_cudnns_lstms_are_held_to_32_bits(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    assert torch.backends.cudnn.rnn.fp32_precision == "tf32"
    prepare_device("cpu", threads=1)
    assert torch.backends.cudnn.rnn.fp32_precision != "tf32"
