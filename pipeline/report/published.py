"""Published F1 scores on the CNN/DailyMail test split, as other papers quote them."""

import hashlib

from latsum.pipeline.report.run import Run
from latsum.pipeline.systems import SYSTEMS, Published

# Of the 11,490 official ids, sorted, one a line.
_TEST_IDS_SHA256 = "8360b9a249fa89bb1d85b7c060e36ca34c73d87287bf9a45d16687f996a07adf"
PUBLISHED = {name: system.published for name, system in SYSTEMS.items() if system.published}


def published_scores(run: Run) -> dict[str, Published]:
    """None, unless the documents are that whole split, from whatever source, with their names."""
    ids = "\n".join(sorted(run.column("tokenize", "id").to_pylist()))
    if hashlib.sha256(ids.encode()).hexdigest() != _TEST_IDS_SHA256 or run.language != "en":
        return {}
    # A paper's summaries had a length of their own.
    totals = (own for seeds in run.totals(run.split).values() for own in seeds.values())
    if any("budget" in own or "recall_low" in own["rouge1"] for own in totals):
        return {}
    if any("@entity" in group[0] for group in run.column("tokenize", "references").to_pylist()):
        return {}
    return {name: PUBLISHED[name] for name in run.systems if name in PUBLISHED}
