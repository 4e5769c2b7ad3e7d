"""Texts that share no passage by chance."""

import random
import string

LATIN, CYRILLIC = string.ascii_lowercase, "абвгдежзиклмнопрстуфхцчшэюя"


def prose(seed, words, letters=LATIN):
    lottery = random.Random(seed)
    return " ".join(
        "".join(lottery.choices(letters, k=lottery.randint(2, 8))) for _ in range(words)
    )
