"""What a title, a caption, a contents line or a citation looks like, in any format.

No language is given: a document's labels are often in another language than its prose.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset("".join(phrase.split()) for phrase in text.split(","))


def _any_of(text: str) -> str:
    return "|".join(sorted(text.split(), key=len, reverse=True))


_CONTENTS_TITLES = _phrases("""
    contents, table of contents, toc, index, list of figures, list of tables, inhalt,
    inhaltsverzeichnis, table des matières, sommaire, índice, contenido, contenidos, indice,
    tabla de contenidos, sommario, sumário, índex, inhoud, inhoudsopgave, innehåll, indhold,
    innehållsförteckning, innhold, sisällys, sisukord, turinys, spis treści, obsah, tartalom,
    tartalomjegyzék, cuprins, sadržaj, içindekiler, daftar isi, mục lục, содержание, оглавление,
    зміст, περιεχόμενα, المحتويات, فهرست, विषय सूची, 目录, 目錄, 目次, 목차, 차례
""")
_REFERENCES_TITLES = _phrases("""
    references, reference, bibliography, works cited, literature cited, literature, sources,
    citations, further reading, external links, see also, footnotes, endnotes, reference list,
    normative references, informative references, notes and references, references and notes,
    references and footnotes, selected bibliography, literatur, literaturverzeichnis, quellen,
    quellenverzeichnis, einzelnachweise, weblinks, bibliographie, références, notes et références,
    références bibliographiques, referencias, referencias bibliográficas, bibliografía, fuentes,
    bibliografia, riferimenti, riferimenti bibliografici, referências, referències, referenties,
    referências bibliográficas, literatuur, bronnen, bibliografie, referenser, källor, litteratur,
    referencer, referanser, kilder, lähteet, kirjandus, literatūra, literatura, przypisy, irodalom,
    irodalomjegyzék, referințe, kaynakça, kaynaklar, daftar pustaka, tài liệu tham khảo, литература,
    список литературы, источники, література, список літератури, джерела, βιβλιογραφία, المراجع,
    منابع, संदर्भ, 参考文献, 參考文獻, 参考资料, 引用文献, 참고문헌
""")
_FIGURES = _any_of(r"""
    figure fig\.? table tab\. listing algorithm chart exhibit plate scheme diagram map photo image
    illustration graph abbildung abb\. tabelle bild tableau graphique figura tabla cuadro gráfico
    tabella tabela quadro taula figuur tabel afbeelding figur tabell kuva taulukko joonis rysunek
    rys\. obrázek obr\. tabulka slika şekil tablo gambar hình bảng рисунок рис\. таблица табл\.
    таблиця εικόνα σχήμα πίνακας شكل الشكل جدول الجدول चित्र तालिका 图 圖 図 表 그림 표
""")
_CREDITS = _any_of("photo photos photograph image picture caption illustration foto фото 写真 图片")
_PARTS = _any_of("""
    chapter part section appendix annex article book schedule kapitel teil abschnitt anhang artikel
    chapitre partie annexe capítulo parte sección anexo artículo artigo capitolo articolo appendice
    hoofdstuk bijlage luku rozdział kapitola bölüm bab chương глава часть раздел статья приложение
    розділ κεφάλαιο الفصل अध्याय
""")
_FIELDS = _words("""
    from to cc bcc date sent subject re title author authors editor editors version status created
    updated published revised category type tags keywords email e-mail phone tel fax doi isbn issn
    url license licence copyright attendees von an datum betreff autor de à objet auteur para fecha
    asunto data oggetto autore от кому дата тема автор 作者 日期 关键词 件名 日付
""")
# A line that ends in one of these was wrapped there.
_LINKING_WORDS = _words("""
    a an the of to in on at by for from with and or but that as is are was were be been has have
    had than into between which who whose his her its their our your this not if when said says
    der die das den dem des ein eine einen einem einer und oder von vom mit im am zum zur für zu
    le la les un une du de et ou à au aux en dans par pour sur avec que el los las del y con por
    para una il lo di della e da do dos em um uma het een van och og av af i и в на с к по из о у
""")
# With a capital, these open a sentence and are no part of a name.
_OPENING_WORDS = _words("""
    The This That These Those There It We You They He She Our In On At If When An A After Before
    Der Die Das Ein Eine Es Wir Im Le La Les Un Une Il Nous Ce Cette El Los Las Una Este Esta En
    Het Een Det Den Это В Мы
