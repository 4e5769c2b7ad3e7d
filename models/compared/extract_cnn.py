"""EXTRACT-CNN (Cheng and Lapata 2016), as Zhang et al. compare it: EXTRACT over convolutions.

Departures:
- The document encoder and the decoder are EXTRACT's, so the two differ in one part only.
- Labels come from the greedy oracle, and not from Cheng and Lapata's rule-trained classifier.
- Word vectors start from counts of the training text, and not from word2vec.
"""

from typing import Literal

from latsum.models.extractive.sentence_encoders import ConvolutionEncoder, SentenceEncoder
from latsum.models.nn.layers import WordEmbedding
from latsum.models.paper.extract import Extractor
from latsum.models.paper.settings import ExtractorSettings
from latsum.models.settings import Convolutions


class ExtractCnnSettings(ExtractorSettings, Convolutions):
    feedback: Literal["marginal", "probability", "label"] = "marginal"


class ExtractCnn(Extractor):
    architecture = "extract_cnn"
    settings_type = ExtractCnnSettings
    settings: ExtractCnnSettings

    def new_sentence_encoder(self, embedding: WordEmbedding) -> SentenceEncoder:
        return ConvolutionEncoder(embedding, self.settings.filters, self.settings.dropout)
