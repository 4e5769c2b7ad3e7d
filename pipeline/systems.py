"""Every system, in the order of the results table. A user's own come last.

Classes are named by strings, so that a stage may read this table without depending on their code.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Published:
    """F1 on the CNN/DailyMail test split, as other papers quote it."""

    text: str  # with the digits that were printed
    is_anonymized: bool = False  # names were replaced, so the score compares with none of ours

    @property
    def f(self) -> list[float]:
        return [float(score) for score in self.text.split("/")]

    def __str__(self) -> str:
        return self.text + " *" * self.is_anonymized


@dataclass(frozen=True)
class System:
    name: str
    # As "module:Class" within `stages/`. Each runs once for each of the system's seeds.
    stages: tuple[str, ...]
    # Its own sections of params.yaml, and the class of each, named in the same way.
    params: Mapping[str, str] = field(default_factory=dict)
    # Its model's name in `models/catalog.py`, for the stages that serve any model.
    architecture: str | None = None
    # The params that cut documents short in training. The report counts those documents.
    limits: tuple[str, ...] = ()
    published: Published | None = None

    @property
    def ranks_sentences(self) -> bool:
        """Whether its summary is the best-scored sentences of the model in its own folder."""
        return self.stages[-2:] == RANK[-2:]


SCORE = "evaluation.score:Score"
RANK = ("summaries.rank:Rank", "summaries.rank:PredictBest", SCORE)
WRITE = ("summaries.write:Write", SCORE)

_BASELINES = [
    System(
        "lead3",
        ("summaries.baselines:PredictLead3", SCORE),
        published=Published("40.34 / 17.70 / 36.57"),
    ),
    System(
        "lead", ("summaries.baselines:PredictLead", SCORE), {"lead": "summaries.params:LeadParams"}
    ),
    System("lexrank", ("summaries.centrality:PredictCentral", SCORE)),
    System("textrank", ("summaries.centrality:PredictCentral", SCORE)),
    System(
        "shipped",
        ("summaries.shipped:PredictShipped", SCORE),
        {"shipped": "summaries.params:ShippedParams"},
    ),
    System("oracle", ("summaries.oracle:PredictOracle", SCORE)),
]

_PAPER = [
    System(
        "extract",
        (
            "paper.vocabulary:Vocabulary",
            "paper.embeddings:Embeddings",
            "paper.extractor:TrainExtractor",
            *RANK,
        ),
        {
            "vocabulary": "paper.vocabulary:VocabularyParams",
            "embeddings": "paper.embeddings:EmbeddingsParams",
            "extractor": "paper.extractor:ExtractorParams",
        },
        architecture="extractor",
        limits=("extractor.max_sentences", "extractor.max_words"),
        published=Published("40.62 / 18.45 / 37.14"),
    ),
    System("extract_marginal", ("paper.extractor:TakeMarginal", *RANK), architecture="extractor"),
    System(
        "latent",
        (
            "paper.pairs:Pairs",
            "paper.compressor:TrainCompressor",
            "paper.rewards:Rewards",
            "paper.latent:TrainLatent",
            *RANK,
        ),
        {
            "pairs": "paper.pairs:PairsParams",
            "compressor": "paper.compressor:CompressorParams",
            "rewards": "paper.rewards:RewardsParams",
            "latent": "paper.latent:LatentParams",
        },
        architecture="extractor",
        limits=("rewards.max_sentences",),
        published=Published("41.05 / 18.77 / 37.54"),
    ),
    System("latent_control", ("paper.latent:TrainControl", *RANK), architecture="extractor"),
    System(
        "latent_tuned",
        ("paper.latent:TrainLatent", *RANK),
        {"latent_tuned": "paper.latent:TunedParams"},
        architecture="extractor",
    ),
    System(
        "latent_compress",
        ("paper.compress:PredictCompressed", SCORE),
        {"latent_compress": "paper.compress:CompressParams"},
        published=Published("36.7 / 15.4 / 34.3"),
    ),
]

_EXPECT = System(
    "expect",
    ("expect:TrainExpect", "expect:RankExpect", "expect:PredictExpect", SCORE),
    {"expect": "expect:ExpectParams"},
    limits=("expect.max_sentences",),
)

_COMPARED = [
    System(
        "extract_cnn",
        ("compared.rankers:TrainConvolutional", *RANK),
        {"extract_cnn": "compared.rankers:ConvolutionalParams"},
        architecture="extract_cnn",
        limits=("extract_cnn.max_sentences", "extract_cnn.max_words"),
        published=Published("40.11 / 17.52 / 36.39"),
    ),
    System(
        "summarunner",
        ("compared.rankers:TrainRanker", *RANK),
        {"summarunner": "compared.rankers:RankerParams"},
        architecture="summarunner",
        limits=("summarunner.max_sentences", "summarunner.max_words"),
        published=Published("39.6 / 16.2 / 35.3", is_anonymized=True),
    ),
    System(
        "refresh",
        ("compared.refresh:Candidates", "compared.refresh:TrainRefresh", *RANK),
        {"refresh": "compared.refresh:RefreshSection"},
        architecture="refresh",
        limits=("refresh.max_sentences", "refresh.max_words"),
        published=Published("40.0 / 18.2 / 36.6"),
    ),
    System(
        "bertsum",
        ("imported.bertsum:TrainBertSum", "imported.bertsum:RankBertSum", *RANK[1:]),
        {"bertsum": "imported.bertsum:BertSumParams"},
        limits=("bertsum.max_sentences",),
    ),
    System(
        "abstract",
        ("compared.abstract:TrainAbstract", *WRITE),
        {"abstract": "compared.abstract:AbstractSection"},
        architecture="abstract",
        limits=("abstract.max_source_words",),
        published=Published("35.46 / 13.30 / 32.65", is_anonymized=True),
    ),
    System(
        "pointer_coverage",
        ("compared.pointer_coverage:TrainPointer", "compared.pointer_coverage:AddCoverage", *WRITE),
        {
            "pointer": "compared.writers:NewWriterParams",
            "pointer_coverage": "compared.pointer_coverage:CoverageSection",
        },
        architecture="pointer_coverage",
        limits=("pointer.max_source_words",),
        published=Published("39.53 / 17.28 / 36.38"),
    ),
    System(
        "abstract_rl",
        ("compared.abstract_rl:Pretrain", "compared.abstract_rl:TrainSelfCritical", *WRITE),
        {
            "abstract_ml": "compared.abstract_rl:PretrainingParams",
            "abstract_rl": "compared.abstract_rl:SelfCriticalSection",
        },
        architecture="abstract_rl",
        limits=("abstract_ml.max_source_words",),
        published=Published("41.16 / 15.75 / 39.08", is_anonymized=True),
    ),
    System(
        "abstract_ml_rl",
        ("compared.abstract_rl:TrainSelfCritical", *WRITE),
        {"abstract_ml_rl": "compared.abstract_rl:MixedSection"},
        architecture="abstract_rl",
        published=Published("39.87 / 15.82 / 36.90", is_anonymized=True),
    ),
]

_OUTSIDE = System(
    "outside", ("evaluation.outside:ScoreOutside",), {"outside": "evaluation.outside:OutsideParams"}
)

SYSTEMS = {system.name: system for system in [*_BASELINES, *_PAPER, _EXPECT, *_COMPARED, _OUTSIDE]}
# Those that a new project runs.
DEFAULT_SYSTEMS = (
    "lead3",
    "oracle",
    "extract",
    "extract_marginal",
    "latent",
    "latent_compress",
    "expect",
)


def own_system(name: str, target: str) -> System:
    """By Python's custom for names, since readers must know the stages without running any code."""
    if target.replace(":", ".").rpartition(".")[2].lstrip("_")[:1].isupper():
        trained = ("imported.model:TrainImported", "imported.model:RankImported", *RANK[1:])
        return System(name, trained, {name: "imported.model:ModelParams"})
    stages = (
        "imported.function:RankFunction",
        "imported.function_summaries:PredictFunction",
        SCORE,
    )
    return System(name, stages, {name: "imported.function:ImportedParams"})


def with_own(own_systems: Mapping[str, str]) -> dict[str, System]:
    """Ours, and the user's, which are given by what each imports."""
    return SYSTEMS | {name: own_system(name, target) for name, target in own_systems.items()}
