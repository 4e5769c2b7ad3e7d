"""Sentence boundaries in languages other than English: layout first, then each language's rules."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from latsum.text.characters import has_word
from latsum.text.layout import block_spans


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These end no sentence. Initials and dotted forms, such as `z. B.` and `bl.a.`, need no entry, nor
# does a word before a lower-case one. An entry in lower case also stands for its capitalised form.
_EVERYWHERE = "dr prof Mr Mrs St vs cf"
_ABBREVIATIONS = {
    "ca": "sr sra srs dra av pl ex núm pàg aprox",
    "cs": "např tj tzv tzn resp popř mj ing mgr bc doc mudr judr phdr rndr sv ul nám str č gen r",
    "da": "hr fr frk skt jf pga mht inkl ekskl evt hhv dvs ifm iflg vha kgl lign",
    "de": """
        hr fr hl bzw ca vgl sog bspw bzgl ggf evtl inkl exkl einschl insb insbes zzgl gem lt geb
        gest hrsg dipl ing med phil jur rer nat Mag fa gebr sen mio mrd tsd dt engl frz
        lat ital griech altgr russ poln niederl arab hebr kath ev eigtl ehem urspr ugs a d n s
        u ü v z
    """,
    "el": "κ κα κκ δρ καθ αγ βλ σελ αρ δηλ",
    "es": "sr sra srta sres dra dña lic ing gral sto sta av avda ej núm pág aprox EE",
    "et": "hr pr nt vt nn sh lk vrd",
    "eu": "adib ik esk",
    "fi": "esim mm ns ks vrt ts mrd milj tri n",
    "fr": "MM mme mlle Me mgr pr ste av apr bd env ex éd chap coll",
    "ga": "Uas lch",
    "hi": "डॉ डा प्रो पं स्व मो रु सं श्री",
    "hu": "id ifj özv pl kb ill ún vö ld szt",
    "hy": "պրն տկն պրոֆ",
    "id": "ir drs dra bpk sdr hj jl tn ny rp yth kab kec",
    "it": "sig sigg dott avv ing arch geom rag on sen mons gen es cfr pag ss",
    "lt": "pvz doc gerb šv žr plg gen",
    "ne": "डा प्रा रु नं स्व",
    "nl": "dhr mevr mw mr ir ing drs ds bijv bv ca resp zgn incl excl evt vnl blz",
    "no": "hr fr frk jf jfr pga mht inkl ekskl evt hhv dvs iflg kgl",
    "pl": "np tzw tj tzn mgr inż hab doc ks św gen płk im ul al pl woj ok ur zm ang łac niem",
    "pt": "sr sra srta srs dra eng profa exmo exma sto sta av gen dep pág",
    "ro": "dl dna dra ing conf lect sf str bd jud ex pag",
    "ru": "проф акад доц ул просп пл св см ср напр англ нем фр лат греч тов ген оз г д о п р с",
    "sr": "npr tzv tj mr inž sv ul br др проф нпр тзв тј мр инж св ул бр",
    "sv": "hr jfr resp inkl exkl ev dvs pga kap",
    "ta": "திரு திருமதி ரூ",
    "tr": "doç yrd Av op uzm sn hz bkz örn alb gen org cad sok mah",
}

# These end no sentence before a number: `Nr. 5`, `kl. 8`.
BEFORE_NUMBERS = _words("""
    no nr n art fig abb tab kap bd vol p pp s str abs ca kl klo tel max min jan feb apr aug sep sept
    okt nov dez dec janv févr oct déc стр ст рис табл ок
