"""BERTSUM (Liu and Lapata 2019): a pretrained encoder, fine-tuned to rank sentences.

It uses only what a user's own model may: copied into a project, it runs as it is.

Departures:
- The paper cuts a document at 512 tokens. Here a longer one is read in several windows, which the
  Transformer over the sentences joins, unless `max_tokens` cuts it.
- That Transformer is as wide as the encoder, with a feed-forward layer of twice that width.
- The rate warms up and then falls in a straight line, and the best weights are kept, where the
  paper has an inverse square root and reports the mean of three checkpoints.
"""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from latsum.errors import LatsumError

if TYPE_CHECKING:
    from latsum.models.extractive.text_ranker import Batch

logger = logging.getLogger(__name__)

UNREAD = -1e4  # the score of a sentence past `max_tokens`
_TOKENS_AT_ONCE = 8192
_MOST_PADDING = 0.1
_CONFIG, _TOKENIZER = "config.json", "tokenizer.json"


class Window(NamedTuple):
    tokens: list[int]
    sentences: list[int]  # each token's, counted through the batch


class BertSum(nn.Module):
    def __init__(
        self,
        encoder: str = "google-bert/bert-base-uncased",
        window: int = 512,
        max_tokens: int | None = None,
        pooling: str = "first",
        layers: int = 2,
        dropout: float = 0.1,
        bfloat16: bool = False,
        *,
        parts: tuple[Any, Tokenizer] | None = None,
    ) -> None:
        super().__init__()
        pretrained, self.tokenizer = parts or _pretrained(encoder, dropout)
        self.config = config = pretrained.config
        self.encoder = pretrained.get_encoder() if config.is_encoder_decoder else pretrained
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # a `[SEP]` in a document is text
        self.window = min(window, _positions(self.encoder) or window)
        self.max_tokens, self.pooling, self.in_bfloat16 = max_tokens, pooling, bfloat16
        self.has_warned = False

        size = config.hidden_size
        heads = max(count for count in (1, 2, 4, 8) if size % count == 0)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                size, heads, 2 * size, dropout, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.output = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 1))

    def forward(self, batch: "Batch") -> Tensor:
        log_odds, is_read = self._log_odds(batch)
        return log_odds.masked_fill(~is_read, UNREAD)

    def loss(self, batch: "Batch") -> Tensor:
        assert batch.labels is not None
        log_odds, is_read = self._log_odds(batch)
        return functional.binary_cross_entropy_with_logits(log_odds[is_read], batch.labels[is_read])

    def _log_odds(self, batch: "Batch") -> tuple[Tensor, Tensor]:
        """And which sentences were read. Both have the mask's shape."""
        device, width = batch.mask.device, batch.mask.size(1)
        documents = list(map(self._tokens, batch.sentences))
        counts = list(map(len, documents))
        with torch.autocast(device.type, torch.bfloat16, enabled=self.in_bfloat16):
            vectors = self._sentence_vectors(documents, device)
        states = pad_sequence(list(vectors.split(counts)), batch_first=True)
        is_read = torch.arange(width, device=device) < torch.tensor(counts, device=device)[:, None]
        states = states + _sinusoids(*states.shape[1:]).to(device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~is_read[:, : max(counts)])
        return functional.pad(
            self.output(states)[..., 0].float(), (0, width - max(counts))
        ), is_read

    def _tokens(self, sentences: Sequence[str]) -> list[list[int]]:
        """Of the sentences to read, each between the encoder's marks, such as [CLS] and [SEP]."""
        encoded = [self.tokenizer.encode(sentence).ids or [0] for sentence in sentences]
        if not (most := self.max_tokens) or sum(map(len, encoded)) <= most:
            return encoded
        if not self.has_warned:
            self.has_warned = True
            logger.warning(
                "BERTSUM reads only a document's first %d tokens (max_tokens). Later sentences "
                "rank last.",
                most,
            )
        whole = len(list(takewhile(lambda end: end <= most, accumulate(map(len, encoded)))))
        return encoded[:whole] or [encoded[0][:most]]

    def _sentence_vectors(self, documents: list[list[list[int]]], device: torch.device) -> Tensor:
        starts = [0, *accumulate(map(len, documents))]
        windows = [
            window
            for sentences, start in zip(documents, starts, strict=False)
            for window in windows_of(sentences, start, self.window)
        ]
        states = []
        order = sorted(range(len(windows)), key=lambda place: -len(windows[place].tokens))
        for group in _groups([windows[place] for place in order]):
            states += self._encoded(group, device)
        owners = [sentence for window in windows for sentence in window.sentences]
        tokens = torch.cat([states[rank] for rank in torch.tensor(order).argsort()]).float()
        sizes = torch.tensor(owners, device=device).bincount()
        if self.pooling == "first":
            return tokens[sizes.cumsum(0) - sizes]
        return torch.stack([own.mean(0) for own in tokens.split(sizes.tolist())])

    def _encoded(self, windows: Sequence[Window], device: torch.device) -> list[Tensor]:
        def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
            return pad_sequence(list(map(torch.tensor, rows)), True, filler).to(device)

        inputs = {
            "input_ids": padded([each.tokens for each in windows], self.config.pad_token_id or 0),
            "attention_mask": padded([[1] * len(each.tokens) for each in windows]),
        }
        if getattr(self.config, "type_vocab_size", 0) > 1:  # the paper's interval segments
            turns = [[(own - each.sentences[0]) % 2 for own in each.sentences] for each in windows]
            inputs["token_type_ids"] = padded(turns)
        states = self.encoder(**inputs).last_hidden_state
        return [own[: len(each.tokens)] for own, each in zip(states, windows, strict=True)]

    def save_files(self, folder: Path) -> None:
        _plain_config(self.config.to_dict()).to_json_file(folder / _CONFIG, use_diff=False)
        self.tokenizer.save(str(folder / _TOKENIZER), pretty=False)

    @classmethod
    def from_files(cls, folder: Path, **params: Any) -> Self:
        """With no download, and with none but the library's own classes."""
        config = _plain_config(json.loads((folder / _CONFIG).read_bytes()))
        encoder = transformers.AutoModel.from_config(config, trust_remote_code=False).float()
        return cls(**params, parts=(encoder, Tokenizer.from_file(str(folder / _TOKENIZER))))


