"""EXTRACT (Section 2.1): label a document's sentences True or False, one after another.

Where the paper is silent: dropout acts on each LSTM's input, and the first sentence follows a
False label. To summarize, it feeds back its predicted label, which is `feedback: label`.

Departure: `feedback: marginal` sums the earlier labels out, and gives the row `extract_marginal`.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from latsum.models.extractive.ranker import SentenceRanker, label_log_probabilities, probability
from latsum.models.extractive.sentence_encoders import (
    RankerBatch,
    RecurrentEncoder,
    SentenceEncoder,
    sentence_mask,
)
from latsum.models.nn.layers import BiLSTM, Dropout, WordEmbedding, initialize_uniformly
from latsum.models.paper.settings import ExtractorSettings
from latsum.text.vocabulary import Vocabulary


class Extractor(SentenceRanker):
    architecture = "extractor"
    settings_type = ExtractorSettings
    settings: ExtractorSettings

    def __init__(self, vocabulary: Vocabulary, settings: ExtractorSettings) -> None:
        super().__init__(vocabulary, settings)
        hidden = settings.hidden_size
        embedding = WordEmbedding(len(vocabulary), settings.embedding_size, settings.word_dropout)
        self.sentence_encoder = self.new_sentence_encoder(embedding)
        self.document_encoder = BiLSTM(self.sentence_encoder.size, hidden)
        self.label_embedding = nn.Linear(2, hidden, bias=False)  # W_e
        self.decoder = nn.LSTM(3 * hidden, hidden, batch_first=True)
        self.output = nn.Linear(hidden, 2)  # W_o
        self.dropout = Dropout(settings.dropout)
        initialize_uniformly(self, settings.init_scale)

    def new_sentence_encoder(self, embedding: WordEmbedding) -> SentenceEncoder:
        """Equation 1."""
        return RecurrentEncoder(embedding, self.settings.hidden_size, self.settings.dropout)

    def encode(self, batch: RankerBatch) -> tuple[Tensor, Tensor]:
        """hE, [documents, sentences, 2 hidden], and the mask of real sentences."""
        sentences = self.sentence_encoder.by_document(batch)
        return self.dropout(self.document_encoder(sentences, batch.lengths)), sentence_mask(batch)

    def decode(self, encoded: Tensor, labels: Tensor) -> Tensor:
        """hD (Equation 2), [documents, sentences, hidden], given every sentence's label."""
        previous = functional.pad(labels, (1, 0))[:, :-1]
        states: Tensor = self.decoder(self._decoder_input(encoded, previous))[0]
        return states

    def log_odds(self, states: Tensor) -> Tensor:
        """Equation 3's softmax over two labels, as the log odds of True."""
        # In bfloat16 a probability is 1 from log odds of 6.25, and False would never be drawn.
        logits: Tensor = self.output(states).float()
        return logits[..., 1] - logits[..., 0]

    def cross_entropy(self, batch: RankerBatch, labels: Tensor) -> Tensor:
        return self.label_losses(*self.encode(batch), labels)

    def label_losses(self, encoded: Tensor, mask: Tensor, labels: Tensor) -> Tensor:
        given = labels.float()
        log_odds = self.log_odds(self.decode(encoded, given))
        return -(label_log_probabilities(log_odds, given) * mask).sum(dim=1)

    @torch.no_grad()
    def unroll(self, encoded: Tensor, choose: Callable[[Tensor], Tensor]) -> tuple[Tensor, Tensor]:
        """Decode step by step, feeding back `choose(p(True))`. Returns the log odds and choices."""
        odds, choices = [], []
        choice, state = encoded.new_zeros(len(encoded)), self._first_state(encoded)
        for sentence in encoded.unbind(1):
            state = self._step(sentence, choice, state)
            odds.append(self.log_odds(state[0]))
            choice = choose(odds[-1].sigmoid())
            choices.append(choice)
        return torch.stack(odds, dim=1), torch.stack(choices, dim=1)

    @torch.no_grad()
    def marginals(self, encoded: Tensor) -> Tensor:
        """p(True) with the earlier labels summed out, nearly.

        Each step runs once for each last label, and mixes the results by that label's probability.
        """
        last_labels = encoded.new_tensor([0, 1]).repeat_interleave(len(encoded))
        found = [encoded.new_zeros(len(encoded), dtype=torch.double)]
        twice = encoded.repeat(2, 1, 1)
        state = self._first_state(twice)
        for sentence in twice.unbind(1):
            pair = self._step(sentence, last_labels, state)
            state = [_mix_halves(part, found[-1].float()[:, None]).repeat(2, 1) for part in pair]
            found.append(_mix_halves(probability(self.log_odds(pair[0])), found[-1]))
        return torch.stack(found[1:], dim=1)

    def batch_probabilities(self, batch: RankerBatch) -> Tensor:
        encoded, _ = self.encode(batch)
        if self.settings.feedback == "marginal":
            return self.marginals(encoded)
        feed_back = torch.round if self.settings.feedback == "label" else torch.clone
        return probability(self.unroll(encoded, feed_back)[0])

    def _first_state(self, encoded: Tensor) -> Sequence[Tensor]:
        return [encoded.new_zeros(len(encoded), self.settings.hidden_size)] * 2

    def _step(self, sentence: Tensor, label: Tensor, state: Sequence[Tensor]) -> Sequence[Tensor]:
        """Equation 2 for one sentence. The whole layer takes longer to set up than to run once."""
        inputs = self._decoder_input(sentence, label)
        return torch.lstm_cell(inputs, list(state), *self.decoder.all_weights[0])

    def _decoder_input(self, encoded: Tensor, previous: Tensor) -> Tensor:
        one_hot = torch.stack([1 - previous, previous], dim=-1)
        return torch.cat([self.label_embedding(one_hot), encoded], dim=-1)


def _mix_halves(rows: Tensor, weight: Tensor) -> Tensor:
    after_false, after_true = rows.chunk(2)
    return after_false.lerp(after_true, weight)
