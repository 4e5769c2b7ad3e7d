"""Train, score and serve extractive summarizers. The command line and `__all__` are public."""

from typing import TYPE_CHECKING

from latsum.errors import LatsumError

if TYPE_CHECKING:
    from latsum.summarizer import Summarizer

__version__ = "0.1.0"
__all__ = ["LatsumError", "Summarizer", "__version__"]


def __getattr__(name: str) -> "type[Summarizer]":
    # Every command and stage imports this package, and few of them summarize.
    if name == "Summarizer":
        from latsum.summarizer import Summarizer

        return Summarizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
