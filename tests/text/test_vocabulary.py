from collections import Counter

from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary, commonest_words


def test_the_commonest_words_come_first_with_ties_in_alphabetical_order():
    counts = Counter({"seal": 2, "pump": 2, "the": 9, "hall": 1, "water": 2})
    assert commonest_words(counts, 3, 1) == [*SPECIAL_WORDS, "the", "pump", "seal"]
    assert commonest_words(counts, 9, 3) == [*SPECIAL_WORDS, "the"]


def test_unlisted_words_keep_their_identity_past_the_end():
    vocabulary = Vocabulary([*SPECIAL_WORDS, "the", "pump"])
    the, zebra, pump, yak, zebra_again = vocabulary.encode("the zebra pump yak zebra")
    assert (the, pump, len(vocabulary)) == (4, 5, 6)
    assert zebra == zebra_again != yak
    assert min(zebra, yak) >= 6
