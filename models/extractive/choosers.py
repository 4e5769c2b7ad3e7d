"""Every extractor, by name or by folder. Only the trained ones import torch."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, cast

import numpy as np

from latsum.errors import LatsumError
from latsum.importing import is_target
from latsum.languages import check_language
from latsum.models.catalog import architecture_of, check_bertsum_extra, model_class
from latsum.models.description import BERTSUM, DESCRIPTION, IMPORTED, damaged, read_description
from latsum.models.extractive.centrality import CENTRALITIES, central_scores
from latsum.models.extractive.choosing import (
    Chooser,
    Document,
    Lead,
    Ranker,
    lead_scores,
)
from latsum.models.shipped import SHIPPED
from latsum.text.abbreviations import check_abbreviations

if TYPE_CHECKING:
    from latsum.models.expect.model import Expect
    from latsum.models.settings import TextSettings

_LEAD = re.compile(r"lead([1-9][0-9]{0,8})")
_MODELS = (
    "Name general, news, a lead such as lead3, lexrank, textrank, "
    "or a trained model's folder, such as data/models/expect/seed-1."
)
_NEEDS_NO_CLASS = "needs no class. A class goes with the folder of a model of your own."


class NamedModel:
    """The model that a user names, with a chooser for each language that it meets.

    The baselines and the shipped models read any language. A trained model reads every text as it
    was trained to.
    """

    def __init__(
        self,
        name: str | Path | None,
        language: str | None = None,
        trigram_blocking: bool = False,
        model_class: type | None = None,
        abbreviations: str | Iterable[str] = (),
    ) -> None:
        if not isinstance(name, str | os.PathLike | None):
            raise LatsumError(f"The model is {name!r}. {_MODELS}")
        self._name = "shipped" if name is None else name
        self._is_shipped = self._name in SHIPPED
        self._trigram_blocking = trigram_blocking
        self._choosers: dict[str, Chooser] = {}
        self._loaded: Chooser | None = None
        # None leaves it to be found in the texts.
        self.language = None if language is None else check_language(language)
        self.abbreviations = check_abbreviations(abbreviations)
        is_rule = isinstance(name, str) and bool(_LEAD.fullmatch(name) or name in CENTRALITIES)
        if model_class is not None and (is_rule or self._is_shipped):
            raise LatsumError(f"{self._name} {_NEEDS_NO_CLASS}")
        if is_rule:
            return
        folder = SHIPPED[str(self._name)] if self._is_shipped else Path(self._name)
        self._loaded = trained = _load_folder(folder, trigram_blocking, model_class)
        if not self._is_shipped and language not in (None, trained.language):
            raise LatsumError(
                f"The model {name} reads the language {trained.language}, not {language}. Name no "
                f"model, or train one with tokenize.language: {language} (see latsum init)."
            )
        self.abbreviations += trained.abbreviations
        if trained.language != "en":
            self.language = trained.language

    @property
    def sentence_per_line(self) -> bool:
        return self._loaded is not None and self._loaded.sentence_per_line

    def chooser(self, language: str) -> Chooser:
        if language not in self._choosers:
            self._choosers[language] = self._new_chooser(language)
        return self._choosers[language]

    def _new_chooser(self, language: str) -> Chooser:
        name, blocking = str(self._name), self._trigram_blocking
        if self._loaded is None:
            if lead := _LEAD.fullmatch(name):
                return Lead(lead_scores, language, blocking, usual_sentences=int(lead[1]))
            return Ranker(partial(central_scores, name, language), language, blocking)
        if self._is_shipped and language != self._loaded.language:
            return cast("Expect", self._loaded).in_language(language)
        return self._loaded


def _load_folder(folder: Path, trigram_blocking: bool, kind: type | None) -> Chooser:
    description = folder / "model.json"
    if not os.path.isfile(description):  # noqa: PTH113 (Path's raises for too long a name)
        inner = folder.glob("*/model.json") if os.path.isdir(folder) else []  # noqa: PTH112
        seeds = sorted(path.parent for path in inner)
        fix = f"Did you mean {seeds[0]}?" if seeds else _MODELS
        raise LatsumError(f"There is no model {folder}: {description} does not exist. {fix}")
    architecture = architecture_of(folder)
    if kind is not None and architecture != IMPORTED:
        raise LatsumError(f"The model in {folder} {_NEEDS_NO_CLASS}")
    if architecture == BERTSUM:
        return _load_text_ranker(folder, _bertsum_class(), trigram_blocking)
    if architecture == IMPORTED:
        return _load_text_ranker(folder, kind or _ask_for_class(folder), trigram_blocking)
    if architecture != "expect":
        return _load_ranker(folder, architecture, trigram_blocking)

    from latsum.models.expect.model import Expect

    model = Expect.load(folder)
    model.trigram_blocking = trigram_blocking
    return model


def _bertsum_class() -> type:
    check_bertsum_extra()
    from latsum.models.compared.bertsum import BertSum

    return BertSum


def _ask_for_class(folder: Path) -> NoReturn:
    settings = read_description(folder).get("settings")
    if not is_target(target := isinstance(settings, dict) and settings.get("target")):
        raise damaged(folder, DESCRIPTION, "it names no class")
    raise LatsumError(
        f"The model in {folder} needs the class {target}, and a folder never runs code. If you "
        f"trust that code, add `--class {target}`, or in Python pass the class as `model_class`."
    )


def _load_text_ranker(folder: Path, kind: type, trigram_blocking: bool) -> Ranker:
    from latsum.models.extractive.text_ranker import Example, TextRanker

    model = TextRanker.load(folder, kind)

    def score(documents: Sequence[Document]) -> list[np.ndarray]:
        return model.scores(
            [
                Example(f"the text that begins {texts[0][:40]!r}", texts, each.sentences)
                for each in documents
                for texts in [each.originals]
            ]
        )

    return _trained_ranker(score, model.settings, trigram_blocking)


def _load_ranker(folder: Path, architecture: object, trigram_blocking: bool) -> Ranker:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.nn.batches import Documents

    if not (kind := model_class(architecture, SentenceRanker)):
        raise LatsumError(
            f"{folder} holds a model of kind {architecture!r}, which does not choose sentences "
            f"or needs a later latsum. {_MODELS}"
        )
    model = kind.load(folder)
    settings = model.settings

    def score(documents: Sequence[Document]) -> list[np.ndarray]:
        sentences = (document.sentences for document in documents)
        return model.probabilities(Documents(model.vocabulary, settings.max_words, sentences))

    return _trained_ranker(score, settings, trigram_blocking)


def _trained_ranker(
    score: Callable[[Sequence[Document]], list[np.ndarray]],
    settings: "TextSettings",
    trigram_blocking: bool,
) -> Ranker:
    return Ranker(
        score,
        settings.language,
        trigram_blocking,
        settings.sentence_per_line,
        abbreviations=settings.abbreviations,
    )
