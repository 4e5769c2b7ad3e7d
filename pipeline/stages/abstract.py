"""Train Nallapati et al.'s abstractive model."""

from pathlib import Path

from latsum.pipeline.text_params import TextParams
from latsum.pipeline.writer_training import NewWriterParams, WriterStage


class TrainAbstract(WriterStage):
    name = "abstract"
    sections = {"abstract": NewWriterParams, "tokenize": TextParams}

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.abstract import Abstract

        self.train_new(Abstract, self.params(NewWriterParams), folder)
