"""EXPECT as a model folder, and as a chooser of sentences."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np
import torch

from latsum.models.expect.decoding import Forecast, decode
from latsum.models.expect.features import Groups, Reading
from latsum.models.expect.lexicon import Lexicon
from latsum.models.expect.long_documents import forward_in_stretches
from latsum.models.expect.network import Network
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
        self.lexicon = Lexicon(vocabulary, settings.language)
        self.network = Network(len(vocabulary), settings)

    def in_language(self, language: str) -> Self:
        """The same network over another language's words, most of which are new names to it."""
        other = copy(self)
        other.language, other.lexicon = language, Lexicon(self.vocabulary, language)
        return other

    def choose(self, documents: Sequence[Document], length: Length) -> list[Choice]:
        forecasts = self.forecast([self.lexicon.encode(each.sentences) for each in documents])
        choices, stem = [], stemmer(self.language)
        for document, forecast in zip(documents, forecasts, strict=True):
            picks = decode(forecast, document, length, self.settings, self.trigram_blocking)
            expected = self.expected_words(document.sentences, forecast)
            by_stem = dict(zip(map(stem, expected), expected.values(), strict=True))
            choices.append(Choice(picks, forecast.sentences, by_stem))
        return choices

    def picker(self, documents: Sequence[Document]) -> Callable[[Length, slice], list[list[int]]]:
        """For many lengths, and any rows of the documents, with one run of the network."""
        forecasts = list(self.forecast([self.lexicon.encode(each.sentences) for each in documents]))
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

    def forecast(self, documents: Sequence[np.ndarray]) -> Iterator[Forecast]:
        """For documents as the lexicon encodes them."""
        start = size = 0
        for end, document in enumerate(documents, start=1):
            size += len(document)
            if size >= BATCH_CODES or end == len(documents) or len(documents[end]) > LONG_CODES:
                yield from self._forecast_batch(Reading(documents[start:end]))
                start, size = end, 0

    def _forecast_batch(self, reading: Reading) -> Iterator[Forecast]:
        with torch.inference_mode():
            if len(reading.sentence_counts) == 1 and len(reading.codes) > LONG_CODES:
                outputs = forward_in_stretches(self.network, reading)
            else:
                outputs = self.network(moved(self.network.lay_out(reading), device_of(self)))
            *log_odds, log_lengths = outputs
            stems, pairs, sentences = (each.sigmoid().cpu().numpy() for each in log_odds)
            lengths = log_lengths.exp().tolist()
        pairs = pairs * reading.has_next[reading.pairs.firsts]
        sentences_of = np.split(sentences, reading.sentence_counts.cumsum()[:-1])
        for number, (start, size) in enumerate(
            zip(reading.documents.starts, reading.documents.sizes, strict=True)
        ):
            own = slice(start, start + size)
            stem_of, own_stems = _own_groups(reading.stems, own)
            pair_of, own_pairs = _own_groups(reading.pairs, own)
            yield Forecast(
                sentence_of=reading.sentence_numbers[own],
                stem_of=stem_of,
                pair_of=pair_of,
                stems=stems[own_stems],
                pairs=pairs[own_pairs],
                sentences=sentences_of[number],
                reference_words=lengths[number],
            )


def _own_groups(groups: Groups, words: slice) -> tuple[np.ndarray, slice]:
    """One document's groups numbered from 0, and where they lie among the batch's."""
    numbers = groups.of_word[words]
    first, last = (numbers.min(), numbers.max()) if len(numbers) else (0, -1)
    return numbers - first, slice(first, last + 1)
