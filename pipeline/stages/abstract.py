"""Train Nallapati et al.'s abstractive model."""

from pathlib import Path

from latsum.pipeline.new_model import new_model
from latsum.pipeline.text_params import TextParams
from latsum.pipeline.writer_training import NewWriterParams, WriterStage


class TrainAbstract(WriterStage):
    name = "abstract"
    sections = {"abstract": NewWriterParams, "tokenize": TextParams}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstract import Abstract
        from latsum.models.writing.objectives import Likelihood

        params, text = self.params(NewWriterParams), self.params(TextParams)
        device = self.begin(params)
        model = new_model(Abstract, params, text, self.path("documents")).to(device)
        self.fit(model, Likelihood(model, *self.examples(model, params)), params, folder)
