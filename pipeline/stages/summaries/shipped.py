"""The summaries of the model that comes with latsum, as it is, whatever the corpus's language."""

from latsum.models.extractive.choosing import Chooser, Length
from latsum.models.shipped import SHIPPED, SHIPPED_FILES
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.summaries.params import ShippedParams
from latsum.pipeline.stages.summaries.predict import ChoosingStage


class PredictShipped(ChoosingStage):
    sections = {"shipped": ShippedParams}
    package_files = SHIPPED_FILES

    def chooser(self, shard: Shard) -> Chooser:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        return Expect.load(SHIPPED).to(prepare_device(self.device, threads=1))

    def length(self) -> Length:
        return Length(sentences=self.params(ShippedParams).sentences)
