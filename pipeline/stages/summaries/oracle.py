"""The oracle's summaries: its labels, or the best that it finds within a budget of words."""

from collections.abc import Sequence

from latsum.models.extractive.choosing import count_words
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.oracle import Oracle, OracleParams
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.params import WordsParams
from latsum.pipeline.stages.summaries.predict import PredictStage


class PredictOracle(PredictStage):
    sections = {"predict": WordsParams, "oracle": OracleParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize, "oracle": Oracle}

    def picks(self, shard: Shard) -> list[list[int]]:
        (labelled,) = shard.read("oracle", "picks")
        if budget := self.params(WordsParams).words:
            columns = shard.read("documents", "sentences", "originals", "references")
            params, language = self.params(OracleParams), self.params(LanguageParams).language
            labelled = [
                # Where nothing fits, one sentence is left for `score` to cut, as for any system.
                greedy_within(budget, *document, params=params, language=language) or picks[:1]
                for picks, document in zip(labelled, zip(*columns, strict=True), strict=True)
            ]
        return [sorted(picks) for picks in labelled]


def greedy_within(
    budget: int,
    sentences: Sequence[str],
    originals: Sequence[str],
    references: Sequence[str],
    *,
    params: OracleParams,
    language: str,
) -> list[int]:
    """Add the sentence that raises ROUGE most, of those that still fit.

    When a pick does not fit, all that are too long by then are blanked and the search is run again.
    That changes none of the picks before it.
    """
    from latsum.rouge.oracle.greedy import greedy_oracle

    counts = list(map(count_words, originals))
    kept: list[int] = []
    room = budget
    while True:
        left = [text if n in kept or counts[n] <= room else "" for n, text in enumerate(sentences)]
        (found,) = greedy_oracle(
            [left], [references], params.measures, params.max_sentences, language
        )
        for pick in found.picks[len(kept) :]:
            if counts[pick] > room:
                break
            kept.append(pick)
            room -= counts[pick]
        else:
            return kept
