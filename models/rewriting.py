"""Rewrite sentences with the compressor, as LATENT+COMPRESS does."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from latsum.models.batches import by_length
from latsum.models.beam_search import beam_search
from latsum.models.compressor import Compressor, Source, State
from latsum.models.devices import device_of
from latsum.text.vocabulary import PAD, START, UNKNOWN


class _Decoding:
    """Beam search's view of the compressor.

    Its tokens are the output words, then the source's positions, which stand for rarer words.
    """

    def __init__(self, model: Compressor, source: Source) -> None:
        self.model, self.source = model, source
        self.state: State | None = None
        words = source.words
        first_place = (words[:, :, None] == words[:, None, :]).int().argmax(dim=-1)
        self.source_tokens = words.where(words < model.output_size, model.output_size + first_place)

    def __call__(self, tokens: Tensor, parents: Tensor) -> Tensor:
        places = tokens[:, None] - self.model.output_size
        words = tokens[:, None].where(places < 0, self.source.words.gather(1, places.clamp_min(0)))
        state = self.state and (self.state[0][:, parents], self.state[1][:, parents])
        queries, self.state = self.model.decode(words, state)
        following = self.model.attend(self.source, queries)
        generated = following.generating * following.logits[:, 0].softmax(dim=-1)
        probabilities = functional.pad(generated, (0, self.source_tokens.size(1)))
        probabilities.scatter_add_(1, self.source_tokens, following.copied[:, 0])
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
            spellings = [*output_words, *sentences[row].split()]
            rewritten[row] = " ".join(spellings[token] for token in tokens)
    return [rewritten[row] for row in range(len(sentences))]
