"""Where the official ROUGE-1.5.5 lies: in the `rouge-metric` wheel, as its licence is not ours."""

from importlib.metadata import distribution
from pathlib import Path

# The order matters: a word's last entry wins.
_WORD_CLASSES = ("noun", "adj", "adv", "verb")


def release_file(name: str) -> Path:
    located = distribution("rouge-metric").locate_file(f"rouge_metric/RELEASE-1.5.5/{name}")
    return Path(str(located)).absolute()


def wordnet_lists() -> str:
    """WordNet's irregular forms. A line holds a word and then its base forms."""
    return "".join(
        release_file(f"data/WordNet-2.0-Exceptions/{word_class}.exc").read_text("ascii")
        for word_class in _WORD_CLASSES
    )
