"""Made-up documents."""

import random

SENTENCES = [
    "The pump failed on Monday.",
    "Crews found a cracked seal.",
    "Water reached the lower hall.",
    "A new seal arrived on Tuesday.",
    "The plant reopened on Friday.",
]
DOC = " ".join(SENTENCES)
LEAD = "\n".join(SENTENCES[:3])
GERMAN = ["Am 5. Mai fiel die Pumpe aus.", "Die Ursache war z. B. ein defektes Ventil."]
BYLINE = "By . Sam Example . PUBLISHED: . 09:00 EST, 1 May 2013 . | . "


def random_sentences(count, seed):
    """Distinct sentences of 4 to 13 words."""
    generator = random.Random(seed)
    words = DOC.lower().replace(".", "").split()
    return [
        f"Unit {number} {' '.join(generator.choices(words, k=generator.randint(1, 10)))} today."
        for number in range(count)
    ]