""")

# These write an ordinal number with a full stop: `3. mai`, `II. Rákóczi`.
_DOTTED_ORDINALS = _words("cs da de et eu fi hu no pl sr tr")

# Where a capital may follow an ordinal (`3. Mai`), only these words show that a sentence has begun.
_OPENERS = {
    "de": """
        Der Die Das Den Dem Des Ein Eine Einer Einen Einem Eines Er Sie Es Wir Ich Du Ihr Ihre Man
        Sein Seine Dies Diese Dieser Dieses Diesen Diesem Dessen Deren Alle Viele Einige Beide Kein
        Keine Im In Am An Auf Aus Bei Beim Bis Durch Für Gegen Mit Nach Neben Ohne Seit Über Um
        Unter Von Vom Vor Während Wegen Zu Zum Zur Zwischen Ab Trotz Als Aber Auch Und Oder Doch
        Denn Wenn Weil Obwohl Nachdem Da Dann Danach Dabei Daher Damit Damals Daneben Darauf
        Daraufhin Darin Davon Dazu Dadurch Deshalb Dort Hier Heute Jetzt Nun Noch Nur Nicht So Schon
        Bereits Erst Später Zuvor Zudem Außerdem Jedoch Allerdings Insgesamt Wer Was Wie Wo Warum
    """,
    "tr": "Bu Şu O Bunun Bunlar Ben Biz Onlar Bir Her Ama Ancak Fakat Ve Ayrıca Sonra Daha Böylece",
}

_UNSPACED_ENDS = "।॥。！？"  # Indic text often has no space after these, and Chinese never
_EXTRA_END_MARKS = {"el": ";\u037e", "hy": ":"}  # Greek's question mark; Armenian's stop, as typed


class SentenceRules(NamedTuple):
    abbreviations: frozenset[str]
    dotted_ordinals: bool
    openers: frozenset[str]
    end_marks: str


def sentence_rules(language: str) -> SentenceRules:
    return SentenceRules(
        _words(f"{_EVERYWHERE} {_ABBREVIATIONS.get(language, '')}"),
        language in _DOTTED_ORDINALS,
        _words(_OPENERS.get(language, "")),
        ".!?…؟۔։" + _UNSPACED_ENDS + _EXTRA_END_MARKS.get(language, ""),
    )


_CONTEXT = 40  # characters on each side of a break that decide whether it stands

# Quotes open and close with different marks in different languages, so position decides.
_CLOSERS = r"""(?:["'“”‘’«»‹›」』）)\]*_\u200e\u200f]|\[\d{1,3}\]|\s(?:''|[»›)])(?!\w))*+"""
_LAST_WORD = regex.compile(r"(?r)(?:[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[.,:'’](?=\w))?)+(?= ?$)")
_NEXT_WORD = regex.compile(r"[^\p{L}\p{N}]*+([\p{L}\p{M}\p{N}]++)(\.?)")
_ONE_LETTER = regex.compile(r"\p{L}")
_DOTTED = regex.compile(r"(?:(?:\p{L}\p{M}*){1,2}\.)+(?:(?:\p{L}\p{M}*){1,2}|eks)")
_AFTER_INITIAL = regex.compile(r"(?<!\w)\p{L} ?\.\s*\p{L} ?$")
_YEAR = re.compile(r"\d\s+[гr] ?$")
_ROMAN = re.compile(r"[IVX]+")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """The span of each sentence. Every letter and digit lies in one, and each holds some."""
    return [
        (block_start + start, block_start + end)
        for block_start, block_end in block_spans(text)
        for start, end in _split_block(text[block_start:block_end], language)
    ]


@cache
def _rules(language: str) -> tuple[SentenceRules, re.Pattern[str]]:
    rules = sentence_rules(language)
    marks = f"[{rules.end_marks}]"
    # Were the last space required, a long run of marks would be tried again from each of them.
    return rules, re.compile(rf"({marks}(?:\s?{marks})*+){_CLOSERS}(\s*+)")


def _split_block(block: str, language: str) -> Iterator[tuple[int, int]]:
    if not has_word(block):
        return
    rules, sentence_end = _rules(language)
    cased = not block.islower()
    start = len(block) - len(block.lstrip())
    searched, seen_word = start, False
    for end in sentence_end.finditer(block):
        seen_word = seen_word or has_word(block[searched : end.start()])
        searched = end.end()
        following = _normalised(block[end.end() : end.end() + _CONTEXT])
        if seen_word and (end[2] or end[1][-1] in _UNSPACED_ENDS) and _may_open(following, cased):
            tail = _normalised(block[max(start, end.start() - _CONTEXT) : end.start()])
            if end[1] != "." or _stop_ends_sentence(tail, following, rules):
                yield start, end.start(2)
                start, seen_word = end.end(), False
    yield start, len(block.rstrip())


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _may_open(following: str, cased: bool) -> bool:
    word = _NEXT_WORD.match(following)
    if word is None or following.startswith((",", ";", ":")):
        return False
    return not (cased and word[1][0].isalpha() and word[1].islower())


def _stop_ends_sentence(tail: str, following: str, rules: SentenceRules) -> bool:
    last, first = _LAST_WORD.search(tail), _NEXT_WORD.match(following)
    if last is None or first is None:
        return True
    word, next_word = str(last[0]), str(first[1])
    if tail.strip().isdigit() and len(word) <= 3:  # a list's number
        return False
    if rules.dotted_ordinals and _ROMAN.fullmatch(word):
        return next_word in rules.openers
    if rules.dotted_ordinals and _ORDINAL.fullmatch(word):
        if rules.openers:
            return next_word in rules.openers
        return next_word[0].isupper()
    if next_word[0].isdigit() and word.lower() in BEFORE_NUMBERS:
        return False
    before_initial = bool(first[2] and _ONE_LETTER.fullmatch(next_word))
    if _YEAR.search(tail):  # `1990 г.` may end a sentence, though `г. Москва` does not
        return not before_initial
    if word in rules.abbreviations or (word.istitle() and word.lower() in rules.abbreviations):
        return False
    if _ONE_LETTER.fullmatch(word):
        # A lower-case letter on its own may be a word, as Italian `è` is.
        is_word = word.islower() and not before_initial and not _AFTER_INITIAL.search(tail)
        return is_word or next_word in rules.openers
    return not _DOTTED.fullmatch(word) or next_word in rules.openers
