"""Plain text and Markdown. One reader takes both, since a table's cell has no name to tell by."""

from operator import attrgetter

from latsum.structure.document import StructuredDocument, blanked
from latsum.structure.furniture import furniture_blocks, page_turns
from latsum.structure.layout import line_blocks
from latsum.structure.markdown import markup_blocks
from latsum.structure.roles import with_roles


def read_text(text: str) -> StructuredDocument:
    """The text stays as it is, so offsets point into the user's own."""
    markup = list(markup_blocks(text))
    rest = blanked(text, markup, "\n")
    furniture = furniture_blocks(rest)
    lines = line_blocks(blanked(rest, furniture, "\f"))
    blocks = sorted([*markup, *furniture, *lines], key=attrgetter("start"))
    return with_roles(StructuredDocument(text, blocks, page_turns(text)))
