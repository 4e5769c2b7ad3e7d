def novel_ngrams(summary, references, document, n=2):
    """The percentage of the summary's n-grams that are not in its document."""
    said, source = ngrams(summary, n), ngrams(document, n)
    return 100 * len(said - source) / len(said) if said else 0


def ngrams(text, n):
    """Every text is in lower case, with spaces between its tokens and a sentence a line."""
    lines = [line.split() for line in text.splitlines()]
    return {tuple(line[at : at + n]) for line in lines for at in range(len(line) - n + 1)}
