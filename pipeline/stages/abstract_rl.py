"""Pretrain Paulus et al.'s model by likelihood. Both of their systems reinforce that one model."""

from pathlib import Path

from latsum.models.settings import Rate
from latsum.pipeline.new_model import new_model
from latsum.pipeline.text_params import TextParams
from latsum.pipeline.writer_training import NewWriterParams, WriterSchedule, WriterStage


class PretrainingParams(NewWriterParams):
    own_words: Rate = 0.25


class PretrainIntraAttention(WriterStage):
    name = "abstract_ml"
    sections = {"abstract_ml": PretrainingParams, "tokenize": TextParams}
    folder = "data/models/abstract_ml/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.abstract_rl import IntraAttention
        from latsum.models.writing.objectives import Likelihood

        params, text = self.params(PretrainingParams), self.params(TextParams)
        device = self.begin(params)
        model = new_model(IntraAttention, params, text, self.path("documents")).to(device)
        objective = Likelihood(model, *self.examples(model, params), params.own_words)
        self.fit(model, objective, params, folder)


class SelfCriticalParams(WriterSchedule):
    likelihood_weight: Rate = 0.0


class MixedParams(SelfCriticalParams):
    likelihood_weight: Rate = 0.0016


class TrainSelfCritical(WriterStage):
    name = "{system}"
    sections = {"{system}": SelfCriticalParams}
    inputs = {**WriterStage.inputs, "start": PretrainIntraAttention.folder}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstract_rl import IntraAttention
        from latsum.models.writing.objectives import SelfCritical

        params = self.params(self.sections["{system}"])
        device = self.begin(params)
        model = IntraAttention.load(self.path("start")).to(device)
        objective = SelfCritical(model, *self.examples(model, params), params.likelihood_weight)
        self.fit(model, objective, params, folder)


class TrainMixed(TrainSelfCritical):
    sections = {"{system}": MixedParams}
