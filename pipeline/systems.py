"""Every system, in the order of the table, and its stages. A new one is added here."""

from latsum.pipeline.ranker_training import TrainRanker
from latsum.pipeline.stage import Stage
from latsum.pipeline.stages.abstract import TrainAbstract
from latsum.pipeline.stages.abstract_rl import PretrainIntraAttention, TrainMixed, TrainSelfCritical
from latsum.pipeline.stages.baselines import PredictLead3, PredictOracle
from latsum.pipeline.stages.candidates import Candidates
from latsum.pipeline.stages.centrality import PredictCentral
from latsum.pipeline.stages.compress import PredictCompressed
from latsum.pipeline.stages.compressor import TrainCompressor
from latsum.pipeline.stages.embeddings import Embeddings
from latsum.pipeline.stages.expect import TrainExpect
from latsum.pipeline.stages.expect_predict import PredictExpect
from latsum.pipeline.stages.expect_rank import RankExpect
from latsum.pipeline.stages.extract_cnn import TrainExtractCnn
from latsum.pipeline.stages.extractor import TrainExtractor
from latsum.pipeline.stages.latent import TrainLatent
from latsum.pipeline.stages.lead import PredictLead
from latsum.pipeline.stages.outside import ScoreOutside
from latsum.pipeline.stages.pairs import Pairs
from latsum.pipeline.stages.pointer_coverage import AddCoverage, TrainPointer
from latsum.pipeline.stages.predict import PredictBest
from latsum.pipeline.stages.rank import Rank, RankExtractor
from latsum.pipeline.stages.refresh import TrainRefresh
from latsum.pipeline.stages.rewards import Rewards
from latsum.pipeline.stages.score import Score
from latsum.pipeline.stages.shipped import PredictShipped
from latsum.pipeline.stages.vocabulary import Vocabulary
from latsum.pipeline.stages.write import Write, WriteMixed

# A system's stages run once for each of its seeds, and so not at all when it is switched off.
SYSTEM_STAGES: dict[str, list[type[Stage]]] = {
    "lead3": [PredictLead3, Score],
    "lead": [PredictLead, Score],
    "lexrank": [PredictCentral, Score],
    "textrank": [PredictCentral, Score],
    "shipped": [PredictShipped, Score],
    "oracle": [PredictOracle, Score],
    "extract": [Vocabulary, Embeddings, TrainExtractor, RankExtractor, PredictBest, Score],
    "latent": [Pairs, TrainCompressor, Rewards, TrainLatent, RankExtractor, PredictBest, Score],
    "latent_tuned": [TrainLatent, RankExtractor, PredictBest, Score],
    "latent_compress": [PredictCompressed, Score],
    "expect": [TrainExpect, RankExpect, PredictExpect, Score],
    "extract_cnn": [TrainExtractCnn, Rank, PredictBest, Score],
    "summarunner": [TrainRanker, Rank, PredictBest, Score],
    "refresh": [Candidates, TrainRefresh, Rank, PredictBest, Score],
    "abstract": [TrainAbstract, Write, Score],
    "pointer_coverage": [TrainPointer, AddCoverage, Write, Score],
    "abstract_rl": [PretrainIntraAttention, TrainSelfCritical, Write, Score],
    "abstract_ml_rl": [TrainMixed, WriteMixed, Score],
    "outside": [ScoreOutside],
}

# Those whose summary is the best-scored sentences of a model in `data/models/SYSTEM`.
RANKERS = [system for system, stages in SYSTEM_STAGES.items() if PredictBest in stages]
