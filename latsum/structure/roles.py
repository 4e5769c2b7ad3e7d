"""The kinds that only a block's wording and its neighbours show, whatever the format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from latsum.structure import cues
from latsum.structure.document import PROSE, Block, Kind, StructuredDocument

_BYLINE = re.compile(r"(?:By|Von|Par|Por)(?:\Z| [A-ZÀ-Þ])|©|Copyright (?:©|\(c\)|\d{4})", re.A)
_DATE = re.compile(r"(?:\w+,? )?(?:\d\d?\w{0,2}\.? \w+,? |\w+ \d\d?\w{0,2}, )\d{4}|\d{4}-\d\d-\d\d")
_BOLD = re.compile(r"(\*\*|__)([^*_]+?):?\1:?")

_FEWEST_ENTRIES = 3  # of contents or of a bibliography that has no heading
_STRAY_BLOCKS = 2  # that may lie between two citations
_STACKED_TITLES = 3  # more short lines in a row are a list
_MARKED_HEADINGS = 3  # a writer who marked so many has marked them all
_FIELD_WORDS = 16
_PROSE_WORDS = 20


def with_roles(document: StructuredDocument) -> StructuredDocument:
    """Finds contents, references, captions, metadata and headings that are not marked as such."""
    roles = _Roles(document)
    roles.find_contents()
    roles.find_references()
    roles.find_captions_and_fields()
    roles.find_headings()
    return replace(document, blocks=roles.blocks)


def _without_signs(text: str, block: Block) -> Block:
    """Markdown is often pasted into a word processor as it is."""
    if text[block.start] != "#" or block.kind not in (Kind.PARAGRAPH, Kind.HEADING):
        return block
    start, end, level = cues.signed_heading(text[block.start : block.end]) or (0, 0, 0)
    return (
        Block(Kind.HEADING, block.start + start, block.start + end, level) if end > start else block
    )


class _Roles:
    def __init__(self, document: StructuredDocument) -> None:
        self.blocks = [_without_signs(document.text, block) for block in document.blocks]
        self._texts = [document.text[block.start : block.end] for block in self.blocks]
        unseen = (Kind.FURNITURE, Kind.MARKUP)
        self._seen = [n for n, block in enumerate(self.blocks) if block.kind not in unseen]
        self._unended = {n for n in self._seen if not cues.ends_sentence(self._texts[n])}
        self._titles = {
            n
            for n in self._seen
            if len(self._texts[n]) <= cues.TITLE_CHARACTERS
            and (self.blocks[n].kind is Kind.HEADING or self._may_be_heading(n))
        }

    def _may_be_heading(self, n: int) -> bool:
        text, block = self._texts[n], self.blocks[n]
        if block.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM) or block.runs_on:
            return False
        if text[0] in "*_" and (bold := _BOLD.fullmatch(text)):
            return block.kind is Kind.PARAGRAPH and cues.is_title(bold[2])
        if block.kind is Kind.LIST_ITEM or "\n" in text or n not in self._unended:
            return cues.section_depth(text) > 0 and cues.is_title(text)
        return self._is_label(text) if text.endswith(":") else cues.is_title(text)

    @staticmethod
    def _is_label(text: str) -> bool:
        return cues.is_contents_title(text) or cues.is_references_title(text)

    def _set(self, n: int, kind: Kind, level: int = 0) -> None:
        self.blocks[n] = self.blocks[n]._replace(kind=kind, level=level)

    def _prose(self) -> list[int]:
        return [n for n in self._seen if self.blocks[n].kind in PROSE]

    def _runs(self, members: set[int]) -> Iterator[tuple[int | None, list[int], int | None]]:
        """Each run of adjacent members, between the blocks before and after it."""
        if members:
            runs = [list(run) for _, run in groupby(self._seen, members.__contains__)]
            for place, run in enumerate(runs):
                if run[0] in members:
                    after = runs[place + 1][0] if place + 1 < len(runs) else None
                    yield runs[place - 1][-1] if place else None, run, after

    def find_contents(self) -> None:
        """Lines with leaders, and lines that come again further on as headings."""
        headings = self._likely_headings() if len(self._titles) > 1 else {}
        entries = dict[int, int]()
        for n in self._unended:
            text, kind = self._texts[n], self.blocks[n].kind
            if kind in (Kind.CODE, Kind.TURN):
                continue
            lines = text.splitlines()
            if 2 * sum(map(cues.is_contents_line, lines)) >= len(lines):
                self._set(n, Kind.CONTENTS)
            elif headings and text[-1] not in ",;":
                if len(lines) > 1 and headings.get(cues.title_key(text), -1) > n:
                    lines = [text]  # one entry, wrapped
                keys = map(cues.title_key, lines)
                if 2 * (count := sum(headings.get(key, -1) > n for key in keys)) >= len(lines):
                    entries[n] = count
        leaders = {n for n in self._seen if self.blocks[n].kind is Kind.CONTENTS}
        for before, run, _ in self._runs(leaders | entries.keys()):
            is_titled = before is not None and cues.is_contents_title(self._texts[before])
            # Contents may set their chapters as headings, but headings may also just recur.
            if all(self.blocks[n].kind is Kind.HEADING for n in run):
                continue
            if is_titled or sum(entries.get(n, 1) for n in run) >= _FEWEST_ENTRIES:
                for n in run:
                    self._set(n, Kind.CONTENTS)
        self._find_titled_contents()

    def _likely_headings(self) -> dict[str, int]:
        """Where each title stands for the last time."""
        titles = [n for n in self._seen if self.blocks[n].kind is Kind.HEADING]
        if len(titles) < _MARKED_HEADINGS:
            titles = [
                n
                for n, after in pairwise(self._seen)
                if n in self._titles
                and (after not in self._unended or cues.section_depth(self._texts[after]) > 1)
            ]
        keys = {cues.title_key(self._texts[n]): n for n in titles}
        return keys if len(keys) >= _FEWEST_ENTRIES - 1 else {}

    def _find_titled_contents(self) -> None:
        """Below their title, any short lines are entries, up to one that was listed already."""
        titles = {n for n in self._titles if cues.is_contents_title(self._texts[n])}
        listed: set[str] | None = None
        for n in self._seen if titles else ():
            text, kind = self._texts[n], self.blocks[n].kind
            if n in titles and kind is not Kind.CONTENTS:
                self._set(n, Kind.HEADING, self.blocks[n].level or 1)
                listed = set()
            elif listed is not None:
                lines = text.splitlines()
                keys = list(map(cues.title_key, lines))
                is_entry = text.endswith("?") or n in self._unended
                is_entry = is_entry and max(map(cues.word_count, lines)) <= _FIELD_WORDS
                is_body = kind is Kind.HEADING or (bool(keys[0]) and keys[0] in listed)
                if kind is Kind.CONTENTS or (is_entry and not is_body and text[-1] not in ":,;"):
                    self._set(n, Kind.CONTENTS)
                    listed.update(keys)
                else:
                    listed = None

    def find_references(self) -> None:
        waiting: list[int] | None = None  # the blocks since the title or the last citation
        titles = {n for n in self._titles if cues.is_references_title(self._texts[n])}
        for n in self._seen if titles else ():
            text, block = self._texts[n], self.blocks[n]
            if n in titles and block.kind is not Kind.CONTENTS:
                waiting = []
            elif waiting is None:
                continue
            elif block.kind is Kind.HEADING:
                waiting = None
            elif cues.may_be_citation(text):
                for member in [*waiting, n]:
                    if member == n or not self._is_long_prose(member):
                        self._set(member, Kind.REFERENCE)
                waiting = []
            else:
                waiting = [*waiting, n] if len(waiting) < _STRAY_BLOCKS else None
        for _, run, _ in self._runs({n for n in self._prose() if cues.is_citation(self._texts[n])}):
            for n in run if len(run) >= _FEWEST_ENTRIES else ():
                self._set(n, Kind.REFERENCE)

    def _is_long_prose(self, n: int) -> bool:
        return n not in self._unended and cues.word_count(self._texts[n]) >= _PROSE_WORDS

    def find_captions_and_fields(self) -> None:
        for n in self._seen:
            text, kind = self._texts[n], self.blocks[n].kind
            if cues.is_caption(text) and kind in (Kind.PARAGRAPH, Kind.TURN, Kind.HEADING):
                self._set(n, Kind.CAPTION)
        short = [
            n
            for n in self._unended
            if self.blocks[n].kind in PROSE and cues.word_count(self._texts[n]) <= _FIELD_WORDS
        ]
        labels = {n: label for n in short if (label := cues.label_of(self._texts[n]))}
        for _, run, _ in self._runs(set(labels)):
            known = [n for n in run if cues.is_field_name(labels[n])]
            for n in run if 3 * len(known) >= len(run) > 2 else known:
                self._set(n, Kind.METADATA)
        for n in short:
            text = self._texts[n]
            if _DATE.fullmatch(text) or (
                _BYLINE.match(text) and cues.has_title_case(f"{text} Name")
            ):
                self._set(n, Kind.METADATA)

    def find_headings(self) -> None:
        marked = sum(self.blocks[n].kind is Kind.HEADING for n in self._titles)
        titles = {n for n in self._titles if self._is_likely(n, is_sure=marked >= _MARKED_HEADINGS)}
        if not titles:
            return
        prose = self._prose()
        paragraphs = [n for n in prose if n not in titles and self.blocks[n].kind != Kind.LIST_ITEM]
        if sum(len(self._texts[n]) * (-1 if self._is_open(n) else 1) for n in paragraphs) < 0:
            return  # this writer does without end marks
        first_prose = next((n for n in prose if self._is_long_prose(n)), 0)
        for before, run, after in self._runs(titles):
            is_numbered = cues.section_depth(self._texts[run[-1]]) > 1
            if after is None or (self._continues(after) and not is_numbered):
                continue
            run = self._without_list(before, run, after)
            if len(run) > _STACKED_TITLES and run[-1] < first_prose:  # a title page
                for n in run[1:-1]:
                    self._set(n, Kind.METADATA)
                run = [run[0], run[-1]]
            for n in run:
                depth = cues.section_depth(self._texts[n])
                if len(run) <= _STACKED_TITLES or depth > 1:
                    self._make_heading(n, depth)

    def _is_open(self, n: int) -> bool:
        return n in self._unended and not self._texts[n].endswith(":")

    def _continues(self, n: int) -> bool:
        return self.blocks[n].kind is Kind.PARAGRAPH and self._texts[n][0].islower()

    def _is_likely(self, n: int, *, is_sure: bool) -> bool:
        text, kind = self._texts[n], self.blocks[n].kind
        if kind is Kind.LIST_ITEM:
            return cues.section_depth(text) > is_sure
        return (
            kind is Kind.PARAGRAPH
            and not self._is_note(n)
            and (
                not is_sure
                or bool(cues.section_depth(text) or _BOLD.fullmatch(text) or self._is_label(text))
            )
        )

    def _is_note(self, n: int) -> bool:
        """As `Decision: order two seals` is, and each of several such lines."""
        text = self._texts[n]
        if not cues.label_of(text) or cues.section_depth(text):
            return False
        labelled = sum(bool(cues.label_of(near)) for near in self._texts[max(0, n - 1) : n + 2])
        return labelled > 1 or text.partition(": ")[2][:1].islower()

    def _without_list(self, before: int | None, run: list[int], after: int) -> list[int]:
        """`2. Drain the tank` is a step if `1.` or `3.` stands next to it, or a colon above."""

        def step(n: int | None) -> int | None:
            if n is None or self.blocks[n].kind is not Kind.LIST_ITEM:
                return None
            number = re.match(r"(\d{1,3})[.)]\s", self._texts[n])
            return int(number[1]) if number else None

        steps = list(map(step, [before, *run, after]))
        is_announced = before is not None and self._texts[before].endswith(":")
        return [
            n
            for n, above, own, below in zip(run, steps, steps[1:], steps[2:], strict=False)
            if not (own is not None and (above == own - 1 or below == own + 1))
            and not (is_announced and n == run[0] and cues.section_depth(self._texts[n]) < 2)
        ]

    def _make_heading(self, n: int, depth: int) -> None:
        self._set(n, Kind.HEADING, depth or 1)
        if bold := _BOLD.fullmatch(self._texts[n]):
            start, end = (self.blocks[n].start + offset for offset in bold.span(2))
            self.blocks[n] = self.blocks[n]._replace(start=start, end=end)
