"""Where the model that comes with latsum lies."""

from pathlib import Path

import latsum

SHIPPED = Path(latsum.__file__).parent / "shipped"
# For the stages that read it.
SHIPPED_FILES = ("shipped/*.json", "shipped/*.safetensors")