""")

_WORD = re.compile(r"[^\W_]")
_LETTERS = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_END_MARKS = ".!?…。！？｡．।॥؟۔։።"
_SENTENCE_END = re.compile(
    rf"""(?:[{_END_MARKS}]|[-–—](?=["”’»]))(?:[\s"'“”‘’«»›」』）)\]*_`¹²³⁰-⁹]|\^?\[[\^#]?[\w,–-]{{0,12}}\]|(?<=[^\W\d]\.)\d\d?)*+\Z"""
)
_INNER_END = re.compile(r"[^\W\d]{4}[.!?]\s+\S|[。！？；，]|;\s")
_NUMBERED = re.compile(
    r"(?:§ ?)?(?P<dotted>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,3}){0,6})[.)]?\s+"
    r"|(?:[IVX]{1,5}|[A-H])\.\s+"
    rf"|(?i:{_PARTS})\s+(?:\d{{1,3}}|[IVXLC]{{1,7}}|[A-Z])(?:[.:]?\s+(?:[-–—]\s+)?|[.:]?\Z)"
    r"|第[\d一二三四五六七八九十百]+[章节節部条條]\s*|[一二三四五六七八九十]+、"
)
_SIGNED = re.compile(r"(#{1,6})\s+(.*?)(?:\s#+|\s\{#\S+\})?|(={1,6}) ?([^=]+?) ?\3")
_CAPTION = re.compile(
    rf"[*_\[<【]{{0,2}}(?:(?i:supplementary )?(?i:{_FIGURES})\s?"
    r"(?:[A-Z]?[-.]?\d{1,3}(?:[-.–]\d{1,3})*+[a-zA-Z]?|[IVX]{1,5}\b)[*_\]>】]{0,2}"
    r"(?:(?P<mark>\s?[:：|]|\.(?!\S)|\.[*_]|\s[-–—]\s|—|\Z)|\s+(?P<next>\S))"
    rf"|(?i:{_CREDITS})(?i: credits?)?\s?[:：]|\d{{1,3}}\. (?:ábra|táblázat)[:.])"
)
_LEADER = re.compile(r"(?:[.·…_] ?){4}\s*+(?:\d{1,4}(?:[,–-] ?\d{1,4})*+|[ivxlc]{1,7}|[A-Z]-\d+)\Z")
_PAGE_NUMBER = re.compile(r"[\s.]\d{1,4}\Z")
_ANCHOR_LINK = re.compile(r"(?:[\d.]+\s+)?[*_]*\[[^\n]{1,200}\]\(#[^\s)]*\)[*_]*")
_LABEL = re.compile(
    r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?\s+(?:- )?)?(?:\*\*)?"
    r"(#?[^\W\d_][\w#'’.&/-]{0,24}(?: [\w#'’.&/-]{1,24}){0,4}?)"
    r"(?: ?[\[(][^\n()\[\]]{1,80}[\])])?(?:\*\*)? ?(?::(?:\*\*)?\s|：)"
)
_SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?(?!\d)|https?://|www\.|\bdoi\b|\bISBN\b|\bpp\. ?\d")
_CITED_AUTHOR = re.compile(
    r"(?:\[[\w+.,& -]{1,30}\]\s+|\d{1,3}[.)]\s+)?"
    r"(?:[^\W\d][\w'’-]{1,30},? (?:[A-ZА-Я]\.|[A-Z]{1,3}[,.])"
    r"|(?<=\s)(?:[A-ZА-Я]\. ?){1,3}\w[\w'’-]+(?:[,.]| and | et al))"
)
_PUNCTUATION = re.compile(r"[.,;:()\[\]/，。：（）「」『』《》]")

_TAIL = 40  # characters, within which an end is looked for
TITLE_CHARACTERS, LONGEST_HEADING = 150, 250  # one that is guessed, and one that is marked
_TITLE_WORDS, _STYLED_TITLE_WORDS = 9, 16
_CHARACTERS_A_WORD = 2.5  # in a script without spaces
_CITATION_CHARACTERS = 700


def has_word(text: str) -> bool:
    return _WORD.search(text) is not None


def word_count(text: str, characters_a_word: float = _CHARACTERS_A_WORD) -> float:
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text))
    return max(len(text.split()), unspaced / characters_a_word)


def ends_sentence(text: str) -> bool:
    return text.endswith(".") or _SENTENCE_END.search(text[-_TAIL:]) is not None


def is_unfinished(line: str) -> bool:
    """Whether its last mark or word needs more to follow."""
    last = line[-_TAIL:].rpartition(" ")[2]
    return last.endswith(tuple(",;-–—(/=+&，、；")) or last in _LINKING_WORDS


def opens_sentence(line: str) -> bool:
    """Whether its capital can have no other cause: `The pump`, but not `The Times`."""
    first, _, rest = line[:_TAIL].partition(" ")
    return first in _OPENING_WORDS and rest[:1].islower()


