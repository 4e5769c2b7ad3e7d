"""Load a model folder of any kind. A kind's class lives in the module of that name here."""

import importlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from latsum.errors import LatsumError

if TYPE_CHECKING:
    from latsum.models.storage import StoredModel

ModelT = TypeVar("ModelT", bound="StoredModel")


def architecture_of(folder: Path) -> object:
    try:
        return json.loads((folder / "model.json").read_bytes())["architecture"]
    except (ValueError, KeyError, TypeError) as error:
        raise LatsumError(f"The model in {folder} is damaged: {error}") from error


def model_class(architecture: object, base: type[ModelT]) -> type[ModelT] | None:
    # The name comes from a file, so it may pick only among this package's own modules.
    if architecture not in [file.stem for file in Path(__file__).parent.glob("[a-z]*.py")]:
        return None
    members = vars(importlib.import_module(f"{__package__}.{architecture}")).values()
    classes = (each for each in members if isinstance(each, type) and issubclass(each, base))
    return next((each for each in classes if vars(each).get("architecture") == architecture), None)


def load_model(folder: Path, base: type[ModelT]) -> ModelT:
    architecture = architecture_of(folder)
    if kind := model_class(architecture, base):
        return kind.load(folder)
    raise LatsumError(
        f"{folder} holds a model of kind {architecture!r}, which is no {base.__name__}."
    )
