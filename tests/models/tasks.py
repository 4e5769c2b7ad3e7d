"""A small task that an extractor must learn: find the sentence that holds the word `key`."""

import numpy as np


def keyword_documents(count, seed):
    """Documents of random letters, and the place of each one's key sentence."""
    random = np.random.default_rng(seed)
    documents, places = [], []
    for _ in range(count):
        sentences = [
            random.choice(list("abcdefgh"), random.integers(2, 6)).tolist()
            for _ in range(random.integers(3, 7))
        ]
        place = int(random.integers(len(sentences)))
        sentences[place].insert(random.integers(3), "key")
        documents.append([" ".join(words) for words in sentences])
        places.append(place)
    return documents, places


def accuracy(model, encoded, places):
    found = [scores.argmax() for scores in model.probabilities(encoded)]
    return float(np.mean(np.equal(found, places)))
