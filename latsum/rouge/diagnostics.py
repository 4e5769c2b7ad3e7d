"""Warnings about text that ROUGE scores without complaint, but not as its user expects."""

import logging
import re
from collections.abc import Sequence

logger = logging.getLogger(__name__)

_ROWS_NAMED = 5
_TOKEN = re.compile(r"[A-Za-z0-9]")
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
# An end mark with more words after it. Short words are too often initials, titles or `etc.`.
_SENTENCE_END = re.compile(
    r"""\s[.!?]\s+(?:['"`()]+\s+)*\w"""  # tokenized text
    r"""|[A-Za-z]{5}[.!?]['"’”)]*\s+['"‘“(]*\w"""  # after a long word
    r"""|(?:\s(?!vs)[a-z]{2,}|\d)[.!?]['"’”)]*\s+['"‘“(]*[A-Z]"""  # before a capital
)


def warn_about_text(
    ids: Sequence[str],
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    split_hint: str,
) -> None:
    """Log one warning for each kind of trouble. `split_hint` says how to get sentences split."""

    def warn(flags: list[bool], message: str) -> None:
        rows = [str(id_) for id_, flag in zip(ids, flags, strict=True) if flag]
        if rows:
            named = ", ".join(rows[:_ROWS_NAMED])
            if len(rows) > _ROWS_NAMED:
                named += f" and {len(rows) - _ROWS_NAMED:,} more"
            logger.warning(
                "In %s of %s rows (%s), %s", f"{len(rows):,}", f"{len(ids):,}", named, message
            )

    rows = [[summary, *group] for summary, group in zip(summaries, references, strict=True)]
    warn(
        [not all(map(_TOKEN.search, group)) for group in references],
        "a reference has no ROUGE token (ASCII letters or digits), so nothing can match it. "
        "Such rows stay in the average.",
    )
    warn(
        [not _TOKEN.search(summary) for summary in summaries],
        "the summary is empty or has no ROUGE token. It scores 0 and stays in the average.",
    )
    warn(
        [any(map(_is_mostly_discarded, texts)) for texts in rows],
        "most of a text is discarded, because ROUGE reads only ASCII letters and digits. "
        "These scores say little, and there is no Unicode mode yet.",
    )
    unbroken = [_unbroken([[summary] for summary in summaries]), _unbroken(references)]
    warn(
        [in_summary or in_reference for in_summary, in_reference in zip(*unbroken, strict=True)],
        "several sentences seem to share one line. ROUGE-L needs sentence breaks, "
        f"and is usually too low without them. {split_hint}",
    )


def _is_mostly_discarded(text: str) -> bool:
    return not text.isascii() and len(_FOREIGN_LETTER.findall(text)) > len(_TOKEN.findall(text))


def _unbroken(groups: Sequence[Sequence[str]]) -> list[bool]:
    """Which groups hold a one-line text of several sentences.

    A stray few among texts that do have line breaks are more likely abbreviations, and pass.
    """
    flags = [any(map(_is_run_on, group)) for group in groups]
    broken = sum(any("\n" in text.strip() for text in group) for group in groups)
    return flags if sum(flags) >= broken / 20 else [False] * len(flags)


def _is_run_on(text: str) -> bool:
    return "\n" not in text.strip() and _SENTENCE_END.search(text) is not None
