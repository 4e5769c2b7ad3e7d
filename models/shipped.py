"""Where the model that comes with latsum lies."""

from pathlib import Path

from latsum import errors

# In a checkout, this file lies outside the package's own folder.
SHIPPED = Path(errors.__file__).parent / "shipped"
# For the stages that read it.
SHIPPED_FILES = ("shipped/*.json", "shipped/*.safetensors")
