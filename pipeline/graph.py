"""Every stage, upstream first. DVC joins them by their paths."""

from latsum.errors import LatsumError
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.pipeline.stages.baselines import PredictLead3, PredictOracle
from latsum.pipeline.stages.centrality import PredictCentral
from latsum.pipeline.stages.compress import PredictCompressed
from latsum.pipeline.stages.compressor import TrainCompressor
from latsum.pipeline.stages.download import Download
from latsum.pipeline.stages.embeddings import Embeddings
from latsum.pipeline.stages.expect import TrainExpect
from latsum.pipeline.stages.expect_predict import PredictExpect
from latsum.pipeline.stages.expect_rank import RankExpect
from latsum.pipeline.stages.extractor import TrainExtractor
from latsum.pipeline.stages.latent import TrainLatent
from latsum.pipeline.stages.lead import PredictLead
from latsum.pipeline.stages.oracle import Oracle
from latsum.pipeline.stages.pairs import Pairs
from latsum.pipeline.stages.predict import PredictBest
from latsum.pipeline.stages.rank import Rank
from latsum.pipeline.stages.report import Report
from latsum.pipeline.stages.rewards import Rewards
from latsum.pipeline.stages.score import Score
from latsum.pipeline.stages.shipped import PredictShipped
from latsum.pipeline.stages.tokenize import Tokenize
from latsum.pipeline.stages.vocabulary import Vocabulary

# A system's stages run once for each of its seeds, and so not at all when it is switched off.
SYSTEM_STAGES: dict[str, list[type[Stage]]] = {
    "lead3": [PredictLead3, Score],
    "lead": [PredictLead, Score],
    "lexrank": [PredictCentral, Score],
    "textrank": [PredictCentral, Score],
    "shipped": [PredictShipped, Score],
    "oracle": [PredictOracle, Score],
    "extract": [Vocabulary, Embeddings, TrainExtractor, Rank, PredictBest, Score],
    "latent": [Pairs, TrainCompressor, Rewards, TrainLatent, Rank, PredictBest, Score],
    "latent_tuned": [TrainLatent, Rank, PredictBest, Score],
    "latent_compress": [PredictCompressed, Score],
    "expect": [TrainExpect, RankExpect, PredictExpect, Score],
}

# Seedless templates, from which `dvc.yaml` and the real tasks are made.
STAGES: list[Stage] = [
    Download(),
    Tokenize(),
    Oracle(),
    *(stage(system=system) for system, own in SYSTEM_STAGES.items() for stage in own),
    Report(),
]


def with_seed(stage: Stage, seed: object) -> Stage:
    return type(stage)(system=stage.system, seed=str(seed))


def stage_named(label: str) -> Stage:
    name, _, seed = label.partition("@")
    for stage in STAGES:
        if stage.fill(stage.name) == name:
            return with_seed(stage, seed)
    raise LatsumError(f"There is no stage {label}.")


def active_stages(runs: Runs) -> list[Stage]:
    return [
        with_seed(stage, seed)
        for stage in STAGES
        for seed in (getattr(runs, stage.system) if stage.system else [""])
    ]


def check_runs(runs: Runs) -> None:
    """A system's seed k builds on seed k of the systems before it, so those must be on."""
    active = active_stages(runs)
    if not any(stage.system for stage in active):
        raise LatsumError("Every system is switched off. Give one a seed, such as runs.lead3: [1].")
    made = {path for stage in active for path in stage.output_paths()}
    for stage in active:
        for path in (path for path in stage.input_paths() if path not in made):
            for upstream in (with_seed(template, stage.seed) for template in STAGES):
                if path in upstream.output_paths():
                    raise LatsumError(
                        f"runs.{stage.system} has the seed {stage.seed}, which builds on the same "
                        f"seed of runs.{upstream.system}. Add it there, or take it out of both."
                    )
