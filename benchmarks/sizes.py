"""Models at the sizes of the presets."""

from collections import Counter
from typing import Any

from benchmarks.inputs import Articles
from latsum.pipeline.project.presets import read_preset
from latsum.text.vocabulary import Vocabulary, commonest_words


def preset_vocabulary(articles: Articles, preset: str) -> Vocabulary:
    """The articles' words, filled out to the preset's size."""
    size = read_preset(preset)["vocabulary"]["size"]
    counts = Counter(word for each in articles for text in each[0] for word in text.split())
    words = commonest_words(counts, size, 1)
    return Vocabulary([*words, *map("FILLER{}".format, range(len(words), size))])


def preset_values(preset: str, section: str, *, of: Any) -> dict[str, Any]:
    """The section's values that are fields of the class `of`."""
    sections = read_preset(preset)
    values = {**sections[section], "embedding_size": sections["embeddings"]["dimension"]}
    return {key: value for key, value in values.items() if key in of.model_fields}
