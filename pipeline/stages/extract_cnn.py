"""Train EXTRACT-CNN on the oracle's labels."""

from latsum.models.settings import Convolutions
from latsum.pipeline.ranker_training import RankerParams, TrainRanker


class ExtractCnnParams(RankerParams, Convolutions):
    pass


class TrainExtractCnn(TrainRanker):
    sections = {**TrainRanker.sections, "{system}": ExtractCnnParams}
