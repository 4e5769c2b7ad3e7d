"""The languages that latsum reads, which splitting, stemming and ROUGE must agree on."""

import re
import unicodedata

from latsum.errors import LatsumError

# ISO 639-1 codes and names. Snowball knows its stemmers by these names.
# fmt: off
STEMMED = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian", "ne": "nepali",
    "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish",
}
BY_CHARACTER = {"ja": "japanese", "zh": "chinese"}
LANGUAGES = STEMMED | BY_CHARACTER | {
    "af": "afrikaans", "am": "amharic", "as": "assamese", "az": "azerbaijani", "be": "belarusian",
    "bg": "bulgarian", "bn": "bengali", "br": "breton", "bs": "bosnian", "cy": "welsh",
    "eo": "esperanto", "fo": "faroese", "fy": "frisian", "gd": "gaelic", "gl": "galician",
    "gu": "gujarati", "ha": "hausa", "he": "hebrew", "hr": "croatian", "ht": "haitian",
    "ig": "igbo", "is": "icelandic", "jv": "javanese", "ka": "georgian", "kk": "kazakh",
    "kn": "kannada", "ko": "korean", "ku": "kurdish", "ky": "kyrgyz", "la": "latin",
    "lb": "luxembourgish", "lv": "latvian", "mg": "malagasy", "mi": "maori", "mk": "macedonian",
    "ml": "malayalam", "mn": "mongolian", "mr": "marathi", "ms": "malay", "mt": "maltese",
    "oc": "occitan", "om": "oromo", "or": "odia", "pa": "punjabi", "ps": "pashto", "qu": "quechua",
    "rn": "kirundi", "rw": "kinyarwanda", "sd": "sindhi", "si": "sinhala", "sk": "slovak",
    "sl": "slovene", "so": "somali", "sq": "albanian", "sw": "swahili", "te": "telugu",
    "tg": "tajik", "ti": "tigrinya", "tk": "turkmen", "tl": "tagalog", "tt": "tatar",
    "ug": "uyghur", "uk": "ukrainian", "ur": "urdu", "uz": "uzbek", "vi": "vietnamese",
    "xh": "xhosa", "yi": "yiddish", "yo": "yoruba", "zu": "zulu",
}
_UNSPACED = {
    "bo": "tibetan", "dz": "dzongkha", "km": "khmer", "lo": "lao", "my": "burmese", "th": "thai",
}
# fmt: on
# ISO's code for an undetermined language. It has all its letters, but no stems or abbreviations.
OTHER = "und"
# Ranges for a character class, of scripts that put no spaces between words.
UNSPACED_ALPHABETS = "\u0e00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese and Khmer
KANA = "\u3040-\u30ff\uff66-\uff9f"
CHARACTER_SCRIPTS = f"{KANA}\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED_SCRIPTS = UNSPACED_ALPHABETS + CHARACTER_SCRIPTS
_OTHER_NAMES = {name: code for code, name in (LANGUAGES | _UNSPACED).items()} | {"nb": "no"}
# Soft hyphens, word joiners and Armenian's stress, question and exclamation marks part no word.
_WITHIN_WORDS = re.compile("[\xad\u2060\u055b\u055c\u055e]")


def check_language(code: str) -> str:
    """The code, if latsum reads that language."""
    if not isinstance(code, str):
        raise LatsumError(f"The language is {code!r}. Give a code such as 'en' or 'de'.")
    if code in LANGUAGES or code == OTHER:
        return code
    base = code.strip().lower().replace("_", "-").partition("-")[0]
    meant = _OTHER_NAMES.get(base, base)
    if meant in _UNSPACED:
        raise LatsumError(
            f"{_UNSPACED[meant].title()} is written without spaces between words, "
            "and latsum cannot find the words of such a script."
        )
    choices = f"Choose from {', '.join(sorted(LANGUAGES))}, or {OTHER} for any other."
    fix = f"Use {meant!r}." if meant in LANGUAGES else choices
    raise LatsumError(f"latsum has no language {code!r}. {fix}")


def lower_case(text: str, language: str) -> str:
    """Lower case, in which a word has one spelling however it was typed."""
    text = unicodedata.normalize("NFC", _WITHIN_WORDS.sub("", text))
    if language == "tr":
        text = text.replace("I", "ı")
    # Python would give `İ` a second dot, and takes one of the apostrophes for a letter.
    return text.replace("İ", "i").replace("ʼ", "'").lower()
