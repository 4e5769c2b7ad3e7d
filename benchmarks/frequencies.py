"""Make the shipped lists of common stems from wordfreq: python -m benchmarks.frequencies"""

import math
import zipfile
from collections import Counter

import wordfreq

from latsum.languages import LANGUAGES
from latsum.models.expect.frequencies import BANDS, band_of
from latsum.models.shipped import FREQUENCIES
from latsum.rouge.terms import stemmer, words

# Where wordfreq has another code. Its Serbian is in Latin letters only.
CODES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh"}
# Its Korean lists morphemes, where our words lie between spaces.
UNSUITED = {"ko"}


def lines(language: str) -> str:
    shares, stem = Counter[str](), stemmer(language)
    for entry, share in wordfreq.get_frequency_dict(CODES.get(language, language), "small").items():
        for word in words(entry, language):
            if not any(map(str.isdigit, word)):
                shares[stem(word)] += share
    bands: list[list[str]] = [[] for _ in range(BANDS)]
    total = shares.total()
    for each, share in sorted(shares.items()):
        if (band := band_of(math.log10(share / total) + 9)) is not None:
            bands[band].append(each)
    return "\n".join(map(" ".join, bands))


def main() -> None:
    listed = wordfreq.available_languages("small")
    with zipfile.ZipFile(FREQUENCIES, "w") as lists:
        for language in sorted(LANGUAGES.keys() - UNSUITED):
            if CODES.get(language, language) in listed:
                # A bare ZipInfo has a fixed date, so the file's bytes repeat.
                lists.writestr(
                    zipfile.ZipInfo(f"{language}.txt"), lines(language), zipfile.ZIP_DEFLATED
                )


if __name__ == "__main__":
    main()
