"""Choosing checkpoints (Section 3): each system by the ROUGE of its own decoding."""

from copy import deepcopy

from latsum.models.extractive.sentence_encoders import RankerInput, SentenceVectors
from latsum.models.extractive.validation import RougeValidation
from latsum.models.paper.extract import Extractor
from latsum.models.paper.reward import ScoreMatrices

MARGINAL_SCORE = "marginal_validation_score"


class BothDecodings:
    """Decoding changes no update, so one training gives both `extract` and `extract_marginal`."""

    def __init__(self, model: Extractor, rouge: RougeValidation) -> None:
        self.model, self.rouge = model, rouge
        self.marginal = deepcopy(model).eval()
        self.marginal.settings = model.settings.model_copy(update={"feedback": "marginal"})

    def __call__(self) -> dict[str, float]:
        self.marginal.load_state_dict(self.model.state_dict())
        vectors = SentenceVectors(self.model.sentence_encoder, self.rouge.encoded)
        own, marginal = (
            self.rouge.measure(self.rouge.picks(model.probabilities(vectors)))
            for model in (self.model, self.marginal)
        )
        return own | {f"marginal_{name}": value for name, value in marginal.items()}


class RewardValidation:
    """ROUGE, which chooses, and beside it the reward that the same summaries earn."""

    def __init__(
        self, rouge: RougeValidation, documents: RankerInput, scores: ScoreMatrices, alpha: float
    ) -> None:
        self.rouge, self.documents, self.scores, self.alpha = rouge, documents, scores, alpha

    def __call__(self) -> dict[str, float]:
        picks = self.rouge.picks(self.rouge.model.probabilities(self.documents))
        reward = self.scores.mean_reward(picks, self.alpha)
        return {"validation_reward": reward, **self.rouge.measure(picks)}
