"""Mixed precision: a GPU multiplies in 16 bits, and the weights and validation stay in 32."""

import torch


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
