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


def test_hashing_changes_no_id():
    plain, text = (
        Vocabulary([*SPECIAL_WORDS, "the", "насос", "4711"]),
        "the yak 4711 насос yak <END>",
    )
    assert plain.hashed().encode(text) == plain.encode(text)
    longer = [each.extended(["the", "yak"]) for each in (plain, plain.hashed())]
    assert [each.encode(text) for each in longer] == [[4, 7, 6, 5, 7, 3]] * 2


def test_two_vocabularies_give_one_word_different_hashes():
    one, other = (Vocabulary(["pump", word]).hashed() for word in ("seal", "valve"))
    assert set(one.entries).isdisjoint(other.entries)
