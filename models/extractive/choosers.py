"""Every extractor, by name or by folder. Only the trained ones import torch."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.models.catalog import architecture_of, model_class
from latsum.models.extractive.centrality import lexrank, textrank
from latsum.models.extractive.choosing import (
    Choice,
    Chooser,
    Document,
    Length,
    best_first,
    blocked_last,
    within_budget,
)
from latsum.models.shipped import SHIPPED

_LEAD = re.compile(r"lead([1-9][0-9]{0,8})")
_CENTRALITIES = {"lexrank": lexrank, "textrank": textrank}
_MODELS = (
    "Name shipped, a lead such as lead3, lexrank, textrank, "
    "or a trained model's folder, such as data/models/expect/seed-1."
)


@dataclass(frozen=True)
class Ranker:
    """A chooser that scores each sentence, and takes the best."""

    score: Callable[[Sequence[Document]], list[np.ndarray]]
    language: str
    trigram_blocking: bool
    sentence_per_line: bool = False
    usual_sentences: int = 3

    def choose(self, documents: Sequence[Document], length: Length) -> list[Choice]:
        return [
            Choice(sorted(self._pick(document, scores, length)), scores)
            for document, scores in zip(documents, self.score(documents), strict=True)
        ]

    def _pick(self, document: Document, scores: np.ndarray, length: Length) -> list[int]:
        eligible = [index for index in best_first(scores) if document.eligible[index]]
        order = blocked_last(document.sentences, eligible) if self.trigram_blocking else eligible
        if length.words:
            return self._fit(list(order), document.word_counts, length.words)
        return list(islice(order, length.sentence_count(len(eligible)) or self.usual_sentences))

    def _fit(self, order: list[int], word_counts: Sequence[int], budget: int) -> list[int]:
        return within_budget(order, word_counts, budget)


class Lead(Ranker):
    def _fit(self, order: list[int], word_counts: Sequence[int], budget: int) -> list[int]:
        """A lead is one run of sentences: it does not fill up with a short one from further on."""
        picks = within_budget(order, word_counts, budget)
        run = order[order.index(picks[0]) :]
        return [pick for pick, following in zip(picks, run, strict=False) if pick == following]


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
        return Lead(_lead_scores, spoken, trigram_blocking, usual_sentences=int(lead[1]))
    if isinstance(name, str) and name in _CENTRALITIES:
        return Ranker(partial(_central, _CENTRALITIES[name], spoken), spoken, trigram_blocking)

    model = _load_folder(SHIPPED if name == "shipped" else Path(name), trigram_blocking)
    if language not in (None, model.language):
        raise LatsumError(
            f"The model {name} reads the language {model.language}, not {language}. Use the model "
            f"lexrank, or train one with tokenize.language: {language} (see latsum init)."
        )
    return model


def _lead_scores(documents: Sequence[Document]) -> list[np.ndarray]:
    return [1 / np.arange(1, len(document.sentences) + 1) for document in documents]


def _central(
    centrality: Callable[[Sequence[str], str], np.ndarray],
    language: str,
    documents: Sequence[Document],
) -> list[np.ndarray]:
    """Only eligible sentences vote, since the copies of a repeat would elect each other."""
    tables = [np.zeros(len(document.sentences)) for document in documents]
    for document, scores in zip(documents, tables, strict=True):
        voters = np.flatnonzero(document.eligible).tolist()
        scores[voters] = centrality([document.sentences[voter] for voter in voters], language)
    return tables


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
