"""Warnings about text that ROUGE scores without complaint, but not as its user expects."""

import re
from collections.abc import Sequence

from latsum.messages import warn_about_rows

_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]")
_UNICODE_TOKEN = re.compile(r"[^\W_]")
# An end mark with more words after it. Short words are too often initials, titles or `etc.`.
_SENTENCE_END = re.compile(
    r"""\s[.!?]\s+(?:['"`()]+\s+)*\w"""  # tokenized text
    r"""|[A-Za-z]{5}[.!?]['"’”)]*\s+['"‘“(]*\w"""  # after a long word
    r"""|(?:\s(?!vs)[a-z]{2,}|\d)[.!?]['"’”)]*\s+['"‘“(]*[A-Z]"""  # before a capital
)
# Elsewhere, abbreviations are longer and numbers take a full stop, so only the surest signs count.
_OTHER_SENTENCE_END = re.compile(r"""(?:(?:\s|[^\W\d]{6})[.!?]|[।؟۔։])['"“”»«)\s]*\s['"„“«»(]*\w""")


def warn_about_summaries(ids: Sequence[str], summaries: Sequence[str]) -> None:
    blank = [not _UNICODE_TOKEN.search(summary) for summary in summaries]
    warn_about_rows(ids, blank, "the summary is blank. It scores 0 and stays in the average.")


def warn_about_text(
    ids: Sequence[str],
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    split_hint: str,
    language: str = "en",
) -> None:
    """Log one warning for each kind of trouble. `split_hint` says how to get sentences split."""
    token = _ASCII_TOKEN if language == "en" else _UNICODE_TOKEN
    kind = "ASCII letters or digits" if language == "en" else "letters or digits"
    warn_about_rows(
        ids,
        [not all(map(token.search, group)) for group in references],
        f"a reference has no ROUGE token ({kind}), so nothing can match it. "
        "Such rows stay in the average.",
    )
    warn_about_rows(
        ids,
        [not token.search(summary) for summary in summaries],
        "the summary is empty or has no ROUGE token. It scores 0 and stays in the average.",
    )
    sentence_end = _SENTENCE_END if language == "en" else _OTHER_SENTENCE_END
    sides = [[summary] for summary in summaries], references
    unbroken = [_unbroken(groups, sentence_end) for groups in sides]
    warn_about_rows(
        ids,
        [in_summary or in_reference for in_summary, in_reference in zip(*unbroken, strict=True)],
        "several sentences seem to share one line. ROUGE-L needs sentence breaks, "
        f"and is usually too low without them. {split_hint}",
    )


def _unbroken(groups: Sequence[Sequence[str]], sentence_end: re.Pattern[str]) -> list[bool]:
    """Which groups hold a one-line text of several sentences.

    A stray few among texts that do have line breaks are more likely abbreviations, and pass.
    """
    flags = [
        any("\n" not in text.strip() and sentence_end.search(text) for text in group)
        for group in groups
    ]
    broken = sum(any("\n" in text.strip() for text in group) for group in groups)
    return flags if sum(flags) >= broken / 20 else [False] * len(flags)
