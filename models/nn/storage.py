"""A model folder: JSON and safetensors, complete in itself. Loading it runs no code."""

import json
from pathlib import Path
from typing import Any, ClassVar, Self

import safetensors.torch
from safetensors import SafetensorError
from torch import nn

from latsum.errors import LatsumError
from latsum.section import Section
from latsum.text.vocabulary import Vocabulary

FORMAT_VERSION = 1


class StoredModel(nn.Module):
    """A model whose constructor takes a vocabulary and an instance of its `settings_type`."""

    architecture: ClassVar[str]
    settings_type: ClassVar[type[Section]]

    def __init__(self, vocabulary: Vocabulary, settings: Section) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.settings = settings

    def save(self, folder: Path) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "architecture": self.architecture,
            "settings": self.settings.model_dump(),
        }
        (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")
        (folder / "vocabulary.json").write_text(json.dumps(self.vocabulary.words, indent=0) + "\n")
        weights = {name: tensor.cpu().clone() for name, tensor in self.state_dict().items()}
        (folder / "model.safetensors").write_bytes(safetensors.torch.save(weights))

    @classmethod
    def load(cls, folder: Path, **changed_settings: Any) -> Self:
        """The model on the CPU, ready to predict."""
        try:
            description = json.loads((folder / "model.json").read_bytes())
            if description["format_version"] > FORMAT_VERSION:
                raise LatsumError(f"{folder} was written by a later latsum. Upgrade to read it.")
            if (found := description["architecture"]) != cls.architecture:
                raise LatsumError(
                    f"{folder} holds a model of kind {found}, not {cls.architecture}."
                )
            vocabulary = Vocabulary(json.loads((folder / "vocabulary.json").read_bytes()))
            model = cls(vocabulary, cls.settings_type(**description["settings"] | changed_settings))
            model.load_state_dict(safetensors.torch.load_file(folder / "model.safetensors"))
        except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise LatsumError(f"The model in {folder} is damaged: {error}") from error
        return model.eval()
