"""Every kind of model that a folder may hold. Its class is imported only when it is needed."""

import json
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from latsum.errors import LatsumError

if TYPE_CHECKING:
    from latsum.models.nn.storage import StoredModel

ModelT = TypeVar("ModelT", bound="StoredModel")

DESCRIPTION = "model.json"
# By the `architecture` in model.json. That name comes from a file, so it may pick only among these.
ARCHITECTURES = {
    "extractor": "latsum.models.paper.extract:Extractor",
    "compressor": "latsum.models.paper.compress:Compressor",
    "expect": "latsum.models.expect.model:Expect",
    "extract_cnn": "latsum.models.compared.extract_cnn:ExtractCnn",
    "summarunner": "latsum.models.compared.summarunner:SummaRuNNer",
    "refresh": "latsum.models.compared.refresh:Refresh",
    "abstract": "latsum.models.compared.abstract:Abstract",
    "pointer_coverage": "latsum.models.compared.pointer_coverage:PointerGenerator",
    "abstract_rl": "latsum.models.compared.abstract_rl:IntraAttention",
}


def damaged(folder: Path, file: str, fault: object) -> LatsumError:
    return LatsumError(
        f"The model in {folder} is damaged, at {file}: {str(fault).strip().rstrip('.')}. "
        "Copy the folder again, or train it again."
    )


def read_file(folder: Path, file: str) -> bytes:
    try:
        return (folder / file).read_bytes()
    except OSError as error:
        raise LatsumError(
            f"The model in {folder} needs {file}, which cannot be read: {error.strerror}."
        ) from error


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description = json.loads(read_file(folder, DESCRIPTION))
    except ValueError as error:
        raise damaged(folder, DESCRIPTION, error) from error
    if not (isinstance(description, dict) and "architecture" in description):
        raise damaged(folder, DESCRIPTION, "it names no architecture")
    return description


def architecture_of(folder: Path) -> object:
    return read_description(folder)["architecture"]


def model_class(architecture: object, base: type[ModelT]) -> type[ModelT] | None:
    if not (isinstance(architecture, str) and architecture in ARCHITECTURES):
        return None
    kind = pkgutil.resolve_name(ARCHITECTURES[architecture])
    return kind if issubclass(kind, base) else None


def load_model(folder: Path, base: type[ModelT]) -> ModelT:
    architecture = architecture_of(folder)
    if kind := model_class(architecture, base):
        return kind.load(folder)
    raise LatsumError(
        f"{folder} holds a model of kind {architecture!r}, which is no {base.__name__}."
    )
