"""Split documents and references into sentences of tokens, keeping the original text."""

from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.tables import INDICES, TEXTS, Row, split_file, stream_column
from latsum.pipeline.text_params import TokenizeParams

DOCUMENTS_JUDGED = 200


class Tokenize(ShardedStage):
    name = "tokenize"
    sections = {"tokenize": TokenizeParams}
    inputs = {"documents": "data/download"}
    folder = "data/tokenize"
    schema = pa.schema(
        {
            "id": pa.string(),
            "sentences": TEXTS,
            "originals": TEXTS,
            "starts": INDICES,
            "ends": INDICES,
            "references": TEXTS,
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.text.tokenize import is_tokenized, tokenize_document, tokenize_reference

        form = self.params(TokenizeParams).input
        tokenized = form == "tokenized"
        if form == "auto":
            # Every shard of a split judges the same documents, so that they all agree.
            texts = stream_column(split_file(self.path("documents"), shard.split), "document")
            tokenized = is_tokenized(list(islice(texts, DOCUMENTS_JUDGED)))

        columns = shard.read("documents", "id", "document", "references")
        for id_, document, references in zip(*columns, strict=True):
            sentences = tokenize_document(document, tokenized=tokenized)
            yield {
                "id": id_,
                "sentences": [sentence.tokens for sentence in sentences],
                "originals": [document[sentence.start : sentence.end] for sentence in sentences],
                "starts": [sentence.start for sentence in sentences],
                "ends": [sentence.end for sentence in sentences],
                "references": [
                    "\n".join(tokenize_reference(reference, tokenized=tokenized))
                    for reference in references
                ],
            }
