"""ROUGE-L and the oracle take time in proportion to the product of two texts' lengths."""

from collections.abc import Sequence

from latsum.errors import LatsumError

MAX_CHARACTERS_A_SIDE = 1_500_000
# The script and `rouge-score` hold a whole table for each pair of sentences: up to a gigabyte.
MAX_SENTENCE_CHARACTERS_A_SIDE = 15_000
MAX_ORACLE_REFERENCES = 100


def check_lengths(text: str, references: Sequence[str], place: str) -> None:
    length = sum(map(len, references))
    if len(text) * length > MAX_CHARACTERS_A_SIDE**2:
        raise LatsumError(
            f"{place} compares {len(text):,} characters with {length:,}. The limit is "
            f"{MAX_CHARACTERS_A_SIDE:,} a side, or any two lengths with that product. "
            "Check the columns, or divide the texts into parts."
        )


def check_sentence_lengths(
    summary: str, references: Sequence[str], place: str, engine: str
) -> None:
    ours, theirs = (max(map(len, text.split("\n"))) for text in (summary, "\n".join(references)))
    if ours * theirs > MAX_SENTENCE_CHARACTERS_A_SIDE**2:
        raise LatsumError(
            f"{place} compares a sentence of {ours:,} characters with one of {theirs:,}, and the "
            f"limit of the engine `{engine}` is {MAX_SENTENCE_CHARACTERS_A_SIDE:,} a side. "
            "Use the engine `fast`."
        )
