import random
import re
from itertools import pairwise

import pytest

from latsum.rouge.encoding import number_words

ALPHABET = " 0123456789abcdefghijklmnopqrstuvwxyz"


def check(text):
    numbers, line_starts, _, spellings = number_words(text)
    lines = [[spellings[n] for n in numbers[a:b]] for a, b in pairwise(line_starts)]
    plain = [re.findall("[A-Za-z0-9]+", line) for line in text.split("\n")[:-1]]
    assert lines == [[word.lower() for word in line] for line in plain]
    assert len(set(spellings)) == len(spellings)


@pytest.mark.parametrize("seed", range(20))
def test_the_words_are_those_of_a_regular_expression(seed):
    draw = random.Random(seed)
    pieces = ["a", "B", "0", "zzzzzzzzzzz", " ", "-", "\n", "é", "\u212a", "\x80", "😀"]
    check("".join(draw.choices(pieces, k=seed * 50)) + "\n")


def test_more_distinct_words_than_prose_has():
    check(" ".join(map(str, range(100_000))) + "\n")


def test_words_whose_keys_collide_stay_apart():
    def spelt(number):
        return spelt(number // 37) + ALPHABET[number % 37] if number else ""

    start = sum(20 * 37**place for place in range(14))
    words = (spelt(start % 2**63 + turn * 2**63) for turn in range(200))
    colliding = [word for word in words if " " not in word]
    assert len(colliding) > 50
    check(" ".join(colliding * 2) + "\n")
