"""LATENT (Section 2.3): sample summaries, and reinforce those that explain the highlights.

The paper draws one sample and subtracts a learned baseline. With the baseline `other_samples`,
each of several samples is instead compared with the mean reward of the rest.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from latsum.models.batches import Documents
from latsum.models.devices import device_of
from latsum.models.extractor import Extractor, label_log_probabilities
from latsum.models.reward import ScoreMatrices, summary_reward


class ExpectedReward:
    """LATENT's objective. The gradient of its loss is an unbiased estimate of Equation 8's."""

    def __init__(
        self,
        model: Extractor,
        documents: Documents,
        scores: ScoreMatrices,
        validate: Callable[[], dict[str, float]],
        *,
        alpha: float,
        samples: int,
        baseline: Literal["learned", "other_samples"],
    ) -> None:
        self.model, self.documents, self.scores = model, documents, scores
        self.alpha, self.samples, self.baseline = alpha, samples, baseline
        self.lengths, self.validate = documents.lengths, validate
        self.regression = nn.Linear(model.settings.hidden_size, 1, device=device_of(model))
        for weights in self.regression.parameters():
            nn.init.zeros_(weights)  # a random start would dwarf rewards of about 0.05
        self.module = nn.ModuleList([model, self.regression])

    def loss(self, examples: np.ndarray) -> tuple[Tensor, dict[str, float]]:
        model, device = self.model, device_of(self.model)
        encoded, mask = model.encode(self.documents.batch(examples, device))
        encoded, mask = (part.repeat_interleave(self.samples, dim=0) for part in (encoded, mask))
        labels = model.unroll(encoded, torch.bernoulli)[1] * mask
        # Sampling keeps no graph: one fused pass over the drawn labels gives the same states.
        states = model.decode(encoded, labels)
        log_odds = model.log_odds(states)

        by_document = labels.view(len(examples), self.samples, -1)
        rewards = summary_reward(self.scores.batch(examples, device), by_document, self.alpha)
        advantages, baseline_loss = self._advantages(rewards, states, mask)
        reinforced = advantages * label_log_probabilities(log_odds, labels)  # Equation 9
        loss = -(reinforced * mask).sum(dim=1).mean() + baseline_loss

        entropy = -label_log_probabilities(log_odds.detach(), log_odds.detach().sigmoid())
        return loss, {
            "reward": rewards.mean().item(),
            "summary_sentences": labels.sum(dim=1).mean().item(),
            "entropy": (entropy * mask).sum(dim=1).mean().item(),
        }

    def _advantages(self, rewards: Tensor, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """R - b_i, and the loss that fits b. `rewards` is [documents, samples]."""
        if self.baseline == "other_samples":
            others = (rewards.sum(dim=1, keepdim=True) - rewards) / (self.samples - 1)
            return (rewards - others).view(-1, 1), rewards.new_zeros(())
        errors = rewards.view(-1, 1) - self.regression(states.detach())[..., 0]
        return errors.detach(), errors[mask].square().mean()
