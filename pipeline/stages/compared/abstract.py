"""Train Nallapati et al.'s abstractive model."""

from pathlib import Path

from latsum.models.abstractive.settings import Decoding
from latsum.pipeline.stages.compared.writers import NewWriterParams, WriterStage
from latsum.pipeline.stages.corpus.tokenized import TextParams


class AbstractSection(Decoding, NewWriterParams):
    pass


class TrainAbstract(WriterStage):
    name = "abstract"
    sections = {"abstract": NewWriterParams, "tokenize": TextParams}

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.abstract import Abstract

        self.train_new(Abstract, self.params(NewWriterParams), folder)
