"""The parts of a Markdown text that are not prose, and that would pass for sentences.

`markdown-it-py` finds them. Any text may be plain, so its rules are narrowed where plain text
would lose prose: indenting makes no code, and nothing that is left open runs to the end.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from latsum.structure.cues import has_word
from latsum.structure.document import Block, Kind

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

# Text with none of these, as most is, need not be parsed.
_SIGNS = ("```", "~~~", "<!--", "![", "]:", "-|", "- |", ":|", ": |")
_FRONT_MATTER = re.compile(r"---[ \t\r]*\n[\w-]+:.*?\n---", re.DOTALL)  # YAML, and not Markdown
_LINE_BREAK = re.compile(r"\r\n?|\n")
_LONGEST_ROW_OF_IMAGES = 5000


def markup_blocks(text: str) -> Iterator[Block]:
    """Fenced code, tables, front matter, comments, link definitions and paragraphs of images."""
    start = front_matter.end() if (front_matter := _FRONT_MATTER.match(text)) else 0
    if start:
        yield Block(Kind.MARKUP, 0, start)
    if any(sign in text for sign in _SIGNS):
        yield from _parsed(" " * start + text[start:])


class _Blocks(list["Token"]):
    """The parser's tokens, less those that would fill memory, such as three for a table's cell."""

    def append(self, token: "Token") -> None:
        if token.type in ("fence", "html_block", "definition", "table_open", "paragraph_open"):
            super().append(token)


def _parsed(text: str) -> Iterator[Block]:
    parser, blocks, definitions = _parser(), _Blocks(), dict[str, Any]()
    parser.block.parse(_LINE_BREAK.sub("\n", text), parser, definitions, blocks)
    starts = [0, *(match.end() for match in _LINE_BREAK.finditer(text)), len(text)]
    for block in blocks:
        first, last = block.map or (0, 0)
        if block.type == "table_open":  # a table would take the prose right below it for a row
            rows = range(first + 2, last)
            last = next((n for n in rows if "|" not in text[starts[n] : starts[n + 1]]), last)
        source = text[starts[first] : starts[last]].strip()
        start = text.index(source[:1], starts[first])
        if block.type == "table_open":
            yield Block(Kind.TABLE, start, start + len(source))
        elif block.type == "fence" and _is_closed(block, source):
            yield Block(Kind.CODE, start, start + len(source))
        elif block.type == "html_block" and "-->" in source:
            yield Block(Kind.MARKUP, start, start + source.index("-->") + len("-->"))
        elif block.type == "definition" or (
            block.type == "paragraph_open" and _is_only_images(source, definitions)
        ):
            yield Block(Kind.MARKUP, start, start + len(source))


def _is_closed(fence: "Token", source: str) -> bool:
    return source.count(fence.markup) > fence.content.count(fence.markup) + 1


def _is_only_images(paragraph: str, definitions: dict[str, Any]) -> bool:
    if "![" not in paragraph or len(paragraph) > _LONGEST_ROW_OF_IMAGES:
        return False
    parts = _parser().parseInline(paragraph, definitions)[0].children or []
    return not any(has_word(part.content) for part in parts if part.type != "image")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_block

    def opening(state: "StateBlock", line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]

    def fence(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        start = opening(state, line)
        # In plain text, tildes underline a heading or divide two paragraphs.
        if start.startswith("~") and (start.startswith("~~~~") or state.isEmpty(line + 1)):
            return False
        return rules_block.fence(state, line, end, silent)

    def comment(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        is_comment = opening(state, line).startswith("<!--")
        return is_comment and rules_block.html_block(state, line, end, silent)

    parser = MarkdownIt("commonmark", {"inline_definitions": True})
    interrupted = ["paragraph", "reference"]
    parser.block.ruler.at("fence", fence, {"alt": [*interrupted, "list"]})
    parser.block.ruler.at("html_block", comment, {"alt": interrupted})
    # The rule for quotations takes quadratic time where quoted and unquoted lines alternate.
    return parser.enable("table").disable(["code", "lheading", "blockquote"])
