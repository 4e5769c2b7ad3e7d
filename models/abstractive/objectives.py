"""What the abstractive systems minimise. Losses are per word."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from latsum.models.abstractive.attention import coverage_losses
from latsum.models.abstractive.decoding import as_text, drawn, likeliest, unroll, write
from latsum.models.abstractive.settings import Decoding
from latsum.models.abstractive.writer import Decoded, EncodedDocuments, Writer, shifted
from latsum.models.measures import measure_texts
from latsum.models.nn.batches import SentenceBatch, by_length
from latsum.models.nn.copying import Alphabet, State
from latsum.models.nn.devices import device_of, prefetched
from latsum.models.nn.layers import length_mask
from latsum.rouge.fast import score_documents


class ExampleBatch(NamedTuple):
    rows: Tensor
    sources: SentenceBatch
    targets: SentenceBatch


class Examples:
    """Each is a document's sentences and its references. Likelihood learns the first of those."""

    def __init__(
        self, model: Writer, examples: Iterable[tuple[Sequence[str], Sequence[str]]]
    ) -> None:
        self.texts, self.references = [], []
        for sentences, references in examples:
            self.texts.append(model.source_text(sentences))
            self.references.append(references)
        self.sources = model.sources(self.texts)
        self.targets = model.targets(references[0] for references in self.references)
        # Most sources are cut to one length, so it is the summaries that cause padding.
        self.lengths = self.targets.ids.lengths()

    def batch(self, rows: np.ndarray) -> ExampleBatch:
        return ExampleBatch(
            torch.from_numpy(rows), self.sources.batch(rows), self.targets.batch(rows)
        )


Loss = tuple[Tensor, dict[str, float]]


class Likelihood:
    """The reference's negative log-likelihood.

    `own_words` is the share of steps at which the decoder reads its own likeliest word in place
    of the reference's. Those words come from a first pass over the reference.
    """

    def __init__(
        self, model: Writer, training: Examples, validation: Examples, own_words: float = 0
    ) -> None:
        self.module, self.training, self.validation = model, training, validation
        self.lengths, self.batch, self.own_words = training.lengths, training.batch, own_words

    def loss(self, batch: ExampleBatch) -> Loss:
        loss, _ = self.likelihood(*self.module.encode(batch.sources), batch.targets)
        return loss, {"loss": loss.item()}

    def likelihood(
        self, source: EncodedDocuments, state: State, targets: SentenceBatch
    ) -> tuple[Tensor, Decoded]:
        previous = shifted(targets.words)
        if self.own_words and self.module.training:
            own = shifted(self._likeliest_words(source, previous, state))
            previous = own.where(torch.rand_like(own.float()) < self.own_words, previous)
        decoded = self.module.decode(source, previous, state)
        log_probabilities = self.module.log_probabilities(source, decoded, targets.words)
        return -word_mean(log_probabilities, targets), decoded

    def validate(self) -> dict[str, float]:
        """The loss, and the ROUGE of summaries written with a beam of one."""
        model, examples = self.module, self.validation
        nats = 0.0
        for batch in prefetched(examples.batch, by_length(examples.lengths, 32), device_of(model)):
            loss, _ = self.likelihood(*model.encode(batch.sources), batch.targets)
            nats += float(loss * batch.targets.lengths.sum())
        greedy = Decoding(beam_size=1, min_words=0, max_words=model.settings.max_target_words)
        summaries = write(model, [[text] for text in examples.texts], greedy)
        measures = measure_texts(summaries, examples.references, model.settings.language)
        return {"validation_loss": nats / int(examples.lengths.sum()), **measures}

    @torch.no_grad()
    def _likeliest_words(self, source: EncodedDocuments, previous: Tensor, state: State) -> Tensor:
        following = self.module.decode(source, previous, state).following
        alphabet = Alphabet(source.words, self.module.output_size)
        return alphabet.words(alphabet.probabilities(following).argmax(dim=-1))


class CoveredLikelihood(Likelihood):
    """The likelihood, and a loss for attending again to the same words."""

    def __init__(
        self, model: Writer, training: Examples, validation: Examples, weight: float
    ) -> None:
        super().__init__(model, training, validation)
        self.weight = weight

    def loss(self, batch: ExampleBatch) -> Loss:
        loss, decoded = self.likelihood(*self.module.encode(batch.sources), batch.targets)
        coverage = word_mean(coverage_losses(decoded.attention), batch.targets)
        return loss + self.weight * coverage, {"loss": loss.item(), "coverage": coverage.item()}


class SelfCritical(Likelihood):
    """Make a drawn summary likelier by as much as its ROUGE-L beats the greedy summary's."""

    def __init__(
        self, model: Writer, training: Examples, validation: Examples, likelihood_weight: float
    ) -> None:
        super().__init__(model, training, validation)
        self.likelihood_weight = likelihood_weight

    def loss(self, batch: ExampleBatch) -> Loss:
        model = self.module
        source, state = model.encode(batch.sources)
        sample, greedy = (unroll(model, source, state, choose) for choose in (drawn, likeliest))
        reward, baseline = (self._rewards(batch.rows, each.words) for each in (sample, greedy))
        # Drawing keeps no graph: one pass over the drawn words gives their probabilities.
        words = Alphabet(source.words, model.output_size).words(sample.words)
        decoded = model.decode(source, shifted(words), state)
        log_probabilities = model.log_probabilities(source, decoded, words)
        advantages = (reward - baseline)[:, None]
        mask = length_mask(sample.lengths, words.size(1))
        # Divided by the references' words, so that a sample's own length does not weigh it.
        loss = -(advantages * log_probabilities * mask).sum() / batch.targets.lengths.sum()
        if weight := self.likelihood_weight:
            loss = (1 - weight) * loss + weight * self.likelihood(source, state, batch.targets)[0]
        return loss, {"reward": reward.mean().item(), "greedy_reward": baseline.mean().item()}

    def _rewards(self, rows: Tensor, tokens: Tensor) -> Tensor:
        model, examples = self.module, self.training
        pairs = zip(rows.tolist(), tokens.tolist(), strict=True)
        summaries = [as_text(model, written, examples.texts[row]) for row, written in pairs]
        references = [examples.references[row] for row in rows.tolist()]
        scores = score_documents(summaries, references, model.settings.language)
        return torch.tensor(scores[:, 2, 2], dtype=torch.float, device=tokens.device)


def word_mean(values: Tensor, targets: SentenceBatch) -> Tensor:
    return values[length_mask(targets.lengths, values.size(1))].mean()
