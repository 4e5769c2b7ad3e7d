"""Move vectors between words and their groups.

Summing and spreading are each other's gradient. Saying so avoids torch's slow scatter on a CPU,
and its unordered one on a GPU.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from latsum.models.expect.reading import Groups


class Pool(NamedTuple):
    of_word: Tensor
    sizes: Tensor
    members: Tensor
    starts: Tensor

    @classmethod
    def of(cls, groups: Groups) -> "Pool":
        of_word, sizes, members, starts = map(torch.from_numpy, groups)
        return cls(of_word, sizes.clamp(min=1)[:, None].float(), members, starts)

    def sum(self, words: Tensor) -> Tensor:
        """[words, size] to [groups, size]."""
        sums: Tensor = _Sum.apply(words, self)
        return sums

    def mean(self, words: Tensor) -> Tensor:
        return self.sum(words) / self.sizes

    def spread(self, groups: Tensor) -> Tensor:
        """[groups, size] to [words, size]: each word gets its group's vector."""
        words: Tensor = _Spread.apply(groups, self)
        return words


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, words: Tensor, pool: Pool) -> Tensor:
        ctx.pool = pool
        rows = words.detach().contiguous()
        return functional.embedding_bag(pool.members, rows, pool.starts, mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.pool.spread(gradient), None


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, groups: Tensor, pool: Pool) -> Tensor:
        ctx.pool = pool
        return groups.index_select(0, pool.of_word)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.pool.sum(gradient), None
