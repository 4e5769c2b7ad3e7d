"""Write summaries: by the shared beam search, or a word at a time for reinforcement."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from latsum.models.abstractive.settings import Decoding
from latsum.models.abstractive.writer import NEW_SENTENCE, EncodedDocuments, Writer
from latsum.models.nn.batches import SentenceBatch, by_length
from latsum.models.nn.beam_search import Step, beam_search
from latsum.models.nn.copying import Alphabet, NextWord, State, Steps, spell
from latsum.models.nn.devices import device_of
from latsum.text.vocabulary import END, PAD, SPECIAL_WORDS, START

HYPOTHESES_AT_ONCE = {"cpu": 160, "cuda": 512}


def _steps(model: Writer, source: EncodedDocuments, state: State) -> Steps:
    def decode(previous: Tensor, state: State) -> tuple[NextWord, State]:
        following, _, state = model.decode(source, previous, state)
        return following, state

    return Steps(decode, state, Alphabet(source.words, model.output_size))


class NoTrigramTwice:
    """A step that rules out each token that would complete a trigram for the second time."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.said: Tensor | None = None

    def __call__(self, tokens: Tensor, parents: Tensor) -> Tensor:
        scores, last = self.step(tokens, parents), tokens[:, None]
        said = self.said = last if self.said is None else torch.cat([self.said[parents], last], 1)
        if said.size(1) > 2:
            repeats = (said[:, :-2] == said[:, -2:-1]) & (said[:, 1:-1] == last)
            rows, places = repeats.nonzero(as_tuple=True)
            scores[rows, said[rows, places + 2]] = -torch.inf
        return scores


@torch.no_grad()
def write(model: Writer, documents: Sequence[Sequence[str]], decoding: Decoding) -> list[str]:
    """Each document's summary, a sentence a line."""
    device, beam = device_of(model), decoding.beam_size
    texts = list(map(model.source_text, documents))
    sources, summaries = model.sources(texts), {}
    for rows in by_length(sources.ids.lengths(), max(1, HYPOTHESES_AT_ONCE[device.type] // beam)):
        source, state = model.encode(sources.batch(rows, device))
        each = torch.arange(len(rows), device=device).repeat_interleave(beam)
        source = source._replace(words=source.words[each], mask=source.mask[each])
        step = _steps(model, source, tuple(part[each] for part in state))
        outputs = beam_search(
            NoTrigramTwice(step) if model.blocks_trigrams else step,
            len(rows),
            beam_size=beam,
            min_length=min(decoding.min_words, decoding.max_words),
            max_length=decoding.max_words,
            device=device,
        )
        for row, tokens in zip(rows, outputs, strict=True):
            summaries[row] = as_text(model, tokens, texts[row])
    return [summaries[row] for row in range(len(documents))]


@torch.no_grad()
def unroll(
    model: Writer, source: EncodedDocuments, state: State, choose: Callable[[Tensor], Tensor]
) -> SentenceBatch:
    """The tokens that `choose` takes from each step's probabilities, up to and with END."""
    steps, rows = _steps(model, source, state), len(source.words)
    tokens = [source.words.new_full((rows,), START)]
    lengths, going = torch.zeros_like(tokens[0]), torch.ones_like(tokens[0], dtype=torch.bool)
    while len(tokens) <= model.settings.max_target_words and going.any():
        tokens.append(choose(steps.probabilities(tokens[-1])).where(going, PAD))
        lengths += going
        going &= tokens[-1] != END
    return SentenceBatch(torch.stack(tokens[1:], dim=1), lengths)


def likeliest(probabilities: Tensor) -> Tensor:
    return probabilities.argmax(dim=1)


def drawn(probabilities: Tensor) -> Tensor:
    """One random number a row: `multinomial` would draw one for every token."""
    sums = probabilities.float().cumsum(dim=1)
    # In (0, total], so that a token with no probability is never drawn.
    marks = (1 - torch.rand_like(sums[:, :1])) * sums[:, -1:]
    return torch.searchsorted(sums, marks)[:, 0]


def as_text(model: Writer, tokens: Sequence[int], source: str) -> str:
    words = spell(tokens, model.vocabulary.words[: model.output_size], source)
    text = " ".join(word for word in words if word == NEW_SENTENCE or word not in SPECIAL_WORDS)
    return "\n".join(filter(None, map(str.strip, text.split(NEW_SENTENCE))))
