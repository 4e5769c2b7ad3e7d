from collections.abc import Sequence


def highlights_of(references: Sequence[str]) -> list[str]:
    """The sentences of all a document's references, in order. Pairs and rewards both count so."""
    return [highlight for reference in references for highlight in reference.split("\n")]
