from collections import Counter


def frequent_words(sentences, lateness=0.05):
    """A score for each sentence: how often its words recur, less a little for coming late."""
    words = [set(sentence.lower().split()) for sentence in sentences]
    counts = Counter(word for own in words for word in own if len(word) > 3)
    return [
        sum(counts[word] for word in own) / (len(own) + 5) - lateness * place
        for place, own in enumerate(words)
    ]


def first_and_last(sentences):
    """A summary: a string, or a list of sentences."""
    return sentences[:1] + sentences[1:][-1:]
