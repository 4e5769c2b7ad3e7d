"""Store EXPECT's forecasts: each sentence's score, and the words that it expects in a summary."""

from collections.abc import Iterator

import pyarrow as pa

from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.summaries import EVALUATED_SPLITS
from latsum.pipeline.tables import TEXTS, Row

NUMBERS = pa.list_(pa.float64())


class RankExpect(ShardedStage):
    name = "rank_expect"
    inputs = {"documents": "data/tokenize", "model": "data/models/expect/seed-{seed}"}
    folder = "data/rank/expect/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = pa.schema(
        {
            "id": pa.string(),
            "best_sentence": pa.string(),
            "scores": NUMBERS,
            "words": TEXTS,
            "probabilities": NUMBERS,
            "expected_length": pa.float64(),
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        model = Expect.load(self.path("model")).to(prepare_device(self.device, threads=1))
        ids, documents = shard.read("documents", "id", "sentences")
        forecasts = model.forecast(list(map(model.lexicon.encode, documents)))
        for id_, sentences, forecast in zip(ids, documents, forecasts, strict=True):
            words = model.expected_words(sentences, forecast)
            yield {
                "id": id_,
                "best_sentence": sentences[forecast.sentences.argmax()],
                "scores": forecast.sentences.tolist(),
                "words": list(words),
                "probabilities": list(words.values()),
                "expected_length": forecast.reference_words,
            }
