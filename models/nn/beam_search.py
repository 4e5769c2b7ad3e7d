"""Batched beam search over any model that gives next-token log probabilities."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from latsum.text.vocabulary import END, START

# Takes each hypothesis's last token, and the row of the last call that it extends, both
# [inputs * beam]. Returns log probabilities, [inputs * beam, tokens].
Step = Callable[[Tensor, Tensor], Tensor]


def beam_search(
    step: Step,
    inputs: int,
    *,
    beam_size: int,
    min_length: int,
    max_length: int,
    device: torch.device,
) -> list[list[int]]:
    """Each input's hypothesis with the best log probability per token, less its END."""
    parents = torch.arange(inputs * beam_size, device=device)
    first_rows = parents[::beam_size, None]
    tokens = torch.full((len(parents), 1), START, device=device)
    ended = torch.zeros(len(parents), dtype=torch.bool, device=device)
    totals = torch.full((inputs, beam_size), -math.inf, device=device)
    totals[:, 0] = 0  # the hypotheses start out equal, and one of them is enough

    for length in range(max_length + 1):
        scores = step(tokens[:, -1], parents)
        # A hypothesis that has ended keeps its place by repeating END for nothing.
        end_scores = scores[:, END].masked_fill(ended, 0)
        scores = scores.masked_fill((ended | (length == max_length))[:, None], -math.inf)
        scores[:, END] = end_scores if length >= min_length else -math.inf
        totals, best = (totals.view(-1, 1) + scores).view(inputs, -1).topk(beam_size)
        parents = (first_rows + best // scores.size(1)).flatten()
        tokens = torch.cat([tokens[parents], (best % scores.size(1)).view(-1, 1)], dim=1)
        ended = (tokens[:, -1] == END) | totals.flatten().isinf()
        if ended.all():
            break

    words = (tokens[:, 1:] != END).sum(dim=1).view(inputs, beam_size)
    winners = first_rows[:, 0] + (totals / (words + 1)).argmax(dim=1)
    return [[token for token in row if token != END] for row in tokens[winners, 1:].tolist()]
