"""Pretrain Paulus et al.'s model by likelihood. Both of their systems reinforce that one model."""

from pathlib import Path

from pydantic import PositiveFloat, PositiveInt

from latsum.models.abstractive.settings import Decoding
from latsum.models.settings import Rate
from latsum.pipeline.stages.compared.writers import NewWriterParams, WriterSchedule, WriterStage
from latsum.pipeline.stages.corpus.tokenized import TextParams


class PretrainingParams(NewWriterParams):
    own_words: Rate = 0.25
    """the share of steps at which it reads its own word, not the reference's"""


class Pretrain(WriterStage):
    name = "abstract_ml"
    sections = {"abstract_ml": PretrainingParams, "tokenize": TextParams}
    folder = "data/models/abstract_ml/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.compared.abstract_rl import IntraAttention

        params = self.params(PretrainingParams)
        self.train_new(IntraAttention, params, folder, params.own_words)


class SelfCriticalParams(WriterSchedule):
    likelihood_weight: Rate = 0.0
    """likelihood's share of the loss; self-critical ROUGE-L has the rest"""
    epochs: PositiveInt = 1
    lr: PositiveFloat = 0.0001


class SelfCriticalSection(Decoding, SelfCriticalParams):
    pass


class MixedSection(SelfCriticalSection):
    likelihood_weight: Rate = 0.0016


class TrainSelfCritical(WriterStage):
    name = "{system}"
    sections = {"{system}": SelfCriticalParams}
    inputs = {**WriterStage.inputs, "start": Pretrain}

    def produce(self, folder: Path) -> None:
        from latsum.models.abstractive.objectives import SelfCritical
        from latsum.models.compared.abstract_rl import IntraAttention

        params = self.params(SelfCriticalParams)
        device = self.begin(params)
        model = IntraAttention.load(self.path("start")).to(device)
        objective = SelfCritical(model, *self.examples(model, params), params.likelihood_weight)
        self.fit(model, objective, params, folder)
