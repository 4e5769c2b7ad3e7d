import pytest

from latsum.corpus.copies import CopyFinder
from tests.corpus.made_up import CYRILLIC, LATIN, prose


def originals(documents, summaries=None):
    finder = CopyFinder()
    for number, document in enumerate(documents):
        finder.add(document, summaries[number] if summaries else f"Summary {number}")
    return finder.originals()


def every_20th_word_changed(text):
    return " ".join("x" if n % 20 == 19 else word for n, word in enumerate(text.split()))


@pytest.mark.parametrize("words", [20, 100, 3000])
@pytest.mark.parametrize("letters", [LATIN, CYRILLIC])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: f"Updated 4 May. {text}",
        lambda text: f"{text} Read more.",
        lambda text: text.upper().replace(" ", " ,\n"),
        lambda text: text[: len(text) * 3 // 4],
        lambda text: text[len(text) // 2 :] + text[: len(text) // 2],
        every_20th_word_changed,
    ],
    ids=["prefix", "suffix", "respelt", "cut", "reordered", "edited"],
)
def test_an_edited_copy_joins_its_original_and_nothing_else(words, letters, edit):
    documents = [prose(seed, words, letters) for seed in range(5)]
    assert originals(documents + list(map(edit, documents))) == [0, 1, 2, 3, 4] * 2


def test_a_script_without_spaces_needs_no_words():
    signs = "".join(map(chr, range(0x4E00, 0x5000)))
    documents = [prose(seed, 30, signs).replace(" ", "") for seed in range(5)]
    assert originals(documents + [f"五月四日更新。{text}" for text in documents]) == [*range(5)] * 2


@pytest.mark.parametrize(("count", "footer_words"), [(6, 100), (15, 400), (60, 400)])
def test_boilerplate_joins_no_documents_and_hides_no_copies(count, footer_words):
    footer = prose("footer", footer_words)
    documents = [f"{prose(seed, 50)} {footer}" for seed in range(count)]
    assert originals(documents) == [*range(count)]
    copies = [f"Updated 4 May. {text}" for text in documents]
    assert originals(documents + copies) == [*range(count)] * 2


def test_documents_from_one_template_are_not_copies_for_sharing_a_name():
    first, second, third = (prose(part, 30) for part in "abc")
    documents = [f"{first} {prose(n // 2, 2)} {second} {n % 2} {third}" for n in range(40)]
    assert originals(documents) == [*range(40)]


def test_passages_shared_with_neighbours_make_no_chain():
    documents = [" ".join(prose(part, 60) for part in (n, f"own {n}", n + 1)) for n in range(30)]
    assert originals(documents) == [*range(30)]


def test_a_digest_does_not_join_the_documents_that_it_quotes():
    documents = [prose(seed, 100) for seed in range(4)]
    assert originals([*documents, " ".join(documents)]) == [*range(5)]


def test_many_versions_of_a_document_are_not_taken_for_boilerplate():
    versions = [f"Updated at {minute}. {prose(0, 100)}" for minute in range(300)]
    assert originals(versions, ["The same summary"] * 300) == [0] * 300
    assert originals(versions[:12]) == [0] * 12
    assert originals(versions[:1] * 300) == [0] * 300


def test_the_same_summary_alone_makes_no_copy():
    documents = ["It failed.", "It rained.", *(prose(seed, 40) for seed in range(20))]
    assert originals(documents, ["No summary"] * 22) == [*range(22)]
