"""LATENT (Section 2.3): sample summaries, and reinforce those that explain the highlights.

The paper draws one sample and subtracts a learned baseline, and so does `latent`.

Departures that `Reinforcement` offers to `latent_tuned`:
- The baseline `other_samples` compares each of several samples with the mean reward of the rest.
- `standardize` divides by the samples' spread, or the few near-verbatim highlights drown the rest.
- `label_weight` keeps some of EXTRACT's loss, so that the probabilities go on ranking sentences.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from latsum.models.extractive.ranker import label_log_probabilities
from latsum.models.extractive.sentence_encoders import RankerBatch, RankerInput
from latsum.models.nn.batches import Ragged
from latsum.models.nn.devices import device_of
from latsum.models.paper.extract import Extractor
from latsum.models.paper.reward import ScoreBatch, ScoreMatrices, summary_reward
from latsum.models.paper.settings import Reinforcement

COLLAPSED_SCORE = 0.97  # of the best validation score
SWOLLEN, EMPTIED = 2, 0.1  # of the first samples' length


class RewardedBatch(NamedTuple):
    documents: RankerBatch
    scores: ScoreBatch
    labels: Tensor


class ExpectedReward:
    """LATENT's objective. By the paper's recipe, it gives Equation 8's gradient without bias."""

    def __init__(
        self,
        model: Extractor,
        documents: RankerInput,
        scores: ScoreMatrices,
        labels: Ragged,
        recipe: Reinforcement,
        validate: Callable[[], dict[str, float]],
    ) -> None:
        self.model, self.documents, self.scores = model, documents, scores
        self.labels, self.recipe = labels, recipe
        self.lengths, self.validate = documents.lengths, validate
        self.regression = nn.Linear(model.settings.hidden_size, 1, device=device_of(model))
        for weights in self.regression.parameters():
            nn.init.zeros_(weights)  # a random start would dwarf rewards of about 0.05
        self.module = nn.ModuleList([model, self.regression])

    def batch(self, examples: np.ndarray) -> RewardedBatch:
        labels = torch.from_numpy(self.labels.padded(examples)[0])
        return RewardedBatch(self.documents.batch(examples), self.scores.batch(examples), labels)

    def loss(self, batch: RewardedBatch) -> tuple[Tensor, dict[str, float]]:
        encoded, mask = self.model.encode(batch.documents)
        loss, measures = self._reinforce(batch.scores, encoded, mask)
        if weight := self.recipe.label_weight:
            loss = loss + weight * self.model.label_losses(encoded, mask, batch.labels).mean()
        return loss, measures

    def collapse(self, curve: Sequence[dict[str, float]]) -> str | None:
        """Samples that have swollen or emptied, so that p(True) no longer ranks the sentences."""
        scores = [point["validation_score"] for point in curve if "validation_score" in point]
        if scores[-1] >= COLLAPSED_SCORE * max(scores):  # odd lengths alone often pass
            return None
        first, now = curve[1]["summary_sentences"], curve[-1]["summary_sentences"]
        if now > SWOLLEN * max(first, 1):
            advice = "Its recall term never falls when a sentence is added, so try a higher one."
        elif now < EMPTIED * min(first, 1):
            advice = "No `alpha` rewards an empty sample, so try a lower `lr`."
        else:
            return None
        return (
            f"LATENT collapsed: its samples went from {first:.1f} sentences to {now:.1f}, and its "
            f"validation score fell. `alpha` is {self.recipe.alpha:g}. {advice}"
        )

    def _reinforce(
        self, scores: ScoreBatch, encoded: Tensor, mask: Tensor
    ) -> tuple[Tensor, dict[str, float]]:
        model, samples = self.model, self.recipe.samples
        encoded, mask = (part.repeat_interleave(samples, dim=0) for part in (encoded, mask))
        chosen = model.unroll(encoded, torch.bernoulli)[1] * mask
        # Sampling keeps no graph: one fused pass over the drawn labels gives the same states.
        states = model.decode(encoded, chosen)
        log_odds = model.log_odds(states)

        rewards = summary_reward(scores, chosen.unflatten(0, (-1, samples)), self.recipe.alpha)
        advantages, baseline_loss = self._advantages(rewards, states, mask)
        reinforced = advantages * label_log_probabilities(log_odds, chosen)  # Equation 9
        entropy = -label_log_probabilities(log_odds.detach(), log_odds.detach().sigmoid())
        return baseline_loss - (reinforced * mask).sum(dim=1).mean(), {
            "reward": rewards.mean().item(),
            "summary_sentences": chosen.sum(dim=1).mean().item(),
            "entropy": (entropy * mask).sum(dim=1).mean().item(),
        }

    def _advantages(self, rewards: Tensor, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """R - b_i, and the loss that fits b. `rewards` is [documents, samples]."""
        if self.recipe.baseline == "learned":
            # Unscaled, the regression would diverge at rates that suit the model's own gradient.
            features = states.detach() / states.size(-1) ** 0.5
            errors = rewards.view(-1, 1) - self.regression(features)[..., 0]
            return errors.detach(), errors[mask].square().mean()
        others = (rewards.sum(dim=1, keepdim=True) - rewards) / (self.recipe.samples - 1)
        spread = rewards.std(dim=1, keepdim=True) + 1e-6 if self.recipe.standardize else 1
        return ((rewards - others) / spread).view(-1, 1), rewards.new_zeros(())