def section_depth(text: str) -> int:
    """2 for `2.1 Pumps`, 1 for `Chapter 2` or `IV. Pumps`, and 0 with no number."""
    number = _NUMBERED.match(text)
    if not number:
        return 0
    may_be_quantity = number[0].count(".") < 2  # as in `3.5 bar`
    if may_be_quantity and text[number.end() : number.end() + 1].islower():
        return 0
    return (number["dotted"] or "").count(".") + 1


def unnumbered(text: str) -> str:
    number = _NUMBERED.match(text)
    return text[number.end() :] if number else text


def has_title_case(text: str) -> bool:
    """Whether every longer word has a capital."""
    words = [word for word in _LETTERS.findall(text) if len(word) > 3]
    return bool(words) and all(word[0].isupper() or word in _LINKING_WORDS for word in words)


def is_title(text: str) -> bool:
    """Whether these words could be a heading. What stands around them must decide."""
    if len(text) > TITLE_CHARACTERS:
        return False
    text = text.strip("*_")
    is_numbered = (depth := section_depth(text)) > 0
    if not (words := unnumbered(text) if is_numbered else text):
        return is_numbered
    if depth > 1:
        words = words.removesuffix("?")
    if ends_sentence(words):  # only as in `3. Source Code.`
        is_short = word_count(words) < _TITLE_WORDS
        return is_numbered and is_short and words.endswith(".") and has_title_case(words)
    first = words.lstrip("\"'“„«‘¿¡`")[:1]
    if (depth < 2 and (not first.isalnum() or first.islower())) or not _LETTERS.search(words):
        return False
    if words.endswith((":", "：")) or is_unfinished(words) or _INNER_END.search(words):
        return False
    if words.count(")") != words.count("("):
        return False
    is_styled = is_numbered or has_title_case(words)
    return word_count(words) <= (_STYLED_TITLE_WORDS if is_styled else _TITLE_WORDS)


def signed_heading(line: str) -> tuple[int, int, int] | None:
    """The start, end and level of the words in `## Pumps` or `== Pumps ==`."""
    if line[0] not in "#=" or len(line) > LONGEST_HEADING:
        return None
    # In token form, `# 5 million was spent .` opens with a pound sign.
    if not (signs := _SIGNED.fullmatch(line)) or line.endswith(" ."):
        return None
    words = 2 if signs[1] else 4
    return *signs.span(words), len(signs[words - 1])


def title_key(text: str) -> str:
    """The same for a heading and for its line in the contents."""
    words = unnumbered(text.strip("*_ \t")[:TITLE_CHARACTERS])
    paged = _PAGE_NUMBER.search(words)
    return "".join(_WORD.findall(words[: paged.start()] if paged else words)).lower()


def is_contents_title(text: str) -> bool:
    return len(text) <= _TAIL and title_key(text) in _CONTENTS_KEYS


def is_references_title(text: str) -> bool:
    return len(text) <= _TAIL and title_key(text) in _REFERENCES_KEYS


_CONTENTS_KEYS = frozenset(map(title_key, _CONTENTS_TITLES))
_REFERENCES_KEYS = frozenset(map(title_key, _REFERENCES_TITLES))


def is_contents_line(line: str) -> bool:
    """Dots that lead to a page number, or a Markdown link within the document."""
    if line.endswith((")", "*", "_")):
        return _ANCHOR_LINK.fullmatch(line.strip()) is not None
    return line[-1:].isalnum() and _LEADER.search(line[-_TAIL:]) is not None


def is_caption(text: str) -> bool:
    """`Figure 2: The seal` and `Table 1 Costs`, but not `Table 1 shows the costs.`"""
    if not (label := _CAPTION.match(text)) or text[0].islower():
        return False
    if not (following := label["next"]):
        return True
    is_phrase = len(text) <= TITLE_CHARACTERS and not ends_sentence(text)
    return following.isupper() or (is_phrase and following.isalpha() and not following.islower())


def label_of(line: str) -> str | None:
    """What stands before a colon near the start: a speaker, or a field's name."""
    if ":" not in line[:TITLE_CHARACTERS] and "：" not in line[:_TAIL]:
        return None
    label = _LABEL.match(line)
    return label[1] if label else None


def is_field_name(label: str) -> bool:
    return label.lower() in _FIELDS


def may_be_citation(text: str) -> bool:
    """A year or an address, among more punctuation than prose has."""
    opening = text[:_CITATION_CHARACTERS]
    marks = len(_PUNCTUATION.findall(opening))
    is_one_sentence = opening.find(".") == len(opening) - 1
    return (
        4 * marks >= word_count(opening) and not is_one_sentence and bool(_SOURCE.search(opening))
    )


def is_citation(text: str) -> bool:
    """One that needs no heading above it, since it opens with a name and initials."""
    return _CITED_AUTHOR.match(text) is not None and may_be_citation(text)
