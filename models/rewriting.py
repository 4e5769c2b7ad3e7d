"""Rewrite sentences with the compressor, as LATENT+COMPRESS does."""

from collections.abc import Sequence

import torch
from torch import Tensor

from latsum.models.batches import by_length
from latsum.models.beam_search import beam_search
from latsum.models.compressor import Compressor, Source, State
from latsum.models.copying import Alphabet, spell
from latsum.models.devices import device_of
from latsum.text.vocabulary import PAD, START, UNKNOWN


class _Decoding:
    """Beam search's view of the compressor."""

    def __init__(self, model: Compressor, source: Source) -> None:
        self.model, self.source = model, source
        self.state: State | None = None
        self.alphabet = Alphabet(source.words, model.output_size)

    def __call__(self, tokens: Tensor, parents: Tensor) -> Tensor:
        state = self.state and (self.state[0][:, parents], self.state[1][:, parents])
        queries, self.state = self.model.decode(self.alphabet.words(tokens[:, None]), state)
        probabilities = self.alphabet.probabilities(self.model.attend(self.source, queries))[:, 0]
        probabilities[:, [PAD, UNKNOWN, START]] = 0
        return probabilities.log()


@torch.no_grad()
def rewrite(
    model: Compressor, sentences: Sequence[str], *, beam_size: int, min_words: int
) -> list[str]:
    device, sources = device_of(model), model.sources(sentences)
    output_words = model.vocabulary.words[: model.output_size]
    max_words = model.settings.max_target_words
    rewritten = {}
    for rows in by_length(sources.ids.lengths(), 32):
        hypotheses = torch.arange(len(rows), device=device).repeat_interleave(beam_size)
        outputs = beam_search(
            _Decoding(model, model.encode(sources.batch(rows, device)).select(hypotheses)),
            len(rows),
            beam_size=beam_size,
            min_length=min(min_words, max_words),
            max_length=max_words,
            device=device,
        )
        for row, tokens in zip(rows, outputs, strict=True):
            rewritten[row] = " ".join(spell(tokens, output_words, sentences[row]))
    return [rewritten[row] for row in range(len(sentences))]
