"""Lower-case tokens in languages other than English. No Treebank spelling applies to them."""

from functools import lru_cache

import regex

from latsum.languages import CHARACTER_SCRIPTS, lower_case
from latsum.text.characters import straighten

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{CHARACTER_SCRIPTS}]]"
_WORD = rf"{_LETTER}(?:[\u200c\u200d]*+[{_LETTER}\p{{M}}]++)*+"
_TOKEN = regex.compile(
    rf"""
      {_WORD} (?:(?:\.?-|[./&@]|(?<=\d)[,:'](?=\d)){_WORD})*+   # e-mail, z.b, 4.200,50
      (?:\.(?!\.)|'(?=\p{{L}}))?                                # dr., 3., l'
    | \p{{L}}\p{{M}}*+                                          # a Chinese character, or kana
    | \.{{2,}} | [?!]+ | \P{{Cf}}
    """,
    regex.VERBOSE | regex.VERSION1,
)


def tokenize_sentence(sentence: str, language: str) -> str:
    """One raw sentence as tokens joined by single spaces."""
    tokens = " ".join(filter(None, [_tokenize_chunk(each, language) for each in sentence.split()]))
    # Within a sentence a stop marks an abbreviation or an ordinal; the last one is a token.
    body = tokens.rstrip(" \"')]")
    if body.endswith(".") and not body.endswith((" .", "..")):
        return f"{body[:-1]} .{tokens[len(body) :]}"
    return tokens


@lru_cache(maxsize=2**18)
def _tokenize_chunk(chunk: str, language: str) -> str:
    plain = lower_case(straighten(chunk), language)
    return " ".join(token for part in plain.split() for token in _TOKEN.findall(part))
