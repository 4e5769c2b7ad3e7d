"""Muon (Jordan et al. 2024): AdamW, but a hidden matrix's update is first made orthogonal.

torch's own works in bfloat16, which most CPUs only emulate, and takes one matrix at a time.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
WEIGHT_DECAY = 0.1
# At the full rate, the vectors of rare words soon learn their few documents by heart.
EMBEDDING_PACE = 0.15
_SMALLEST_SIDE = 9  # a thinner matrix is a head, whose rows have nothing to do with one another


class Muon(torch.optim.AdamW):
    def __init__(self, module: nn.Module, lr: float, betas: tuple[float, float]) -> None:
        embedded = {layer.weight for layer in module.modules() if isinstance(layer, nn.Embedding)}
        matrices, tables, others = [], [], []
        for weight in filter(lambda weight: weight.requires_grad, module.parameters()):
            if weight in embedded:
                tables.append(weight)
            elif weight.dim() == 2 and min(weight.shape) >= _SMALLEST_SIDE:
                matrices.append(weight)
            else:
                others.append(weight)
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": tables, "lr": lr * EMBEDDING_PACE},
            {"params": others},
        ]
        super().__init__(groups, lr, betas, weight_decay=WEIGHT_DECAY, fused=True)

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        by_shape = defaultdict(list)
        for weight in filter(lambda weight: weight.grad is not None, group["params"]):
            # `step` is there because AdamW expects it in any state that it loads.
            state = self.state[weight] or {
                "step": torch.zeros(()),
                "mean": torch.zeros_like(weight),
            }
            self.state[weight] = state
            direction = weight.grad.lerp(state["mean"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            by_shape[weight.shape].append((weight, direction))
            weight.grad = None  # so that AdamW passes over it

        for shape, members in by_shape.items():
            weights, directions = zip(*members, strict=True)
            rate = group["lr"] * 0.2 * max(shape) ** 0.5  # as large as Adam's usual step
            for weight, update in zip(
                weights, orthogonalized(torch.stack(directions)), strict=True
            ):
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=rate)
        super().step()


def orthogonalized(matrices: Tensor) -> Tensor:
    """Each of a stack with its singular values brought near 1, by Newton-Schulz iteration."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalized(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices
