"""EXPECT's summary: the sentences with the best expected ROUGE, as many as it likes."""

from collections.abc import Sequence

from latsum.models.extractive.choosing import Document, Length
from latsum.pipeline.choosing import ChoosingStage
from latsum.pipeline.predict_params import BlockingParams


class PredictExpect(ChoosingStage):
    sections = {"predict": BlockingParams}
    inputs = {"documents": "data/tokenize", "model": "data/models/expect/seed-{seed}"}

    def choose(self, documents: Sequence[Document]) -> list[list[int]]:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        model = Expect.load(self.path("model")).to(prepare_device(self.device, threads=1))
        model.trigram_blocking = self.params(BlockingParams).trigram_blocking
        return [choice.picks for choice in model.choose(documents, Length())]
