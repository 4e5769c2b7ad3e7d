"""Score every sentence against every highlight (Equation 4), once, with the frozen compressor."""

from collections.abc import Iterator

import pyarrow as pa
from pydantic import PositiveInt

from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import TEXTS, Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import highlights_of
from latsum.pipeline.stages.paper.compressor import TrainCompressor
from latsum.section import Section


class RewardsParams(Section):
    max_sentences: PositiveInt = 50
    """of a document; LATENT trains on these"""


class Rewards(ShardedStage):
    name = "rewards"
    sections = {"rewards": RewardsParams}
    inputs = {"documents": Tokenize, "compressor": TrainCompressor}
    folder = "data/rewards/seed-{seed}"
    schema = pa.schema(
        {
            "id": pa.string(),
            "highlights": TEXTS,
            "best_sentences": TEXTS,
            "scores": pa.list_(pa.list_(pa.float32())),
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.nn.devices import prepare_device
        from latsum.models.paper.compress import Compressor
        from latsum.models.paper.reward import score_matrices

        device = prepare_device(self.device, threads=1)
        model = Compressor.load(self.path("compressor")).to(device)
        max_sentences = self.params(RewardsParams).max_sentences
        ids, *columns = shard.read("documents", "id", "sentences", "references")
        documents = [
            (sentences[:max_sentences], highlights_of(references))
            for sentences, references in zip(*columns, strict=True)
        ]
        matrices = score_matrices(model, documents)
        for id_, (sentences, highlights), scores in zip(ids, documents, matrices, strict=True):
            yield {
                "id": id_,
                "highlights": highlights,
                "best_sentences": [sentences[best] for best in scores.argmax(axis=0)],
                "scores": scores.tolist(),
            }
