"""The params of the measures other than ROUGE, apart from their stage, as the report reads them."""

from collections.abc import Collection

from pydantic import NonNegativeInt, PositiveInt, field_validator

from latsum.measures.catalogue import CATALOGUE
from latsum.section import Section


class MetricsParams(Section):
    metrics: list[str] = []
    """any of repetition, bertscore, entailment and your own"""

    @field_validator("metrics")
    @classmethod
    def _are_distinct(cls, names: list[str]) -> list[str]:
        if len(set(names)) < len(names):
            raise ValueError("a measure is listed twice")
        return names


class SampleParams(Section):
    sample: PositiveInt | None = None
    """how many documents of a split those measures read; null for all"""
    sample_seed: NonNegativeInt = 1


class ModelParams(Section):
    model: str | None = None
    """its name at Hugging Face, or its folder, as ./folder; null for the measure's own"""

    @property
    def choice(self) -> str:
        """As `latsum score --metric NAME:...` takes it."""
        return self.model or ""


class BertScoreParams(ModelParams):
    layer: PositiveInt | None = None
    """null for the one that the bert-score package takes"""

    @property
    def choice(self) -> str:
        return super().choice + (f":{self.layer}" if self.layer else "")


MODEL_SECTIONS: dict[str, type[ModelParams]] = {
    "bertscore": BertScoreParams,
    "entailment": ModelParams,
}

# A measure's name becomes a column of the scores' table, and a key of `compare`'s JSON.
_TAKEN = ("id", "summary", "picks", "split", "system", "seed", "documents", "notes", "signature")


def metric_fault(metric: str, imported: Collection[str]) -> str | None:
    """`imported` has the sections that name the user's code, and are no systems."""
    if metric in CATALOGUE and metric not in imported:
        return None
    name, colon, _ = metric.partition(":")
    if colon and name in MODEL_SECTIONS:
        return f"score.metrics: write {name} alone, and name its model as {name}.model"
    if metric not in imported:
        return (
            f"score.metrics: there is no measure {metric!r}. Choose from {', '.join(CATALOGUE)}. "
            "One of your own needs a section of that name, with the key `import`, and no `runs`."
        )
    if metric in _TAKEN or metric.startswith(("rouge", *CATALOGUE)):
        return f"{metric}: latsum has a column of that name, or may have. Choose another"
    return None
