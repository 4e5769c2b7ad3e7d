"""Ways to attend. Weights are [rows, steps, words], and each step's add up to one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# Keeps exponentiated scores, and their sums, well within single precision.
_LARGEST_SCORE = 30


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask[:, None], -torch.inf).float().softmax(dim=-1)


def sums_before(values: Tensor, start: Tensor) -> Tensor:
    """For each step, `start` [rows, words] plus the values of all earlier steps."""
    return start[:, None] + functional.pad(values[:, :-1], (0, 0, 1, 0)).cumsum(dim=1)


def temporal_attention(scores: Tensor, mask: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
    """Each exponentiated score is divided by the sum of that word's earlier ones, if any.

    `earlier` holds those sums, zero before the first step. Returns the weights and the new sums.
    """
    scores = scores.float().clamp(-_LARGEST_SCORE, _LARGEST_SCORE)
    exponentiated = scores.exp()
    sums = sums_before(exponentiated, earlier)
    weights = masked_softmax(scores - sums.where(sums > 0, 1).log(), mask)
    return weights, sums[:, -1] + exponentiated[:, -1]


def past_context(queries: Tensor, states: Tensor) -> Tensor:
    """Attend to the decoder's own earlier states. The first step has none, and gets zeros.

    `states` holds every step so far, and `queries` only the last few.
    """
    places = torch.arange(states.size(1), device=states.device)
    is_earlier = places < places[-queries.size(1) :, None]
    scores = (queries @ states.mT).float().masked_fill(~is_earlier, -1e30)
    return (scores.softmax(dim=-1) * is_earlier).to(states) @ states


class CoverageAttention(nn.Module):
    """Additive attention, v' tanh(key + W query + w coverage). Coverage sums earlier weights."""

    def __init__(self, query_size: int, size: int) -> None:
        super().__init__()
        self.from_query = nn.Linear(query_size, size)
        self.from_coverage = nn.Parameter(torch.zeros(size))  # zero: no change when it is added
        self.to_score = nn.Linear(size, 1, bias=False)

    def forward(
        self, queries: Tensor, keys: Tensor, mask: Tensor, coverage: Tensor | None
    ) -> Tensor:
        """`coverage` is that before the first of these steps. With None it is left out."""
        weights, (documents, words, size) = [], keys.shape
        # A step at a time even without coverage, to keep the features near a CPU's cache.
        for query in self.from_query(queries).unbind(1):
            features = keys[:, None] + query.view(documents, -1, 1, size)
            if coverage is not None:
                features.addcmul_(coverage.view(documents, -1, words, 1), self.from_coverage)
            weights.append(masked_softmax(self.to_score(features.tanh_()).view(-1, 1, words), mask))
            if coverage is not None:
                coverage = coverage + weights[-1][:, 0]
        return torch.cat(weights, dim=1)


def coverage_losses(attention: Tensor) -> Tensor:
    """How much of each step's attention fell where attention had been before, [rows, steps]."""
    coverage = sums_before(attention, torch.zeros_like(attention[:, 0]))
    return torch.minimum(attention, coverage).sum(dim=-1)
