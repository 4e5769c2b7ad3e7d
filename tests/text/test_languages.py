import random
import unicodedata

import pytest

from latsum.errors import LatsumError
from latsum.languages import STEMMED, check_language
from latsum.rouge.terms import stemmer, words
from latsum.text.scripts import check_scripts
from latsum.text.tokenize import split_sentences, tokenize_document, tokenize_reference

# Model-written. `|` parts the sentences; the two words are forms of one word.
EXAMPLES = {
    "ar": ("هل جاء د. أحمد؟|نعم، جاء اليوم.|انتهى العمل.", "الكتاب كتاب"),
    "ca": ("El Sr. Puig va arribar.|Plovia molt.", "gats gat"),
    "cs": ("Dne 3. května přišel Ing. Novák.|Pršelo.", "hradu hrady"),
    "da": ("Den 3. maj kom bl.a. hr. Jensen.|Det regnede.", "huset huse"),
    "de": ("Am 3. Mai kam Dr. Weber.|Es regnete.", "Häuser Haus"),
    "el": ("Τι κάνεις;|Ο κ. Νίκος ήρθε.|Βρέχει.", "ΔΡΟΜΟΣ δρόμοι"),
    "en": ("Dr. Vale came.|It rained.", "children child"),
    "es": ("¿Vino el Sr. Gómez?|¡Sí!|Llovía en EE. UU. ayer.", "casas casa"),
    "et": ("Hr. Tamm tuli 3. mail.|Sadas vihma.", "raamatud raamatut"),
    "eu": ("Gaur 3. solairura igo da.|Euria ari du.", "mendiak mendian"),
    "fa": ("آیا او آمد؟|بله، او آمد.|باران بارید.", "کتاب\u200cها کتاب"),
    "fi": ("Hän tuli 3. toukokuuta esim. Turusta.|Satoi.", "talossa talosta"),
    "fr": ("M. Dupont est là.|« Viens ! » dit-il.|« Non. »|Quoi ?|Il part.", "chevaux cheval"),
    "ga": ("Tháinig an Dr. Ó Sé inné.|Bhí sé fliuch.", "bhád bád"),
    "hi": ("डॉ. शर्मा आए।|बारिश हुई।", "किताबें किताबों"),
    "hu": ("2020. május 3. után II. Rákóczi jött.|Esett.", "házban házak"),
    "hy": ("Պոմպը փչացավ։|Անձրև եկավ:|Վերջ։", "գրքեր գրքերում"),
    "id": ("Bpk. Budi tinggal di Jl. Merdeka.|Hujan turun.", "bukunya buku"),
    "it": ("Il dott. Rossi non c'è.|Pioveva.", "libri libro"),
    "lt": ("Atvyko doc. Petraitis.|Lijo.", "namas namai"),
    "ne": ("डा. शर्मा आउनुभयो।|पानी पर्यो।", "किताबहरू किताब"),
    "nl": ("Dhr. Jansen kwam o.a. Piet halen.|Het regende.", "boeken boek"),
    "no": ("Den 17. mai kom f.eks. Berg kl. 8.|Det regnet.", "bilen biler"),
    "pl": ("Prof. Nowak był np. w Łodzi w 1990 r.|Padało.", "domami domach"),
    "pt": ("A Sra. Silva chegou.|Chovia.", "casas casa"),
    "ro": ("Dl. Popescu stă pe str. Mare.|Ploua.", "casele casa"),
    "ru": ("В 1990 г. А. С. Иванов жил в г. Туле.|Он уехал в 1995 г.|Шёл снег.", "насосы насосом"),
    "sr": ("Проф. Илић је дошао 3. маја.|Padala je kiša.", "градови gradovima"),
    "sv": ("Han såg t.ex. Lund kl. 5.|Det regnade.", "bilen bilar"),
    "ta": ("திரு. குமார் வந்தார்.|மழை பெய்தது.", "புத்தகங்கள் புத்தகம்"),
    "tr": ("Doç. Dr. Ali 2. Dünya Savaşı'nı anlattı.|Yağmur yağdı.", "IŞIKLARDA ışıklar"),
}
OTHERS = sorted(STEMMED.keys() - {"en"})


def sentences(text, language, **options):
    return [text[start:end] for start, end in split_sentences(text, language, **options)]


def tokens(text, language, tokenized=False):
    return [s.tokens for s in tokenize_document(text, tokenized=tokenized, language=language)]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("language", STEMMED)
def test_every_language_is_split_and_stemmed(language, form):
    text, forms = (unicodedata.normalize(form, each) for each in EXAMPLES[language])
    assert sentences(text.replace("|", " "), language) == text.split("|")
    first, second = words(forms, language)
    assert first != second
    assert stemmer(language)(first) == stemmer(language)(second)


@pytest.mark.parametrize(
    "text",
    [
        "Im 19. Jahrhundert war das anders.|Es war 1990.|Der 2. Weltkrieg war vorbei.",
        "Er wurde 3.|Dann kam Heinrich IV.|Er traf Friedrich II. von Preußen.",
        "Um 600 v. Chr. lebten dort z. B. Kelten, d.h. Bauern.|J. S. Bach kam am 3. 5. 1720.",
        "„Geh weg!“, rief er.|Sie sagte: „Nein.“|»Gut.«|»Bis bald.«",
        "Siehe Abb. 2 und Art. 5.|Das ist seine Art.|Sie kam 1990.",
        "Sie kam 1990.|1991 kam er.[3]|Mehr steht auf heise.de dazu.",
        "Am 3.\nMai fiel die\nPumpe aus.|Es regnete …|Ende",
        "am 3. mai fiel die pumpe aus.|es regnete.",
        "am 3. mai sagte er `` nein . ''|es regnete .",
    ],
)
def test_german_sentences(text):
    assert sentences(text.replace("|", " "), "de") == text.split("|")


