import random
import re

import pyarrow.parquet as pq
import pytest

from latsum.text.tokenize import is_tokenized, tokenize_document, tokenize_reference

RAW = 'The pump failed on Monday. "It isn\'t safe," Dr. Vale said. Crews came, and left.'
TOKENIZED = "the pump failed on monday . `` it is n't safe , '' dr. vale said . crews came ."
BYLINE = "By . Sam Example . PUBLISHED: . 09:00 EST, 1 May 2013 . | . "
PIECES = [
    *[
        "pump",
        "Seal",
        "The",
        "don't",
        "can’t",
        "cannot",
        "U.S.",
        "Dr.",
        "By",
        "é",
        "3.5",
        "1.",
        "s",
    ],
    *"""..,!?;:'"“”()-*#|/&…—•`\n\n\r\t\xa0\u2028\u200b\ufeff\x00\x1c\x85""",
    *" " * 20,
]


def random_texts(count):
    rng = random.Random(0)
    return ["".join(rng.choices(PIECES, k=rng.randrange(60))) for _ in range(count)]


def rouge_tokens(text):
    return re.findall("[a-z0-9]+", text)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([TOKENIZED], True),
        (["", "it rained ."], True),
        ([TOKENIZED] * 500 + ["a stray Â ."], True),
        ([RAW], False),
        ([RAW.lower()], False),
        (["it rained. we left."], False),
        ([BYLINE + RAW], False),
        ([(BYLINE + RAW).lower()], False),
        (["The pump failed . Crews came ."], False),
        ([TOKENIZED] * 500 + [RAW] * 500, False),
        (["no marks at all"], False),
        ([], False),
    ],
)
def test_is_tokenized(texts, expected):
    assert is_tokenized(texts) is expected


def test_tokenized_text_is_split_at_end_tokens_and_line_breaks():
    text = " mr. li paid 3.5 ... `` why ? ! '' ) he  asked . ' a\xa0b\r\n\n'' next .x . "
    assert [s.tokens for s in tokenize_document(text, tokenized=True)] == [
        "mr. li paid 3.5 ... `` why ? ! '' )",
        "he asked . '",
        "a b",
        "'' next .x .",
    ]


def naive_split(text):
    sentences = []
    for line in text.split("\n"):
        current, ended = [], False
        for token in line.split():
            if ended and token not in (".", "!", "?", "''", "'", ")"):
                sentences.append(current)
                current, ended = [], False
            current.append(token)
            ended = ended or token in (".", "!", "?")
        sentences.append(current)
    return [" ".join(sentence) for sentence in sentences if sentence]


def test_tokenized_split_equals_a_naive_one():
    for text in random_texts(2000):
        sentences = tokenize_document(text, tokenized=True)
        assert [s.tokens for s in sentences] == naive_split(text)
        assert all(" ".join(text[s.start : s.end].split()) == s.tokens for s in sentences)


def test_real_corpus_passes_through(cnndm):
    batch = next(pq.ParquetFile(cnndm / "validation.parquet").iter_batches(200))
    articles = batch["article"].to_pylist()
    assert is_tokenized(articles)
    for article in articles:
        sentences = tokenize_document(article, tokenized=True)
        assert [token for s in sentences for token in s.tokens.split(" ")] == article.split()


def test_raw_sentences_keep_their_source():
    text = RAW + " R&D paid €4,200 (net) for “Model-X”."
    sentences = tokenize_document(text, tokenized=False)
    assert [(tokens, text[start:end]) for tokens, start, end in sentences[1::2]] == [
        ("`` it is n't safe , '' dr. vale said .", '"It isn\'t safe," Dr. Vale said.'),
        ("r&d paid $ 4,200 ( net ) for `` model-x '' .", "R&D paid €4,200 (net) for “Model-X”."),
    ]


def test_raw_text_loses_no_letter_and_spans_are_ordered():
    for text in random_texts(2000):
        sentences = tokenize_document(text, tokenized=False)
        position = 0
        for tokens, start, end in sentences:
            source = text[start:end]
            assert position <= start < end
            assert source == source.strip()
            assert tokens.split(" ") == tokens.split()
            assert any(map(str.isalnum, tokens))
            assert "".join(rouge_tokens(tokens)) == "".join(rouge_tokens(source.lower()))
            position = end
        kept = "".join(rouge_tokens(" ".join(s.tokens for s in sentences)))
        assert kept == "".join(rouge_tokens(text.lower()))


@pytest.mark.parametrize("tokenized", [False, True])
def test_the_same_text_gets_the_same_rouge_tokens_as_a_reference(tokenized):
    for text in random_texts(2000):
        document = " ".join(s.tokens for s in tokenize_document(text, tokenized=tokenized))
        reference = tokenize_reference(text, tokenized=tokenized)
        assert rouge_tokens(" ".join(reference)) == rouge_tokens(document)
        assert all(any(map(str.isalnum, sentence)) for sentence in reference)


@pytest.mark.parametrize(
    ("text", "tokenized"),
    [
        ("Pump fails\nPlant reopens Friday", False),
        ("Pump fails .\nPlant reopens Friday .", False),
        ("Pump fails.\r\n\r\n.\r\nPlant reopens Friday.\r\n", False),
        ("- Pump fails\n- Plant reopens Friday", False),
        ("Pump fails. Plant reopens Friday.\n", False),
        ("Pump fails . Plant reopens Friday .", False),
        ("pump fails\n.\nplant  reopens friday .\n", True),
    ],
)
def test_two_highlights(text, tokenized):
    assert tokenize_reference(text, tokenized=tokenized) == [
        "pump fails .",
        "plant reopens friday .",
    ]


def test_a_highlight_among_several_is_not_split_and_keeps_its_end_mark():
    assert tokenize_reference(
        'It failed. Why?\nHe said "no"\nIt is in the U.S.', tokenized=False
    ) == [
        "it failed . why ?",
        "he said `` no ''",
        "it is in the u.s. .",
    ]


ODD = ["!", '.")', "\n", " ", "a.", "a-", "'", "1,", "! ", "By . ", "http://", "a", "n't", "- \n"]
ODD += ["a (", "[a](", ".[1]", ".1", '."A', "。“", "「", "`a ", "a A. "]


@pytest.mark.parametrize("size", [10_000, pytest.param(500_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("unit", ODD)
def test_long_odd_input_is_read_to_the_end(unit, size):
    text = f"It began. Then {unit * (size // len(unit))} it ended."
    for tokenized in (False, True):
        assert tokenize_document(text, tokenized=tokenized)[-1].end == len(text)


def test_a_tokenized_reference_on_one_line_is_split_only_if_its_corpus_lacks_breaks():
    line, options = "pump fails . plant reopens", {"tokenized": True, "may_lack_breaks": True}
    assert tokenize_reference(line, **options) == ["pump fails .", "plant reopens ."]
    assert tokenize_reference(f"{line}\nno", **options) == [f"{line} .", "no ."]
    assert tokenize_reference(line, tokenized=True) == [f"{line} ."]
