"""BERTScore (Zhang et al. 2020), by the `bert-score` package."""

from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np
from bert_score import BERTScorer
from bert_score.utils import lang2model, model2layers
from transformers import AutoConfig, AutoTokenizer

from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.languages import BY_CHARACTER
from latsum.measures.measure import Measure, Texts
from latsum.measures.pretrained import device_named, in_parts, loading, signed, window_of
from latsum.messages import warn_about_rows
from latsum.rouge.scores import STATISTICS, Floats

_BATCH_TEXTS = 16
# The package files older models under the names that they had before these owners.
_OWNERS = ("FacebookAI", "google-bert", "distilbert", "xlnet", "albert", "google-t5")


class BertScore(Measure):
    def __init__(self, model: str, language: str, device: str) -> None:
        name, colon, layer = model.rpartition(":")
        if not (colon and layer.isdecimal()):
            name, layer = model, ""
        super().__init__(name or lang2model[language], language, device)
        self._scorer, self._tokenizer, signature = _load(self.model, layer, device_named(device))
        self.network = self._scorer._model
        libraries = f"bert-score:{version('bert-score')}|transformers:{version('transformers')}"
        self.signature = f"bertscore|{signature}|idf:no|rescaled:no|references:best|{libraries}"

    def score(self, texts: Texts) -> dict[str, Floats]:
        # RoBERTa would match line breaks as it does words, and so score the layout.
        read = str.strip if texts.literal else self._on_one_line
        summaries = list(map(read, texts.summaries))
        groups = [
            [read(text) for text in group if not is_blank(text)] for group in texts.references
        ]
        scores, is_cut = np.zeros((len(summaries), 3)), [False] * len(summaries)
        rows = [row for row, group in enumerate(groups) if group and not is_blank(summaries[row])]
        for part in in_parts(rows, "bertscore"):
            asked = [summaries[row] for row in part], [groups[row] for row in part]
            figures = self._scorer.score(*asked, batch_size=_BATCH_TEXTS)
            scores[part] = 100 * np.array([each.tolist() for each in figures]).T
            for row in part:
                is_cut[row] = any(map(self._is_too_long, [summaries[row], *groups[row]]))
        warn_about_rows(
            texts.ids,
            is_cut,
            f"bertscore reads only the first {self._tokenizer.model_max_length:,} tokens of a "
            "text, as its package does. Name a model with a longer window.",
        )
        return {f"bertscore_{name}": scores[:, i] for i, name in enumerate(STATISTICS)}

    def _is_too_long(self, text: str) -> bool:
        tokens = self._tokenizer.encode(text, truncation=False, verbose=False)
        return bool(len(tokens) > self._tokenizer.model_max_length)

    def _on_one_line(self, text: str) -> str:
        space = "" if self.language in BY_CHARACTER else " "
        return space.join(filter(None, map(str.strip, text.split("\n"))))


@lru_cache(maxsize=1)  # a training loop scores again and again
def _load(model: str, layer: str, device: str) -> tuple[Any, Any, str]:
    with loading(model, "bertscore"):
        # The package would offer to run a model's own code. These two refuse it first.
        config = AutoConfig.from_pretrained(model, trust_remote_code=False)
        AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        if ("t5" in model and "t5" not in config.model_type) or model.startswith("scibert"):
            raise LatsumError(
                f"bert-score would take {model} for T5 or SciBERT, by its name. Rename the folder."
            )
        number = int(layer) if layer else _best_layer(model)
        if number > (layers := getattr(config, "num_hidden_layers", number)):
            raise LatsumError(f"{model} has {layers} layers, so there is no layer {number}.")
        scorer = BERTScorer(model_type=model, num_layers=number, device=device)
    # The package fails on a tokenizer that states no limit, and has no setting for one.
    tokenizer = scorer._tokenizer
    tokenizer.model_max_length = window_of(tokenizer, config)
    return scorer, tokenizer, f"{signed(model)}|layer:{number}"


def _best_layer(model: str) -> int:
    owner, _, name = model.partition("/")
    if (known := name if owner in _OWNERS else model) not in model2layers:
        raise LatsumError(
            f"bert-score knows no best layer for {model}. Name one, as in bertscore:{model}:9."
        )
    return int(model2layers[known])