def windows_of(sentences: Sequence[Sequence[int]], first: int, size: int) -> Iterator[Window]:
    """Every token once. Only a sentence that is longer than a window is divided."""
    window = Window([], [])
    for number, sentence in enumerate(sentences, start=first):
        for start in range(0, len(sentence), size):
            piece = sentence[start : start + size]
            if len(window.tokens) + len(piece) > size:
                yield window
                window = Window([], [])
            window.tokens.extend(piece)
            window.sentences.extend([number] * len(piece))
    yield window


def _groups(longest_first: Sequence[Window]) -> Iterator[list[Window]]:
    """Windows of about one length, and few enough for memory however long a document is."""
    group: list[Window] = []
    for window in longest_first:
        longest = len((group[0] if group else window).tokens)
        is_full = (len(group) + 1) * longest > _TOKENS_AT_ONCE
        if group and (is_full or len(window.tokens) < (1 - _MOST_PADDING) * longest):
            yield group
            group = []
        group.append(window)
    yield group


def _pretrained(name: str, dropout: float) -> tuple[Any, Tokenizer]:
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        values = config.to_dict()
        rates = [key for key, value in values.items() if "dropout" in key and type(value) is float]
        config = _plain_config(values | dict.fromkeys(rates, dropout))
        encoder = transformers.AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise LatsumError(f"the encoder {name} cannot be loaded. {error}") from error
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise LatsumError(f"the encoder {name} has no tokenizer that can be saved as JSON.")
    return encoder.float(), tokenizer.backend_tokenizer


def _positions(encoder: Any) -> int | None:
    """The most tokens that it can read. RoBERTa counts them from past its padding's id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        return int(encoder.config.max_position_embeddings - padding - 1)
    most: int = getattr(encoder.config, "max_position_embeddings", 0)
    return most if most > 0 else None


def _plain_config(values: dict[str, Any]) -> Any:
    """Only what describes a text encoder. Other keys can name code for the library to fetch."""
    kind: Any = transformers.CONFIG_MAPPING[values["model_type"]]
    if kind.sub_configs or not hasattr(kind, "vocab_size"):
        raise LatsumError(f"{values['model_type']} is no plain text encoder.")
    names_code = re.compile(r"^_|implementation|kernel(?!_size)|auto_map|quantization")
    return kind(
        **{
            key: value
            for key, value in values.items()
            if not (names_code.search(key) or hasattr(transformers.PreTrainedConfig, key))
        }
    )


def _sinusoids(count: int, size: int) -> Tensor:
    angles = torch.arange(count)[:, None] / 10_000 ** (torch.arange(size) // 2 * 2 / size)
    return torch.where(torch.arange(size) % 2 == 0, angles.sin(), angles.cos())
