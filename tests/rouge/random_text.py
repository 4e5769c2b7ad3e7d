"""Seeded text from a small vocabulary, so that repeats, ties and shared n-grams are common."""

WORDS = [
    *["the", "a", "pump", "pumps", "Pumping", "seal", "sealed", "went", "goes", "children"],
    *["child", "agreement", "agree", "5", "best", "well", "mice", "MOUSE"],
]
ODD = [
    *["-LRB-", "can't", "ca n't", "well-sealed", "$5", "3.5", "<", "<a>", "&amp;", "_cn_", "#"],
    *["İstanbul", "\u212aelvin", "café", "ſeal", "насос", "泵", "🙂", "５", "--", "...", "\ud800"],
    *["\t", "\r", "\r\n", "\n", "\x00", "\x0b", "\x0c", "\x1c", "\x85", "\xa0", "\u2028", "0"],
]


def sentence(rng, longest=9, words=WORDS):
    return " ".join(rng.choices(words, k=rng.randint(0, longest)))


def text(rng, longest=9, words=WORDS):
    return "\n".join(sentence(rng, longest, words) for _ in range(rng.randint(1, 4)))


def table(rng, rows, longest=9, words=WORDS):
    """Summaries, and one to three references for each."""
    summaries = [text(rng, longest, words) for _ in range(rows)]
    references = [[text(rng, longest, words) for _ in range(rng.randint(1, 3))] for _ in summaries]
    return summaries, references
