"""Signs that the learning rate has thrown a model away. Saturated gates keep its loss finite."""

import torch
from torch import nn

from latsum.errors import LatsumError
from latsum.models.nn.layers import WordEmbedding

# Weights start near 0.1, and the longest of sound trainings leaves them well under 1.
LARGEST_TYPICAL_WEIGHT = 3.0


def diverged(sign: str, lr: float) -> LatsumError:
    return LatsumError(
        f"Training diverged: {sign}. No model was saved. "
        f"The learning rate, `lr`, is {lr:g}; try a lower one."
    )


def check_loss(loss: float, first_loss: float, lr: float) -> None:
    """Both are of the same examples. The added nat spares a model that began with almost none."""
    if not loss <= 1.5 * first_loss + 1:
        raise diverged(f"the loss rose from {first_loss:.3g} to {loss:.3g}", lr)


def check_weights(module: nn.Module, lr: float) -> None:
    # Word vectors come at any scale, and most of them hardly train.
    tables = {layer.table.weight for layer in module.modules() if isinstance(layer, WordEmbedding)}
    trained = [each for each in module.parameters() if each.requires_grad and each not in tables]
    size = float(torch.cat([each.detach().flatten() for each in trained]).abs().mean())
    if not size <= LARGEST_TYPICAL_WEIGHT:
        raise diverged(f"the weights grew to a mean size of {size:.3g}", lr)
