"""Train REFRESH on the candidate summaries and their rewards."""

from typing import TYPE_CHECKING

from latsum.models.settings import Convolutions
from latsum.pipeline.ranker_training import RankerParams, TrainRanker

if TYPE_CHECKING:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.extractive.validation import RougeValidation
    from latsum.models.nn.batches import Documents
    from latsum.models.nn.training import Objective


class RefreshParams(RankerParams, Convolutions):
    pass


class TrainRefresh(TrainRanker):
    sections = {**TrainRanker.sections, "{system}": RefreshParams}
    inputs = {"documents": "data/tokenize", "candidates": "data/candidates/seed-{seed}"}

    def objective(
        self, model: "SentenceRanker", documents: "Documents", validate: "RougeValidation"
    ) -> "Objective":
        from latsum.models.compared.refresh import RewardedCandidates

        columns = (self.stream("candidates", "train", name) for name in ("picks", "rewards"))
        return RewardedCandidates(model, documents, zip(*columns, strict=True), validate)
