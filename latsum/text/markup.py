"""The parts of a Markdown text that are not prose, and that would pass for sentences."""

import re

_NOT_PROSE = re.compile(
    r"""
      \A --- [ \t\r]*\n [\w-]+: .*? ^---                      # front matter
    | ^[ \t]*+ (`{3,8}+) [^`\n]*\n .*? ^[ \t]*+ \1            # a fenced code block
    | ^[ \t]*+ ~~~ [^~\n]*\n (?![\r\n]) .*? ^[ \t]*+ ~~~      # the same, and not a mere divider
    | ^[ \t]*+ <!-- (?:(?!<!--).)*? -->                       # a comment
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def without_markup(text: str) -> str:
    """The text with a blank line of the same length for each such part, so that offsets hold."""
    return _NOT_PROSE.sub(lambda part: "\n" + " " * (len(part[0]) - 2) + "\n", text)
