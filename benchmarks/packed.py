"""EXTRACT's two BiLSTMs as they are usually written, on `pack_padded_sequence`."""

from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from latsum.models.extractive.sentence_encoders import RecurrentEncoder, SentenceEncoder
from latsum.models.nn.batches import SentenceBatch
from latsum.models.nn.layers import BiLSTM
from latsum.models.paper.extract import Extractor


class PackedBiLSTM(nn.Module):
    def __init__(self, ours: BiLSTM) -> None:
        super().__init__()
        sizes = ours.forwards.input_size, ours.forwards.hidden_size
        self.lstm = nn.LSTM(*sizes, batch_first=True, bidirectional=True)
        back = {f"{name}_reverse": each for name, each in ours.backwards.state_dict().items()}
        self.lstm.load_state_dict(ours.forwards.state_dict() | back)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]


class PackedEncoder(SentenceEncoder):
    def __init__(self, ours: RecurrentEncoder) -> None:
        super().__init__(ours.embedding, ours.size, ours.dropout.rate)
        self.lstm = PackedBiLSTM(ours.lstm)

    def forward(self, sentences: SentenceBatch) -> Tensor:
        states = self.lstm(self.embed(sentences.words), sentences.lengths)
        return states.sum(dim=1) / sentences.lengths[:, None]


def use_packed_sequences(model: Extractor) -> None:
    model.sentence_encoder = PackedEncoder(model.sentence_encoder)
    model.document_encoder = PackedBiLSTM(model.document_encoder)
