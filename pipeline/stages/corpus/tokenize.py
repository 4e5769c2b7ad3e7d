"""Split documents and references into sentences of tokens, keeping the original text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import pyarrow as pa
from pydantic import field_validator

from latsum.corpus.limits import check_sentences
from latsum.errors import LatsumError
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import INDICES, TEXTS, Row, open_table, split_file, stream_column
from latsum.pipeline.stages.corpus.download import Download
from latsum.pipeline.stages.corpus.tokenized import LANGUAGE_SETTING, SourceParams, TextParams
from latsum.structure.document import Block, Kind, StructuredDocument
from latsum.text.abbreviations import check_abbreviations

ROWS_JUDGED = 200


class TokenizeParams(TextParams):
    input: Literal["auto", "raw", "tokenized"] = "auto"
    """raw, tokenized (lower case, spaced punctuation), or auto to judge"""
    check_language: bool = True
    """false reads a corpus as English even if it seems not to be"""

    @field_validator("abbreviations")
    @classmethod
    def _are_words(cls, given: list[str]) -> list[str]:
        try:
            check_abbreviations(given)
        except LatsumError as error:
            raise ValueError(str(error)) from error
        return given


class Tokenize(ShardedStage):
    name = "tokenize"
    sections = {"tokenize": TokenizeParams, "download": SourceParams}
    inputs = {"documents": Download}
    folder = "data/tokenize"
    schema = pa.schema(
        {
            "id": pa.string(),
            "sentences": TEXTS,
            "originals": TEXTS,
            "starts": INDICES,
            "ends": INDICES,
            "kinds": TEXTS,
            "blocks": INDICES,
            "references": TEXTS,
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.structure.plain import read_text
        from latsum.text.scripts import refuse_unspaced, script_fault, warn_about_scripts
        from latsum.text.structured import split_document
        from latsum.text.tokenize import is_tokenized, tokenize_reference

        params = self.params(TokenizeParams)
        language, tokenized = params.language, params.input == "tokenized"
        # Every shard of a split judges the same rows, so that they all agree.
        table = split_file(self.path("documents"), shard.split)
        if params.input == "auto":
            tokenized = is_tokenized(list(islice(stream_column(table, "document"), ROWS_JUDGED)))
        judged = list(islice(stream_column(table, "references"), ROWS_JUDGED))
        is_mixture = self.params(SourceParams).is_mixture
        lacks_breaks = is_mixture or 2 * sum("\n" in group[0] for group in judged) < len(judged)

        ids, documents, groups = shard.read("documents", "id", "document", "references")
        if shard.index == 0:  # one message for each split, and not for each of hundreds of shards
            rows = zip(documents, groups, strict=True)
            faults = [script_fault([document, *group], language) for document, group in rows]
            if shard.split == "train":  # the others may be too small to speak for the corpus
                refuse_unspaced(ids, faults)
                if language == "en" and params.check_language:
                    _refuse_other_languages(
                        list(islice(stream_column(table, "document"), ROWS_JUDGED))
                    )
            warn_about_scripts(ids, faults, setting=LANGUAGE_SETTING)

        for id_, document, blocks, group in zip(
            ids, documents, _blocks(shard, table, len(ids)), groups, strict=True
        ):
            place = f"The {shard.split} row with the id {id_!r}"
            if is_mixture and params.input == "auto":  # each corpus may be in another form
                tokenized = is_tokenized([document])
            split = split_document(
                read_text(document) if blocks is None else StructuredDocument(document, blocks),
                tokenized=tokenized,
                language=language,
                sentence_per_line=params.sentence_per_line or None,
                abbreviations=params.abbreviations,
            )
            check_sentences(split.originals, place)
            references = [
                tokenize_reference(
                    text,
                    tokenized=tokenized,
                    language=language,
                    may_lack_breaks=lacks_breaks,
                    abbreviations=params.abbreviations,
                )
                for text in group
            ]
            for reference in references:
                check_sentences(reference, f"{place}, in its summary")
            yield {
                "id": id_,
                "sentences": split.tokens,
                "originals": split.originals,
                "starts": [start for start, _ in split.spans],
                "ends": [end for _, end in split.spans],
                "kinds": split.kinds,
                "blocks": split.blocks,
                "references": ["\n".join(reference) for reference in references],
            }


def _blocks(shard: Shard, table: Path, rows: int) -> list[list[Block] | None]:
    """Those that a document's own file gave. A table of the first format has none."""
    if "blocks" not in open_table(table).schema_arrow.names:
        return [None] * rows
    (stored,) = shard.read("documents", "blocks")
    return [
        own and [Block(**each | {"kind": Kind(each["kind"])}) for each in own] for own in stored
    ]


def _refuse_other_languages(documents: list[str]) -> None:
    """English is only the default, and its rules would cut their sentences and words apart."""
    from latsum.text.detection import detect_language

    if (found := detect_language(documents)) != "en":
        raise LatsumError(
            f"The corpus is not in English. Set {LANGUAGE_SETTING} to {found}. To read it as "
            "English all the same, set `tokenize.check_language` to false."
        )
