"""Whether an end mark ends a sentence, judged by the words on each side of it."""

import re
from unicodedata import normalize

from latsum.languages import CHARACTER_SCRIPTS
from latsum.text import abbreviations as lists
from latsum.text.abbreviations import Kind, SentenceRules

CONTEXT = 80  # characters on each side of a mark that are read
REACH = 5000  # how far off a capital, a quote or another use of a word is looked for

_SURE_MARKS = "。｡！？।॥؟۔։።"  # no abbreviation has them, and no space need follow
END_MARKS = f".!?…‼⁇⁈⁉．{_SURE_MARKS}"
_OPENING_MARKS = "\"'“”‘’„«»‹›([{*_`¿¡"

_PLAIN_WORD = re.compile(r"(?![ivx]+$)[a-z]{2,}")
_PLAIN_END = re.compile(r"""\.["”]? +["“]?[A-Z]""")
_NEXT = re.compile(r"([\W_]*+)([^\W_]++(?:-\w++)*+)(\S*+)\s*+(\S*+)")
# What goes on with a sentence, or is a scrap that belongs to it, as `| .` is.
_NO_OPENING = re.compile(rf"""[,;:=，、](?![-()DP])|(?!["“'‘(\[]).*[{END_MARKS}]\S*\s""", re.DOTALL)
# `l'art.`, `ex-Gov.` and `<b>Dr.` end with an abbreviation, but `Model-X.` has no initial.
_PREFIX = re.compile(r"(?i)(?:[ldnsjc]|qu|un|(?:d[ae]|a|ne|su|que)ll)['’]|.*[-/–—,:(\[>“\"](?=..)")
_DOTTED = re.compile(r"(?:(?:[^\W\d]|[\u0900-\u0dff]){1,2}\.-?)+[^\d.]{1,2}")
_GERMAN_SHORTENING = re.compile(r".*(?:str|nr|[bdfgkmnptz]l)")  # `Gartenstr.`, `staatl.`
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]+")
_YEAR = re.compile(r"(?:1\d|20)\d\d")
_ORDINAL = re.compile(r"(?:\d\d?\.[/–-])?\d{1,3}|\d\d?\.\d\d?|[IVX]+")
_LIST_MARKER = re.compile(r"\d{1,3}(?:\.\d\d?)*|[A-Za-z]|[IVX]+|[ivx]+")
_SECOND_ITEM = re.compile(r"[.;]\s2\.\s")
_CITED_NUMBER = re.compile(r"[IVX]{2,}\b|[IVX][,.;)]|[A-Z](?:\. ?)?\d")  # `art. IV`, `Fig. S1`
_REPORTER = re.compile(r"[23]d\b|(?:\w+ )?[§¶]")  # `So. 2d`, `Bus. Law §`
_LETTERED_ITEM = re.compile(r"\(?[a-z][.)] \w")
_BRAND = re.compile(r"(?:Yahoo|Jeopardy|Wham|Panic|\bE)$")

# In `a/b.Next` or `x.y.Next`, and in `a.Next(`, `a.NextOne` or `a.Next object`, the dot is code's.
_CODE_BEFORE = re.compile(r"[/\\@=_]|[^\W\d]\.\w|^www$|^[a-zA-Z]\d+$")
_CODE_AFTER = re.compile(r"(?!Mc)\w*[a-z][A-Z]|[^\W\d]+[\d_]|[\w-]+(?:[(=@\[<]|[./]\w)")

_ATTRIBUTION = re.compile(
    rf"""(?:(?:[A-Z][\w.'’-]*|de|van|von)\s+){{1,4}} (?:\w+ly\s+|had\s+)?
    (?:{"|".join(sorted(lists.SPEECH_VERBS))})\b (?!\s+(?:that|he|she|it|they|there|no\w*)\b)""",
    re.VERBOSE,
)
_INTRODUCED_QUOTE = re.compile(r"""\w[,:]?\s["“‘']\w""")

_UNSPACED = re.compile(f"[{CHARACTER_SCRIPTS}\uac00-\ud7a3]")  # and Hangul
# What ties a quotation to the rest of its sentence in Japanese, Korean and Chinese.
_TIE = re.compile(
    r"と(?!ころ|ても|にかく|りあ|くに|もに)|って|など|[のをが]|的(?![确確])|は(?![いじ])|に(?!も)|で(?![はもす])"
    r"|이?라[고며는]|하고|[고며]\s|\w{1,12}?[问問说說道喊答叫]\w{0,3}(?:。|，[“「])"
)


