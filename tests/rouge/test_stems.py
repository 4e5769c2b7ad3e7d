"""Our stems against the script's own subroutine."""

import random
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from latsum.rouge import perl
from latsum.rouge.stems import irregular_forms, release_file, stem

SUFFIXES = """s es ies sses ss ed eed ing y ly e ll at bl iz ational tional enci ancy izer bly ally
    ently ely ously ization ation ator alism iveness fulness ousness ality ivity bility logy icate
    ative alize icity ical ful ness al ance ence er ic able ible ant ement ment ent sion tion ion ou
    ism ate ity ous ive ize"""

# Runs the script on one pair, which loads its tables, and then borrows its subroutine. The script
# unties the WordNet table as it ends.
STEM_EACH_LINE = r"""
    my $script = shift;
    do $script; die $@ if $@;
    tie %exceptiondb, 'DB_File', 'WordNet-2.0.exc.db';
    while (my $word = <STDIN>) {
        chomp $word;
        print "stem=", (length $word > 3 ? MorphStem($word) : $word), "\n";
    }
"""


def assert_same_stems(words, folder):
    perl._write_inputs(folder, ["a"], [["a"]])
    command = ["perl", f"-I{Path(perl.__file__).parent}", "-MStockPerl", "-e", STEM_EACH_LINE]
    command += [release_file("ROUGE-1.5.5.pl"), "-e", ".", "-z", "SPL", "list"]
    output = subprocess.check_output(command, input="\n".join(words), cwd=folder, text=True)
    official = re.findall("^stem=(.*)", output, re.M)
    assert {word: stem(word) for word in words} == dict(zip(words, official, strict=True))


def test_made_up_words(tmp_path):
    rng, suffixes = random.Random(0), SUFFIXES.split()
    words = [
        "".join(rng.choices("aeiouyybltszwxn1", k=rng.randint(1, 6)))
        + "".join(rng.choices(suffixes, k=rng.randint(0, 3)))
        for _ in range(30_000)
    ]
    assert_same_stems(words, tmp_path)


def test_wordnet_forms(tmp_path):
    assert len(irregular_forms()) == 5930
    assert_same_stems(list(irregular_forms()), tmp_path)


@pytest.mark.slow
def test_words_of_the_news(cnndm, tmp_path):
    articles = pd.read_parquet(cnndm / "validation.parquet")["article"]
    assert_same_stems(sorted(set(re.findall("[a-z0-9]+", " ".join(articles)))), tmp_path)
