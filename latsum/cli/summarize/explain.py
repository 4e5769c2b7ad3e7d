"""`latsum summarize --explain`: the document, with the choices marked in it."""

from collections.abc import Mapping

import click

from latsum.messages import printable
from latsum.rouge.terms import stemmer, words
from latsum.summary import Sentence, Summary

_LIKELY = 0.5
_FEWEST_STEMS = 5


def explain(text: str, summary: Summary, language: str, *, styled: bool) -> str:
    """Chosen sentences are in [[ ]]. Expected words are underlined, or in * * without styles."""
    import regex

    stem, expected = stemmer(language), _likely_stems(summary.expected_words)
    spellings: dict[str, str] = {}

    def mark(passage: str, colour: str | None) -> str:
        parts = regex.split(r"([\p{L}\p{N}][\p{L}\p{M}\p{N}]*)", passage)
        for index, part in enumerate(parts):
            stems = [term for term in map(stem, words(part, language)) if term in expected]
            for term in stems:
                spellings.setdefault(term, part)
            if styled and part and (stems or colour):
                parts[index] = click.style(printable(part), fg=colour, underline=bool(stems))
            else:
                parts[index] = f"*{part}*" if stems else printable(part)
        return "".join(parts)

    pieces, position = [], 0
    for sentence in summary.sentences:
        pieces.append(mark(text[position : sentence.start], None))
        pieces.append(f"[[{mark(sentence.text, 'green')}]]")
        position = sentence.end
    lines = ["".join([*pieces, mark(text[position:], None)]).strip()]
    if summary.sentences:
        scores = ", ".join(f"{sentence.score:.2g}" for sentence in summary.sentences)
        lines += ["", f"Scores of the [[chosen]] sentences: {scores}"]
    if any(places := list(map(place_of, summary.sentences))):
        lines.append(printable(f"Their places: {'; '.join(place or '-' for place in places)}"))
    if expected:
        chances = (f"{spellings.get(term, term)} {chance:.0%}" for term, chance in expected.items())
        lines.append(f"Expected words: {', '.join(chances)}")
    return "\n".join(lines)


def place_of(sentence: Sentence) -> str:
    """Such as `page 3, 2.1 Pumps`."""
    page = f"page {sentence.page}" if sentence.page else None
    return ", ".join(filter(None, [page, sentence.section]))


def _likely_stems(chances: Mapping[str, float]) -> dict[str, float]:
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    return dict(ranked[: max(_FEWEST_STEMS, sum(chance >= _LIKELY for _, chance in ranked))])
