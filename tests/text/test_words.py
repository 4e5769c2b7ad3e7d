import tarfile
from collections import Counter
from itertools import islice

import pytest

from latsum.text.tokenize import tokenize_document
from latsum.text.words import tokenize_sentence

CASES = {
    "The pump failed.": "the pump failed .",
    '"Stop," she said, "it\'s hot."': "`` stop , '' she said , `` it 's hot . ''",
    "“Stop,” she said, “it’s hot.”": "`` stop , '' she said , `` it 's hot . ''",
    "He said 'no' (\"twice\").": "he said ` no ' ( `` twice '' ) .",
    "\"'Go,' I said.\"": "`` ` go , ' i said . ''",
    "We can't, won't and cannot; they didn't.": "we ca n't , wo n't and can not ; they did n't .",
    "I'd say you shouldn't've gone.": "i 'd say you should n't 've gone .",
    "The crews' boss, O'Neill, loved the '90s.": "the crews ' boss , o'neill , loved the '90s .",
    "Dr. Vale ran the U.S.-led test.": "dr. vale ran the u.s.-led test .",
    "It was the U.S.'s idea.": "it was the u.s. 's idea .",
    "It shut at 5 p.m.": "it shut at 5 p.m. .",
    "It cost $4,200.50, or 3.5%, at 09:00.": "it cost $ 4,200.50 , or 3.5 % , at 09:00 .",
    "R&D paid €4,200 and £5.": "r&d paid $ 4,200 and # 5 .",
    "It fell to -5 in 2013/14": "it fell to -5 in 2013/14",
    "Wait...what--now—really…": "wait ... what -- now -- really ...",
    "(CNN)A [big] leak?!": "( cnn ) a [ big ] leak ?!",
    "It opened in 1820.[1][2]": "it opened in 1820 . [ 1 ] [ 2 ]",
    "It opened.¹": "it opened . ¹",
    "_It is shut._": "_it is shut . _",
    "We're gonna go, I cannot,  so gimme.": "we 're gon na go , i can not , so gim me .",
    "Tag #pumps or @crew.": "tag #pumps or @crew .",
    "See https://example.org/a?b=1.": "see https://example.org/a?b=1 .",
    "Cafe\u0301 NAÏVE Насос हिन्दी.": "cafe\u0301 naïve насос हिन्दी .",
    "\ufeffA\xa0soft hy\xadphen\u200bstays \u200f\x00out.": "a soft hyphen stays out .",
    "`` it does n't , '' he said .": "`` it does n't , '' he said .",
}


@pytest.mark.parametrize(("raw", "tokens"), CASES.items())
def test_token_form(raw, tokens):
    assert tokenize_sentence(raw) == tokens


def test_agreement_with_nltk_on_real_stories(cnndm):
    nltk = pytest.importorskip("nltk.tokenize").NLTKWordTokenizer()
    shared = total = 0
    with tarfile.open(cnndm / "cnn-stories.tgz", "r|gz") as tar:
        for member in islice((member for member in tar if member.isfile()), 60):
            text = tar.extractfile(member).read().decode().partition("@highlight")[0]
            for tokens, start, end in tokenize_document(text, tokenized=False):
                ours = Counter(tokens.split())
                theirs = Counter(token.lower() for token in nltk.tokenize(text[start:end]))
                shared += (ours & theirs).total()
                total += ours.total() + theirs.total()
    assert 2 * shared / total >= 0.995
