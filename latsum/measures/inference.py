"""A natural language inference (NLI) model: does a premise entail a hypothesis?"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from latsum.errors import LatsumError
from latsum.measures.pretrained import device_named, loading, signed, window_of

_BATCH_TOKENS = 2048


class Judge:
    def __init__(self, model: str, device: str) -> None:
        with loading(model, "entailment"):
            config = AutoConfig.from_pretrained(model, trust_remote_code=False)
            labels = {name.lower(): int(number) for number, name in config.id2label.items()}
            if "entailment" not in labels:
                raise LatsumError(
                    f"{model} is no NLI model: its labels are {', '.join(list(labels)[:5])}, and "
                    "one must be `entailment`. Name another, such as facebook/bart-large-mnli."
                )
            self._tokenizer = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            network, report = AutoModelForSequenceClassification.from_pretrained(
                model, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
            )
        if missing := report["missing_keys"]:  # they would be random, and so would the verdicts
            raise LatsumError(f"{model} lacks some of a classifier's weights, as {min(missing)}.")
        self.network = network.to(device_named(device)).eval()
        self._label = labels["entailment"]
        self.signature = signed(model)
        self.window = window_of(self._tokenizer, config)
        self.room = self.window - self._tokenizer.num_special_tokens_to_add(pair=True)

    def length(self, text: str) -> int:
        """The most tokens that the text can take, whether it opens a passage or follows a space."""
        return max(map(len, self._encoded([text, f" {text}"], add_special_tokens=False).input_ids))

    @torch.inference_mode()
    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether entailment is likelier than not. A premise and its hypothesis must fit `room`."""
        if not pairs:
            return []
        encoded = self._encoded(*map(list, zip(*pairs, strict=True)))
        verdicts = [False] * len(pairs)
        for rows in _batches(list(map(len, encoded.input_ids))):
            unpadded = {name: [values[row] for row in rows] for name, values in encoded.items()}
            batch = self._tokenizer.pad(unpadded, return_tensors="pt", verbose=False)
            logits = self.network(**batch.to(self.network.device)).logits
            for row, chance in zip(rows, logits.softmax(-1)[:, self._label].tolist(), strict=True):
                verdicts[row] = chance > 0.5
        return verdicts

    def _encoded(self, *texts: list[str], **options: bool) -> Any:
        # A text that quotes `</s>` must not end the premise.
        return self._tokenizer(
            *texts, truncation=False, split_special_tokens=True, verbose=False, **options
        )


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Rows of like length go together, so that little of a batch is padding."""
    rows = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(rows):
        size = max(1, _BATCH_TOKENS // lengths[rows[start]])
        yield rows[start : start + size]
        start += size
