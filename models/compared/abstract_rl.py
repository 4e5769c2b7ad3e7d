"""The intra-attention model of Paulus et al. (2017), behind `abstract_rl` and `abstract_ml_rl`.

It trains by `Likelihood`, and then by `SelfCritical`, alone or mixed with likelihood.

Departures:
- The gate is not told which words to copy: the likelihood sums over both ways to a word.
- Its own words, fed back in pretraining, come from a first pass over the reference.
- The decoder starts from a projection of the encoder's last states, and a zero cell.
- Text is not anonymized, and word vectors start from counts and not from GloVe.
"""

import torch
from torch import Tensor, nn

from latsum.models.abstractive.attention import past_context, temporal_attention
from latsum.models.abstractive.settings import WriterSettings
from latsum.models.abstractive.writer import Decoded, EncodedDocuments, Writer, run_lstm
from latsum.models.nn.copying import NextWord, State
from latsum.text.vocabulary import Vocabulary


class IntraAttention(Writer):
    architecture = "abstract_rl"
    blocks_trigrams = True

    def __init__(self, vocabulary: Vocabulary, settings: WriterSettings) -> None:
        super().__init__(vocabulary, settings)
        words, hidden = settings.embedding_size, settings.decoder_size
        self.decoder = nn.LSTM(words, hidden, batch_first=True)
        self.to_keys = nn.Linear(self.context_size, hidden, bias=False)
        self.to_past = nn.Linear(hidden, hidden, bias=False)
        features = 2 * hidden + self.context_size
        self.projection = nn.Linear(words, features, bias=False)
        self.output_biases = nn.Parameter(torch.zeros(self.output_size))
        self.gate = nn.Linear(features, 1)

    def first_state(self, source: EncodedDocuments, hidden: Tensor) -> State:
        earlier, past = torch.zeros_like(source.mask, dtype=torch.float), hidden[:, None][:, :0]
        return hidden, torch.zeros_like(hidden), earlier, past

    def decode(self, source: EncodedDocuments, previous: Tensor, state: State) -> Decoded:
        hidden, cell, earlier, past = state
        states, hidden, cell = run_lstm(self.decoder, self.embedding(previous), hidden, cell)
        # Section 2.1 attends to the input, and 2.2 to what has been written.
        attention, earlier = temporal_attention(source.scores(states), source.mask, earlier)
        past = torch.cat([past, states], dim=1)
        contexts = source.context(attention), past_context(self.to_past(states), past)
        features = torch.cat([states, *contexts], dim=-1)
        # Section 2.3 generates or points, with 2.4's output weights, made from the word vectors.
        weights = self.projection(self.embedding.table.weight[: self.output_size]).tanh()
        logits = features @ weights.T + self.output_biases
        following = NextWord.gated(logits, self.gate(features), attention)
        return Decoded(following, attention, (hidden, cell, earlier, past))