def test_layout_ends_sentences_in_other_languages_too():
    text = "# Bericht\n\n- Pumpe kaputt\n- Dichtung neu\n\n1. Erstens\n2. Zweitens"
    expected = ["Bericht", "Pumpe kaputt", "Dichtung neu", "1. Erstens", "2. Zweitens"]
    assert sentences(text, "de") == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Am 3. Mai: „4.200,50 €“ (z.B.).", 'am 3. mai : " 4.200,50 € " ( z.b. ) .'),
        ("de", "Die Ha\u0308u\xadser.", "die häuser ."),
        ("it", "L’acqua e la gonna.", "l' acqua e la gonna ."),
        ("tr", "İzmir ILIK.", "izmir ılık ."),
        ("zh", "5G水泵坏了，3.5巴。", "5g 水 泵 坏 了 ， 3.5 巴 。"),
        ("ja", "ポンプは「OK」だ。", "ポ ン プ は 「 ok 」 だ 。"),
        ("ko", "펌프가 고장났다.", "펌프가 고장났다 ."),
        ("hi", "हिन्दी किताबें।", "हिन्दी किताबें ।"),
    ],
)
def test_tokens(language, text, expected):
    assert tokens(text, language) == tokens(expected, language, tokenized=True) == [expected]


def test_references_get_an_end_mark_only_if_they_lack_one():
    assert tokenize_reference("बारिश हुई। अंत", tokenized=False, language="hi") == [
        "बारिश हुई ।",
        "अंत .",
    ]


@pytest.mark.parametrize("language", ["de", "el", "hi", "tr", "zh"])
def test_splitting_and_tokenizing_keep_every_rouge_word(language):
    pieces = " ".join(EXAMPLES[code][0] for code in OTHERS).replace("|", " ").split()
    pieces += [
        *".!?…।;:\"'„“«»()[]*_-/ʼ\n\t\r\xa0\xad\u200c\u200e\u0301İI",
        "² ",
        "3 ",
        "\n\n",
        "e\u0301",
    ]
    pieces += ["水泵", "ホ\u309aンフ\u309a", *"。！「」．", "펌프"]
    rng = random.Random(language)
    for _ in range(150):
        text = "".join(rng.choice(pieces) + rng.choice(["", " ", " "]) for _ in range(25))
        found = tokenize_document(text, tokenized=False, language=language)
        assert words(" ".join(s.tokens for s in found), language) == words(text, language)
        bounds = [offset for s in found for offset in (s.start, s.end)]
        assert bounds == sorted(bounds)
        assert all(words(s.tokens, language) for s in found)


@pytest.mark.parametrize("piece", [".", ". ", "a", "a.", " ", '."', "3. ", "\u0301"])
def test_long_runs_do_not_stall(piece):
    text = f"Anfang {piece * 30_000} Ende"
    assert sentences(text, "de")[-1].endswith("Ende")
    assert tokens(text, "de")[-1].endswith("ende")


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_sentence_a_line(language):
    text = " One. Two\r\n\n* * *\nthree \n- four"
    assert sentences(text, language, sentence_per_line=True) == ["One. Two", "three", "- four"]
    found = tokenize_document(text, tokenized=False, language=language, sentence_per_line=True)
    assert [sentence.tokens for sentence in found] == ["one. two", "three", "- four"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("zh-TW", "Use 'zh'"),
        ("Korean", "Use 'ko'"),
        ("Thai", "Thai is written without spaces"),
        ("German", "Use 'de'"),
        ("pt_BR", "Use 'pt'"),
        ("nb", "Use 'no'"),
        ("xx", "Choose from af, am"),
    ],
)
def test_other_codes_are_refused(code, message):
    with pytest.raises(LatsumError, match=message):
        check_language(code)


@pytest.mark.parametrize("language", ["uk", "ko", "vi", "zh", "und"])
def test_a_language_without_a_stemmer_keeps_its_words_whole(language):
    assert stemmer(language)("насоси") == "насоси"


def test_an_unspaced_alphabet_is_refused_unless_it_is_a_stray(caplog):
    text = "ปั๊มเสียเมื่อวันจันทร์"
    with pytest.raises(LatsumError, match=r"2 of 3 rows \(a, c\).*without spaces"):
        check_scripts("abc", [[text], ["Pumpe"], ["Pumpe", text]], "de", setting="X")
    check_scripts("ab", [[text], ["Peking (北京) ist groß."]], "en", setting="X")
    [message] = caplog.messages
    assert message.startswith("In 1 of 2 rows (a), a text is in an alphabet without spaces")


def test_text_that_the_official_tokens_discard_gets_a_warning(caplog):
    rows = [["An English preface. " * 200 + "Насос сломался. " * 900], ["Zoë’s café crème"]]
    check_scripts(["\x1b[2J", "b"], rows, "ru", setting="--language")
    assert caplog.messages == []
    check_scripts(["\x1b[2J", "b"], rows, "en", setting="--language")
    [message] = caplog.messages
    assert message.startswith("In 1 of 2 rows ('\\x1b[2J'), most of a text is discarded")
    assert message.endswith("Unicode mode, name the language with --language.")
