"""A next word that is either generated from the commonest words, or copied from the source."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from latsum.text.vocabulary import UNKNOWN


class NextWord(NamedTuple):
    logits: Tensor  # [rows, steps, output words]
    generating: Tensor  # [rows, steps], the softmax's share of the probability
    copied: Tensor  # [rows, steps, source words], each source word's share

    @classmethod
    def gated(cls, logits: Tensor, generating: Tensor, attention: Tensor) -> "NextWord":
        """What the gate, [rows, steps, 1], does not give to the softmax follows the attention."""
        return cls(logits, generating[..., 0], (1 - generating) * attention)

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
        return probabilities.scatter_add_(2, tokens, following.copied.to(probabilities))


def spell(tokens: Sequence[int], output_words: Sequence[str], source: str) -> list[str]:
    spellings = source.split()
    size = len(output_words)
    return [output_words[token] if token < size else spellings[token - size] for token in tokens]
