"""The summaries of the model that comes with latsum, as it is, whatever the corpus's language."""

from collections.abc import Sequence

from latsum.models.choosing import Document, Length
from latsum.pipeline.choosing import ChoosingStage
from latsum.pipeline.predict_params import ShippedParams


class PredictShipped(ChoosingStage):
    sections = {"shipped": ShippedParams}
    package_files = ("shipped/*.json", "shipped/*.safetensors")

    def choose(self, documents: Sequence[Document]) -> list[list[int]]:
        from latsum.models.choosers import load_chooser
        from latsum.models.devices import prepare_device

        prepare_device("cpu", threads=1)
        length = Length(sentences=self.params(ShippedParams).sentences)
        return [choice.picks for choice in load_chooser("shipped").choose(documents, length)]
