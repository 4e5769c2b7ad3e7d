"""Published F1 scores on the CNN/DailyMail test split, as other papers quote them."""

import hashlib
from typing import NamedTuple

from latsum.pipeline.report.run import Run

# Of the 11,490 official ids, sorted, one a line.
_TEST_IDS_SHA256 = "8360b9a249fa89bb1d85b7c060e36ca34c73d87287bf9a45d16687f996a07adf"


class Published(NamedTuple):
    text: str  # with the digits that were printed
    is_anonymized: bool = False  # names were replaced, so the score compares with none of ours

    @property
    def f(self) -> list[float]:
        return [float(score) for score in self.text.split("/")]

    def __str__(self) -> str:
        return self.text + " *" * self.is_anonymized


PUBLISHED = {
    "lead3": Published("40.34 / 17.70 / 36.57"),
    "extract": Published("40.62 / 18.45 / 37.14"),
    "latent": Published("41.05 / 18.77 / 37.54"),
    "latent_compress": Published("36.7 / 15.4 / 34.3"),
    "extract_cnn": Published("40.11 / 17.52 / 36.39"),
    "summarunner": Published("39.6 / 16.2 / 35.3", is_anonymized=True),
    "refresh": Published("40.0 / 18.2 / 36.6"),
    "abstract": Published("35.46 / 13.30 / 32.65", is_anonymized=True),
    "pointer_coverage": Published("39.53 / 17.28 / 36.38"),
    "abstract_rl": Published("41.16 / 15.75 / 39.08", is_anonymized=True),
    "abstract_ml_rl": Published("39.87 / 15.82 / 36.90", is_anonymized=True),
}


def published_scores(run: Run) -> dict[str, Published]:
    """None, unless the documents are that whole split, from whatever source, with their names."""
    ids = "\n".join(sorted(run.column("tokenize", "id").to_pylist()))
    if hashlib.sha256(ids.encode()).hexdigest() != _TEST_IDS_SHA256 or run.language != "en":
        return {}
    if any("@entity" in group[0] for group in run.column("tokenize", "references").to_pylist()):
        return {}
    return {name: scores for name, scores in PUBLISHED.items() if name in run.systems}
