"""The `tokenize` params, apart from the tokenizer, for the stages that need only some of them."""

from typing import Literal

from pydantic import field_validator

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.section import Section

LANGUAGE_SETTING = "`tokenize.language` in params.yaml"


class LanguageParams(Section):
    language: str = "en"

    @field_validator("language")
    @classmethod
    def _is_known(cls, code: str) -> str:
        try:
            return check_language(code)
        except LatsumError as error:
            raise ValueError(str(error)) from error


class TextParams(LanguageParams):
    """What a model remembers."""

    sentence_per_line: bool = False


class TokenizeParams(TextParams):
    input: Literal["auto", "raw", "tokenized"]
