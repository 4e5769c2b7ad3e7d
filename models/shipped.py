"""Where the models that come with latsum lie."""

from pathlib import Path

from latsum import errors

# In a checkout, this file lies outside the package's own folder.
_FOLDER = Path(errors.__file__).parent / "shipped"
SHIPPED = {"shipped": _FOLDER / "general", **{name: _FOLDER / name for name in ("general", "news")}}
FREQUENCIES = _FOLDER / "frequencies.zip"
# For the stages that read them.
SHIPPED_FILES = ("shipped/*/*.json", "shipped/*/*.safetensors", "shipped/*.zip")
