"""LATENT+COMPRESS: rewrite each sentence of LATENT's summary with the compressor."""

from collections.abc import Iterator
from itertools import islice

from pydantic import PositiveInt

from latsum.pipeline.base.shards import Shard
from latsum.pipeline.base.stage import OfSystem
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.paper.compressor import TrainCompressor
from latsum.pipeline.stages.summaries.predict import PredictStage
from latsum.section import Section


class CompressParams(Section):
    """LATENT+COMPRESS rewrites each of LATENT's sentences by beam search."""

    beam_size: PositiveInt = 4
    min_words: PositiveInt = 5


class PredictCompressed(PredictStage):
    sections = {"latent_compress": CompressParams}
    inputs = {
        "documents": OfSystem(PredictStage, "latent"),
        "compressor": TrainCompressor,
    }

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.nn.devices import prepare_device
        from latsum.models.paper.compress import Compressor, rewrite

        params = self.params(CompressParams)
        device = prepare_device(self.device, threads=1)
        model = Compressor.load(self.path("compressor")).to(device)
        ids, picks, summaries, originals = shard.read(
            "documents", "id", "picks", "summary", "original"
        )
        sentences = [sentence for summary in summaries for sentence in summary.split("\n")]
        rewritten = iter(
            rewrite(model, sentences, beam_size=params.beam_size, min_words=params.min_words)
        )
        for id_, chosen, original in zip(ids, picks, originals, strict=True):
            summary = "\n".join(islice(rewritten, len(chosen)))
            yield {"id": id_, "picks": chosen, "summary": summary, "original": original}
