"""Train the pointer-generator, and then add coverage to it."""

from pathlib import Path

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from latsum.models.abstractive.settings import Decoding
from latsum.pipeline.stages.compared.writers import NewWriterParams, WriterSchedule, WriterStage
from latsum.pipeline.stages.corpus.tokenized import TextParams


class TrainPointer(WriterStage):
    name = "pointer"
    sections = {"pointer": NewWriterParams, "tokenize": TextParams}
    folder = "data/models/pointer/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.pointer_coverage import PointerGenerator

        self.train_new(PointerGenerator, self.params(NewWriterParams), folder)


class CoverageParams(WriterSchedule):
    coverage_weight: NonNegativeFloat = 1.0


class CoverageSection(Decoding, CoverageParams):
    epochs: PositiveInt = 1
    lr: PositiveFloat = 0.001


class AddCoverage(WriterStage):
    name = "pointer_coverage"
    sections = {"pointer_coverage": CoverageParams}
    inputs = {**WriterStage.inputs, "start": TrainPointer}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstractive.objectives import CoveredLikelihood
        from latsum.models.compared.pointer_coverage import PointerGenerator

        params = self.params(CoverageParams)
        device = self.begin(params)
        model = PointerGenerator.load(self.path("start"), coverage=True).to(device)
        objective = CoveredLikelihood(model, *self.examples(model, params), params.coverage_weight)
        self.fit(model, objective, params, folder)
