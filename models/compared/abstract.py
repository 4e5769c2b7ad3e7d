"""The attention encoder-decoder of Nallapati et al. (2016), with temporal attention.

It cannot copy. Its softmax covers a small vocabulary: the commonest words, and the source's.

Departures:
- That vocabulary is each document's own and not its batch's, so no summary depends on the others.
- Attention is bilinear, and the decoder reads only the last word, not the last context too.
- Text is not anonymized, and has no features such as parts of speech.
- Word vectors start from counts, and the optimizer is not Adadelta.
"""

import torch
from torch import Tensor, nn

from latsum.models.abstractive.attention import temporal_attention
from latsum.models.abstractive.settings import WriterSettings
from latsum.models.abstractive.writer import Decoded, EncodedDocuments, Writer, shared_product
from latsum.models.nn.copying import NextWord, State, first_places
from latsum.models.nn.layers import BiGRU, WordEmbedding
from latsum.text.vocabulary import Vocabulary


class Abstract(Writer):
    architecture = "abstract"
    encoder_layer = BiGRU

    def __init__(self, vocabulary: Vocabulary, settings: WriterSettings) -> None:
        super().__init__(vocabulary, settings)
        words, hidden = settings.embedding_size, settings.decoder_size
        self.decoder = nn.GRU(words, hidden, batch_first=True)
        self.to_keys = nn.Linear(self.context_size, hidden, bias=False)
        self.readout = nn.Linear(hidden + self.context_size, words)
        self.output_vectors = WordEmbedding(len(vocabulary), words, word_dropout=0)
        self.output_biases = nn.Parameter(torch.zeros(len(vocabulary)))

    def first_state(self, source: EncodedDocuments, hidden: Tensor) -> State:
        """Its last part is the bias of each source word that joins the softmax, once each."""
        words = source.words
        is_first = first_places(words) == torch.arange(words.size(1), device=words.device)
        joins = is_first & (words >= self.output_size) & (words < len(self.vocabulary))
        biases = self.output_biases[words * joins].masked_fill(~joins, -torch.inf)
        return hidden, torch.zeros_like(biases), biases

    def decode(self, source: EncodedDocuments, previous: Tensor, state: State) -> Decoded:
        hidden, earlier, biases = state
        states, hidden = self.decoder(self.embedding(previous), hidden[None])
        attention, earlier = temporal_attention(source.scores(states), source.mask, earlier)
        readout = self.readout(torch.cat([states, source.context(attention)], dim=-1))
        following = self.small_softmax(readout, source, biases)
        return Decoded(following, attention, (hidden[0], earlier, biases))

    def small_softmax(self, readout: Tensor, source: EncodedDocuments, biases: Tensor) -> NextWord:
        """One softmax over the commonest words, and the source's other known words."""
        size = self.output_size
        common = readout @ self.output_vectors.table.weight[:size].T + self.output_biases[:size]
        words = source.words[:: len(source.words) // len(source.states)]  # once for each document
        own = shared_product(readout, self.output_vectors(words).mT) + biases[:, None]
        common = common.float()
        shares = torch.cat([common.logsumexp(dim=-1, keepdim=True), own], dim=-1).softmax(dim=-1)
        return NextWord(common, shares[..., 0], shares[..., 1:])
