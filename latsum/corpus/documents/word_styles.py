"""What a Word paragraph is, by its style and those that the style is based on."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

from latsum.structure.document import Kind

# Word stores its own styles' names in English, whatever language it shows them in.
_KINDS = {
    Kind.CONTENTS: r"(toc|contents|index) ?\d*|table of figures|table of authorities",
    Kind.HEADING: r"(heading|toc heading|contents heading) ?\d*|(sub)?title",
    Kind.CAPTION: r".*caption|figure|illustration",
    Kind.CODE: r".*\bcode\b.*|sourcecode|.*preformatted.*|verbatim|macro( text)?|listing|equation",
    Kind.REFERENCE: r".*bibliography.*|references?",
    Kind.FOOTNOTE: r"(foot|end)note( text)?",
    Kind.METADATA: r"authors?|date|affiliation|address|signature|keywords",
    Kind.LIST_ITEM: r"list( bullet| number| continue| paragraph)? ?\d*",
}
_FIXED = re.compile(r"mono(?!type)|courier|consolas|menlo|lucida console", re.IGNORECASE)
_BODY_LEVEL = 9


def value_of(settings: Any, *path: str) -> str | None:
    found = None if settings is None else settings.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), "on"))


def is_on(settings: Any, name: str) -> bool:
    return value_of(settings, name) in ("on", "1", "true")


class Styles:
    def __init__(self, styles: Any) -> None:
        self._by_id = {style.get(qn("w:styleId")): style for style in styles.findall(qn("w:style"))}
        self._known: dict[str | None, tuple[Kind, int]] = {}

    def kind_of(self, paragraph: Any) -> tuple[Kind, int]:
        """With a heading's level."""
        settings = paragraph.find(qn("w:pPr"))
        if (style := value_of(settings, "w:pStyle")) not in self._known:
            self._known[style] = self._kind_of_style(style)
        kind, level = self._known[style]
        own = _kind_by_settings(settings)
        return own if own and kind.is_prose else (kind, level)

    def is_bold(self, settings: Any) -> bool:
        return any(is_on(each, "w:b") for each in self._run_settings(settings))

    def is_fixed_width(self, settings: Any) -> bool:
        fonts = (each.find(qn("w:rFonts")) for each in self._run_settings(settings))
        return any(_FIXED.search(font.get(qn("w:ascii"), "")) for font in fonts if font is not None)

    def _run_settings(self, settings: Any) -> Iterator[Any]:
        if settings is not None:
            yield settings
            for style in self._lineage(value_of(settings, "w:rStyle")):
                yield from style.findall(qn("w:rPr"))

    def _kind_of_style(self, style_id: str | None) -> tuple[Kind, int]:
        for style in self._lineage(style_id):
            name = (value_of(style, "w:name") or "").lower()
            for kind, names in _KINDS.items():
                if re.fullmatch(names, name):
                    return kind, int(name[-1]) if name[-1].isdecimal() else 1
            if found := _kind_by_settings(style.find(qn("w:pPr"))):
                return found
        return Kind.PARAGRAPH, 0

    def _lineage(self, style_id: str | None) -> Iterator[Any]:
        seen = set()
        while style_id and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield (style := self._by_id[style_id])
            style_id = value_of(style, "w:basedOn")


def _kind_by_settings(settings: Any) -> tuple[Kind, int] | None:
    level = value_of(settings, "w:outlineLvl") or ""
    if level.isdecimal() and int(level) < _BODY_LEVEL:
        return Kind.HEADING, int(level) + 1
    is_listed = value_of(settings, "w:numPr", "w:numId") not in (None, "0")
    return (Kind.LIST_ITEM, 0) if is_listed else None
