"""A model folder: JSON and safetensors, complete in itself. Loading it runs no code.

Version 1 listed every model's words, and had no checksums. Version 2 has checksums, and lists
words only for a model that must spell them.
"""

import hashlib
import json
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor, nn

from latsum.errors import LatsumError
from latsum.models.description import DESCRIPTION, damaged, read_description, read_file
from latsum.section import Section
from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary

FORMAT_VERSION = 2
VOCABULARY, WEIGHTS = "vocabulary.json", "model.safetensors"
WRITER_README = f"""\
# This folder holds words of the training text

This model writes text, so it needs its words. `{VOCABULARY}` lists them as plain text, names and
numbers included, and the model can repeat phrases that it was trained on. Share the folder only
with those who may read that text.
"""
# So many zeros in a row, among weights that started at random, did not come from training.
_ZEROS_IN_A_ROW = 256


class StoredModel(nn.Module):
    """A model whose constructor takes a vocabulary and an instance of its `settings_type`."""

    architecture: ClassVar[str]
    settings_type: ClassVar[type[Section]]
    spells_words: ClassVar[bool] = False

    def __init__(self, vocabulary: Vocabulary, settings: Section) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.settings = settings

    def save(self, folder: Path) -> None:
        weights = {name: tensor.cpu().clone() for name, tensor in self.state_dict().items()}
        if name := _first_not_finite(weights):
            raise LatsumError(f"The model was not saved: {name} is not finite. Try a lower `lr`.")
        content = safetensors.torch.save(weights)
        listed: object
        if self.spells_words:
            listed = self.vocabulary.words
            (folder / "README.md").write_text(WRITER_README)
        else:
            hashed = self.vocabulary if self.vocabulary.salts else self.vocabulary.hashed()
            listed = {"salts": hashed.salts, "hashes": hashed.entries}
        description = {
            "format_version": FORMAT_VERSION,
            "architecture": self.architecture,
            "settings": self.settings.model_dump(),
            "sha256": _checksums(listed, content),
        }
        (folder / VOCABULARY).write_text(_as_json(listed))
        (folder / WEIGHTS).write_bytes(content)
        (folder / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path, **changed_settings: Any) -> Self:
        """The model on the CPU, ready to predict."""
        description, file = read_description(folder), DESCRIPTION
        try:
            if description["format_version"] > FORMAT_VERSION:
                raise LatsumError(f"{folder} was written by a later latsum. Upgrade to read it.")
            if (found := description["architecture"]) != cls.architecture:
                raise LatsumError(
                    f"{folder} holds a model of kind {found}, not {cls.architecture}."
                )
            settings = cls.settings_type(**description["settings"] | changed_settings)
            checksums = dict(description["sha256"]) if description["format_version"] > 1 else None

            file = VOCABULARY
            listed, content = json.loads(read_file(folder, file)), read_file(folder, WEIGHTS)
            if checksums is not None:
                for name, checksum in _checksums(listed, content).items():
                    if checksums.get(name) != checksum:
                        raise damaged(
                            folder, name, f"it differs from its checksum in {DESCRIPTION}"
                        )
            if isinstance(listed, dict) and not cls.spells_words:
                vocabulary = Vocabulary(listed["hashes"], listed["salts"])
            else:
                vocabulary = Vocabulary(listed)

            file = WEIGHTS
            model, weights = cls(vocabulary, settings), safetensors.torch.load(content)
            if checksums is None and (zeroed := _first_zeroed(model, weights)):
                raise damaged(folder, file, f"{zeroed} has been overwritten with zeros")
            model.load_state_dict(weights)
        except KeyError as error:
            raise damaged(folder, file, f"it lacks {error}") from error
        except (ValueError, TypeError, RuntimeError, SafetensorError) as error:
            raise damaged(folder, file, error) from error
        if not_finite := _first_not_finite(model.state_dict()):
            raise damaged(folder, file, f"{not_finite} holds NaN or infinity")
        return model.eval()


def _as_json(listed: object) -> str:
    return json.dumps(listed, indent=0) + "\n"


def _checksums(listed: object, weights: bytes) -> dict[str, str]:
    """The vocabulary's is of the file as we would write it, since git may change its line ends."""
    contents = {VOCABULARY: _as_json(listed).encode(), WEIGHTS: weights}
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


def _first_not_finite(weights: dict[str, Tensor]) -> str | None:
    return next((name for name, each in weights.items() if not each.isfinite().all()), None)


def _first_zeroed(untrained: nn.Module, weights: dict[str, Tensor]) -> str | None:
    """What can be told with no checksum. A tensor that starts at zero may rightly stay there."""
    tables = {
        f"{name}.weight"
        for name, layer in untrained.named_modules()
        if isinstance(layer, nn.Embedding)
    }
    for name, start in untrained.state_dict().items():
        if not start.any():
            continue
        values = weights[name]
        run = min(_ZEROS_IN_A_ROW, -(-start.numel() // 2))
        if name in tables:  # the special words start at zero, and a file of vectors may hold one
            values, run = values[len(SPECIAL_WORDS) :], max(run, 3 * start.size(1))
        zeros = np.flatnonzero((values == 0).numpy())
        if len(zeros) >= run and np.any(zeros[run - 1 :] - zeros[: len(zeros) - run + 1] < run):
            return name
    return None