def is_plain_end(end: re.Match[str], sentence_start: int, rules: SentenceRules) -> bool:
    """A quick yes for most sentences: an unlisted word in lower case, a stop, and a capital."""
    text, place = end.string, end.start()
    earlier, _, word = text[max(sentence_start, place - 24) : place].rpartition(" ")
    return bool(
        _PLAIN_WORD.fullmatch(word)
        and _PLAIN_END.match(text, place)
        and earlier[-1:].isalpha()
        and word not in rules.abbreviations
        and word not in lists.BEFORE_NUMBERS
        and rules.language != "de"
    )


class EndMark:
    """In `by Ann C. Vale, who`: `previous`, `word`, the mark, `following`, `attached`, `second`."""

    def __init__(self, end: re.Match[str], sentence_start: int, rules: SentenceRules) -> None:
        self.text, self.start, self.place = end.string, sentence_start, end.start()
        self.rules, self.language = rules, rules.language
        self.marks, self.closers, self.digits, self.space = end.groups()
        before = self.text[max(sentence_start, self.place - CONTEXT) : self.place]
        after = self.text[end.end() : min(end.endpos, end.end() + CONTEXT)]
        self.before, self.after = normalize("NFC", before), normalize("NFC", after)
        *self.earlier, self.chunk = self.before.split() or [""]
        self.word = self.chunk.lstrip(_OPENING_MARKS)
        self.previous = self.earlier[-1].lstrip(_OPENING_MARKS) if self.earlier else ""
        words = _NEXT.match(self.after)
        parts: tuple[str, ...] = words.groups() if words else ("",) * 4
        self.gap, self.following, self.attached, self.second = parts

    def opens_item(self) -> bool:
        """Whether the word is a list's next number: `1. Close the valve 2. Drain the tank`."""
        return (
            self.chunk.isdecimal()
            and len(self.chunk) <= 2
            and (self.marks, self.space) == (".", " ")
            and self.text.endswith(f" {self.chunk}", 0, self.place)
            and self._follows_item()
            and self.following.isalpha()
            and not self.previous.endswith((",", ";", "."))
            and self.previous.lower() not in lists.LABELS | lists.BEFORE_VALUES
            and self.language not in lists.DOTTED_ORDINALS
        )

    def ends_sentence(self) -> bool:
        marks, following = self.marks, self.following
        if not following or (self.gap and _NO_OPENING.match(self.gap)):
            return False
        if marks in "!！" and _BRAND.search(self.word):
            return self._has_opener()
        if marks[-1] in _SURE_MARKS or (not self.word.isascii() and self._is_in_unspaced_text()):
            return not (_TIE.match(self.after) if self.closers else following.startswith("って"))
        if self.digits:
            return self._has_footnote()
        if not self.space and not self._lacks_its_space():
            return False
        if following.islower() and following[0].isalpha() and not _LETTERED_ITEM.match(self.after):
            if not self.text[self.start : min(self.place, self.start + REACH)].islower():
                return self._lacks_its_capital()
            if marks != ".":  # the writer uses no capitals
                return marks[-1] not in ".…" and not self.closers
        if marks == ".":
            return self._stop_ends_sentence()
        if marks[-1] in ".…":
            if not self.word:  # `[...]`, or a quotation that opens with the dots
                return bool(self.closers) and not self.gap
            return following != "I" or len(marks) == 4
        # `“Is it safe?” Vale asked.`, but not `She asked, “Is it safe?” Vale said so.`
        is_attributed = self.closers and _ATTRIBUTION.match(self.after)
        return not is_attributed or bool(_INTRODUCED_QUOTE.search(self.before))

    def _is_in_unspaced_text(self) -> bool:
        """Chinese, Japanese and Korean are also typed with Western marks."""
        if self.marks.endswith(("…", "..")) or self.digits or not _UNSPACED.match(self.before[-1]):
            return False
        return self.marks == "．" or bool(_UNSPACED.match(self.following))

    def _has_opener(self) -> bool:
        """Whether the next word shows by itself that a sentence has begun."""
        word = self.following
        if self.attached.startswith(".") and self.rules.kind_of(word) is not Kind.LEADING:
            return False  # `J. A. Vale`, `U.S. No. 1`
        if word in lists.NAME_PARTICLES and self.second.istitle():
            return False
        return word in self.rules.openers or (word.istitle() and self.attached in ("'t", "’t"))

    def _has_short_form(self) -> bool:
        word = self.following
        return self.attached.startswith(".") and (len(word) == 1 or bool(self._kind_of(word)))

    def _has_footnote(self) -> bool:
        """`in May.12 It` and `in 1820.12 It`, but not `Fig.2 Left` or `costs 3.50 Euro`."""
        word, previous = self.word, self.previous
        if not self.following[0].isupper() or self.before[-1].isspace():
            return False
        if self.closers or not word[-1:].isalnum():
            return True
        has_opener = self._has_opener() and len(self.following) > 1
        if _YEAR.fullmatch(word) and previous and previous.lower() not in lists.LABELS:
            return has_opener or previous in lists.BEFORE_YEARS
        if word[-1].isdigit():
            is_value = word.isdigit() and previous.islower() and previous not in lists.LABELS
            return has_opener and is_value
        if len(word) == 1 or word.lower() in lists.BEFORE_NUMBERS:
            return False
        if self._kind_of(word):
            return has_opener
        return "." not in word and bool(self.space or self.following[1:].islower())

    def _lacks_its_space(self) -> bool:
        """`on Friday.Passengers must`, but not `example.Com`, `np.Array` or `v2.Final`."""
        word, following = self.word, self.following
        if self.gap.strip(_OPENING_MARKS) or ".." in self.marks or self.marks == "…":
            return False
        if self.before[-1].isspace() and (self.language == "en" or following.isdecimal()):
            return False  # `the .NET`, `hitting .300`
        if following.isdecimal():  # `on Friday.20 people`
            is_word = word.isalpha() and len(word) > 3 and bool(self.earlier)
            return is_word and len(self.second) > 4 and not (self.attached or self.closers)
        if not following[0].isupper():
            return False
        if self.closers or self.gap:
            return True
        has_opener = bool(len(word) > 1 and self.second and self._has_opener())
        if _CODE_AFTER.match(self.after) or _CODE_BEFORE.search(word):
            return has_opener and len(following) > 1 and bool(_DOTTED.fullmatch(word))  # `U.S.The`
        if self.marks != ".":
            return True
        if has_opener or not (self.earlier and self.second and len(following) > 1):
            return has_opener
        if word.lower() in lists.MODULES or following.lower() in lists.SUFFIXES:
            return False
        if following.isupper() and (word.isupper() or len(following) > 4):
            return False
        is_code = (
            (len(word) <= 2 and self.language == "en" and word not in lists.TWO_LETTER_WORDS)
            or self.previous.lower() in lists.BEFORE_NAMES_IN_CODE
            or self.second in lists.AFTER_NAMES_IN_CODE
        )
        return not (is_code and word.islower())

    def _lacks_its_capital(self) -> bool:
        """`It failed. npm was`. Other languages shorten too many long words to tell."""
        word = self.word
        if self.language != "en" or self.marks != "." or self.closers or self._kind_of(word):
            return False
        if self.gap.startswith(("(", "[", "{", "<", "`")):  # `(laughs)`
            return len(word) > 1
        if len(word) < 2 or self.before[-1].isspace() or _NO_VOWEL.fullmatch(word):
            return False
        is_term = not self.following.isalpha() or self.attached.startswith("_")
        is_long = word.isalpha() and len(word) > (4 if word.islower() else 5)
        return is_term or is_long or self.following in lists.LOWER_CASE_OPENERS

    def _stop_ends_sentence(self) -> bool:
        word, following, previous = self.word, self.following, self.previous
        if not word.isalpha() and not self._kind_of(word) and (prefix := _PREFIX.match(word)):
            word = word[prefix.end() :]
        kind = self._kind_of(word)
        if word.endswith("：1") or (_LIST_MARKER.fullmatch(word) and self._is_list_marker()):
            return False
        if self.language in lists.DOTTED_ORDINALS and _ORDINAL.fullmatch(word):
            if self.language in ("de", "tr") or word.isalpha():  # `3. Mai`, `II. Rákóczi`
                return self._has_opener()
            return following.istitle()
        is_unit = previous[-1:].isdigit() and (word.islower() or not _YEAR.fullmatch(previous))
        if is_unit and word in ("г", "р", "r"):  # `1990 г.` may end one, though `г. Тула` does not
            return len(self.earlier) > 2 and following.istitle() and not self._has_short_form()
        if kind is Kind.LEADING:
            is_street = word == "Dr" and previous.istitle() and len(self.earlier) > 1
            return (is_street or (is_unit and word == "M")) and self._has_opener()
        if self.language == "en" and self.before[-1].isspace():  # a line's end: `Plan B .`
            return True
        is_letter = len(word) == 1 and word.isalpha() and not _UNSPACED.match(word)
        if not self._has_opener() and self._is_in_citation(word):
            return False
        if (
            word.lower() in lists.BEFORE_NUMBERS
            and word != "no"
            and _CITED_NUMBER.match(self.after)
        ):
            return False
        if following[0].isdigit():
            return self._ends_before_number(word, bool(kind), is_letter, is_unit)
        if not (kind or is_letter):
            # In `Dr. med. Vale`, the title goes on.
            is_title = previous.istitle() and self._kind_of(previous[:-1]) is Kind.LEADING
            is_short = len(word) <= 5 and word.isalpha() and word.islower()
            return not (is_title and previous.endswith(".") and is_short)
        if kind is Kind.INNER and word.isalpha() and word.istitle():
            is_before_title = self.rules.kind_of(following) is Kind.LEADING
            if is_before_title or not self.earlier:  # `Assoc. Dr. Vale`
                return False
        if self._has_opener() or (self.closers.strip("*_") and word == self.chunk):
            return len(self.earlier) != 2 or self.earlier[0] not in lists.BEFORE_TIMES
        if not following[0].isupper() or self._has_short_form():
            return False
        if not kind:
            return self._letter_is_word(word, is_unit)
        ends_name = word in ("Co", "Sr") and previous.istitle() and previous.isalpha()
        is_trailing = kind is Kind.TRAILING or ends_name or (is_unit and word.islower())
        return is_trailing and self._has_plain_capital()

    def _kind_of(self, word: str) -> Kind | None:
        if kind := self.rules.kind_of(word):
            return kind
        is_shortened = self.language == "de" and _GERMAN_SHORTENING.fullmatch(word)
        return Kind.INNER if is_shortened or ("." in word and _DOTTED.fullmatch(word)) else None

    def _ends_before_number(
        self, word: str, is_listed: bool, is_letter: bool, is_unit: bool
    ) -> bool:
        if word.lower() == "no" and self._no_is_an_answer():
            return True
        if word.lower() in lists.BEFORE_NUMBERS:
            return False
        if self.language == "ko" and word.isdigit():  # a date: `2020. 5. 3.`
            return False
        if (is_unit and word.islower()) or (is_letter and self.previous.lower() in lists.LABELS):
            return True
        return not (is_listed or is_letter or _NO_VOWEL.fullmatch(word))

    def _no_is_an_answer(self) -> bool:
        if not self.earlier:
            return "?" in self.text[max(0, self.start - 4) : self.start]
        return self.word == "no" and (
            self.previous.rstrip(",") in lists.BEFORE_NO
            or self.previous.endswith(":")
            or "answer" in self.earlier[-4:]
            or self.second in ("people", "percent", "years", "days", "hours", "minutes")
        )

    def _is_list_marker(self) -> bool:
        """`1.` or `Step 1.` at a sentence's start, `Do this: 1.`, or `1. shut it, 2.`"""
        previous = self.previous
        if not previous:
            return True
        if len(self.earlier) == 1 and previous.rstrip(".").lower() in lists.LABELS:
            return not self.word.isalpha()
        if self.word in ("1", "a", "i", "I"):
            has_second = _SECOND_ITEM.search(self.text, self.place, self.place + 2 * CONTEXT)
            return previous.endswith(":") or bool(self.word == "1" and has_second)
        is_joined = previous.endswith((",", ";")) or previous in ("and", "or", "then")
        return is_joined and self.word.isdecimal() and self._follows_item()

    def _follows_item(self) -> bool:
        earlier = self.text[max(self.start, self.place - 5 * CONTEXT) : self.place].split()
        return f"{int(self.word) - 1}." in earlier[:-2]

    def _letter_is_word(self, letter: str, is_unit: bool) -> bool:
        """`vitamin C.`, `40 m.` and `c'è.`, but not `Ann C.`"""
        previous = self.previous
        if previous.lower() in lists.LABELS or (is_unit and letter in "ACFKLMVW"):
            return True
        if previous.endswith(".") or not previous:
            return False
        if letter.islower() or not previous.islower():
            return letter.islower()
        # No name follows if the text also has that word in lower case.
        around = max(0, self.place - REACH), self.place + REACH
        return letter == "I" or self.text.find(f" {self.following.lower()} ", *around) >= 0

    def _has_plain_capital(self) -> bool:
        """Whether the next word's capital is not better explained by a name or a citation."""
        word = self.following
        return not (
            self.language == "de"
            or word.isupper()
            or word in lists.NAME_PARTS
            or self.second.rstrip(".,") in ("time", "Code")
            or self.gap.startswith("(")
            or (self.previous.endswith(".") and self.previous.istitle() and self.previous != "Co.")
            or (len(self.earlier) == 2 and self.earlier[0] in lists.BEFORE_TIMES)
        )

    def _is_in_citation(self, word: str) -> bool:
        """Citations shorten any word: `100 Harv. L. Rev.`, `J. Geophys. Res.`, `So. 2d`."""
        if self.gap.startswith(("§", "¶")):
            return len(word) <= 5 or bool(self._kind_of(word))
        if not word.istitle() or len(word) > 7:
            return False
        if _REPORTER.match(self.after):
            return True
        if "v." in self.earlier and (len(word) == 1 or self._kind_of(word)):
            return True
        if not self._has_short_form() or self._kind_of(self.following) is Kind.LEADING:
            return False
        previous = self.previous
        is_shortened = previous.endswith(".") and self._kind_of(previous[:-1]) is not Kind.LEADING
        is_inside = (is_shortened or previous.isdigit()) and self.attached == "."
        return is_inside or self.following in ("Co", "Corp", "Inc")
