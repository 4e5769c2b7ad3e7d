"""Whether a text suits the language that was named for it."""

from latsum.languages import check_language

__all__ = ["check_language"]
