"""EXPECT as a model folder, and as a chooser of sentences."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np
import torch

from latsum.models.expect.decoding import decode
from latsum.models.expect.features import Encoded, Groups, Reading
from latsum.models.expect.forecast import Forecast
from latsum.models.expect.lexicon import Lexicon, StemFreeLexicon
from latsum.models.expect.long_documents import forward_in_stretches
from latsum.models.expect.network import Network
from latsum.models.expect.outline import Outline
from latsum.models.expect.settings import ExpectSettings
from latsum.models.extractive.choosing import Choice, Document, Length
from latsum.models.nn.devices import device_of, moved
from latsum.models.nn.storage import StoredModel
from latsum.rouge.terms import stemmer, words
from latsum.text.vocabulary import Vocabulary

BATCH_CODES = 8000  # a batch's states then stay in the processor's cache
LONG_CODES = 40_000  # a longer document is read alone, in a way that needs less memory
LEAST_EXPECTED = 0.05  # less likely words are left out of `expected_words`


class Expect(StoredModel):
    architecture = "expect"
    settings_type = ExpectSettings
    settings: ExpectSettings
    trigram_blocking = False

    def __init__(self, vocabulary: Vocabulary, settings: ExpectSettings) -> None:
        super().__init__(vocabulary, settings)
        self.language, self.sentence_per_line = settings.language, settings.sentence_per_line
        self.abbreviations = settings.abbreviations
        self.lexicon = Lexicon(vocabulary, settings.language, settings.generation)
        self.network = Network(len(vocabulary), settings)

    def in_language(self, language: str) -> Self:
        """The same network over another language. To the first generation its words are names."""
        if language == self.language:
            return self
        other, kind = copy(self), Lexicon if self.settings.generation == 1 else StemFreeLexicon
        other.language, other.lexicon = language, kind(self.vocabulary, language)
        return other

    def encode(self, document: Document, lexicon: Lexicon | None = None) -> Encoded:
        outline = Outline.of(document) if self.settings.generation > 1 else None
        lexicon = lexicon or self.lexicon.for_document(document.sentences)
        return Encoded(lexicon.encode(document.sentences), outline)

    def choose(self, documents: Sequence[Document], length: Length) -> list[Choice]:
        forecasts = self.forecast(documents)
        choices, stem = [], stemmer(self.language)
        for document, forecast in zip(documents, forecasts, strict=True):
            picks = decode(forecast, document, length, self.settings, self.trigram_blocking)
            expected = self.expected_words(document.sentences, forecast)
            by_stem = dict(zip(map(stem, expected), expected.values(), strict=True))
            choices.append(Choice(picks, forecast.sentences, by_stem))
        return choices

    def picker(self, documents: Sequence[Document]) -> Callable[[Length, slice], list[list[int]]]:
        """For many lengths, and any rows of the documents, with one run of the network."""
        forecasts = list(self.forecast(documents))
        return lambda length, rows: [
            decode(forecast, document, length, self.settings, self.trigram_blocking)
            for forecast, document in zip(forecasts[rows], documents[rows], strict=True)
        ]

    def expected_words(self, sentences: Sequence[str], forecast: Forecast) -> dict[str, float]:
        """The likeliest stems first, each as the document first spells it."""
        first_uses = np.unique(forecast.stem_of, return_index=True)[1]
        chances = forecast.stems[:, 0]
        order = np.argsort(-chances, kind="stable")[: np.sum(chances >= LEAST_EXPECTED)]
        places = first_uses[order]
        numbers = forecast.sentence_of[places]
        offsets = places - forecast.sentence_of.searchsorted(numbers)
        spelt = {
            number: words(sentences[number], self.language) for number in set(numbers.tolist())
        }
        expected = (spelt[n][i] for n, i in zip(numbers.tolist(), offsets.tolist(), strict=True))
        return dict(zip(expected, chances[order].tolist(), strict=True))

    def forecast(self, documents: Sequence[Document]) -> Iterator[Forecast]:
        """Each at the length that the model expects of it."""
        batch: list[Encoded] = []
        size = 0
        for encoded in map(self.encode, documents):
            if batch and (size >= BATCH_CODES or len(encoded.codes) > LONG_CODES):
                yield from self._forecast_batch(Reading(batch))
                batch, size = [], 0
            batch.append(encoded)
            size += len(encoded.codes)
        if batch:
            yield from self._forecast_batch(Reading(batch))

    def _forecast_batch(self, reading: Reading) -> Iterator[Forecast]:
        with torch.inference_mode():
            if len(reading.sentence_counts) == 1 and len(reading.codes) > LONG_CODES:
                outputs = forward_in_stretches(self.network, reading)
            else:
                outputs = self.network(moved(self.network.lay_out(reading), device_of(self)))
            words, sentences = (
                outputs.words.cpu().numpy(),
                outputs.sentences.sigmoid().cpu().numpy(),
            )
            trusted = self.settings.length_trust * outputs.log_lengths.cpu().numpy()
        lengths = np.exp(self.network.usual_log_lengths(reading.documents.sizes) + trusted).tolist()
        sentences_of = np.split(sentences, reading.sentence_counts.cumsum()[:-1])
        for number, (start, size) in enumerate(
            zip(reading.documents.starts, reading.documents.sizes, strict=True)
        ):
            own = slice(start, start + size)
            yield Forecast.of(
                reading.sentence_numbers[own],
                _own_groups(reading.stems, own),
                _own_groups(reading.pairs, own),
                words[own],
                sentences_of[number],
                lengths[number],
            )


def _own_groups(groups: Groups, words: slice) -> np.ndarray:
    """One document's groups, numbered from 0."""
    numbers = groups.of_word[words]
    return numbers - numbers.min() if len(numbers) else numbers
