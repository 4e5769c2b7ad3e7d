"""The marks that other tools write between a summary's sentences, in place of line breaks."""

import re

_MARK = re.compile(
    r"""<(?:q|n|/?[ts]|/S|S_SEP|br\ ?/?)> | \[X_SEP\] | \r(?!\n) | [\u2028\u2029]
    | (?<!\w)<S> | <S>(?=\w)  # but not `Option<S>`
    """,
    re.VERBOSE,
)
# A backslash and an `n` are no break in a Windows path, in quoted code or in a command of TeX's.
_ESCAPED_BREAK = re.compile(
    r"""\b[A-Za-z]:\\(?!(?:r\\)?n[A-Z])\S* | (?<!`)`(?:\\[rn])+`(?!`)
    | (?<![.!?])(?<![.!?]\ )\\n(?:u|abla|eq?|eg|ot|otin|ewcommand|oindent)(?![A-Za-z.])
    | ((?:\\r)?\\n)
    """,
    re.VERBOSE,
)
_MARK_OPENERS = "<[\\\r\u2028\u2029"


def marks_as_breaks(text: str) -> str:
    """A line break for each mark such as `<q>`, `<t> … </t>` or a backslash and an `n`."""
    if not any(map(text.__contains__, _MARK_OPENERS)):
        return text
    if "\\n" in text and "\n" not in text.strip():
        text = _ESCAPED_BREAK.sub(lambda match: "\n" if match[1] else match[0], text)
    return _MARK.sub("\n", text)
