"""BERTSUM, trained and run by the stages of a user's own model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from latsum.errors import LatsumError
from latsum.models.settings import Rate
from latsum.pipeline.base.files import is_path
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.imported.model import LoopParams, RankImported, TrainImported
from latsum.section import Section


class BertSumShape(Section):
    encoder: str = "google-bert/bert-base-uncased"
    """a model's name at Hugging Face, or its folder, as ./folder"""
    window: Annotated[int, Field(ge=8)] = 512
    """the most tokens that the encoder reads at once; a longer document takes several windows"""
    max_tokens: PositiveInt | None = None
    """null reads a whole document; with a number, later sentences rank last"""
    pooling: Literal["first", "mean"] = "first"
    """a sentence's vector: its first token's (the paper's), or the mean of all"""
    layers: NonNegativeInt = 2
    """of the Transformer over the sentences"""
    dropout: Rate = 0.1
    bfloat16: bool = False
    """true is about twice as fast on a CPU that has it"""


class BertSumParams(LoopParams, BertSumShape):
    """BERTSUM. It needs the extra: pip install 'latsum[bertsum]'"""

    epochs: PositiveInt = 2
    lr: PositiveFloat = 3e-5
    lr_decay: bool = True
    warmup_steps: NonNegativeInt = 100
    clip_norm: PositiveFloat = 1.0
    max_sentences: PositiveInt = 50


class TrainBertSum(TrainImported):
    sections = {"{system}": BertSumParams, "tokenize": TextParams}

    def watched_paths(self, declared: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
        encoder = declared[self.system]["encoder"]
        return {encoder: f"{self.system}.encoder"} if is_path(encoder) else {}

    def network(self, params: Any) -> tuple[Any, str, dict[str, Any]]:
        from latsum.models.compared.bertsum import BertSum
        from latsum.models.description import BERTSUM

        if Path(params.encoder).exists() and not is_path(params.encoder):
            raise LatsumError(f"bertsum.encoder names a folder. Write it as ./{params.encoder}")
        return BertSum, BERTSUM, params.part(BertSumShape)


class RankBertSum(RankImported):
    sections = {}

    def network_class(self) -> Any:
        from latsum.models.compared.bertsum import BertSum

        return BertSum
