import subprocess
import sys
import unicodedata

import pytest

from latsum.text.detection import detect_language
from latsum.text.tokenize import split_sentences

GERMAN = "Am 3. Mai fiel die Pumpe aus. Die Ursache war z. B. ein defektes Ventil."
ENGLISH = "The pump failed on Monday. Crews found a cracked seal."


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ([GERMAN], "de"),
        ([GERMAN.lower()], "de"),
        ([GERMAN.upper()], "de"),
        (["Bär fällt", "Bür füllt"], "de"),
        (["Насос сломался 5 мая.", "Кошка спала 5 часов."], "ru"),
        (["تعطلت المضخة"], "ar"),
        (["La pompe est en panne."], "fr"),
        (["El niño comió.", "La niña comió."], "es"),
        (["펌프가 고장났다"], "ko"),
        (["水泵周一坏了。"], "zh"),
        (["水 泵 坏 了"], "zh"),
        (["我们用Kubernetes和TensorFlow部署模型。"], "zh"),
        (["東京都知事選挙、現職が再選"], "ja"),
        (["Máy bơm bị hỏng vào thứ Hai"], "vi"),
        (["Насос зламався у понеділок, і його відремонтували."], "uk"),
    ],
)
def test_a_few_words_are_enough(texts, language, form):
    assert detect_language([unicodedata.normalize(form, text) for text in texts]) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "...",
        "café",
        "naïve café résumé",
        "Pump fails\nPlant reopens Friday",
        "José Müller met Zoë in São Paulo.",
        "josé mourinho praises cesc fàbregas , césar azpilicueta",
        "borussia dortmund beat eintracht frankfurt 2-0 .",
        "Values α = 3, β = 4",
        "Peking (北京) is large.",
        "A word for pump is насос.",
        "lone \ud800 surrogate \x00 é",
        " ".join(f"w{number}" for number in range(5000)),
    ],
    ids=range(13),
)
def test_english_and_what_is_no_language_stay_english(text):
    assert detect_language([text]) == "en"


def test_most_of_the_text_decides_and_not_its_start():
    assert detect_language([f"{ENGLISH} " * 400 + f"{GERMAN} " * 4000]) == "de"
    rows = [f"{row} {text}" for row, text in enumerate([GERMAN] * 300 + [ENGLISH] * 3000)]
    assert detect_language(rows) == "en"
    assert detect_language([]) == "en"


def test_a_language_without_rules_is_still_split():
    text = "Насос зламався у понеділок. Його відремонтували."
    assert split_sentences(text, detect_language([text])) == [(0, 27), (28, 48)]


def test_plain_english_does_not_wait_for_the_library():
    code = (
        "import sys; from latsum.text.detection import detect_language;"
        f"detect_language([{ENGLISH!r}]); sys.exit('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
