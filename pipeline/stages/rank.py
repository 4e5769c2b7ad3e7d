"""Store every sentence's score, so that another summary length costs no model time."""

from collections.abc import Iterator

import pyarrow as pa

from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.summaries import EVALUATED_SPLITS
from latsum.pipeline.tables import Row


class Rank(ShardedStage):
    name = "rank_{system}"
    inputs = {"documents": "data/tokenize", "model": "data/models/{system}/seed-{seed}"}
    folder = "data/rank/{system}/seed-{seed}"
    modules = ("latsum.models.compared.{system}",)
    splits = EVALUATED_SPLITS
    schema = pa.schema(
        {"id": pa.string(), "best_sentence": pa.string(), "scores": pa.list_(pa.float64())}
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.catalog import load_model
        from latsum.models.extractive.ranker import SentenceRanker
        from latsum.models.nn.batches import Documents
        from latsum.models.nn.devices import prepare_device

        device = prepare_device(self.device, threads=1)
        model = load_model(self.path("model"), SentenceRanker).to(device)
        ids, documents = shard.read("documents", "id", "sentences")
        encoded = Documents(model.vocabulary, model.settings.max_words, documents)
        for id_, sentences, scores in zip(
            ids, documents, model.probabilities(encoded), strict=True
        ):
            yield {"id": id_, "best_sentence": sentences[scores.argmax()], "scores": scores}


class RankExtractor(Rank):
    """EXTRACT and LATENT train one kind of model."""

    modules = ("latsum.models.paper.extract",)
