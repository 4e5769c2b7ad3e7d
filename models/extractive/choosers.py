"""Every extractor, by name or by folder. Only the trained ones import torch."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.models.catalog import architecture_of, model_class
from latsum.models.extractive.centrality import CENTRALITIES, central_scores
from latsum.models.extractive.choosing import (
    Chooser,
    Document,
    Lead,
    Ranker,
    lead_scores,
)
from latsum.models.shipped import SHIPPED

_LEAD = re.compile(r"lead([1-9][0-9]{0,8})")
_MODELS = (
    "Name shipped, a lead such as lead3, lexrank, textrank, "
    "or a trained model's folder, such as data/models/expect/seed-1."
)


def load_chooser(
    name_or_folder: str | Path | None = None,
    *,
    language: str | None = None,
    trigram_blocking: bool = False,
) -> Chooser:
    """`language` sets a baseline's. A trained model has its own, and refuses another."""
    name = "shipped" if name_or_folder is None else name_or_folder
    spoken = "en" if language is None else check_language(language)
    if isinstance(name, str) and (lead := _LEAD.fullmatch(name)):
        return Lead(lead_scores, spoken, trigram_blocking, usual_sentences=int(lead[1]))
    if isinstance(name, str) and name in CENTRALITIES:
        return Ranker(partial(central_scores, name, spoken), spoken, trigram_blocking)

    model = _load_folder(SHIPPED if name == "shipped" else Path(name), trigram_blocking)
    if language not in (None, model.language):
        raise LatsumError(
            f"The model {name} reads the language {model.language}, not {language}. Use the model "
            f"lexrank, or train one with tokenize.language: {language} (see latsum init)."
        )
    return model


def _load_folder(folder: Path, trigram_blocking: bool) -> Chooser:
    description = folder / "model.json"
    if not description.is_file():
        seeds = sorted(path.parent for path in folder.glob("*/model.json"))
        fix = f"Did you mean {seeds[0]}?" if seeds else _MODELS
        raise LatsumError(f"There is no model {folder}: {description} does not exist. {fix}")
    if (architecture := architecture_of(folder)) != "expect":
        return _load_ranker(folder, architecture, trigram_blocking)

    from latsum.models.expect.model import Expect

    model = Expect.load(folder)
    model.trigram_blocking = trigram_blocking
    return model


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

    return Ranker(score, settings.language, trigram_blocking, settings.sentence_per_line)
