"""Pretrain Paulus et al.'s model by likelihood. Both of their systems reinforce that one model."""

from pathlib import Path

from latsum.models.settings import Rate
from latsum.pipeline.text_params import TextParams
from latsum.pipeline.writer_training import NewWriterParams, WriterSchedule, WriterStage


class PretrainingParams(NewWriterParams):
    own_words: Rate = 0.25


class PretrainIntraAttention(WriterStage):
    name = "abstract_ml"
    sections = {"abstract_ml": PretrainingParams, "tokenize": TextParams}
    folder = "data/models/abstract_ml/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.abstract_rl import IntraAttention

        params = self.params(PretrainingParams)
        self.train_new(IntraAttention, params, folder, params.own_words)


class SelfCriticalParams(WriterSchedule):
    likelihood_weight: Rate = 0.0


class MixedParams(SelfCriticalParams):
    likelihood_weight: Rate = 0.0016


class TrainSelfCritical(WriterStage):
    name = "{system}"
    sections = {"{system}": SelfCriticalParams}
    inputs = {**WriterStage.inputs, "start": PretrainIntraAttention.folder}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstractive.objectives import SelfCritical
        from latsum.models.compared.abstract_rl import IntraAttention

        params = self.params(self.sections["{system}"])
        device = self.begin(params)
        model = IntraAttention.load(self.path("start")).to(device)
        objective = SelfCritical(model, *self.examples(model, params), params.likelihood_weight)
        self.fit(model, objective, params, folder)


class TrainMixed(TrainSelfCritical):
    sections = {"{system}": MixedParams}
