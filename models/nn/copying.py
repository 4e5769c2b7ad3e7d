"""A next word that is either generated from the commonest words, or copied from the source."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from latsum.text.vocabulary import PAD, UNKNOWN


class NextWord(NamedTuple):
    """All in 32 bits, whatever the precision of the layers that made it."""

    logits: Tensor  # [rows, steps, output words]
    generating: Tensor  # [rows, steps], the softmax's share of the probability
    copied: Tensor  # [rows, steps, source words], each source word's share

    @classmethod
    def gated(cls, logits: Tensor, gate: Tensor, attention: Tensor) -> "NextWord":
        """`gate`, [rows, steps, 1], is the log odds of generating. Attention gets the rest."""
        # 1 - sigmoid would leave nothing to copy: from 6.25 in bfloat16, and from 17 in 32 bits.
        gate = gate.float()
        return cls(logits.float(), gate[..., 0].sigmoid(), (-gate).sigmoid() * attention)

    def log_probabilities(self, words: Tensor, source: Tensor, vocabulary_size: int) -> Tensor:
        """Of the given words, [rows, steps]. Rarer words share the unknown one's probability."""
        output_size = self.logits.size(-1)
        rare = words >= output_size
        listed = words.masked_fill(rare, UNKNOWN).expand(len(source), -1)[..., None]
        generated = self.logits.softmax(dim=-1).gather(-1, listed)[..., 0]
        generated = torch.where(rare, generated / (vocabulary_size - output_size + 1), generated)
        copied = (self.copied * (words[..., None] == source[:, None])).sum(dim=-1)
        return (self.generating * generated + copied).clamp_min(1e-30).log()


def first_places(words: Tensor) -> Tensor:
    """For each word of [rows, words], where it first stands in its row."""
    ordered, places = words.sort(stable=True)
    return places.gather(1, torch.searchsorted(ordered, words.contiguous()))


class Alphabet:
    """The tokens of a search: the output words, then the source's places, for rarer words."""

    def __init__(self, source: Tensor, output_size: int) -> None:
        self.source, self.output_size = source, output_size
        self.source_tokens = source.where(source < output_size, output_size + first_places(source))

    def words(self, tokens: Tensor) -> Tensor:
        """The vocabulary's ids of tokens, [rows, steps]."""
        places = tokens - self.output_size
        return tokens.where(places < 0, self.source.gather(1, places.clamp_min(0)))

    def probabilities(self, following: NextWord) -> Tensor:
        """Of each token, [rows, steps, tokens]."""
        generated = following.generating[..., None] * following.logits.softmax(dim=-1)
        probabilities = functional.pad(generated, (0, self.source_tokens.size(1)))
        tokens = self.source_tokens[:, None].expand_as(following.copied)
        return probabilities.scatter_add_(2, tokens, following.copied)


# Each part has a row for each hypothesis, so a search can reorder any model's.
State = tuple[Tensor, ...]
# From the previous words, [rows, steps], and the state before them.
Decode = Callable[[Tensor, State], tuple[NextWord, State]]


class Steps:
    """A decoder, as a search sees it: a token of the alphabet in, and the next one's scores out."""

    def __init__(
        self, decode: Decode, state: State, alphabet: Alphabet, banned: Sequence[int] = ()
    ) -> None:
        self.decode, self.state, self.alphabet = decode, state, alphabet
        self.banned = [PAD, UNKNOWN, *banned]

    def probabilities(self, tokens: Tensor) -> Tensor:
        following, self.state = self.decode(self.alphabet.words(tokens[:, None]), self.state)
        return self.alphabet.probabilities(following)[:, 0]

    def __call__(self, tokens: Tensor, parents: Tensor) -> Tensor:
        self.state = tuple(part[parents] for part in self.state)
        # The log of zero takes a slow path on a CPU, and most places in the source have it.
        scores = self.probabilities(tokens)
        impossible = scores == 0
        impossible[:, self.banned] = True
        return scores.clamp_min_(1e-37).log_().masked_fill_(impossible, -torch.inf)


def spell(tokens: Sequence[int], output_words: Sequence[str], source: str) -> list[str]:
    spellings = source.split()
    size = len(output_words)
    return [output_words[token] if token < size else spellings[token - size] for token in tokens]
