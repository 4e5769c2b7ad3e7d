"""The script's options that DUC and TAC used: ROUGE-SU4, and a limit on each text's length."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral

from latsum.errors import LatsumError


@dataclass(frozen=True)
class Variant:
    su4: bool = False
    limit_words: int | None = None
    limit_bytes: int | None = None

    def __post_init__(self) -> None:
        for unit, limit in (("words", self.limit_words), ("bytes", self.limit_bytes)):
            is_count = isinstance(limit, Integral) and not isinstance(limit, bool) and limit >= 1
            if limit is not None and not is_count:
                raise LatsumError(f"The limit in {unit} is {limit!r}. Give a whole number from 1.")
        if self.limit_words and self.limit_bytes:
            raise LatsumError("ROUGE takes a limit in words or one in bytes. Leave one out.")

    @property
    def is_limited(self) -> bool:
        return bool(self.limit_words or self.limit_bytes)

    @property
    def flags(self) -> list[str]:
        flags = ["-2", "4", "-u"] if self.su4 else []
        flags += ["-l", str(self.limit_words)] if self.limit_words else []
        return flags + (["-b", str(self.limit_bytes)] if self.limit_bytes else [])

    def check(self, engine: str) -> None:
        if self.flags and engine == "rouge-score":
            raise LatsumError(
                "rouge-score has no ROUGE-SU4 and no length limit. Use the engine fast or perl."
            )

    def cut(self, text: str) -> str:
        """What the script keeps of a summary or a reference."""
        if self.limit_words:
            return _joined(_first_words(_lines(text), self.limit_words))
        if self.limit_bytes:
            return _joined(_first_bytes(_lines(text), self.limit_bytes, adds_up=True))
        return text

    def cut_for_lcs(self, text: str) -> str:
        """For ROUGE-L the script forgets to add up bytes, so only one long sentence ends a text."""
        assert self.limit_bytes
        return _joined(_first_bytes(_lines(text), self.limit_bytes, adds_up=False))


PLAIN = Variant()


def _lines(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").split(b"\n")


def _joined(lines: Iterator[bytes]) -> str:
    return b"\n".join(lines).decode("utf-8", "ignore")  # the cut may fall within a character


def _first_words(lines: list[bytes], room: int) -> Iterator[bytes]:
    for line in lines:
        words = line.split()
        if words and line[:1].isspace():  # Perl's `split` then starts with an empty word
            words.insert(0, b"")
        yield b" ".join(words[:room])
        if (room := room - len(words)) <= 0:
            return


def _first_bytes(lines: list[bytes], room: int, *, adds_up: bool) -> Iterator[bytes]:
    for line in lines:
        yield line[:room]
        if len(line) >= room:
            return
        if adds_up:
            room -= len(line)
