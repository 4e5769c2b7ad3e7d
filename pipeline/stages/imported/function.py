"""A user's function, from a document's sentences to their scores or to a summary."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from latsum.errors import LatsumError
from latsum.importing import check_call, seed_generators, users_fault
from latsum.models.extractive.choosing import unwrapped
from latsum.pipeline.base.files import md5
from latsum.pipeline.base.imported import ImportedParams
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, RANK_SCHEMA
from latsum.pipeline.users_code import load_for


class RankFunction(ShardedStage):
    """Keeps the function's answers, so that another length of summary calls it no more."""

    name = "rank_{system}"
    sections = {"{system}": ImportedParams}
    inputs = {"documents": Tokenize}
    folder = "data/rank/{system}/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = RANK_SCHEMA

    def check_imported(self, found: Any, params: ImportedParams) -> None:
        if inspect.isclass(found):
            raise LatsumError(
                f"{params.target} is a class. The name of a torch model starts with a capital."
            )
        check_call(found, 1, self._options(found, params), self.system)

    def rows(self, shard: Shard) -> Iterator[Row]:
        params, function = self.params(ImportedParams), load_for(self, self.system)
        self.check_imported(function, params)
        options = self._options(function, params)
        columns = shard.read("documents", "id", "sentences", "originals")
        for id_, tokens, originals in zip(*columns, strict=True):
            # By the document, so that neither a crash nor another worker changes an answer.
            seed_generators(int(md5(f"{self.seed} {id_}".encode()).hexdigest()[:8], 16))
            with users_fault(f"{params.target} failed on the {shard.split} document {id_!r}"):
                answer = function(list(map(unwrapped, originals)), **options)
                row = _row_of(list(answer) if isinstance(answer, Iterator) else answer, tokens)
            yield {"id": id_, **row}

    def _options(self, function: Any, params: ImportedParams) -> dict[str, Any]:
        takes_seed = "seed" in inspect.signature(function).parameters
        return ({"seed": int(self.seed)} if takes_seed else {}) | params.options


def _row_of(answer: Any, sentences: Sequence[str]) -> Row:
    if hasattr(answer, "tolist"):  # an array, a tensor or a Series
        answer = answer.tolist()
    if isinstance(answer, str):
        return {"summary": answer}
    wanted = f"It should return a score for each of the {len(sentences)} sentences, or a summary."
    if not isinstance(answer, list | tuple):
        raise LatsumError(f"it returned {answer!r:.60}. {wanted}")
    if all(isinstance(each, str) for each in answer):
        return {"summary": "\n".join(map(unwrapped, answer))}
    if others := [each for each in answer if not hasattr(each, "__float__") or np.ndim(each)]:
        raise LatsumError(f"it returned a list that holds {others[0]!r:.60}. {wanted}")
    scores = np.array(list(map(float, answer)))
    if len(scores) != len(sentences):
        raise LatsumError(f"it returned {len(scores)} numbers. {wanted}")
    if not np.isfinite(scores).all():
        raise LatsumError("it returned a score that is NaN or infinite.")
    return {"best_sentence": sentences[int(scores.argmax())], "scores": scores}
