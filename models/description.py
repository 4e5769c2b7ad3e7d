"""Read a model folder's files and its `model.json`, without torch and without the catalog."""

import json
from pathlib import Path
from typing import Any

from latsum.errors import LatsumError

DESCRIPTION = "model.json"
# The architectures of the models that read text: one of a user's own, and one of ours.
IMPORTED, BERTSUM = "imported", "bertsum"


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
