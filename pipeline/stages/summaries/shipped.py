"""The summaries of the model that comes with latsum, as it is, whatever the corpus's language."""

from collections.abc import Sequence

from latsum.models.extractive.choosing import Document, Length
from latsum.models.shipped import SHIPPED, SHIPPED_FILES
from latsum.pipeline.stages.summaries.params import ShippedParams
from latsum.pipeline.stages.summaries.predict import ChoosingStage


class PredictShipped(ChoosingStage):
    sections = {"shipped": ShippedParams}
    package_files = SHIPPED_FILES

    def choose(self, documents: Sequence[Document]) -> list[list[int]]:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        model = Expect.load(SHIPPED).to(prepare_device(self.device, threads=1))
        length = Length(sentences=self.params(ShippedParams).sentences)
        return [choice.picks for choice in model.choose(documents, length)]
