"""Train the pointer-generator, and then add coverage to it."""

from pathlib import Path

from pydantic import NonNegativeFloat

from latsum.pipeline.text_params import TextParams
from latsum.pipeline.writer_training import NewWriterParams, WriterSchedule, WriterStage


class TrainPointer(WriterStage):
    name = "pointer"
    sections = {"pointer": NewWriterParams, "tokenize": TextParams}
    folder = "data/models/pointer/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.pointer_coverage import PointerGenerator

        self.train_new(PointerGenerator, self.params(NewWriterParams), folder)


class CoverageParams(WriterSchedule):
    coverage_weight: NonNegativeFloat = 1.0


class AddCoverage(WriterStage):
    name = "pointer_coverage"
    sections = {"pointer_coverage": CoverageParams}
    inputs = {**WriterStage.inputs, "start": TrainPointer.folder}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstractive.objectives import CoveredLikelihood
        from latsum.models.compared.pointer_coverage import PointerGenerator

        params = self.params(CoverageParams)
        device = self.begin(params)
        model = PointerGenerator.load(self.path("start"), coverage=True).to(device)
        objective = CoveredLikelihood(model, *self.examples(model, params), params.coverage_weight)
        self.fit(model, objective, params, folder)
